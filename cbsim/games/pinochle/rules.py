"""Pinochle's plain rules."""

from abc import ABC
from dataclasses import replace

from cbsim.cards import SEATS, SUITS, Card, Pack
from cbsim.engine.deals import CALLED, MADE
from cbsim.engine.rules import BEAT_UNLESS_TRUMPED, CARD_POINTS, RUFF_ALWAYS, TrickRules
from cbsim.games.base import Game
from cbsim.games.deal import Deal, Result, selections
from cbsim.games.house import HouseRule, Rulebook, Rules, target
from cbsim.games.match import Match, Odds
from cbsim.games.pinochle import meld
from cbsim.games.pinochle.auction import Auction, auction_after
from cbsim.games.pinochle.kernel import COUNTERS, SET, SETS, TWINS
from cbsim.games.tricks import by_side

HAND_SIZE = 12
DOUBLES = {"bonus": "its own higher value", "plain": "two singles"}


class PinochleRules(Game, ABC):
    rulebook = Rulebook(
        (
            HouseRule("min-bid", "25", range(1, 101), "The lowest bid"),
            HouseRule("pass-cards", "3", range(3, 5), "The cards passed each way"),
            HouseRule("doubles", "bonus", DOUBLES, "What a double meld scores"),
            target(150, 1000),
        )
    )
    pack = Pack("9JQKTA", copies=2)
    decisions = ("bid", "trump", "pass", "return")
    trick_rules = TrickRules(
        HAND_SIZE,
        CARD_POINTS,
        beat=BEAT_UNLESS_TRUMPED,
        ruff=RUFF_ALWAYS,
        partners=1,
        twins=TWINS,
        trump_counters=COUNTERS,
        side_counters=COUNTERS,
        last_trick=1,
    )

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        self._minimum, self._passed = int(rules["min-bid"]), int(rules["pass-cards"])
        self._bonus, goal = rules["doubles"] == "bonus", int(rules["target"])
        self.match = Match(goal // 20 + 1, Odds(917, 27.4, deal=0.3), goal, declarer_first=True)

    def _auction(self, calls: tuple[str, ...]) -> Auction:
        return auction_after(calls, self._minimum)

    def begin(self, deal: Deal) -> Deal:
        return replace(deal, stage="bid")

    def choices(self, deal: Deal) -> tuple[str, ...]:
        if deal.stage == "bid":
            return self._auction(deal.calls).options
        return tuple(SUITS) if deal.stage == "trump" else selections(self.held(deal), self._passed)

    def after(self, deal: Deal, option: str) -> Deal:
        partner = deal.mover ^ 2
        if deal.stage == "bid":
            auction = self._auction(calls := (*deal.calls, option))
            return replace(deal, calls=calls, mover=auction.turn, stage="trump" if auction.over else "bid")
        if deal.stage == "trump":
            return replace(deal, trump=option, stage="pass", mover=partner)
        if deal.stage == "pass":
            return replace(deal.giving(option, partner), stage="return", mover=partner)
        return self.lead_off(deal.giving(option, partner), deal.trump or "", deal.mover)

    def meld(self, deal: Deal) -> tuple[tuple[Card, ...] | None, ...] | None:
        if not (deal.play and deal.trump):
            return None
        return tuple(
            self.pack.in_order(meld.shown(hand, deal.trump)) if len(hand) == HAND_SIZE else None
            for hand in map(deal.hand, range(SEATS))
        )

    def result(self, deal: Deal) -> Result:
        assert deal.play and deal.trump
        auction, won, points = self._auction(deal.calls), by_side(deal.play.won), by_side(deal.play.points)
        melds = by_side([meld.worth(deal.hand(seat), deal.trump, self._bonus) for seat in range(SEATS)])
        hauls = [points[seat] + melds[seat] * bool(won[seat]) for seat in range(SEATS)]
        made = bool(won[auction.holder]) and hauls[auction.holder] >= auction.contract
        declarers = (hauls[auction.holder], CALLED | MADE) if made else (-auction.contract, CALLED | SET)
        outcomes = [
            declarers if seat % 2 == auction.holder % 2 else (hauls[seat], 0 if made else SETS)
            for seat in range(SEATS)
        ]
        return Result(*zip(*outcomes, strict=True))

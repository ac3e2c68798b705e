"""Pinochle.

Two sides hold twelve cards a seat, from two each of A 10 K Q J 9, which rank in that order. From the first
seat, each passes for good or bids higher. The last seat left is the declarer, and names trump. Its partner
passes it three cards, and gets three back. Each seat then shows its meld, which `meld.py` lists.

The declarer leads. A seat must follow suit and beat the winning card if it can; once a side suit is trumped,
any card of it will do. When void it must trump, and overtrump if it can. Of two equal cards the first wins.

Each ace, ten and king taken is a point, and so is the last trick. The declaring side scores its meld and
points if they reach its bid, and otherwise loses the bid. The defenders score theirs. Meld counts only for a
side that took a trick. The first side to 150 wins; if both get there at once, the declaring side.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

from cbsim.core.actions import Action, Decision, name_trump, ways_to_give
from cbsim.core.cards import ACROSS, SEATS, SUITS, Card, Pack, side_totals
from cbsim.core.house_rules import HouseRule, HouseRules, Rulebook, target_rule
from cbsim.core.match import Match, MatchOdds, Setup
from cbsim.core.rules import GameSpec, Rules
from cbsim.core.scoring import ATTEMPTED, FIRST_GAME_EVENT, MADE, DealResult, Distribution, Scoring
from cbsim.core.state import Melds, State
from cbsim.core.trick_rules import BEAT_UNLESS_TRUMPED, RUFF_ALWAYS, TrickRules
from cbsim.games.pinochle.auction import Auction
from cbsim.games.pinochle.meld import cards_shown, melds_in

HAND_SIZE = 12
PACK = Pack("9JQKTA", copies=2)
COUNTERS = PACK.every_copy(["AS", "TS", "KS"])  # their bits within a suit
ALL_POINTS = 25
WAS_SET, SET_THEM = FIRST_GAME_EVENT, FIRST_GAME_EVENT << 1

_DOUBLES = {"bonus": "its own higher value", "plain": "two singles"}
RULEBOOK = Rulebook(
    (
        HouseRule("min-bid", "25", range(1, 101), "The lowest bid"),
        HouseRule("pass-cards", "3", range(3, 5), "The cards passed each way"),
        HouseRule("doubles", "bonus", _DOUBLES, "What a double meld scores"),
        target_rule(150, 1000),
    )
)


class PinochleRules(Rules):
    spec = GameSpec(
        "pinochle",
        "Pinochle",
        RULEBOOK,
        PACK,
        decisions=(Decision.BID, Decision.TRUMP, Decision.PASS, Decision.RETURN),
        parts=("calls", "trump", "passed", "received", "meld"),
    )
    scoring = Scoring(
        stake=2, strong_loses=0.58, events=("set", "sets"), distribution=Distribution("meld_and_points", 400)
    )
    trick_rules = TrickRules(
        HAND_SIZE,
        beat=BEAT_UNLESS_TRUMPED,
        ruff=RUFF_ALWAYS,
        second_copies=PACK.second_copies,
        partners=True,
        ducking=True,
        has_points=True,
        trump_counters=COUNTERS,
        side_counters=COUNTERS,
        last_trick_points=1,
    )

    def __init__(self, house: HouseRules, setup: Setup) -> None:
        super().__init__(house, setup)
        target = int(house["target"])
        odds = MatchOdds(floor=917, growth=27.4, deal=0.3)
        self.match = Match(target // 20 + 1, odds, target, declarer_wins_ties=True)
        self.minimum_bid = int(house["min-bid"])
        self.pass_size = int(house["pass-cards"])
        self.double_bonus = house["doubles"] == "bonus"

    def auction(self, calls: Sequence[Action]) -> Auction:
        return reduce(Auction.after, calls, Auction(self.minimum_bid))

    def meld_points(self, hand: Sequence[Card], trump: str) -> int:
        return sum(meld.points for meld in melds_in(hand, trump, self.double_bonus))

    def begin(self, state: State) -> State:
        return replace(state, phase=Decision.BID)

    def legal_actions(self, state: State) -> tuple[Action, ...]:
        if state.play:
            return super().legal_actions(state)
        if state.phase is Decision.BID:
            return self.auction(state.calls).legal_calls
        if state.phase is Decision.TRUMP:
            return tuple(map(name_trump, SUITS))
        return ways_to_give(state.held(state.mover), self.pass_size)

    def apply(self, state: State, action: Action) -> State:
        if state.play:
            return super().apply(state, action)
        if state.phase is Decision.BID:
            calls = (*state.calls, action)
            auction = self.auction(calls)
            return replace(
                state, calls=calls, mover=auction.turn, phase=Decision.TRUMP if auction.over else Decision.BID
            )
        partner = state.mover ^ ACROSS
        if state.phase is Decision.TRUMP:
            return replace(state, trump=action.suit, phase=Decision.PASS, mover=partner)
        state = state.after_giving(action.cards, to=partner)
        if state.phase is Decision.PASS:
            return replace(state, phase=Decision.RETURN, mover=partner)
        assert state.trump
        return state.start_play(state.trump, leader=state.mover)

    def meld(self, state: State) -> Melds | None:
        if not (state.play and state.trump):
            return None
        return tuple(
            PACK.in_order(cards_shown(hand, state.trump)) if len(hand) == HAND_SIZE else None
            for hand in map(state.hand, range(SEATS))
        )

    def result(self, state: State) -> DealResult:
        assert state.play and state.trump
        auction = self.auction(state.calls)
        tricks, points = side_totals(state.play.won), side_totals(state.play.points)
        melds = side_totals([self.meld_points(state.hand(seat), state.trump) for seat in range(SEATS)])
        scores = [points[seat] + melds[seat] if tricks[seat] else 0 for seat in range(SEATS)]
        made = scores[auction.holder] >= auction.contract
        events = [0 if made else SET_THEM] * SEATS
        for seat in auction.holder, auction.holder ^ ACROSS:
            events[seat] = ATTEMPTED | (MADE if made else WAS_SET)
            if not made:
                scores[seat] = -auction.contract
        return DealResult(tuple(scores), tuple(events))

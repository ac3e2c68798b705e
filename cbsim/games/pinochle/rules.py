"""Pinochle.

Two sides hold twelve cards a seat, from two each of A 10 K Q J 9, which rank in that order. From the first
seat, each passes for good or bids higher. The last seat left is the declarer, and names trump. Its partner
passes it three cards, and gets three back. Each seat then shows its meld, which `meld.py` lists.

The declarer leads. A seat must follow suit and beat the winning card if it can; once a side suit is trumped,
any card of it will do. When void it must trump, and overtrump if it can. Of two equal cards the first wins.

Each ace, ten and king taken is a point, and so is the last trick. The declaring side scores its meld and
points if they reach its bid, and otherwise loses the bid. The defenders score theirs. Meld counts only for a
side that took a trick. The first side to 150 wins; if both get there at once, the declaring side.

Where the declarer needs a marriage in trump, one that was dealt none concedes: its side loses the bid, and
the deal is not played. `house_rules.py` lists what else tables vary.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

from cbsim.errors import AgainstTheRules
from cbsim.games.pinochle.auction import Auction
from cbsim.games.pinochle.house_rules import RULEBOOK
from cbsim.games.pinochle.meld import RUN_POINTS, Meld, cards_shown, has_marriage, melds_in
from cbsim.rules.actions import CONCEDE, PASS, Action, Decision, name_trump, ways_to_give
from cbsim.rules.cards import ACROSS, SEATS, SUIT_NAMES, SUITS, ZEROS, Card, Pack, side_totals
from cbsim.rules.house_rules import HouseRules
from cbsim.rules.match import Match, MatchOdds, Setup
from cbsim.rules.rules import GameSpec, Reporting, Rules
from cbsim.rules.scoring import ATTEMPTED, FIRST_GAME_EVENT, MADE, DealResult, Distribution, Scoring
from cbsim.rules.state import Melds, State
from cbsim.rules.trick_rules import BEAT_UNLESS_TRUMPED, RUFF_ALWAYS, TrickRules
from cbsim.words import quoted

HAND_SIZE = 12
PACK = Pack("9JQKTA", copies=2)
COUNTERS = PACK.every_copy(["AS", "TS", "KS"])  # their bits within a suit
ALL_POINTS = 25
POINTS_A_DEAL = 20  # about what the leader gains, which gives a match's usual length
WAS_SET, SET_THEM = FIRST_GAME_EVENT, FIRST_GAME_EVENT << 1


class PinochleRules(Rules):
    spec = GameSpec(
        "pinochle",
        "Pinochle",
        RULEBOOK,
        PACK,
        decisions=(Decision.BID, Decision.TRUMP, Decision.PASS, Decision.RETURN),
        parts=("calls", "trump", "passed", "received", "meld"),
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
        self.reporting = PinochleReporting(self)
        self.scale = scale = int(house["scale"])
        self.double_bonus = house["doubles"] == "bonus"
        self.scoring = Scoring(
            stake=2 * scale,
            strong_loses=0.58 * scale,
            events=("set", "sets"),
            distribution=Distribution("meld_and_points", 400 * scale),
            largest_prize=scale * (max(RUN_POINTS) if self.double_bonus else 2 * min(RUN_POINTS)),
            point_value=scale,
        )
        target = int(house["target"])
        odds = MatchOdds(floor=917, growth=27.4, deal=0.3 * scale)
        self.match = Match(target // (POINTS_A_DEAL * scale) + 1, odds, target, declarer_wins_ties=True)
        self.minimum_bid = int(house["min-bid"])
        self.pass_size = int(house["pass-cards"])
        self.needs_marriage = house.is_on("marriage")
        self.saves_with_counter = house["save-meld"] == "counter"
        if not self.pass_size:
            self.decisions = Decision.BID, Decision.TRUMP

    def auction(self, calls: Sequence[Action]) -> Auction:
        return reduce(Auction.after, calls, Auction(self.minimum_bid, self.scale))

    def melds(self, hand: Sequence[Card], trump: str) -> list[Meld]:
        return melds_in(hand, trump, self.double_bonus, self.scale)

    def meld_points(self, hand: Sequence[Card], trump: str) -> int:
        return sum(meld.points for meld in self.melds(hand, trump))

    def begin(self, state: State) -> State:
        return replace(state, phase=Decision.BID)

    def legal_actions(self, state: State) -> tuple[Action, ...]:
        if state.play or not state.phase:
            return super().legal_actions(state)
        if state.phase is Decision.BID:
            return self.auction(state.calls).legal_calls
        if state.phase is Decision.TRUMP:
            return self._ways_to_name_trump(state.dealt[state.mover])
        return ways_to_give(state.held(state.mover), self.pass_size)

    def _ways_to_name_trump(self, hand: Sequence[Card]) -> tuple[Action, ...]:
        if not self.needs_marriage:
            return tuple(map(name_trump, SUITS))
        if len(hand) < HAND_SIZE:  # it is not known, so it may have any marriage or none
            return *map(name_trump, SUITS), CONCEDE
        return tuple(name_trump(suit) for suit in SUITS if has_marriage(hand, suit)) or (CONCEDE,)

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
        if action == CONCEDE:
            return replace(state, calls=(*state.calls, action), phase=None)
        if state.phase is Decision.TRUMP and not self.pass_size:
            return state.start_play(action.suit, leader=state.mover)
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
        auction, scores = self.auction(state.calls), self._meld_and_points(state)
        made = scores[auction.holder] >= auction.contract
        events = [0 if made else SET_THEM] * SEATS
        for seat in auction.holder, auction.holder ^ ACROSS:
            events[seat] = ATTEMPTED | (MADE if made else WAS_SET)
            if not made:
                scores[seat] = -auction.contract
        return DealResult(tuple(scores), tuple(events))

    def _meld_and_points(self, state: State) -> list[int]:
        """Return what each seat's side has made, which is nothing in a deal that was conceded."""
        if not (state.play and state.trump):
            return list(ZEROS)
        points = side_totals(state.points_taken)
        saves = points if self.saves_with_counter else side_totals(state.play.won)
        melds = side_totals([self.meld_points(state.hand(seat), state.trump) for seat in range(SEATS)])
        return [points[seat] + melds[seat] if saves[seat] else 0 for seat in range(SEATS)]


class PinochleReporting(Reporting):
    def __init__(self, rules: PinochleRules) -> None:
        self._rules = rules

    def is_said_for_form(self, state: State, name: str) -> bool:
        """After three passes the dealer is stuck, whether it then says the lowest bid or passes."""
        minimum = self._rules.minimum_bid
        if state.calls != (PASS,) * (SEATS - 1):
            return False
        if name.isdecimal() and name != str(minimum):
            refusal = AgainstTheRules(
                f"after three passes the dealer is stuck, and takes it at {minimum}, not {quoted(name)}. "
                f"Write {minimum}, or leave that bid out."
            )
            refusal.worth_trying = "min-bid", name
            raise refusal
        return name in (str(minimum), str(PASS))

    def check_hands(self, state: State) -> None:
        if not (self._rules.needs_marriage and state.trump):
            return
        declarer = self._rules.auction(state.calls).holder
        hand, defenders = state.dealt[declarer], state.dealt[declarer ^ 1] + state.dealt[declarer ^ 3]
        # After an exchange that is not given, a hand is as it was played.
        is_as_dealt = len(hand) == HAND_SIZE and not (
            state.play and self._rules.pass_size and not state.gave[declarer]
        )
        is_out_of_reach = any(defenders.count(rank + state.trump) == PACK.copies for rank in "KQ")
        if is_out_of_reach or (is_as_dealt and not has_marriage(hand, state.trump)):
            raise AgainstTheRules(
                f"seat {declarer + 1} named {SUIT_NAMES[state.trump]}, but cannot have been dealt "
                "the marriage that marriage=on needs."
            )

"""Pinochle.

Four players in two partnerships hold twelve cards each. Each suit has two of A 10 K Q J 9, which rank in that
order. From the first seat, each passes for good or bids higher. The last seat left is the declarer, and names
trump. Its partner passes it three cards, and gets three back. Each seat then shows its meld, which `meld.py`
lists.

The declarer leads. A seat must follow suit and beat the winning card if it can; once a side suit is trumped,
any card of it will do. When void it must trump, and overtrump if it can. Of two equal cards the first wins.

Each ace, ten and king taken is a point, and so is the last trick. The declaring side scores its meld and
points if they reach its bid, and otherwise loses the bid. The defenders score theirs. Meld counts only for a
side that took a trick. The first side to 150 wins; if both get there at once, the declaring side.

Where the declarer needs a marriage in trump, one that was dealt none concedes: its side loses the bid, and
the deal is not played. `RULEBOOK` lists the other house rules.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import reduce

from cbsim.errors import AgainstTheRules, InputError, Remedy
from cbsim.games.pinochle.auction import SEATING, Auction
from cbsim.games.pinochle.meld import RUN_POINTS, Meld, cards_shown, has_marriage, melds_in
from cbsim.phrases import phrase
from cbsim.rules.actions import CONCEDE, PASS, Action, Decision, name_trump, ways_to_give
from cbsim.rules.cards import SUIT_NAMES, SUITS, Card, Melds, Pack
from cbsim.rules.house_rules import HouseRule, HouseRules, Rulebook, rule_setting, switch_rule, target_rule
from cbsim.rules.match import Match, MatchOdds, Setup
from cbsim.rules.rules import GameSpec, Rules, State
from cbsim.rules.scoring import ATTEMPTED, FIRST_GAME_EVENT, MADE, DealResult, Distribution, Scoring
from cbsim.rules.trick_rules import BEAT_UNLESS_TRUMPED, RUFF_ALWAYS, TrickRules
from cbsim.words import quoted

HAND_SIZE = 12
PACK = Pack("9JQKTA", copies=2)
COUNTERS = PACK.every_copy(["AS", "TS", "KS"])  # the cards worth a point, as bits within any suit's word
ALL_POINTS = 25
POINTS_A_DEAL = 20  # about what the leader gains, which gives a match's usual length
WAS_SET, SET_THEM = FIRST_GAME_EVENT, FIRST_GAME_EVENT << 1

# The house rules and presets.

USUAL_MINIMUM, USUAL_TARGET = 25, 150
HIGHEST_MINIMUM, HIGHEST_TARGET = 100, 1000  # at a scale of 1

_PASS_CARDS = {"3": "three", "4": "four", "0": "none"}
_DOUBLES = {"bonus": "its own higher value", "plain": "two singles"}
_SCALE = {"1": "ones, with 25 in the tricks", "10": "tens, with 250 in the tricks"}
_SAVE_MELD = {"trick": "a trick", "counter": "a point"}


def _defaults_to_scale(chosen: Mapping[str, str]) -> dict[str, str]:
    """Return the lowest bid and the target in the table's own points."""
    scale = int(chosen.get("scale", 1))
    return {"min-bid": str(scale * USUAL_MINIMUM), "target": str(scale * USUAL_TARGET)}


def _check(values: Mapping[str, str]) -> None:
    scale, minimum = int(values["scale"]), int(values["min-bid"])
    for name, most in ("min-bid", HIGHEST_MINIMUM), ("target", HIGHEST_TARGET):
        if int(values[name]) > scale * most:
            rule = rule_setting(name)
            raise InputError(
                phrase("{} must be from 1 to {}, not {}.", rule, f"{most:,}", values[name]),
                rule.field,
                Remedy("To count in tens, add {}.", rule_setting("scale", 10)),
            )
    if scale > 1 and (minimum % scale or minimum < HIGHEST_MINIMUM):
        cause = "with {}, bids go in tens from 100 up, such as 250, so {} is not one."
        rule = rule_setting("min-bid", minimum)
        raise InputError(phrase(cause, rule_setting("scale", scale), rule), rule.field)


RULEBOOK = Rulebook(
    (
        HouseRule(
            "min-bid",
            str(USUAL_MINIMUM),
            range(1, 10 * HIGHEST_MINIMUM + 1),
            "The lowest bid; over 100 only in tens",
            common=(20, 15),
        ),
        HouseRule("pass-cards", "3", _PASS_CARDS, "The cards passed each way"),
        switch_rule("marriage", "The declarer needs a marriage in trump, and is set without one"),
        HouseRule("doubles", "bonus", _DOUBLES, "What a double meld scores"),
        HouseRule("save-meld", "trick", _SAVE_MELD, "What a side must take to keep its meld"),
        HouseRule("scale", "1", _SCALE, "What bids, meld and scores are counted in"),
        target_rule(USUAL_TARGET, 10 * HIGHEST_TARGET),
    ),
    presets={"standard": {}, "app": {"pass-cards": "4"}},
    check=_check,
    defaults_under=_defaults_to_scale,
)


class PinochleRules(Rules):
    spec = GameSpec(
        "pinochle",
        "Pinochle",
        RULEBOOK,
        decisions=(Decision.BID, Decision.TRUMP, Decision.PASS, Decision.RETURN),
        parts=("calls", "trump", "passed", "received", "meld"),
    )
    players, pack = SEATING.size, PACK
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
        partner = SEATING.across(state.mover)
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
            for hand in map(state.hand, SEATING.seats)
        )

    def result(self, state: State) -> DealResult:
        auction, scores = self.auction(state.calls), self._meld_and_points(state)
        made = scores[auction.holder] >= auction.contract
        events = [0 if made else SET_THEM] * SEATING.size
        for seat in SEATING.side_of(auction.holder):
            events[seat] = ATTEMPTED | (MADE if made else WAS_SET)
            if not made:
                scores[seat] = -auction.contract
        return DealResult(scores, events)

    def _meld_and_points(self, state: State) -> list[int]:
        """Return what each seat's side has made, which is nothing in a deal that was conceded."""
        if not (state.play and state.trump):
            return [0] * SEATING.size
        points = SEATING.side_totals(state.points_taken)
        saves = points if self.saves_with_counter else SEATING.side_totals(state.play.won)
        melds = SEATING.side_totals(
            [self.meld_points(state.hand(seat), state.trump) for seat in SEATING.seats]
        )
        return [points[seat] + melds[seat] if saves[seat] else 0 for seat in SEATING.seats]

    # Reading a user's account of the auction

    def is_formality(self, state: State, name: str) -> bool:
        """After three passes the dealer must take the minimum, whether it then announces that or a pass."""
        minimum = self.minimum_bid
        if state.calls != (PASS,) * (SEATING.size - 1):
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
        """Refuse a declarer that needed a marriage in trump, and cannot have been dealt one."""
        if not (self.needs_marriage and state.trump):
            return
        declarer = self.auction(state.calls).holder
        hand = state.dealt[declarer]
        defenders = [
            card
            for seat in SEATING.seats
            if SEATING.are_opponents(seat, declarer)
            for card in state.dealt[seat]
        ]
        # If the cards passed are not known, the hand is the one after the pass, which proves nothing.
        is_as_dealt = len(hand) == HAND_SIZE and not (
            state.play and self.pass_size and not state.gave[declarer]
        )
        defenders_have_both = any(defenders.count(rank + state.trump) == PACK.copies for rank in "KQ")
        if defenders_have_both or (is_as_dealt and not has_marriage(hand, state.trump)):
            named, rule = (
                f"seat {declarer + 1} named {SUIT_NAMES[state.trump]}",
                self.house.setting("marriage"),
            )
            raise AgainstTheRules(
                phrase("{}, but cannot have been dealt the marriage that {} needs.", named, rule)
            )

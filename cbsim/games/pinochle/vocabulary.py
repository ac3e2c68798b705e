"""Pinochle's own names and options, for expressions and strategies.

The kernel has each seat pick a favourite trump and a limit before the auction: see `auction_kernel.py`. So a
rule for `trump` picks that suit, and a rule for `bid` gives the most that the seat will bid.
"""

import functools
from collections.abc import Callable, Mapping, Sequence

from cbsim.expressions.hands import Hand, Trump
from cbsim.expressions.terms import (
    ZERO,
    Term,
    as_term,
    deal_row,
    equal,
    maximum,
    minimum,
    pick,
    total,
    where,
)
from cbsim.expressions.values import Number
from cbsim.expressions.vocabulary import NO_MOVE, CallNumbers, Seat, SeatFacts, Step, Vocabulary
from cbsim.games.pinochle import meld
from cbsim.games.pinochle.auction import HIGHEST_BID
from cbsim.games.pinochle.auction_kernel import (
    CONTRACT,
    DECLARER,
    EXACT_LIMIT,
    FIRST_LIMIT_STEP,
    LIMIT_STRIDE,
    MELD,
    least_over_meld,
)
from cbsim.games.pinochle.kernel import FIRST_PASS_STEP
from cbsim.games.pinochle.rules import PinochleRules
from cbsim.kernel.layout import MOVE, SEATS
from cbsim.policy.observation import OWN_HAND, StepKind
from cbsim.rules.cards import SUITS
from cbsim.strategies.files import CALL

_MOST_MELD = 400
_DECLARER = deal_row(DECLARER, 0, SEATS - 1)


@functools.lru_cache(256)
def _meld_with(rules: PinochleRules, hand: Hand, trump: str) -> Term:
    """Return a hand's meld with this trump, in single points. `meld.py` is its plain twin."""

    def times(cards: Sequence[str]) -> Term:
        return minimum(*(hand.count([card]) for card in cards))

    def points(number: Term, single: int, double: int) -> Term:
        return where(number > 1, double if rules.double_bonus else 2 * single, number * single)

    runs = times([rank + trump for rank in "ATKQJ"])
    marriages = {suit: times(["K" + suit, "Q" + suit]) for suit in SUITS}
    arounds = zip("AKQJ", meld.AROUND_POINTS, strict=True)
    return total(
        [
            total(points(times([rank + suit for suit in SUITS]), *worth) for rank, worth in arounds),
            points(times(["QS", "JD"]), *meld.PINOCHLE_POINTS),
            points(runs, *meld.RUN_POINTS),
            (marriages.pop(trump) - runs) * meld.ROYAL_MARRIAGE_POINTS,
            total(marriages.values()) * meld.MARRIAGE_POINTS,
            hand.count(["9" + trump]) * meld.NINE_POINTS,
        ]
    )


def _meld_of(rules: PinochleRules, hand: Hand) -> Term:
    return pick(hand.trump.suit, lambda suit: _meld_with(rules, hand, SUITS[suit]))


def _favourite_trump(seat: Term) -> Trump:
    return Trump(Seat(seat, ZERO).row(MOVE, 0, len(SUITS) - 1))


class _LimitStep(Step):
    takes_numbers = True

    def __init__(self, rules: PinochleRules, seat: int) -> None:
        super().__init__(CALL, _favourite_trump(as_term(seat)), mover=seat)
        self._rules, self.options = rules, {"pass": EXACT_LIMIT}

    def allows(self, move: Term) -> Term:
        return move > NO_MOVE

    def move_for(self, number: Number) -> Term:
        return EXACT_LIMIT + minimum(maximum((number / Number.of(self._rules.scale)).floor, 0), HIGHEST_BID)

    def number_for(self, move: Term, hand: Hand) -> Number:
        by_policy = _meld_of(self._rules, hand) + least_over_meld(self._rules) + LIMIT_STRIDE * move
        return Number(where(move >= EXACT_LIMIT, move - EXACT_LIMIT, by_policy) * self._rules.scale)


class PinochleVocabulary(Vocabulary[PinochleRules]):
    makes_trump = True

    def __init__(self, rules: PinochleRules, steps: Sequence[StepKind]) -> None:
        super().__init__(rules, steps)
        self.call_numbers = CallNumbers(range(rules.minimum_bid, rules.scale * HIGHEST_BID + 1))

    def dealt_trump(self, turned: Term = ZERO) -> None:
        return None

    def hand_facts(self) -> Mapping[str, Callable[[Hand], Number]]:
        rules = self.rules
        return {
            "meld": lambda hand: Number(_meld_of(rules, hand) * rules.scale),
            "best_meld": lambda hand: Number(
                maximum(*(_meld_with(rules, hand, suit) for suit in SUITS)) * rules.scale
            ),
        }

    def _contract_facts(self) -> SeatFacts:
        contract = deal_row(CONTRACT, 0, HIGHEST_BID) * self.rules.scale
        return {
            "call": lambda seat: Number(where(equal(seat.number, _DECLARER), contract, 0)),
            "maker": lambda seat: Number.truth(equal(seat.number, _DECLARER)),
        }

    def facts_in_play(self) -> SeatFacts:
        scale = self.rules.scale
        return {**self._contract_facts(), "meld": lambda seat: Number(seat.row(MELD, 0, _MOST_MELD) * scale)}

    def step(self, index: int) -> Step:
        if index < FIRST_LIMIT_STEP:
            step = Step("trump", None, mover=index)
            step.options = {"name": NO_MOVE, **{suit: number for number, suit in enumerate(SUITS)}}
            step.namings = [(Trump(as_term(number)), {"name": number}) for number in range(len(SUITS))]
        elif index < FIRST_PASS_STEP:
            step = _LimitStep(self.rules, index - FIRST_LIMIT_STEP)
        else:
            step = Step(self.steps[index].name, _favourite_trump(_DECLARER))
            step.legal_cards = OWN_HAND  # a policy keeps its meld, but the rules let any card be given
            step.seat_facts = self._contract_facts()
        return step

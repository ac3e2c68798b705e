"""The names and options of a game with one round of bids, for expressions and strategies."""

from collections.abc import Callable, Sequence

from cbsim.expressions.hands import Hand
from cbsim.expressions.terms import (
    Term,
    as_term,
    deal_row,
    equal,
    highest,
    is_nonzero,
    lowest,
    maximum,
    minimum,
    narrowed,
    or_else,
    pick,
    popcount,
    where,
)
from cbsim.expressions.values import Number
from cbsim.expressions.vocabulary import NO_MOVE, CallNumbers, Seat, SeatFacts, Step, Vocabulary
from cbsim.games.bidding.rules import BiddingRules
from cbsim.kernel.layout import BID, MOVE, NIL_BID
from cbsim.policy.observation import StepKind
from cbsim.rules.actions import NIL
from cbsim.strategies.files import CALL


def _tricks_bid(move: Term) -> Number:
    return Number(where(equal(move, NIL_BID), 0, move))


class _BidStep(Step):
    takes_numbers = True

    def move_for(self, number: Number) -> Term:
        """Round down to a legal bid, or else take the lowest. That is never nil, which a rule must name."""
        bids = self.legal_moves & ((1 << NIL_BID) - 1)
        tricks = minimum(maximum(number.floor, 0), NIL_BID - 1)
        bid = or_else(highest(bids & (narrowed(as_term(2) << tricks, 2, 1 << NIL_BID) - 1)), lowest(bids))
        return where(is_nonzero(bid), popcount(bid - 1), NO_MOVE)

    def number_for(self, move: Term, hand: Hand) -> Number:
        return _tricks_bid(move)


class BiddingVocabulary(Vocabulary[BiddingRules]):
    def __init__(self, rules: BiddingRules, steps: Sequence[StepKind]) -> None:
        super().__init__(rules, steps)
        amounts = [bid.amount for bid in rules.bids if bid != NIL]
        self.call_numbers = CallNumbers(range(min(amounts), max(amounts) + 1), has_nil=NIL in rules.bids)
        # A game in which some house rule allows nil has that name under all its rules.
        self._knows_nil = len(steps[0].moves) > NIL_BID

    def _facts(self, move_of: Callable[[Seat], Term]) -> SeatFacts:
        if not self._knows_nil:
            return {"call": lambda seat: Number(move_of(seat))}
        return {
            "call": lambda seat: _tricks_bid(move_of(seat)),
            "nil": lambda seat: Number.truth(equal(move_of(seat), NIL_BID)),
        }

    def facts_in_play(self) -> SeatFacts:
        assert self.call_numbers
        legal = self.call_numbers.legal
        return self._facts(lambda seat: seat.row(BID, legal[0], NIL_BID if self._knows_nil else legal[-1]))

    def step(self, index: int) -> Step:
        def heard(seat: int) -> Term | int:
            return deal_row(MOVE + seat, 0, NIL_BID) if seat < index else 0

        step = _BidStep(CALL, self.dealt_trump(), mover=index)
        step.seat_facts = self._facts(lambda seat: pick(seat.number, heard))
        step.options = {str(NIL): NIL_BID} if self._knows_nil else {}
        return step

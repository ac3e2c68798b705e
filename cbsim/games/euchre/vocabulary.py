"""Euchre's own names and options, for expressions and strategies. `encoding.py` explains steps and moves."""

from collections.abc import Callable, Mapping, Sequence

from cbsim.expressions.hands import SLOTS, Hand, Trump
from cbsim.expressions.terms import (
    ZERO,
    Operand,
    Term,
    any_of,
    as_term,
    deal_row,
    equal,
    is_nonzero,
    pick,
    where,
)
from cbsim.expressions.values import Number
from cbsim.expressions.vocabulary import NO_MOVE, TURNED_CARD, Seat, SeatFacts, Step, Vocabulary
from cbsim.games.euchre.encoding import DISCARD_STEP, LEFT_BOWER, RIGHT_BOWER
from cbsim.games.euchre.rules import HAND_SIZE, MOST_CALLS, SAME_COLOUR, TRICKS_TO_MAKE, EuchreRules
from cbsim.kernel.layout import BID, DEALER, MOVE, SEATS, SPARE
from cbsim.rules.cards import SUIT_SHIFT, SUITS, WHOLE_SUIT
from cbsim.strategies.files import CALL

_TURNED_SUIT = TURNED_CARD >> SUIT_SHIFT
_CALLS = ("order", "name", *SUITS)  # each of which may also be made alone
_NOT_ON_OFFER = {
    "pass": 0,
    **dict.fromkeys([*_CALLS, *(f"{call}-alone" for call in (*_CALLS, "defend"))], NO_MOVE),
}


def _with_partner_and_alone(call: str, move: Term) -> dict[str, Operand]:
    return {call: move, f"{call}-alone": where(move > 0, move + 1, NO_MOVE)}


def _contract_facts(bid_of: Callable[[Seat], Term]) -> SeatFacts:
    """Return the facts that follow from the tricks that a seat undertook, which only a maker does."""
    return {
        "call": lambda seat: Number(bid_of(seat)),
        "maker": lambda seat: Number.truth(is_nonzero(bid_of(seat))),
        "alone": lambda seat: Number.truth(equal(bid_of(seat), HAND_SIZE)),
    }


class _CallStep(Step):
    def hand_of(self, mover: Seat) -> Sequence[Term]:
        """In a deal sampled after the pick-up, the dealer holds the turned card. Swap it for the discard."""
        if mover.number.high < DEALER:
            return mover.dealt
        turned, spare = (
            [code & WHOLE_SUIT & equal(code >> SUIT_SHIFT, suit) for suit in SLOTS]
            for code in (TURNED_CARD, deal_row(SPARE, 0))
        )
        has_picked_up = is_nonzero(
            any_of(held & card for held, card in zip(mover.dealt, turned, strict=True))
        )
        return [(mover.dealt[suit] & ~turned[suit]) | (spare[suit] & has_picked_up) for suit in SLOTS]


class EuchreVocabulary(Vocabulary[EuchreRules]):
    makes_trump = True

    def hand_facts(self) -> Mapping[str, Callable[[Hand], Number]]:
        return {
            "right_bower": lambda hand: Number.truth(is_nonzero(hand.count_codes([RIGHT_BOWER]))),
            "left_bower": lambda hand: Number.truth(is_nonzero(hand.count_codes([LEFT_BOWER]))),
            "bowers": lambda hand: Number(hand.count_codes([RIGHT_BOWER, LEFT_BOWER])),
        }

    def facts_in_play(self) -> SeatFacts:
        return _contract_facts(lambda seat: seat.row(BID, 0, HAND_SIZE))

    def step(self, index: int) -> Step:
        # The call that made trump before this step, if any did. A later call's move is then 0.
        moves = [deal_row(MOVE + step, 0, 6) for step in range(min(index, MOST_CALLS))]
        if index == DISCARD_STEP:
            step = Step("discard", Trump(_TURNED_SUIT), mover=DEALER)
        elif index > DISCARD_STEP:
            step = _CallStep(CALL, Trump(_TURNED_SUIT ^ ((any_of(moves[SEATS:]) + 1) >> 1) & 3))
            step.options = {**_NOT_ON_OFFER, "defend-alone": 1}
        else:
            step = _CallStep(CALL, Trump(_TURNED_SUIT), mover=index % SEATS)
            step.options = {
                **_NOT_ON_OFFER,
                **(_naming_calls() if index >= SEATS else _ordering_calls()),
            }
        if SEATS <= index < MOST_CALLS:  # the other suit of the turned card's colour is tried first
            step.namings = [
                (Trump(_TURNED_SUIT ^ slot), _with_partner_and_alone("name", as_term(2 * slot - 1)))
                for slot in (SAME_COLOUR, 1, 2)
            ]

        def undertook(seat: int) -> Term:
            move = any_of(moves[seat::SEATS]) if index >= DISCARD_STEP else ZERO
            return where(is_nonzero(move), where(equal(move & 1, 0), HAND_SIZE, TRICKS_TO_MAKE), 0)

        step.seat_facts = _contract_facts(lambda seat: pick(seat.number, undertook))
        step.facts = {"second_round": Number.truth(as_term(-(SEATS <= index < MOST_CALLS)))}
        return step


def _ordering_calls() -> dict[str, Operand]:
    """Return the first round's move for each call. To name the turned suit is to order it."""
    moves = {suit: where(equal(_TURNED_SUIT, number), 1, NO_MOVE) for number, suit in enumerate(SUITS)}
    moves |= dict.fromkeys(("order", "name"), as_term(1))
    return {
        name: each
        for call, move in moves.items()
        for name, each in _with_partner_and_alone(call, move).items()
    }


def _naming_calls() -> dict[str, Operand]:
    """Return the second round's move for each suit. The turned suit's is NO_MOVE."""
    calls = (
        _with_partner_and_alone(suit, 2 * (_TURNED_SUIT ^ number) - 1) for number, suit in enumerate(SUITS)
    )
    return {name: move for each in calls for name, move in each.items()}

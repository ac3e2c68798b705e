"""`Vocabulary`: what one game adds to the language, and `Step`: a choice before the play, as a rule sees it.

The defaults give a new game every common name, and rules for its cards. A game extends them to add names such
as `meld`, or to let a strategy choose its calls.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Generic, NamedTuple

from cbsim.errors import InputError
from cbsim.expressions.hands import SLOTS, Hand, Trump
from cbsim.expressions.terms import (
    LARGEST,
    SMALLEST,
    Operand,
    Term,
    as_term,
    deal_row,
    is_nonzero,
    or_else,
    pick,
    seen_row,
)
from cbsim.expressions.values import Number, Value
from cbsim.kernel.layout import DEALT, EVENTS, SEATS, SPARE, TRUMP_SUIT, TURNED
from cbsim.policy.observation import GIVABLE, LEGAL_MOVES, MOVER, POINTLESS_MOVES, StepKind
from cbsim.rules.cards import SUIT_SHIFT, SUITS, WHOLE_SUIT
from cbsim.rules.rules import RulesT
from cbsim.rules.trick_rules import NO_TRUMPS

NO_MOVE = -1  # stands for an option that is not on offer at this step

# The code of the card that was turned up, as `kernel.hands.turned_card` gives it.
TURNED_CARD = or_else(deal_row(TURNED, 0), deal_row(SPARE, 0))


class Seat:
    """A seat that an expression names."""

    def __init__(self, number: Term, turn: Term) -> None:
        self.number = number  # from 0 for the first seat
        self.turn = turn  # how many turns after `me` it plays

    def row(self, first: int, low: int = SMALLEST, high: int = LARGEST) -> Term:
        """Return its value in the four rows of the deal that start here, given their least and most."""
        return pick(self.number, lambda seat: deal_row(first + seat, low, high))

    def had_event(self, bit: int) -> Number:
        """Return whether its finished deal has one of the scoring's events, such as a made call."""
        return Number.truth(is_nonzero(self.row(EVENTS) & bit))

    @property
    def dealt(self) -> list[Term]:
        """Its hand as it was dealt, by suit."""

        def holding(suit: int) -> Term:
            return pick(self.number, lambda seat: deal_row(DEALT + 4 * seat + suit, 0, WHOLE_SUIT))

        return list(map(holding, SLOTS))


SeatFacts = Mapping[str, Callable[[Seat], Number]]


class Step:
    """One of the kernel's choices before the play. With no options, this suits giving a card."""

    legal_cards = GIVABLE  # the observation's rows of the cards that the rules let it give
    takes_numbers = False  # a rule may choose a number, as it does to bid tricks

    def __init__(self, table: str, trump: Trump | None, mover: int | None = None) -> None:
        """`table` is what a strategy file calls the decision, and `trump` any suit counted as trumps."""
        self.table, self.trump = table, trump
        self.mover = seen_row(MOVER, 0, SEATS - 1) if mover is None else as_term(mover)
        # The move for each option that a rule may name at any step of this table.
        self.options: Mapping[str, Operand] = {}
        # Each suit that could be named as trump, with the moves that "name" and the like then stand for.
        self.namings: Sequence[tuple[Trump | None, Mapping[str, Operand]]] = ()
        self.seat_facts: SeatFacts = {}  # what the mover has heard by now
        self.facts: Mapping[str, Value] = {}

    @property
    def legal_moves(self) -> Term:
        """A bit for each move that a rule may choose."""
        return seen_row(LEGAL_MOVES) & ~seen_row(POINTLESS_MOVES)

    def allows(self, move: Term) -> Term:
        return (move > NO_MOVE) & is_nonzero((self.legal_moves >> move) & 1)

    def hand_of(self, mover: Seat) -> Sequence[Term]:
        """Return the hand on which the mover makes a call, by suit."""
        return mover.dealt

    def move_for(self, number: Number) -> Term:
        """Return the legal move that a number stands for, if the step `takes_numbers`."""
        raise InputError("this decision takes the name of an option, and not a number.")

    def number_for(self, move: Term, hand: Hand) -> Number:
        """Return the number that a move stands for, if the step `takes_numbers`."""
        raise NotImplementedError


class CallNumbers(NamedTuple):
    """The numbers that a game's first decision may take, for habits such as `call=3`."""

    legal: range
    has_nil: bool = False


class Vocabulary(Generic[RulesT]):
    """Two are equal if their rules and their deal's setup are, so a program made for one serves the other."""

    makes_trump = False  # the players choose trump, so it is not known from the deal alone
    call_numbers: CallNumbers | None = None

    def __init__(self, rules: RulesT, steps: Sequence[StepKind]) -> None:
        self.rules, self.steps = rules, steps
        self._key = type(self), *rules.house.values.items(), rules.trick_rules, *rules.public_setup.items()

    def __hash__(self) -> int:
        return hash(self._key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Vocabulary) and self._key == other._key

    def dealt_trump(self, turned: Term = TURNED_CARD) -> Trump | None:
        """Return the suit that is counted as trumps before any call, or None if no suit is."""
        rules = self.rules
        exists = rules.trick_rules.ruff != NO_TRUMPS
        if rules.turned_from is not None:
            return Trump(turned >> SUIT_SHIFT, exists)
        suit = rules.public_setup.get("trump") if exists else None
        return Trump(as_term(SUITS.index(suit or rules.spec.suit_in_slot_0)), exists)

    def trump_in_play(self, turned: Term = TURNED_CARD) -> Trump:
        dealt = None if self.makes_trump else self.dealt_trump(turned)
        return dealt or Trump(deal_row(TRUMP_SUIT, 0, len(SUITS) - 1))

    def hand_facts(self) -> Mapping[str, Callable[[Hand], Number]]:
        """Return the game's own names for facts about a hand."""
        return {}

    def facts_in_play(self) -> SeatFacts:
        """Return the facts about a seat that the whole table knows once the play begins, such as its call."""
        return {}

    def outcomes(self) -> SeatFacts:
        """Return any facts about a seat's finished deal that the game's events do not already give."""
        return {}

    def step(self, index: int) -> Step | None:
        """Return one of the kernel's steps, or None if a strategy cannot choose at it."""
        kind = self.steps[index]
        return Step(kind.name, self.dealt_trump()) if kind.gives_card else None

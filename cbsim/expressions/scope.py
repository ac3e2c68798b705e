"""`Scope`: what the names in an expression mean. This has the names that are the same everywhere.

`deal_scope.py` adds those for a question about whole deals, and `strategies/sight.py` those for a seat that
is about to choose. A name that a scope does not list cannot be reached.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from functools import reduce
from operator import add
from typing import Any

from cbsim.errors import InputError, unknown
from cbsim.expressions.hands import FACTS_OF_TRUMPS, HAND_FACTS, Hand, Trump
from cbsim.expressions.terms import Term, as_term, narrowed, popcount
from cbsim.expressions.values import Number, Value, Word
from cbsim.expressions.vocabulary import Seat, Vocabulary
from cbsim.kernel.layout import SEATS
from cbsim.rules.cards import NO_SUIT, SUIT_SHIFT, SUITS, WHOLE_SUIT

_SEAT_WORDS = "me", "next", "across", "partner", "prev", "left", "right"
_SEAT_NUMBERS = {**{f"seat{seat + 1}": seat for seat in range(SEATS)}, "dealer": SEATS - 1}
UNSEEN = "unseen"
HOLDERS = (*_SEAT_WORDS, *_SEAT_NUMBERS, "us", "them", UNSEEN)  # what may come before a dot
DIRECTIONS = "left", "right", "across", "none"
_OTHER_SPELLINGS = {"honors": "honours", "bid": "call", "bids": "calls"}


class Scope(ABC):
    """A subclass fills in the tables, and says whose cards can be counted."""

    def __init__(self, vocabulary: Vocabulary[Any], me: Term, turned: Term) -> None:
        """`me` is the number of the seat that is meant when none is named, and `turned` a card's code."""
        self.vocabulary, self.rules, self.me = vocabulary, vocabulary.rules, me
        rules = self.rules
        self.hand_facts = {**HAND_FACTS, **vocabulary.hand_facts()}
        self.seat_facts: dict[str, Callable[[Seat], Number]] = {"seat": lambda seat: Number(seat.number + 1)}
        self.shared_by_partners: set[str] = set()  # facts that partners both have, and so do not add up
        self.facts: dict[str, Value] = {"hand_size": Number.of(rules.trick_rules.hand_size)}
        # Why a name that means something elsewhere cannot be used here.
        self.refusals = {name: f"{rules.spec.title} has no {name}." for name in ("call", "calls", "partner")}
        if vocabulary.facts_in_play():
            self.refusals["calls"] = f"calls adds up bids of tricks, which {rules.spec.title} does not have."
        if "turned" in rules.spec.parts:
            is_turned = rules.turned_from is not None
            rank = narrowed(popcount((turned & WHOLE_SUIT) - 1) + 2, 2, 14)
            self.facts["turned"] = suit_word(Trump(turned >> SUIT_SHIFT, is_turned))
            self.facts["turned_rank"] = Number.of(rank if is_turned else 0)
        if direction := rules.public_setup.get("direction"):
            self.facts["direction"] = Word(as_term(DIRECTIONS.index(direction)), DIRECTIONS)
        if not rules.spec.has_trumps:
            for name in "trumps", "top_trumps", "trump":
                self.hand_facts.pop(name, None)
                self.refusals[name] = f"{rules.spec.title} has no trumps. Name a suit, such as hearts."

    @abstractmethod
    def hand_of(self, seat: Seat, with_trump: bool) -> Hand:
        """Return a seat's cards, or refuse to. `with_trump` says that it matters which suit is trump."""

    def unseen(self, with_trump: bool) -> Hand:
        raise InputError("unseen is for a strategy. Here, count the cards of them, or of one seat.")

    def marks(self, name: str, slot: int) -> Term | None:
        """Return the bits of one suit for which `card.NAME` holds, or None if it is no such name here."""
        return None

    def suit_facts(self, slot: int) -> Mapping[str, Callable[[], Number]]:
        """Return this scope's own names for facts about a card's suit."""
        return {}

    def check(self, name: str, value: Value) -> None:
        """Refuse a value that this use of the language may not depend on."""
        return

    def seat_at(self, number: Term, turn: Term) -> Seat:
        return Seat(number, turn)

    def seats(self, holder: str) -> list[Seat]:
        """Return the seat, or the seats, that a name such as `next` or `them` stands for."""
        seating = self.rules.seating
        if holder in _SEAT_NUMBERS:
            number = as_term(_SEAT_NUMBERS[holder])
            return [self.seat_at(number, (number - self.me) & (SEATS - 1))]
        if holder == "partner" and not seating.partners:
            raise InputError(f"nobody has a partner in this game of {self.rules.spec.title}. Write across.")
        sides = {
            "us": seating.side_of(0),
            "them": [*filter(lambda turn: seating.are_opponents(0, turn), seating.seats)],
        }
        turns = sides.get(holder) or [seating.turns_by_word[holder]]
        return [
            self.seat_at((self.me + turn) & (SEATS - 1) if turn else self.me, as_term(turn)) for turn in turns
        ]

    def hands(self, holder: str, with_trump: bool = False) -> list[Hand]:
        if holder == UNSEEN:
            return [self.unseen(with_trump)]
        return [self.hand_of(seat, with_trump) for seat in self.seats(holder)]

    def value(self, holder: str | None, written: str) -> Value:
        """Return the value of a name, which is about `me` if no holder is given."""
        name = written if written in self.facts else _OTHER_SPELLINGS.get(written, written)
        value: Value
        if name in self.facts and holder is None:
            value = self.facts[name]
        elif name in self.seat_facts and holder != UNSEEN:
            values = list(map(self.seat_facts[name], self.seats(holder or "me")))
            is_shared = name in self.shared_by_partners and self.rules.seating.partners
            value = reduce((lambda a, b: a.extreme(b, largest=False)) if is_shared else add, values)
        elif name in self.hand_facts:
            value = reduce(
                add, map(self.hand_facts[name], self.hands(holder or "me", name in FACTS_OF_TRUMPS))
            )
        elif name in self.facts or name in self.seat_facts:
            raise InputError(f"{name} is not a fact about {holder}. Write just {name}.")
        elif name in HOLDERS and holder is None:
            raise InputError(f'{name} is not a number. Write {name}.spades, or "AS" in {name}.')
        elif name in self.refusals:
            raise InputError(self.refusals[name])
        else:
            raise self._unknown(holder, written)
        self.check(name, value)
        return value

    def _unknown(self, holder: str | None, name: str) -> InputError:
        if name.upper() in self.rules.pack.bit:
            return InputError(f'cards go in quotes, as in "{name.upper()}" in next.')
        if name == "card":
            return InputError("card is not a number. Write card.rank, card.suit or the like.")
        return unknown("name", name, [*self.hand_facts, *self.seat_facts, *(() if holder else self.facts)])


def suit_word(trump: Trump) -> Word:
    """Return a trump suit as a word that can be compared with "H", or with "none"."""
    return Word(trump.suit if trump.exists else as_term(len(SUITS)), (*SUITS, NO_SUIT))

"""How many players sit at the table, and who partners whom."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from cbsim.errors import InputError
from cbsim.rules.cards import Card, Hands

T = TypeVar("T")

OTHER_WORDS = {"you": "me", "previous": "prev"}  # as answers and records write them


@dataclass(frozen=True)
class Seating:
    """The seats at a table. They are numbered from 0 in turn order, and the last one deals.

    Users see the seats numbered from 1. A game's seating is `rules.seating`.
    """

    size: int
    partners: bool = False  # each seat plays with the one opposite
    clockwise: bool = True  # the turn passes to the left. This changes only what `left` and `right` mean

    @property
    def seats(self) -> range:
        return range(self.size)

    @property
    def dealer(self) -> int:
        return self.size - 1

    @property
    def stock(self) -> int:
        """The number that stands in for a seat when a card is with nobody, because it was not dealt."""
        return self.size

    @property
    def sides(self) -> int:
        """How many sides keep a score. Without partners, each seat is a side of its own."""
        return self.size // 2 if self.partners else self.size

    def each(self, value: T) -> tuple[T, ...]:
        """Return the same value for every seat, such as `each(0)` for the tricks won before the play."""
        return (value,) * self.size

    def hands(self, by_seat: Mapping[int, Sequence[Card]] | None = None) -> Hands:
        """Return a hand for every seat, which is empty for those that are not mentioned."""
        return tuple(tuple((by_seat or {}).get(seat, ())) for seat in self.seats)

    def after(self, seat: int, turns: int = 1) -> int:
        """Return the seat that plays this many turns after another, or before it if `turns` is negative."""
        return (seat + turns) % self.size

    def turns_between(self, seat: int, later: int) -> int:
        """Return how many turns after one seat another plays, which is 0 if they are the same."""
        return (later - seat) % self.size

    def starting_with(self, seat: int) -> tuple[int, ...]:
        """Return every seat in turn order, beginning with this one."""
        return tuple(self.after(seat, turns) for turns in self.seats)

    def across(self, seat: int) -> int:
        """Return the seat opposite, which is the partner in a game that has partners."""
        assert self.size % 2 == 0, "nobody sits opposite at an odd table"
        return self.after(seat, self.size // 2)

    def side_of(self, seat: int) -> tuple[int, ...]:
        """Return a seat, and then its partner if it has one."""
        return (seat, self.across(seat)) if self.partners else (seat,)

    def are_opponents(self, seat: int, other: int) -> bool:
        return other not in self.side_of(seat)

    def name_of(self, seat: int, me: int | None) -> str:
        """Return what a seat is called, to the user in seat `me`: "you", "partner" or "seat 2"."""
        if me is None or self.are_opponents(me, seat):
            return f"seat {seat + 1}"
        return "you" if seat == me else "partner"

    def possessive_of(self, seat: int, me: int) -> str:
        return "your" if seat == me else f"{self.name_of(seat, me)}'s"

    @property
    def turns_by_word(self) -> dict[str, int]:
        """The words that a user may type for a seat, each with how many turns after theirs it plays."""
        last = self.size - 1
        left, right = (1, last) if self.clockwise else (last, 1)
        opposite = ["across", "partner"][: 1 + self.partners] if self.size % 2 == 0 else []
        return {
            "me": 0,
            "next": 1,
            **dict.fromkeys(opposite, self.size // 2),
            "prev": last,
            "left": left,
            "right": right,
        }

    def turns_to(self, word: str) -> int | None:
        """Return how many turns after the user's a seat plays, or None if this is not a word for a seat."""
        word = OTHER_WORDS.get(word, word)
        if word == "partner" and not self.partners:
            raise InputError("nobody has a partner in this game. Write across.")
        return self.turns_by_word.get(word)

    def name_by_turn(self, turns: int, me: int | None) -> str:
        """Name the seat that plays so many turns after the user's. With no `me`, seats have no numbers."""
        if me is not None or not self.are_opponents(0, turns):
            return self.name_of(self.after(me or 0, turns), me or 0)
        return ("the next player", "the player across", "the previous player")[turns - 1]

    def side_totals(self, by_seat: Sequence[int]) -> tuple[int, ...]:
        """Return each seat's count plus that of its partner, if it has one."""
        return tuple(sum(by_seat[member] for member in self.side_of(seat)) for seat in self.seats)

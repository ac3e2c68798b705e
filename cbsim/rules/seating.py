"""How many players sit at the table, and who partners whom."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from cbsim.rules.cards import Card, Hands

T = TypeVar("T")


@dataclass(frozen=True)
class Seating:
    """The seats at a table. They are numbered from 0 in turn order, and the last one deals.

    Users see the seats numbered from 1. A game's seating is `rules.seating`.
    """

    size: int
    partners: bool = False  # each seat plays with the one opposite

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

    def side_totals(self, by_seat: Sequence[int]) -> tuple[int, ...]:
        """Return each seat's count plus that of its partner, if it has one."""
        return tuple(sum(by_seat[member] for member in self.side_of(seat)) for seat in self.seats)

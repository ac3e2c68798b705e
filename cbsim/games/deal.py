"""A whole deal in progress, hidden cards included."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import NamedTuple

from cbsim.cards import NO_CARDS, SEATS, Card, Hands, without
from cbsim.games.match import Standing
from cbsim.games.tricks import Play

AUCTION = ("call", "bid")  # the decisions that all can hear
PARTINGS = ("pass", "discard", "return")  # those whose options are cards to part with
UNSEEN = ""  # stands for cards that changed hands out of sight


@dataclass(frozen=True)
class Deal:
    dealt: Hands
    turned: Card | None
    standing: Standing
    stage: str = ""  # the decision to be made, until the play begins
    mover: int = 0  # and by whom
    calls: tuple[str, ...] = ()
    trump: str | None = None
    passes: tuple[str, ...] = ()  # the cards passed or discarded, a move at a time
    gave: Hands = NO_CARDS
    got: Hands = NO_CARDS
    play: Play | None = None

    @property
    def decision(self) -> str:
        """Nothing, once the deal is over or thrown in."""
        return self.stage if self.play is None else "" if self.play.over else "card"

    @property
    def to_move(self) -> int:
        return self.mover if self.play is None else self.play.to_play

    def hand(self, seat: int) -> tuple[Card, ...]:
        """With the cards that it got, and without those that it gave."""
        return without(self.dealt[seat] + self.got[seat], self.gave[seat])

    def held(self, seat: int) -> tuple[Card, ...]:
        return without(self.hand(seat), self.play.played_by(seat)) if self.play else self.hand(seat)

    def giving(self, cards: str, to: int | None = None) -> "Deal":
        """After the mover parts with these cards."""
        given = tuple(cards.split())
        got = self.got if to is None else for_seat(to, given, self.got)
        return replace(
            self, passes=(*self.passes, cards), gave=for_seat(self.mover, given, self.gave), got=got
        )


class Result(NamedTuple):
    """By seat, as the kernel's rows of the same names."""

    scores: tuple[int, ...]
    events: tuple[int, ...]
    bags: tuple[int, ...] = (0,) * SEATS


def for_seat(seat: int, cards: Sequence[Card], others: Hands = NO_CARDS) -> Hands:
    return (*others[:seat], tuple(cards), *others[seat + 1 :])


def selections(held: Sequence[Card], number: int) -> tuple[str, ...]:
    """Every way to part with so many cards, as options."""
    return tuple(dict.fromkeys(map(" ".join, combinations(held, number))))

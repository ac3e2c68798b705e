"""A position, which is what one seat knows, and the question that it poses."""

from dataclasses import dataclass

from cbsim.cards import SEATS, Card, Hand
from cbsim.engine.dealing import Dealing
from cbsim.games.tricks import Play


@dataclass(frozen=True)
class Standing:
    """Where a match stands before a deal."""

    totals: tuple[int, ...] = (0,) * SEATS  # in the game's units
    round: int = 1
    rounds: int = 1
    from_me: bool = False  # the totals start with the asking seat's, rather than with seat 1's

    def seen_from(self, seat: int) -> tuple[int, ...]:
        """The totals in turn order, this seat's first."""
        return self.totals if self.from_me else self.totals[seat:] + self.totals[:seat]


@dataclass(frozen=True)
class Position:
    hand: Hand
    seat: int | None = None  # from 0; None averages over the seats
    calls: tuple[str, ...] = ()
    standing: Standing | None = None
    played: tuple[Card, ...] = ()
    known: tuple[tuple[Card, ...], ...] = ((),) * SEATS  # by seat


@dataclass(frozen=True)
class Question:
    """A position that the game has checked, with what is needed to weigh it."""

    position: Position
    decision: str
    options: tuple[str, ...]
    dealing: Dealing  # its first hand is the asking seat's, and the others follow in turn
    play: Play | None = None  # when the decision is a card
    equals: tuple[tuple[str, ...], ...] = ()  # runs of options that are the same in effect

    @property
    def runs(self) -> list[tuple[str, ...]]:
        """The options in runs of equals, the most natural first. Only the first of each needs playing out."""
        runs = self.equals or [(option,) for option in self.options]
        return [kept for run in runs if (kept := tuple(option for option in run if option in self.options))]

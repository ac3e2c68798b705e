"""A position, which is what one seat knows, and the question that it poses."""

from dataclasses import dataclass

from cbsim.cards import SEATS, Hand
from cbsim.engine.dealing import Dealing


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


@dataclass(frozen=True)
class Question:
    """A position that the game has checked, with what is needed to weigh it."""

    position: Position
    decision: str
    options: tuple[str, ...]
    dealing: Dealing  # its first hand is the asking seat's, and the others follow in turn

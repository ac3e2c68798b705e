"""A position, which is what one seat knows, and the question that it poses."""

from dataclasses import dataclass

from cbsim.cards import Hand
from cbsim.engine.dealing import Dealing


@dataclass(frozen=True)
class Position:
    hand: Hand
    seat: int | None = None  # from 0; None averages over the seats


@dataclass(frozen=True)
class Question:
    """A position that the game has checked, with what is needed to weigh it."""

    position: Position
    decision: str
    options: tuple[str, ...]
    dealing: Dealing  # its first hand is the asking seat's, and the others follow in turn

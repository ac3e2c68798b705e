"""A position, which is what one seat knows, and the question that it poses."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from cbsim.cards import NO_CARDS, SEATS, Card, Hand, Hands
from cbsim.engine.dealing import NO_SPARE, Dealing
from cbsim.games.deal import Deal
from cbsim.games.match import Standing

if TYPE_CHECKING:
    from cbsim.games.base import Game


@dataclass(frozen=True)
class Position:
    hand: Hand
    seat: int | None = None  # from 0; None where it was not given, or does not matter
    calls: tuple[str, ...] = ()
    standing: Standing = field(default_factory=Standing)
    played: tuple[Card, ...] = ()
    known: Hands = NO_CARDS
    leader: int | None = None  # of the first trick, where the calls do not show it and it is not seat 1
    # Each game reads only those of these that it lists among its `flags`.
    turned: Card | None = None
    trump: str | None = None
    direction: str | None = None
    passed: tuple[Card, ...] = ()
    received: tuple[Card, ...] = ()
    discarded: Card | None = None
    meld: tuple[tuple[Card, ...] | None, ...] = (None,) * SEATS


class Facts(NamedTuple):
    """What a game knows of the hidden cards, beyond what the play shows."""

    known: Hands = NO_CARDS
    denied: Hands = NO_CARDS
    out: tuple[Card, ...] = ()  # in no hand, and not among the unseen
    spare: int = NO_SPARE


class Plan(NamedTuple):
    """How the kernel takes up a deal. The steps are those of `Game.steps`."""

    given: Mapping[int, int]  # rows, and their values
    heard: tuple[int, ...] = ()  # steps that other seats were seen to take, which are evidence
    then: tuple[int, ...] = ()  # steps that follow each option
    once: tuple[int, ...] = ()  # steps that no option affects
    sounded: tuple[int, ...] = ()  # steps that the game needs taken before it gives its own `doubts`


@dataclass(frozen=True)
class Question:
    """A position that the game has checked, with what is needed to weigh it."""

    game: "Game"  # as it is in this deal
    position: Position
    deal: Deal  # as far as the asking seat can see it
    options: tuple[str, ...]
    dealing: Dealing  # its first hand is the asking seat's, and the others follow in turn
    plan: Plan
    equals: tuple[tuple[str, ...], ...] = ()  # runs of options that are the same in effect

    @property
    def decision(self) -> str:
        return self.deal.decision

    @property
    def runs(self) -> list[tuple[str, ...]]:
        """The options in runs of equals, the most natural first. Only the first of each needs playing out."""
        if not self.equals:
            return [(option,) for option in self.options]
        return [kept for run in self.equals if (kept := tuple(card for card in run if card in self.options))]

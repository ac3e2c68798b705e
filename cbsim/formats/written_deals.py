"""A played deal as any file gives it, before it is checked."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from cbsim.errors import NotReviewable
from cbsim.formats.position import read_part
from cbsim.games.game import Game
from cbsim.rules.cards import NO_CARDS, Card, Hands
from cbsim.rules.house_rules import RuleChoice
from cbsim.rules.match import Standing
from cbsim.rules.position import PUBLIC_PARTS
from cbsim.rules.state import Melds
from cbsim.words import counted, listed, quoted

# Returns the game to judge a deal by, from the game and the house rules that its file states, if any.
GameChooser = Callable[[str | None, RuleChoice], Game]


@dataclass(frozen=True)
class WrittenDeal:
    """One deal as a file gives it. Everything is by seat. A hand that is not given is empty."""

    game: Game
    players: tuple[str, ...]
    hands: Hands
    calls: tuple[str, ...]
    played: tuple[Card, ...]
    standing: Standing = field(default_factory=Standing)
    gave: Hands = NO_CARDS  # the cards that each seat passed, returned or discarded
    public_parts: Mapping[str, Any] = field(default_factory=dict)  # those that are given
    leader: int | None = None  # to the first trick, if the file says
    # Where a file does not give a trick in the order played: its cards by seat, with None for any not given.
    tricks_by_seat: Sequence[Sequence[Card | None]] = ()
    other_rules: Sequence[str] = ()  # the file's names for those of its rules that cbsim does not have
    swapped: tuple[int, ...] = ()  # as in `Record`
    meld: Melds = ()  # as in `Record`
    scores: tuple[int, ...] | None = None  # as the file states them, to be checked against the play
    notes: Sequence[str] = ()


class DealInFile(NamedTuple):
    place: str  # for messages, such as "line 3"
    read: Callable[[GameChooser], WrittenDeal]


def read_public_parts(game: Game, keys: Mapping[str, Any]) -> dict[str, Any]:
    """Return the public parts of a position that are among a deal's keys."""
    return {name: read_part(game, name, keys[name]) for name in PUBLIC_PARTS if keys.get(name)}


def for_other_players(number: int, evidence: str = "") -> NotReviewable:
    return NotReviewable(
        f"{evidence}it is a deal for {counted(number, 'player')}, and cbsim plays with four."
    )


def note_on_other_rules(names: Sequence[str]) -> str:
    noun = "rules" if len(names) > 1 else "rule"
    return f"cbsim plays without the file's {noun} {listed(map(quoted, names[:10]))}."

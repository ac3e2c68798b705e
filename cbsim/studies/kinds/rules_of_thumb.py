"""Reading a game's `rules-of-thumb.toml`: what its players count and try at the first decision.

Studies choose among these and measure them, so the file holds candidates, and no results.
"""

import functools
import inspect
import tomllib
from pathlib import Path

import msgspec

from cbsim.games.game import Game
from cbsim.policy.strategy import Rule

COUNT = "COUNT"  # stands for the sum of a hand's items, in the rules of a `Counting`


class WrittenRule(msgspec.Struct, forbid_unknown_fields=True, frozen=True):
    table: str
    when: str = ""
    cards: str = ""
    take: str = ""
    choose: str = ""
    name: str = ""

    @property
    def rule(self) -> Rule:
        return Rule(**msgspec.structs.asdict(self))


class Counting(msgspec.Struct, forbid_unknown_fields=True):
    """How a hand is counted, in a game whose first decision follows from one number."""

    instruction: str  # what to do with the sum
    unit: str  # what is counted, such as "tricks"
    step: float  # every worth is a multiple of this, so that a player can add them up in their head
    most: int  # no sum above this makes a difference
    rules: list[WrittenRule]  # that turn COUNT into a choice
    items: dict[str, str]  # each one's expression, by the words for it
    fixed: dict[str, str] = {}  # items that are worth just what they count
    simpler: dict[str, str] = {}  # well-known counts, with which to compare the fitted one
    nil_rule: WrittenRule | None = None  # which comes first, under house rules that allow nil


class Priorities(msgspec.Struct, forbid_unknown_fields=True):
    """Ways to choose, in a game whose first decision is of cards."""

    instruction: str
    candidates: list[WrittenRule]  # from which a list in order of priority is chosen
    otherwise: WrittenRule  # the end of that list
    options: dict[str, list[WrittenRule]]  # the few that a heat map compares, the most usual first


class RulesOfThumb(msgspec.Struct, forbid_unknown_fields=True):
    holdings: list[str] = []  # that a study of holdings compares by default
    counting: Counting | None = None
    priorities: Priorities | None = None


def rules_of_thumb(game: Game) -> RulesOfThumb:
    """Return a game's rules of thumb, which are empty if it has no such file."""
    return _read(Path(inspect.getfile(type(game.kernel))).parent / "rules-of-thumb.toml")


@functools.cache
def _read(path: Path) -> RulesOfThumb:
    return msgspec.convert(tomllib.loads(path.read_text("utf-8")) if path.exists() else {}, RulesOfThumb)

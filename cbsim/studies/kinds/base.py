"""What every kind of study has in common."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from cbsim.games.base import Game

Rows = list[dict[str, Any]]  # plain values, because they are saved as JSON until the study is whole
Job = Callable[[], Rows]


@dataclass(frozen=True)
class Study:
    """A grid, already checked. Each kind reads the axes that it needs."""

    name: str
    kind: str
    deals: int
    seed: int
    games: tuple[Game, ...]  # one for each set of rules
    players: tuple[str, ...] = ("strong",)
    opponents: tuple[str, ...] = ("strong",)
    seats: tuple[int | None, ...] = (None,)
    hands: tuple[str, ...] = ()
    calls: tuple[str, ...] = ("",)
    by: tuple[str, ...] = ()
    holdings: tuple[str, ...] = ()
    position: tuple[tuple[str, str], ...] = ()  # more flags of advice, with their values
    sample: int = 1000  # random hands
    title: str = ""
    about: str = ""

    @property
    def table_for_one(self) -> tuple[Game, str, str]:
        """The rules, player and opponents of a kind that takes one of each."""
        return self.games[0], self.players[0], self.opponents[0]


class Kind(NamedTuple):
    jobs: Callable[[Study], Iterator[Job]]
    table: Callable[[Study, pd.DataFrame], pd.DataFrame]
    deals: int  # the default
    axes: tuple[str, ...]  # the keys that may list several values
    keys: tuple[str, ...] = ()  # others that it reads
    game: str | None = None  # if it is for one game alone


def seat_label(seat: int | None) -> str:
    return "all" if seat is None else str(seat + 1)


def mean_and_error(count: Any, total: Any, squares: Any) -> tuple[Any, Any]:
    """From columns of sums."""
    mean = total / count
    return mean, ((squares / count - mean**2).clip(lower=0) / (count - 1)) ** 0.5

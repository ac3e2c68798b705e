"""What every kind of study has in common."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from cbsim.advice.search.objective import objective_asked_for
from cbsim.advice.search.settings import Settings
from cbsim.games.game import Game
from cbsim.games.named_policies import MIXED, opponent_names
from cbsim.games.shipped_weights import DEFAULT_POLICY

JobRows = list[dict[str, Any]]  # plain values, because they are saved as JSON until the study is whole
Job = Callable[[], JobRows]


@dataclass(frozen=True)
class Study:
    """One checked study: the rules, players and hands whose combinations are run. Manifests store it."""

    name: str
    kind: str
    deals: int
    seed: int
    games: tuple[Game, ...]  # one for each set of house rules
    players: tuple[str, ...] = (DEFAULT_POLICY,)
    opponents: tuple[str, ...] = (MIXED,)
    seats: tuple[int | None, ...] = (None,)
    hands: tuple[str, ...] = ()
    calls: tuple[str, ...] = ("",)
    by: tuple[str, ...] = ()
    holdings: tuple[str, ...] = ()
    position: tuple[tuple[str, str], ...] = ()  # more parts of a position, with their values
    objective: str | None = None  # or the one that advice would have
    sample: int = 1000  # random hands
    title: str = ""
    about: str = ""

    # These are for a kind that takes one set of rules, one player and one opponent.

    @property
    def game(self) -> Game:
        return self.games[0]

    @property
    def settings(self) -> Settings:
        objective = objective_asked_for(self.objective, has_scores="scores" in dict(self.position))
        return Settings(self.players[0], self.opponents[0], objective, deals=self.deals, seed=self.seed)


def _rows_as_they_are(study: Study, rows: pd.DataFrame) -> pd.DataFrame:
    return rows


class StudyKind(NamedTuple):
    jobs: Callable[[Study], Iterator[Job]]
    default_deals: int
    keys: tuple[str, ...] = ()  # the spec keys that this kind accepts, or allows as lists
    table: Callable[[Study, pd.DataFrame], pd.DataFrame] = _rows_as_they_are
    game: str | None = None  # if it is for one game alone
    # Columns whose values depend on the deals, so that a claim cannot be tried on them before the run.
    found_by_playing: tuple[str, ...] = ("best", "too_close", "deals", "hands")
    takes_outside_players: bool = False  # as well as policies


def player_names(players: Iterable[str], opponents: Iterable[str]) -> list[str]:
    """Return every player that a study seats. Each of its opponents may be a table of three."""
    return list(dict.fromkeys([*players, *(name for table in opponents for name in opponent_names(table))]))


def seat_label(seat: int | None) -> str:
    return "all" if seat is None else str(seat + 1)

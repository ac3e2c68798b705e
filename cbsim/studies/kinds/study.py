"""`Study`, the base class of every kind of study, and the spec keys that several kinds share."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, fields, replace
from typing import Annotated, Any, ClassVar, NamedTuple, Self

import pandas as pd

from cbsim.advice.search.objective import objective_asked_for, read_objective
from cbsim.advice.search.settings import Settings
from cbsim.errors import InputError, unknown
from cbsim.expressions.syntax import all_conditions, parse
from cbsim.formats.notation.position import read_position
from cbsim.games.game import Game
from cbsim.games.named_policies import opponent_names
from cbsim.games.registry import find_game
from cbsim.present.document import Document
from cbsim.rules.actions import Decision
from cbsim.rules.numbers import read_list, read_seat
from cbsim.rules.position import PARTS
from cbsim.studies.odds.source import DealSource

Rows = list[dict[str, Any]]  # what one job found, in plain values, since a checkpoint stores them as JSON
Work = Callable[[], Rows]  # one job

TRIAL_SIZE = 32  # the deals, or the hands, in `Study.trial`


class SpecKey(NamedTuple):
    """Marks a field as a key of the spec, as in `sample: Annotated[int, SpecKey(read_sample)] = 10`."""

    read: Callable[[Any, Game], Any]  # checks what was written, and returns the field's value


@dataclass(frozen=True, kw_only=True)
class Study(ABC):
    """One study of a spec, with its keys read and checked.

    A kind of study is a frozen dataclass that inherits from this. It sets the class variables, adds a field
    marked with `SpecKey` for each key of its own, and writes `jobs` and `section`, and often `table`. If its
    section is just a chart, it inherits from `sections.ChartStudy`, and writes `chart` in place of `section`.
    """

    kind: ClassVar[str]  # its name in a spec
    default_deals: ClassVar[int]
    compares: ClassVar[tuple[str, ...]] = ()  # which of "rules", "players" and "opponents" may be lists
    compares_sweeps: ClassVar[bool] = False  # its section can show all the values of a sweep in one table
    only_for: ClassVar[str | None] = None  # the name of its game, or None if it suits every game
    implied_by: ClassVar[str | None] = None  # a study with this key, and no `kind`, is of this kind
    takes_outside_players: ClassVar[bool] = False  # search and users' bots, as well as policies
    # Columns whose values depend on the deals, so that a short trial may lack a value that the full run has.
    random_columns: ClassVar[tuple[str, ...]] = ("best", "too_close", "deals", "hands")

    name: str
    deals: int
    seed: int
    games: tuple[Game, ...]  # one for each set of house rules
    players: tuple[str, ...]
    opponents: tuple[str, ...]  # each is one name, or a whole table of them joined by commas
    title: str = ""
    about: str = ""
    folder: str = ""  # the start of the paths of those players whose files were found beside the spec
    swept: tuple[str, ...] = ()  # the columns that a sweep has added to its table
    # A condition on the cards. It is also a part of the position, in the kinds that have one.
    where: Annotated[str | None, SpecKey(lambda written, game: parse(written).text)] = None

    @abstractmethod
    def jobs(self) -> Iterator[Work]:
        """Yield the study's work in small pieces, which may run anywhere. Refuse keys that make no sense.

        A piece must seed its deals from `seed` and its own number or cell alone, so that it gives the same
        rows wherever and whenever it is run.
        """

    def table(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Return the study's table, given the rows of all its jobs in order. By default it is those rows.

        A column `X_stderr` is the standard error of the column `X`. Reports and claims rely on that.
        """
        return rows

    @abstractmethod
    def section(self, table: pd.DataFrame) -> Document:
        """Return what the report shows of the table, below the study's title. `sections.py` has helpers."""

    def conclusions(self, table: pd.DataFrame) -> list[str]:
        """Return any sentences for the opening of the report."""
        return []

    def sheet(self, table: pd.DataFrame) -> Document:
        """Return anything that is to end the report, on a page of its own."""
        return Document()

    def files(self, table: pd.DataFrame) -> dict[str, str]:
        """Return any text files for the experiment's folder, by name."""
        return {}

    def keys(self) -> dict[str, Any]:
        """Return all that the table depends on, apart from the seed, for the manifest."""
        names = ("name", "kind", "deals", "players", "opponents", *self.own_keys())
        rules = [dict(game.rules.house.values) for game in self.games]
        return {name: getattr(self, name) for name in names} | {"game": self.game.spec.name, "rules": rules}

    def is_random_column(self, name: str) -> bool:
        return name in self.random_columns

    def shown(self, players: str) -> str:
        """Return players' names as the spec wrote them."""
        return players.replace(self.folder, "") if self.folder else players

    def trial(self) -> Self:
        """Return a copy that runs in a moment, on which a spec's claims can be tried in advance."""
        return replace(self, deals=min(self.deals, TRIAL_SIZE))

    @classmethod
    def own_keys(cls) -> dict[str, SpecKey]:
        """Return the spec keys that this kind takes, beyond those that every kind does."""
        marks = ((each.name, getattr(each.type, "__metadata__", ())) for each in fields(cls))
        return {name: mark for name, metadata in marks for mark in metadata if isinstance(mark, SpecKey)}

    @classmethod
    def check_game(cls, game: Game) -> None:
        if cls.only_for not in (None, game.spec.name):
            title = find_game(str(cls.only_for)).spec.title
            raise InputError(f"a study of kind {cls.kind} is for {title}, not {game.spec.title}.")

    @property
    def seated(self) -> list[str]:
        """The name of every player in the study."""
        return player_names(self.players, self.opponents)

    # The members below use the study's first rules, player and opponents. Those are its only ones, unless the
    # kind lists them in `compares`.

    @property
    def game(self) -> Game:
        return self.games[0]

    @property
    def decision(self) -> str:
        """The word for the game's first decision, such as "call"."""
        decision = self.game.spec.first_decision
        return "opening lead" if decision is Decision.CARD else decision

    @property
    def settings(self) -> Settings:
        """The settings with which the study asks for advice."""
        return Settings(self.players[0], self.opponents[0], deals=self.deals, seed=self.seed)


def player_names(players: Iterable[str], opponents: Iterable[str]) -> list[str]:
    """Return each name once, given a study's players and its tables of opponents."""
    return list(dict.fromkeys([*players, *(name for table in opponents for name in opponent_names(table))]))


def seat_label(seat: int | None) -> str:
    """Return a seat as a table shows it. None stands for the average over all seats."""
    return "all" if seat is None else str(seat + 1)


def one_or_more(written: object, key: str) -> list[Any]:
    """Return a key's list of values, or its single value in a list."""
    if written == []:
        raise InputError(f"{key} is empty.")
    return written if isinstance(written, list) else [written]


def _read_texts(written: object, game: Game) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(str, written if isinstance(written, list) else [written])))


def _read_seats(written: object, game: Game) -> tuple[int | None, ...]:
    seats = one_or_more(written, "seats")
    return tuple(
        dict.fromkeys(None if seat == "all" else read_seat(seat, game.rules.seating) for seat in seats)
    )


def _read_position(written: object, game: Game) -> tuple[tuple[str, str], ...]:
    if not isinstance(written, dict):
        raise InputError('position is a table of flags, such as position = { turned = "9H" }.')
    for name in written:
        if name not in PARTS:
            raise unknown("key", name, PARTS)
    return tuple(
        (name, str(value) if name == "where" else " ".join(read_list(value)))
        for name, value in written.items()
    )


def _read_objective(written: Any, game: Game) -> str:
    return read_objective(game.rules, written).name


Texts = Annotated[tuple[str, ...], SpecKey(_read_texts)]  # a key that takes one string or a list
Seats = Annotated[tuple[int | None, ...], SpecKey(_read_seats)]  # None is the average over all seats


@dataclass(frozen=True, kw_only=True)
class StudyOfAPosition(Study):
    """The base of kinds whose deals begin from a position, which the spec may describe further."""

    # Flags of `advise` with their values, such as ("turned", "9H").
    position: Annotated[tuple[tuple[str, str], ...], SpecKey(_read_position)] = ()
    objective: Annotated[str | None, SpecKey(_read_objective)] = None  # by default, as for `advise`

    @property
    def settings(self) -> Settings:
        objective = objective_asked_for(self.objective, has_scores="scores" in dict(self.position))
        return replace(super().settings, objective=objective)

    def parts(self, where: str | None = None) -> dict[str, Any]:
        """Return the position, as keywords of `advise`. Its condition is the study's own, and `where` too."""
        parts = dict(self.position)
        condition = all_conditions(parts.get("where"), self.where, where)
        return parts | ({"where": condition} if condition else {})

    def source(self, where: str | None = None, hand: str = "...", choose: str | None = None) -> DealSource:
        """Return deals for the study's player, who takes each seat in turn unless the position gives one."""
        source = DealSource(
            self.game, read_position(self.game, hand, **self.parts(where)), self.settings, choose
        )
        if not where:
            source.refuse_outcomes()
        return source

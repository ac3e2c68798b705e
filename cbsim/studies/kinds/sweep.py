"""`Sweep`: one study, run for each value of a parameter, a house rule or a part of the position."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any, Self

import pandas as pd

from cbsim.errors import InputError, unknown
from cbsim.expressions.deal_scope import DealScope, Known
from cbsim.expressions.scope import HOLDERS
from cbsim.games.game import Game
from cbsim.games.named_policies import fewest_names, opponent_names, policy_file, settings_in, with_setting
from cbsim.present.document import Document
from cbsim.rules.house_rules import normalised_name
from cbsim.rules.position import PARTS
from cbsim.strategies.files import STRATEGY_SUFFIX, read_parameter, read_strategy_file
from cbsim.studies.kinds.study import Rows, Study, Work, one_or_more

MOST_POINTS = 200
# The key under which a point passes on its house rules. No spec can write it.
RULE_CHANGES = "rule changes"
_POINT = "sweep point"  # the column of a job's rows that says which point they are of
_EXPRESSION_KEYS = "where", "of", "by"

Point = tuple[tuple[str, Any], ...]  # a value for each name that is swept


@dataclass(frozen=True, kw_only=True)
class Sweep(Study):
    """Its table has the tables of its studies end to end, with a column for each name that is swept."""

    kind = "sweep"

    points: tuple[Point, ...]
    studies: tuple[Study, ...]  # one for each point

    @classmethod
    def of(
        cls,
        written: object,
        keys: Mapping[str, Any],
        kind: type[Study],
        game: Game,
        read: Callable[[Mapping[str, Any]], Study],
    ) -> Self:
        """Return the sweep of a study's `keys`. `read` makes the study for one point, from its keys."""
        if not isinstance(written, dict) or not written:
            raise InputError("sweep is a table of lists, such as sweep = { x = [0, 1, 2] }.")
        values = [list(dict.fromkeys(map(_plain, one_or_more(each, name)))) for name, each in written.items()]
        points = []
        for combination in product(*values):
            points.append(tuple(zip(written, combination, strict=True)))
            if len(points) > MOST_POINTS:
                raise InputError(f"a sweep has at most {MOST_POINTS} combinations of values.")
        studies = []
        for point in points:
            changed = dict(keys)
            for name, value in point:
                changed |= _changes(name, value, changed, kind, game)
            try:
                studies.append(read(changed))
            except InputError as error:
                raise error.at(f"with {_in_words(point)}") from None
        first = studies[0]
        common = {
            name: getattr(first, name) for name in ("name", "deals", "seed", "title", "about", "folder")
        }
        for name in "games", "players", "opponents":
            common[name] = tuple(each for study in studies for each in getattr(study, name))
        return cls(
            **common,
            points=tuple(points),
            studies=tuple(
                replace(study, name=f"{first.name}-{number}") for number, study in enumerate(studies, 1)
            ),
        )

    def jobs(self) -> Iterator[Work]:
        for index, (point, study) in enumerate(zip(self.points, self.studies, strict=True)):
            try:
                yield from (partial(_marked, index, work) for work in study.jobs())
            except InputError as error:
                raise error.at(f"with {_in_words(point)}") from None

    def table(self, rows: pd.DataFrame) -> pd.DataFrame:
        tables = []
        for index, study in enumerate(self.studies):
            if len(own := rows[rows[_POINT] == index].drop(columns=_POINT).dropna(axis=1, how="all")):
                tables.append(study.table(own.reset_index(drop=True)).assign(**{_POINT: index}))
        table = pd.concat(tables, ignore_index=True)
        points, columns = [dict(self.points[index]) for index in table.pop(_POINT)], {}
        for name in dict(self.points[0]):
            values = [point[name] for point in points]
            if name in table and list(map(str, table[name])) == list(map(str, values)):  # as for a seat
                del table[name]
            columns[f"swept {name}" if name in table else name] = values
        return pd.concat([pd.DataFrame(columns), table], axis=1)

    def _columns(self, table: pd.DataFrame) -> list[str]:
        """Return the columns of the swept names, which come first."""
        return list(table.columns[: len(self.points[0])])

    def _parts(self, table: pd.DataFrame) -> Iterator[tuple[Point, Study, pd.DataFrame]]:
        for point, study in zip(self.points, self.studies, strict=True):
            values = [str(value) for _, value in point]
            if len(own := table[(table[self._columns(table)].astype(str) == values).all(axis=1)]):
                yield point, study, own.reset_index(drop=True)

    def section(self, table: pd.DataFrame) -> Document:
        first = self.studies[0]
        if first.compares_sweeps:
            return replace(first, name=self.name, swept=tuple(self._columns(table))).section(table)
        document = Document()
        for point, study, own in self._parts(table):
            document.heading(f"With {_in_words(point)}", level=2)
            document.extend(study.section(own))
        return document

    def sheet(self, table: pd.DataFrame) -> Document:
        document = Document()
        for _, study, own in self._parts(table):
            document.extend(study.sheet(own))
        return document

    def files(self, table: pd.DataFrame) -> dict[str, str]:
        return {name: text for _, study, own in self._parts(table) for name, text in study.files(own).items()}

    def trial(self) -> Self:
        return replace(self, studies=tuple(study.trial() for study in self.studies))

    def keys(self) -> dict[str, Any]:
        each = [study.keys() for study in self.studies]
        return each[0] | {"name": self.name, "sweep": list(map(dict, self.points)), "swept_studies": each[1:]}

    def is_random_column(self, name: str) -> bool:
        return self.studies[0].is_random_column(name)


def _plain(value: object) -> object:
    """Return a value as a table's cell can hold it, so that a list such as [3, 2] becomes "3,2"."""
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, list):
        return ",".join(map(str, value))
    return value if isinstance(value, int | float) else str(value)


def _in_words(point: Point) -> str:
    return ", ".join(f"{name} = {value}" for name, value in point)


def _marked(index: int, work: Work) -> Rows:
    return [{_POINT: index, **row} for row in work()]


def _changes(
    name: str, value: object, keys: Mapping[str, Any], kind: type[Study], game: Game
) -> dict[str, Any]:
    """Return the keys that one value changes."""
    tables = [opponent_names(each) for each in one_or_more(keys.get("opponents", "mixed"), "opponents")]
    players = list(map(str, one_or_more(keys.get("players", "strong"), "players")))
    parameters = {player: _parameters_of(player) for table in (players, *tables) for player in table}

    def with_value(player: str) -> str:
        return with_setting(player, name, value) if name in parameters[player] else player

    changes: dict[str, Any] = {}
    if any(name in each for each in parameters.values()):
        changes["players"] = list(map(with_value, players))
        changes["opponents"] = [list(map(with_value, fewest_names(table))) for table in tables]
    rules, own = game.rules.house.values, kind.own_keys()
    if not changes and normalised_name(name) in rules:
        return {RULE_CHANGES: [*keys.get(RULE_CHANGES, ()), f"{name}={value}"]}
    if not changes and name in PARTS:
        if (key := {"seat": "seats"}.get(name, name)) in own:
            return {key: value}
        if "position" not in own:
            raise InputError(f"a study of kind {kind.kind} has no position, so it cannot sweep {name}.")
        position = keys.get("position", {})
        return {"position": {**position, name: value} if isinstance(position, dict) else position}
    in_expression = re.compile(rf"(?<![\w.\"']){re.escape(name)}(?![\w\"'])")
    for key in _EXPRESSION_KEYS if not (changes and _has_a_meaning(name, game)) else ():
        texts = list(map(str, one_or_more(keys[key], key))) if key in keys and key in own else []
        if any(map(in_expression.search, texts)):
            if _has_a_meaning(name, game):
                raise InputError(f"{name} already has a meaning in {key}. Sweep another name, such as n.")
            read_parameter(name, value)
            texts = [
                in_expression.sub(f"({value})" if str(value).startswith("-") else str(value), text)
                for text in texts
            ]
            changes[key] = texts if isinstance(keys[key], list) else texts[0]
    if not changes:
        raise unknown(
            "name to sweep",
            name,
            [*dict.fromkeys(each for names in parameters.values() for each in names), *rules, *PARTS],
        )
    return changes


def _parameters_of(player: str) -> list[str]:
    """Return the names that can be swept in a player: its strategy's parameters, and any settings it has."""
    file, names = policy_file(player) or "", list(settings_in(player))
    if file.lower().endswith(STRATEGY_SUFFIX):
        names += dict(read_strategy_file(Path(file)).strategy.params)
    return names


def _has_a_meaning(name: str, game: Game) -> bool:
    scope = DealScope(game.vocabulary, Known(), sees_outcomes=True)
    return name.lower() in (*HOLDERS, "card", *scope.facts, *scope.seat_facts, *scope.hand_facts)

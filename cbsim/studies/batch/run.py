"""`cbsim.batch`: advice for every row of a table, in order, with only a few in memory."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any
from warnings import warn

from cbsim.advice.search.objective import read_objective
from cbsim.errors import InputError, unknown
from cbsim.formats.hand_files import read_hand_table
from cbsim.formats.hand_rows import (
    KEYWORD_COLUMNS,
    READ_COLUMNS,
    HandRow,
    HandTable,
    check_distinct,
    column_key,
    is_header,
    same_column,
)
from cbsim.formats.notes import Notes
from cbsim.formats.table_writers import Columns
from cbsim.games.game import Game
from cbsim.games.named_policies import read_table
from cbsim.games.registry import DEFAULT_GAME, GAMES, NO_USUAL_GAME, UsualGame, find_game, load_game
from cbsim.plumbing.files import open_input
from cbsim.plumbing.parallel import until_error
from cbsim.rules.numbers import read_deals, read_seat, read_seed, read_threads
from cbsim.rules.position import PARTS
from cbsim.runs.checkpoint import Checkpoint, origin_of
from cbsim.runs.digests import check_unchanged, file_digests
from cbsim.runs.workers import run_jobs
from cbsim.studies.batch.columns import FIGURE_COLUMNS, warnings_about_columns
from cbsim.studies.batch.costs import Costs
from cbsim.studies.batch.rows import AnsweredRow, RowAnswerer
from cbsim.words import quoted

if TYPE_CHECKING:
    import pandas as pd

BATCH_DEALS = 2000  # by default
# A job has rows for about this many deals an option, and 16 rows at most, so that handing it over costs
# little.
DEALS_IN_A_JOB, MOST_ROWS_IN_A_JOB = 4000, 16
MOST_LATE_KEYS = 10  # that are gathered for a warning

BATCH_PARTS = tuple(name for name, part in PARTS.items() if part.batch_flag)
_KEYWORDS = ("game", "rules", "rule", "seat", *BATCH_PARTS, "objective", "me", "opponents", "deals", "seed")


class BatchRun:
    """One run of `batch` over a table of hands.

    `rows` gives the output's rows, and gathers the counts and warnings. `keywords` go to `advise`.
    """

    def __init__(
        self,
        table: HandTable,
        all_options: bool,
        threads: object,
        scheduler: str | None,
        usual: UsualGame = NO_USUAL_GAME,
        **keywords: Any,
    ) -> None:
        if {"labels", "observation", "options"} <= set(table.columns):
            raise InputError(
                "this is a dataset, whose rows have advice already. To ask again about one, in Python: "
                "cbsim.advise(cbsim.View.from_dict(row))."
            )
        self._game = _checked_game(keywords, usual, rows_name_games="game" in map(column_key, table.columns))
        if table.rules_give_way and keywords.get("rules"):
            table = _without_column(table, "rules")
        self.deals = BATCH_DEALS if keywords.get("deals") is None else read_deals(keywords["deals"])
        self.seed = read_seed(keywords.get("seed"))
        self._answerer = RowAnswerer(keywords | {"deals": self.deals, "seed": self.seed}, all_options, usual)
        self._table = table
        self._threads = read_threads(threads)
        self._scheduler = scheduler
        keys = set(map(column_key, table.columns))
        has_win = (
            bool(keys & {"scores", "objective"}) or str(keywords.get("objective")).strip().lower() == "win"
        )
        self._added_columns = _added_columns(all_options, "chosen" in keys, has_win)
        self._spellings = {same_column(name): name for name in reversed(table.columns)}
        self.columns: Columns = (
            dict.fromkeys(map(self._output_name, table.columns), str) | self._added_columns
        )
        self._files: dict[str, str | None] = {}  # the digest of each player's file that a row has named

        self.answered = 0
        self.resumed = 0  # of those, from a checkpoint
        self.failed = 0
        self.first_error = ""
        self.costs = Costs()
        self.late_keys: set[str] = set()  # of JSON objects, first seen after the columns were fixed
        self._notes = Notes("rows")

    @property
    def warnings(self) -> list[str]:
        names = [*self._table.columns, *sorted(self.late_keys)]
        about_columns = warnings_about_columns(names, tuple(self._game.rules.house.values))
        return [*about_columns, *self._table.notes.warnings, *self._notes.warnings]

    def rows(self, checkpoint: Checkpoint | None = None) -> Iterator[list[dict[str, object]]]:
        """Yield the output's rows for each row of the input."""
        for row, answered in self._answered(checkpoint):
            self._count(row, answered)
            copied = {self._output_name(name): cell for name, cell in row.cells.items()}
            if len(self.late_keys) < MOST_LATE_KEYS:
                self.late_keys |= copied.keys() - self.columns.keys()
            yield [copied | answer for answer in answered.answers]

    def _answered(self, checkpoint: Checkpoint | None) -> Iterator[tuple[HandRow, AnsweredRow]]:
        rows = self._table.rows
        if checkpoint:
            for row in self._table.rows:
                saved = checkpoint.saved_answer(self._origin(row))
                if saved is None:
                    rows = chain([row], rows)
                    break
                self.resumed += 1
                yield row, AnsweredRow.from_json(saved)
        waiting: deque[HandRow] = deque()
        for answers in run_jobs(self._jobs(rows, waiting), self._threads, self._scheduler, self._files):
            check_unchanged(self._files)
            for answered in answers:
                row = waiting.popleft()
                if checkpoint:
                    checkpoint.add(self._origin(row), answered)
                yield row, answered

    def _jobs(
        self, rows: Iterator[HandRow], waiting: deque[HandRow]
    ) -> Iterator[Callable[[], list[AnsweredRow]]]:
        """Yield the jobs, and queue their rows. If the input breaks off, the rows before that count."""
        size = max(1, min(DEALS_IN_A_JOB // self.deals, MOST_ROWS_IN_A_JOB))
        with until_error(rows) as readable:
            while chunk := list(islice(readable, size)):
                waiting += chunk
                for row in chunk:
                    self._files_of(row)  # which notes them as they are before the row is answered
                yield partial(self._answerer.answer_all, chunk)

    def _files_of(self, row: HandRow) -> dict[str, str | None]:
        names = self._answerer.policy_files_of(row)
        self._files |= file_digests(name for name in names if name not in self._files)
        return {name: self._files.get(name) for name in names}

    def _origin(self, row: HandRow) -> str:
        return origin_of((self._answerer, row), self._files_of(row))

    def _count(self, row: HandRow, answered: AnsweredRow) -> None:
        self.answered += 1
        if error := answered.answers[0].get("error"):
            self.failed += 1
            self.first_error = self.first_error or str(error)
        if answered.choice:
            self.costs.add(answered.choice)
        for warning in answered.warnings:
            # Warnings of one kind start with their own details, and end alike.
            self._notes.add(warning, row.place, kind=warning.split()[-1])
        for guess in answered.guesses:
            self._notes.add(guess, row.place)

    def _output_name(self, name: str) -> str:
        """Return an input column's name in the output, where an answer may have taken its own."""
        name = self._spellings.get(same_column(name), name)
        if name not in self._added_columns:
            return name
        name = f"input_{name}"
        while name in self._table.columns:
            name = f"input_{name}"
        return name


def _checked_game(keywords: Mapping[str, Any], usual: UsualGame, rows_name_games: bool) -> Game:
    """Return a game that the flags fit, and so refuse once what would otherwise fail in every row."""
    if keywords.get("seat") is not None:
        read_seat(keywords["seat"])
    errors, usual_game = [], find_game(keywords.get("game", DEFAULT_GAME)).spec.name
    for name in usual_game, *(GAMES if rows_name_games else ()):
        try:
            game = load_game(name, keywords.get("rules") or usual.rules_for(name), keywords.get("rule", ()))
            read_table(game, keywords.get("me"), keywords.get("opponents"))
            read_objective(game.rules, keywords.get("objective") or None)
            return game
        except InputError as error:
            errors.append(error)
    raise errors[0]


def _without_column(table: HandTable, column: str) -> HandTable:
    rows = (
        replace(row, cells={name: cell for name, cell in row.cells.items() if name != column})
        for row in table.rows
    )
    return replace(table, columns=[name for name in table.columns if name != column], rows=rows)


def _added_columns(all_options: bool, has_chosen: bool, has_win: bool) -> dict[str, type]:
    columns: dict[str, type] = {"best": str}
    if all_options:
        columns["option"] = str
    columns |= dict.fromkeys(FIGURE_COLUMNS, float)
    if has_win:
        columns["win"] = float
    if all_options or has_chosen:
        columns["loss"] = float
    return columns | {"error": str}


def batch(
    hands: "str | os.PathLike[str] | pd.DataFrame | Iterable[Any]",
    *,
    all_options: bool = False,
    threads: int | str | None = None,
    scheduler: str | None = None,
    **settings: Any,
) -> "pd.DataFrame":
    """Advise on a file, DataFrame, Series or list of hands. The keywords are the flags of `cbsim batch`."""
    import pandas as pd

    for name in settings.keys() - _KEYWORDS:
        if name in KEYWORD_COLUMNS:
            raise InputError(f"{name} differs from hand to hand, so give it as a column.")
        raise unknown("keyword", name, _KEYWORDS)
    if not isinstance(hands, os.PathLike | Iterable):
        raise InputError(f"hands are a path, a DataFrame or a list, not {quoted(hands)}.")

    def answer(table: HandTable, index: "pd.Index[Any] | None" = None) -> pd.DataFrame:
        run = BatchRun(table, all_options, threads, scheduler, **settings)
        by_input_row = list(run.rows())
        answers = pd.DataFrame(list(chain.from_iterable(by_input_row)), columns=list(run.columns))
        for warning in run.warnings:
            warn(warning, stacklevel=3)
        labels = pd.RangeIndex(len(by_input_row)) if index is None else index
        return answers.set_axis(labels.repeat(list(map(len, by_input_row))))

    if isinstance(hands, str | os.PathLike):
        with open_input(Path(hands)) as file:
            return answer(read_hand_table(file))
    frame = _frame_of(hands)
    for level in frame.index.names:
        if level not in frame and column_key(str(level)) in READ_COLUMNS:
            warn(f"the index {quoted(level)} is only kept. For it to count, make it a column.", stacklevel=2)
    return answer(_table_of(frame), frame.index)


def _frame_of(hands: Iterable[Any]) -> "pd.DataFrame":
    import pandas as pd

    if isinstance(hands, pd.DataFrame):
        return hands
    if isinstance(hands, pd.Series):
        return hands.to_frame("hand")
    if isinstance(hands, Mapping) and is_header(hands):
        raise InputError("for a table of columns, give pandas.DataFrame(hands).")
    items = list(hands)
    return pd.DataFrame(
        items if items and all(isinstance(item, Mapping) for item in items) else {"hand": items}
    )


def _table_of(frame: "pd.DataFrame") -> HandTable:
    columns = list(map(str, frame.columns))
    check_distinct(columns)
    records = frame.astype(object).where(frame.notna(), None).itertuples(index=False, name=None)
    rows = (
        HandRow(f"line {line}", dict(zip(columns, cells, strict=True)))
        for line, cells in enumerate(records, 1)
    )
    return HandTable(columns, rows)

"""`cbsim.batch`: advice for every row of a table, in order, with only a few in memory."""

import os
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any
from warnings import warn

from cbsim.api.batch_rows import FIGURE_COLUMNS, KEYWORD_COLUMNS, AnsweredRow, RowAnswerer
from cbsim.core.numbers import read_deals, read_seat, read_seed, read_threads
from cbsim.core.position import PARTS
from cbsim.errors import InputError, unknown
from cbsim.experiments.costs import Costs
from cbsim.experiments.workers import run_jobs
from cbsim.files import open_input
from cbsim.formats.hand_files import read_hand_table
from cbsim.formats.hand_rows import HandRow, HandTable, column_key
from cbsim.formats.table_writers import Columns
from cbsim.formats.text_files import lines_of
from cbsim.games.named_policies import read_table
from cbsim.games.registry import DEFAULT_GAME, load_game
from cbsim.search.objective import read_objective
from cbsim.words import quoted

if TYPE_CHECKING:
    import pandas as pd

BATCH_DEALS = 2000  # by default
# A job has rows for about this many deals an option, and 16 rows at most, so that handing it over costs
# little.
DEALS_IN_A_JOB, MOST_ROWS_IN_A_JOB = 4000, 16
MOST_LATE_KEYS = 10

BATCH_PARTS = tuple(name for name, part in PARTS.items() if part.batch_flag)
_KEYWORDS = ("game", "rules", "rule", "seat", *BATCH_PARTS, "objective", "me", "opponents", "deals", "seed")


class BatchRun:
    """Iterating gives the output's rows, and gathers the counts and warnings. `keywords` go to `advise`."""

    def __init__(
        self, table: HandTable, all_options: bool, threads: object, scheduler: str | None, **keywords: Any
    ) -> None:
        _check_keywords(keywords)
        self.deals = BATCH_DEALS if keywords.get("deals") is None else read_deals(keywords["deals"])
        self.seed = read_seed(keywords.get("seed"))
        self._answerer = RowAnswerer(
            keywords | {"deals": self.deals, "seed": self.seed}, all_options, table.labels
        )
        self._table = table
        self._threads = read_threads(threads)
        self._scheduler = scheduler
        self._added_columns = _added_columns(
            all_options, has_chosen="chosen" in map(column_key, table.columns)
        )
        self.columns: Columns = (
            dict.fromkeys(map(self._output_name, table.columns), str) | self._added_columns
        )

        self.rows = 0
        self.failed = 0
        self.first_error = ""
        self.costs = Costs()
        self.late_keys: set[str] = set()  # of JSON objects, first seen after the columns were fixed
        self._warnings: dict[str, tuple[str, int]] = {}  # the first of each kind, and how many rows had one

    @property
    def warnings(self) -> list[str]:
        return [
            f"{first} ({rows:,} rows are like this.)" if rows > 1 else first
            for first, rows in self._warnings.values()
        ]

    def __iter__(self) -> Iterator[dict[str, object]]:
        size = max(1, min(DEALS_IN_A_JOB // self.deals, MOST_ROWS_IN_A_JOB))
        chunks = iter(lambda: list(islice(self._table.rows, size)), [])
        jobs = (partial(self._answerer.answer_all, chunk) for chunk in chunks)
        for answered in chain.from_iterable(run_jobs(jobs, self._threads, self._scheduler)):
            self._count(answered)
            copied = {self._output_name(name): cell for name, cell in answered.cells.items()}
            if len(self.late_keys) < MOST_LATE_KEYS:
                self.late_keys |= copied.keys() - self.columns.keys()
            for answer in answered.answers:
                yield copied | answer

    def _count(self, answered: AnsweredRow) -> None:
        self.rows += 1
        if error := answered.answers[0].get("error"):
            self.failed += 1
            self.first_error = self.first_error or str(error)
        if answered.choice:
            self.costs.add(answered.choice)
        for warning in answered.warnings:
            kind = warning.split()[-1]  # warnings of one kind start with their own details, and end alike
            first, rows = self._warnings.get(kind, (warning, 0))
            self._warnings[kind] = first, rows + 1

    def _output_name(self, name: str) -> str:
        """Return an input column's name in the output, where an answer may have taken its own."""
        if name not in self._added_columns:
            return name
        name = f"input_{name}"
        while name in self._table.columns:
            name = f"input_{name}"
        return name


def _check_keywords(keywords: Mapping[str, Any]) -> None:
    """Refuse once what would otherwise fail in every row."""
    game = load_game(keywords.get("game", DEFAULT_GAME), keywords.get("rules"), keywords.get("rule", ()))
    read_table(game, keywords.get("me"), keywords.get("opponents"))
    read_objective(game.rules, keywords.get("objective") or None)
    if keywords.get("seat") is not None:
        read_seat(keywords["seat"])


def _added_columns(all_options: bool, has_chosen: bool) -> dict[str, type]:
    columns: dict[str, type] = {"best": str}
    if all_options:
        columns["option"] = str
    columns |= dict.fromkeys(FIGURE_COLUMNS, float)
    if all_options or has_chosen:
        columns["loss"] = float
    return columns | {"error": str}


def batch(
    hands: "str | os.PathLike[str] | pd.DataFrame | Iterable[str]",
    *,
    all_options: bool = False,
    threads: int | str | None = None,
    scheduler: str | None = None,
    **settings: Any,
) -> "pd.DataFrame":
    """Advise on a file, a DataFrame or a list of hands. The keywords are the flags of `cbsim batch`."""
    import pandas as pd

    for name in settings.keys() - _KEYWORDS:
        if name in KEYWORD_COLUMNS:
            raise InputError(f"{name} differs from hand to hand, so give it as a column.")
        raise unknown("keyword", name, _KEYWORDS)
    if not isinstance(hands, os.PathLike | Iterable):
        raise InputError(f"hands are a path, a DataFrame or a list, not {quoted(hands)}.")

    def answer(table: HandTable) -> pd.DataFrame:
        run = BatchRun(table, all_options, threads, scheduler, **settings)
        answers = pd.DataFrame(list(run), columns=list(run.columns))
        for warning in run.warnings:
            warn(warning, stacklevel=3)
        return answers

    if isinstance(hands, str | os.PathLike):
        with open_input(Path(hands)) as file:
            return answer(read_hand_table(lines_of(file)))
    frame = hands if isinstance(hands, pd.DataFrame) else pd.DataFrame({"hand": list(hands)})
    answers = answer(_table_of(frame))
    return answers if all_options else answers.set_axis(frame.index)


def _table_of(frame: "pd.DataFrame") -> HandTable:
    records = frame.astype(object).where(frame.notna(), None).to_dict("records")
    rows = (
        HandRow(line, {str(name): cell for name, cell in cells.items()})
        for line, cells in enumerate(records, 1)
    )
    return HandTable(list(map(str, frame.columns)), rows)

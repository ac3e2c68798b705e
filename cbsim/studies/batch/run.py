"""`cbsim.batch` and `cbsim batch`: advice for every row of a table, in order, with few rows in memory."""

import os
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any
from warnings import warn

from cbsim.advice.search.figures import BATCH_FIGURES
from cbsim.advice.search.objective import read_objective
from cbsim.advice.search.settings import read_plan
from cbsim.errors import InputError, unknown
from cbsim.formats.hands.files import read_hand_table
from cbsim.formats.hands.rows import KEYWORD_COLUMNS, HandRow, HandTable, column_key, same_column
from cbsim.formats.table_writers import Columns, OutputRow
from cbsim.games.game import Game
from cbsim.games.named_policies import read_table
from cbsim.games.registry import DEFAULT_GAME, GAMES, NO_USUAL_GAME, UsualGame, find_game, load_game
from cbsim.plumbing.files import open_input
from cbsim.plumbing.parallel import Progress
from cbsim.present.document import Document
from cbsim.reading.notes import Notes
from cbsim.rules.numbers import read_deals, read_seat, read_seed, read_threads
from cbsim.rules.position import PARTS
from cbsim.runs.checkpoint import Checkpoint
from cbsim.runs.row_file import RowFile, seed_if_random
from cbsim.runs.runner import Job, Series, run_series
from cbsim.studies.batch.columns import warnings_about_columns
from cbsim.studies.batch.costs import Costs
from cbsim.studies.batch.rows import AnsweredRow, RowAnswerer
from cbsim.words import counted, listed, quoted

if TYPE_CHECKING:
    import pandas as pd

BATCH_DEALS = 2000  # for each option of each row, by default
# Sending a job to a thread or a cluster has a fixed cost, so quick rows are sent several at a time: enough of
# them to make about DEALS_AT_ONCE deals for each option, and at most MOST_ROWS_AT_ONCE.
DEALS_AT_ONCE, MOST_ROWS_AT_ONCE = 4000, 16
# A JSON key that first appears after the columns are chosen is *late*. The warning names about this many.
MOST_LATE_KEYS = 10

BATCH_PARTS = tuple(name for name, part in PARTS.items() if part.batch_flag)
_KEYWORDS = (
    "game",
    "rules",
    "rule",
    "seat",
    *BATCH_PARTS,
    "objective",
    "plan",
    "me",
    "opponents",
    "deals",
    "seed",
)


class BatchRun:
    """One run over a table of hands. It counts the rows and gathers their warnings as it answers them."""

    def __init__(
        self,
        table: HandTable,
        all_options: bool,
        threads: object,
        scheduler: str | None,
        usual: UsualGame = NO_USUAL_GAME,
        checkpoint: Checkpoint | None = None,
        **keywords: Any,
    ) -> None:
        """`keywords` are those of `advise`, for every row. `usual` has the rules from cbsim.toml."""
        if {"labels", "observation", "options"} <= set(table.columns):
            raise InputError(
                "this is a dataset, whose rows have advice already. To ask again about one, in Python: "
                "cbsim.advise(cbsim.View.from_dict(row))."
            )
        keys = set(map(column_key, table.columns))
        self._game = _game_that_fits(keywords, usual, rows_name_games="game" in keys)
        if table.rules_give_way and keywords.get("rules"):  # --rules overrides a PBN file's tags
            table = _without_column(table, "rules")
        self._table = table
        self._deals = BATCH_DEALS if keywords.get("deals") is None else read_deals(keywords["deals"])
        self._seed = read_seed(keywords.get("seed"))
        self._random_seed = seed_if_random(self._seed, keywords.get("seed"))
        self._threads, self._scheduler = read_threads(threads), scheduler
        read = {"plan": read_plan(keywords.get("plan")), "deals": self._deals, "seed": self._seed}
        answerer = RowAnswerer(keywords | read, all_options, usual)
        jobs = (Job(row, partial(answerer.answer, row), answerer.policy_files_of(row)) for row in table.rows)
        self._series = Series(jobs, AnsweredRow, answerer, checkpoint)

        may_play_to_win = (
            bool(keys & {"scores", "objective"}) or str(keywords.get("objective")).strip().lower() == "win"
        )
        self._answer_columns = _answer_columns(all_options, "chosen" in keys, may_play_to_win)
        # Rows of JSON may spell one key in several ways, as in Hand and hand. The first spelling is used.
        self._spellings = {same_column(name): name for name in reversed(table.columns)}
        self.columns: Columns = (
            dict.fromkeys(map(self._output_name, table.columns), str) | self._answer_columns
        )

        self.answered = 0
        self._failed, self._first_error = 0, ""
        self._costs = Costs()
        self._notes = Notes("rows")
        # Keys of a JSON input that first appear after the rows from which the columns were chosen.
        self._late_keys: set[str] = set()
        self._output_takes_late_keys = False  # only JSON Lines can, as it has no header

    def rows(self) -> Iterator[list[dict[str, object]]]:
        """For each row of the input, yield its rows of the output: one, or one for each option."""
        at_once = max(1, min(DEALS_AT_ONCE // self._deals, MOST_ROWS_AT_ONCE))
        # A row spends a fifth of its time in Python, where threads wait for each other. If we may use every
        # core, a spare thread keeps them busy meanwhile.
        threads = self._threads + (1 < self._threads == read_threads(None))
        for row, answered in run_series([self._series], threads, self._scheduler, at_once):
            self._count(row, answered)
            copied = {self._output_name(name): cell for name, cell in row.cells.items()}
            if len(self._late_keys) < MOST_LATE_KEYS:
                self._late_keys |= copied.keys() - self.columns.keys()
            yield [copied | answer for answer in answered.answers]

    def write_to(self, out: RowFile, progress: Progress | None, close_input: Callable[[], None]) -> None:
        """Answer every row into a file. `close_input` is as for `RowFile.write`."""

        def output_rows() -> Generator[OutputRow, None, None]:
            for rows in self.rows():
                yield from rows
                if progress:
                    progress(self.answered, 0)  # the input is streamed, so the total is not known

        self._output_takes_late_keys = out.kind == "jsonl"
        out.write(output_rows(), self.columns, self._random_seed, close_input)

    def summary(self) -> Document:
        """Return what the chosen actions cost, and a line with the rows so far, the deals and the seed."""
        document = self._costs.document()
        resumed = f", {self._series.resumed:,} of them from the last run" if self._series.resumed else ""
        effort = f"{counted(self._deals, 'deal')} an option; seed {self._seed}"
        document.say(f"{counted(self.answered, 'row')}{resumed}; {effort}.", tone="note")
        return document

    @property
    def warnings(self) -> list[str]:
        late_keys = sorted(self._late_keys)
        warnings = warnings_about_columns(
            [*self._table.columns, *late_keys], tuple(self._game.rules.house.values)
        )
        if late_keys and not self._output_takes_late_keys:
            warnings.insert(0, f"{listed(late_keys)} first appeared too late in the file to become columns.")
        return [*warnings, *self._table.notes.warnings, *self._notes.warnings]

    def check_every_row_was_answered(self) -> None:
        if self._failed:
            raise InputError(
                f"{counted(self._failed, 'row')} could not be answered. The first is {self._first_error}"
            )

    def _count(self, row: HandRow, answered: AnsweredRow) -> None:
        self.answered += 1
        if error := answered.answers[0].get("error"):
            self._failed += 1
            self._first_error = self._first_error or str(error)
        if answered.choice:
            self._costs.add(answered.choice)
        for warning in answered.warnings:
            # Many rows may get one warning with different cards or calls in it. Its last word groups them.
            self._notes.add(warning, row.place, kind=warning.split()[-1])
        for guess in answered.guesses:
            self._notes.add(guess, row.place)

    def _output_name(self, name: str) -> str:
        """Return an input column's name in the output. One that clashes with an answer's gets a prefix."""
        name = self._spellings.get(same_column(name), name)
        if name not in self._answer_columns:
            return name
        name = f"input_{name}"
        while name in self._table.columns:
            name = f"input_{name}"
        return name


def _game_that_fits(keywords: Mapping[str, Any], usual: UsualGame, rows_name_games: bool) -> Game:
    """Return a game for which the flags are valid, so that a bad flag is refused once and not in every row.

    If the rows name their own games, any game will do. Otherwise it must be that of the flags.
    """
    errors, game_of_flags = [], find_game(keywords.get("game", DEFAULT_GAME)).spec.name
    for name in game_of_flags, *(GAMES if rows_name_games else ()):
        try:
            game = load_game(name, keywords.get("rules") or usual.rules_for(name), keywords.get("rule", ()))
            if keywords.get("seat") is not None:
                read_seat(keywords["seat"], game.rules.seating)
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


def _answer_columns(all_options: bool, has_chosen: bool, may_play_to_win: bool) -> dict[str, type]:
    """Return the columns that follow the input's own, with their types. `RowAnswerer` fills them."""
    columns: dict[str, type] = {"best": str}
    if all_options:
        columns["option"] = str
    columns |= dict.fromkeys(BATCH_FIGURES, float)
    if may_play_to_win:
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
    """Advise on a file, DataFrame, Series or list of hands. The keywords are the flags of `cbsim batch`.

    The result has the input's index and columns, and then the advice. A row that cannot be answered has the
    cause in its column `error`.
    """
    import pandas as pd  # here, since the command line needs no pandas for a batch

    from cbsim.studies.batch.frames import frame_of, table_of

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
    frame = frame_of(hands)
    return answer(table_of(frame), frame.index)

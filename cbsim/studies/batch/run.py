"""Answering each row, in order, with only a few in memory."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple
from warnings import warn

from cbsim.advice.advise import advise
from cbsim.advice.answer import Advice
from cbsim.advice.objective import objective_named
from cbsim.advice.reading import FLAGS, read_options
from cbsim.errors import InputError, quoted, unknown
from cbsim.files import lines_of, open_input
from cbsim.games.bidding import tricks_in
from cbsim.games.policies import read_policy
from cbsim.games.questions import spelt_out
from cbsim.games.registry import GAMES, load_game
from cbsim.notation.numbers import read_deals, read_list, read_seat, read_seed, read_threads
from cbsim.studies.batch.costs import EVERY_HAND, Choice, Costs, kinds_of
from cbsim.studies.batch.sinks import Columns
from cbsim.studies.batch.sources import Row, Source, column_key, read_source
from cbsim.studies.workers import run_jobs

if TYPE_CHECKING:
    import pandas as pd

POSITION_COLUMNS = (*FLAGS, "bids", "objective", "only", "me", "opponents", "rules")
DEFAULT_DEALS = 2000
DEALS_IN_A_JOB = 4000  # enough rows that handing them over costs little


class Answered(NamedTuple):
    cells: dict[str, object]
    results: list[dict[str, object]]
    choice: Choice | None = None
    warnings: Sequence[str] = ()


class Batch:
    """Iterating gives the rows of the output. `settings` are keywords of `advise`, which columns override."""

    def __init__(
        self, source: Source, all_options: bool, threads: object, scheduler: str | None, **settings: Any
    ) -> None:
        game = load_game(settings.get("game", "callbreak"), settings.get("rules"), settings.get("rule", ()))
        for policy in ("me", "opponents"):
            read_policy(game, settings.get(policy))
        objective_named(game, settings.get("objective") or game.objective)
        if settings.get("seat") is not None:
            read_seat(settings["seat"])
        self.deals = read_deals(DEFAULT_DEALS if settings.get("deals") is None else settings["deals"])
        self.seed = read_seed(settings.get("seed"))
        self._answer = partial(_answer_rows, settings | {"deals": self.deals, "seed": self.seed}, all_options)
        self._source, self._threads, self._scheduler = source, read_threads(threads), scheduler
        self._added: dict[str, type] = {"best": str}
        if all_options:
            self._added["option"] = str
        self._added |= dict.fromkeys(("expected_score", "stderr", "make", "mean_tricks"), float)
        if all_options or "chosen" in map(column_key, source.columns):
            self._added["loss"] = float
        self._added["error"] = str
        self.columns: Columns = dict.fromkeys(map(self._renamed, source.columns), str) | self._added
        self.costs, self.rows, self.failed, self.first_error = Costs(), 0, 0, ""
        self._warnings: dict[str, tuple[str, int]] = {}
        self.late_keys: set[str] = set()  # of JSON objects, first seen after the columns were fixed

    def _warn(self, warning: str) -> None:
        """Keep the first of each kind, and a count."""
        kind = warning.split()[-1]
        first, rows = self._warnings.get(kind, (warning, 0))
        self._warnings[kind] = first, rows + 1

    @property
    def warnings(self) -> list[str]:
        return [
            first + f" ({rows:,} rows are like this.)" * (rows > 1) for first, rows in self._warnings.values()
        ]

    def _renamed(self, name: str) -> str:
        """An input column keeps its cells even when an answer takes its name."""
        if name not in self._added:
            return name
        name = f"input_{name}"
        while name in self._source.columns:
            name = f"input_{name}"
        return name

    def __iter__(self) -> Iterator[dict[str, object]]:
        rows, size = self._source.rows, max(DEALS_IN_A_JOB // max(self.deals, 250), 1)
        jobs = (partial(self._answer, chunk) for chunk in iter(lambda: list(islice(rows, size)), []))
        for answers in run_jobs(jobs, self._threads, self._scheduler):
            for cells, results, choice, warnings in answers:
                self.rows += 1
                if error := results[0].get("error"):
                    self.failed, self.first_error = self.failed + 1, self.first_error or str(error)
                for warning in warnings:
                    self._warn(warning)
                if choice:
                    self.costs.add(choice)
                copied = {self._renamed(name): cell for name, cell in cells.items()}
                if len(self.late_keys) < 10:
                    self.late_keys |= copied.keys() - self.columns.keys()
                yield from (copied | result for result in results)


def _answer_rows(settings: dict[str, Any], all_options: bool, rows: list[Row]) -> list[Answered]:
    return [_answer_row(settings, all_options, row) for row in rows]


def _answer_row(settings: dict[str, Any], all_options: bool, row: Row) -> Answered:
    given: dict[str, Any] = {
        column_key(name): _cell(cell)
        for name, cell in row.cells.items()
        if str(_cell(cell)) not in ("None", "")
    }
    try:
        if row.error:
            raise InputError(row.error)
        if "hand" not in given:
            raise InputError("it has no hand.")
        position = {name: given[name] for name in POSITION_COLUMNS if name in given}
        if position.keys() & {"calls", "bids"}:
            position.setdefault("seat", None)
        if "rule" in given:
            position["rule"] = read_list(given["rule"])
        if str(given.get("game")).lower().replace(" ", "") in GAMES:  # and not, say, the game's number
            position["game"] = given["game"]
        # Every row has the same seed, so its answer is that of `advise`, wherever it stands in the file.
        ask = partial(advise, given["hand"], threads=1, **settings | position)
        advice = ask()
        choice, loss = _cost_of(advice, given["chosen"], ask) if "chosen" in given else (None, None)
    except InputError as error:
        return Answered(row.cells, [{"error": f"line {row.line}: {error}"}])
    results: list[dict[str, object]] = []
    for outlook in advice.options if all_options else advice.options[:1]:
        result: dict[str, object] = {"best": advice.best}
        result |= {
            name: getattr(outlook, name) for name in ("expected_score", "stderr", "make", "mean_tricks")
        }
        if all_options:
            result |= {"option": outlook.option, "loss": outlook.loss}
        elif loss is not None:
            result["loss"] = loss
        results.append(result)
    return Answered(row.cells, results, choice, [f"line {row.line}: {text}" for text in advice.warnings])


def _cell(cell: object) -> object:
    """Less the apostrophe that keeps a spreadsheet from reading it as a formula or a date."""
    return re.sub("^'", "", cell.strip()) if isinstance(cell, str) else cell


def _cost_of(advice: Advice, written: object, ask: Callable[..., Advice]) -> tuple[Choice | None, float]:
    question, game = advice._question, advice._question.game
    chosen = ", ".join(read_options(game, question.decision, written, question.options))
    if chosen not in question.options:
        with suppress(InputError):  # it may be legal, and yet too odd for advice to have weighed
            advice = ask(only=[advice.best, chosen])
    losses = {outlook.option: outlook.loss for outlook in advice.options}
    if chosen not in losses:
        raise InputError(f"chosen is {quoted(written)}, but the options are {spelt_out(question.options)}.")
    if question.decision != game.first_decision or advice.objective == "win":
        return None, losses[chosen]  # only one kind of decision, and only points, are added up
    over = tricks_in(chosen) - tricks_in(advice.best) if game.trick_calls else 0
    kinds = kinds_of(question.position.hand) if game.name == "callbreak" else (EVERY_HAND,)
    return Choice(question.decision, kinds, over, losses[chosen]), losses[chosen]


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

    known = (
        "game",
        "rules",
        "rule",
        "seat",
        "turned",
        "direction",
        "objective",
        "me",
        "opponents",
        "deals",
        "seed",
    )
    for name in settings.keys() - known:
        if name in POSITION_COLUMNS:
            raise InputError(f"{name} differs from hand to hand, so give it as a column.")
        raise unknown("keyword", name, known)
    if not isinstance(hands, os.PathLike | Iterable):
        raise InputError(f"hands are a path, a DataFrame or a list, not {quoted(hands)}.")

    def answered(source: Source) -> pd.DataFrame:
        run = Batch(source, all_options, threads, scheduler, **settings)
        table = pd.DataFrame(list(run), columns=list(run.columns))
        for warning in run.warnings:
            warn(warning, stacklevel=3)
        return table

    if isinstance(hands, str | os.PathLike):
        with open_input(Path(hands)) as file:
            return answered(read_source(lines_of(file)))
    frame = hands if isinstance(hands, pd.DataFrame) else pd.DataFrame({"hand": list(hands)})
    records = frame.astype(object).where(frame.notna(), None).to_dict("records")
    rows = (
        Row(line, {str(name): cell for name, cell in cells.items()}) for line, cells in enumerate(records, 1)
    )
    table = answered(Source(list(map(str, frame.columns)), rows))
    return table if all_options else table.set_axis(frame.index)

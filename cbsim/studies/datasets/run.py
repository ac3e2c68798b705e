"""`cbsim dataset`: making a dataset's blocks of rows in order, and writing them to its file."""

from collections.abc import Generator
from dataclasses import replace
from functools import partial
from typing import Any

from cbsim.advice.search.objective import read_objective
from cbsim.advice.search.settings import read_settings
from cbsim.errors import InputError, Remedy, Setting, unknown
from cbsim.games.game import Game
from cbsim.games.named_policies import read_table
from cbsim.plumbing.parallel import Progress, blocks
from cbsim.present.document import Document
from cbsim.rules.actions import Decision
from cbsim.rules.numbers import read_count
from cbsim.runs.row_file import RowFile, if_drawn
from cbsim.runs.runner import Job, Series, run_series
from cbsim.studies.datasets.rows import POSITIONS_IN_A_JOB, Labeller, Row
from cbsim.words import counted, listed

DATASET_DEALS = 1000  # for each option of each position, by default
DATASET_FORMATS = "jsonl", "parquet"  # the two that can hold lists
MOST_POSITIONS = 10**10


class DatasetRun:
    """One run of the command. Each block of positions is a job for the runner."""

    def __init__(
        self, game: Game, positions: object, decision: str | None, scheduler: str | None, **keywords: Any
    ) -> None:
        """`decision` keeps only one kind of position. The keywords are those of `read_settings`."""
        self._positions = read_count(positions, "positions", 1, MOST_POSITIONS)
        settings = read_settings(in_full=False, **keywords)
        read_objective(game.rules, settings.objective)
        players = [policy.name for policy in read_table(game, settings.me, settings.opponents)]
        self._threads, self._scheduler = settings.threads, scheduler
        self._drawn_seed = if_drawn(settings.seed, keywords.get("seed"))
        self._labeller = labeller = Labeller(
            game, replace(settings, threads=1), _read_decision(game, decision)
        )
        jobs = (
            Job(block, partial(labeller.rows, block), players)
            for block in blocks(self._positions, POSITIONS_IN_A_JOB)
        )
        rules = game.spec.name, dict(game.rules.house.values)
        flags = players, labeller.decision, settings.objective, settings.deals, settings.seed, self._positions
        self._series = Series(jobs, list[Row], settings=(rules, flags))

    def write_to(self, out: RowFile, force: bool, progress: Progress) -> None:
        """Write every row, resuming from the file's checkpoint. Only `force` discards another run's work."""
        self._series.checkpoint = out.checkpoint
        if out.checkpoint and not force and self._series.was_saved_with_other_settings():
            raise InputError(
                f"{out.checkpoint.path} holds a stopped run with other flags.",
                remedy=Remedy(
                    "Repeat that command to go on with it, choose another name, or add {} to start afresh.",
                    Setting("force"),
                ),
            )
        out.write(self._rows(progress), self._labeller.columns, self._drawn_seed)

    def _rows(self, progress: Progress) -> Generator[Row, None, None]:
        for _, rows in run_series([self._series], self._threads, self._scheduler):
            for row in rows:
                yield row
                progress(row["position"] + 1, self._positions)

    def summary(self, written_to: str) -> Document:
        """Return the line that follows a finished run."""
        settings, document = self._labeller.settings, Document()
        saved = min(self._series.resumed * POSITIONS_IN_A_JOB, self._positions)
        resumed = f", {saved:,} of them from the last run" if saved else ""
        document.say(
            f"Wrote {counted(self._positions, 'model-labelled position')} to {written_to}{resumed}; "
            f"{counted(settings.deals or 0, 'deal')} an option; seed {settings.seed}."
        )
        return document


def _read_decision(game: Game, name: str | None) -> Decision | None:
    if name is None:
        return None
    decisions, wanted = game.rules.every_decision, name.strip().lower()
    if wanted in decisions:
        return Decision(wanted)
    if wanted in list(Decision):
        raise InputError(f"{game} has no such decision. Choose {listed(decisions, 'or')}, or other rules.")
    raise unknown("decision", name, decisions)

"""Making a dataset's rows in order, here or on a cluster, and going on after a stop."""

from collections.abc import Generator
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

from cbsim.advice.search.objective import read_objective
from cbsim.advice.search.settings import read_settings
from cbsim.errors import InputError, unknown
from cbsim.games.game import Game
from cbsim.games.named_policies import read_table
from cbsim.plumbing.parallel import blocks
from cbsim.rules.actions import Decision
from cbsim.rules.numbers import read_count
from cbsim.runs.checkpoint import Checkpoint, origin_of
from cbsim.runs.digests import check_unchanged, file_digests
from cbsim.runs.workers import run_jobs
from cbsim.studies.datasets.rows import POSITIONS_IN_A_JOB, Labeller, Row
from cbsim.words import listed

DATASET_DEALS = 1000
MOST_POSITIONS = 10**10


class DatasetRun:
    def __init__(
        self, game: Game, positions: object, decision: str | None, scheduler: str | None, **keywords: Any
    ) -> None:
        """The keywords are those of `read_settings`."""
        self.positions = read_count(positions, "positions", 1, MOST_POSITIONS)
        settings = read_settings(in_full=False, **keywords)
        read_objective(game.rules, settings.objective)
        self._players = [policy.name for policy in read_table(game, settings.me, settings.opponents)]
        self._threads, self._scheduler = settings.threads, scheduler
        self.labeller = Labeller(game, replace(settings, threads=1), _read_decision(game, decision))
        rules = game.spec.name, dict(game.rules.house.stored)
        self._files = file_digests(self._players)
        flags = self._players, self.labeller.decision, settings.objective, settings.deals, settings.seed
        # Every block has this origin. Its place in the checkpoint says which block it is.
        self._origin = origin_of((rules, flags, self.positions), self._files)
        self.made = 0
        self.resumed = 0  # of those, from a checkpoint

    def check_checkpoint(self, checkpoint: Checkpoint) -> None:
        """Refuse to drop the work of another run."""
        if checkpoint.is_of_another_question(self._origin):
            raise InputError(
                f"{checkpoint.path} holds a stopped run with other flags. "
                "Repeat that command to go on with it, choose another --out, or add --force to start afresh."
            )

    def rows(self, checkpoint: Checkpoint | None) -> Generator[Row, None, None]:
        to_do = blocks(self.positions, POSITIONS_IN_A_JOB)
        while checkpoint and (block := next(to_do, None)):
            if (saved := checkpoint.saved_answer(self._origin)) is None:
                to_do = chain([block], to_do)
                break
            self.resumed += len(saved)
            yield from self._counted(saved)
        jobs = (partial(self.labeller.rows, block) for block in to_do)
        for rows in run_jobs(jobs, self._threads, self._scheduler, self._players):
            check_unchanged(self._files)
            if checkpoint:
                checkpoint.add(self._origin, rows)
            yield from self._counted(rows)

    def _counted(self, rows: list[Row]) -> Generator[Row, None, None]:
        for row in rows:
            yield row
            self.made += 1


def _read_decision(game: Game, name: str | None) -> Decision | None:
    if name is None:
        return None
    decisions, wanted = game.rules.every_decision, name.strip().lower()
    if wanted in decisions:
        return Decision(wanted)
    if wanted in list(Decision):
        raise InputError(f"{game} has no such decision. Choose {listed(decisions, 'or')}, or other rules.")
    raise unknown("decision", name, decisions)

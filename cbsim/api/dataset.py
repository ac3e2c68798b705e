"""Making a dataset's rows in order, here or on a cluster, and going on after a stop."""

from collections.abc import Generator
from dataclasses import replace
from functools import partial
from itertools import chain, tee
from typing import Any

from cbsim.api.checkpoint import Checkpoint
from cbsim.core.actions import Decision
from cbsim.core.numbers import read_count
from cbsim.errors import InputError, unknown
from cbsim.experiments.dataset import POSITIONS_IN_A_JOB, Labeller, Row
from cbsim.experiments.digests import digest_of, file_digests, package_digests
from cbsim.experiments.workers import run_jobs
from cbsim.games.game import Game
from cbsim.games.named_policies import read_table
from cbsim.parallel import Block, blocks
from cbsim.search.objective import read_objective
from cbsim.search.settings import read_settings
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
        rules = game.spec.name, dict(game.rules.house.values)
        made_of = package_digests(), file_digests(self._players), rules, self._players, self.labeller.decision
        self._digest = digest_of(
            repr((made_of, settings.objective, settings.deals, settings.seed, self.positions))
        )
        self.made = 0
        self.resumed = 0  # of those, from a checkpoint

    def check_checkpoint(self, checkpoint: Checkpoint) -> None:
        """Refuse to drop the work of another run."""
        if not checkpoint.first_digest(self._digest).startswith(self._digest):
            raise InputError(
                f"{checkpoint.path} holds a stopped run with other flags or another cbsim. "
                "Repeat that command to go on with it, choose another --out, or add --force to start afresh."
            )

    def rows(self, checkpoint: Checkpoint | None) -> Generator[Row, None, None]:
        to_do = blocks(self.positions, POSITIONS_IN_A_JOB)
        while checkpoint and (block := next(to_do, None)):
            if (saved := checkpoint.saved_answer(self._digest_of(block))) is None:
                to_do = chain([block], to_do)
                break
            self.resumed += len(saved)
            yield from self._counted(saved)
        to_make, to_keep = tee(to_do)
        jobs = (partial(self.labeller.rows, block) for block in to_make)
        for rows, block in zip(
            run_jobs(jobs, self._threads, self._scheduler, self._players), to_keep, strict=True
        ):
            if checkpoint:
                checkpoint.add(self._digest_of(block), rows)
            yield from self._counted(rows)

    def _counted(self, rows: list[Row]) -> Generator[Row, None, None]:
        for row in rows:
            yield row
            self.made += 1

    def _digest_of(self, block: Block) -> str:
        return f"{self._digest} {block.number}"


def _read_decision(game: Game, name: str | None) -> Decision | None:
    if name is None:
        return None
    decisions, wanted = game.rules.every_decision, name.strip().lower()
    if wanted in decisions:
        return Decision(wanted)
    if wanted in list(Decision):
        raise InputError(f"{game} has no such decision. Choose {listed(decisions, 'or')}, or other rules.")
    raise unknown("decision", name, decisions)

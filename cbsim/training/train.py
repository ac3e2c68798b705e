"""A training run from start to finish, with checkpoints."""

import operator
import time
from dataclasses import dataclass
from functools import reduce
from pathlib import Path
from typing import Any

from cbsim.errors import InputError
from cbsim.experiments.arena_result import ArenaSums, Performance
from cbsim.experiments.duplicate import Duplicate, against
from cbsim.files import check_output
from cbsim.games.game import Game
from cbsim.games.named_policies import as_first_strong, read_policy
from cbsim.parallel import Block, Progress, ordered_map
from cbsim.policies.network import UNITS_AT_ONCE, WIDEST
from cbsim.policies.policy import LEARNED, Policy
from cbsim.policies.weights import Weights, load_arrays
from cbsim.training.learner import CHECKPOINT_FORMAT, Learner, TrainingPlan

CHECKPOINT_SECONDS = 20


@dataclass(frozen=True)
class Trained:
    path: Path
    plan: TrainingPlan
    resumed_at: int
    against_start: Performance  # a seat or side with the new weights, against the starting ones
    warnings: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return {
            "format": 1,
            "weights": str(self.path),
            "seed": self.plan.seed,
            "steps": self.plan.steps,
            "resumed_at": self.resumed_at,
            "margin": self.against_start.margin,
            "margin_stderr": self.against_start.margin_stderr,
        }


def checkpoint_for(out: Path) -> Path:
    return out.with_name(out.name + ".checkpoint")


def train(
    game: Game,
    out: Path,
    *,
    steps: int,
    width: int | None,
    start: str | None,
    casual: float,
    deals: int,
    seed: int,
    threads: int,
    force: bool,
    progress: Progress,
) -> Trained:
    """Train, or go on from the checkpoint beside `out`. A resumed run ends just as an unbroken one would."""
    checkpoint = checkpoint_for(out)
    resuming = checkpoint.exists() and not force
    if resuming:
        start, width = _as_first_meant(checkpoint, start, width)
    initial = _starting_weights(game, start)
    if width and width % UNITS_AT_ONCE:
        raise InputError(f"the width must be a multiple of {UNITS_AT_ONCE}, not {width}.")
    plan = TrainingPlan(
        game.spec.name,
        dict(game.rules.house.values),
        steps,
        width,
        seed,
        casual,
        initial.digest if initial else None,
    )
    learner = Learner.begin(game, plan, initial)
    before = initial or learner.weights()
    check_output(out, force or resuming)
    if resuming:
        learner = Learner.resume(game, plan, checkpoint)
    resumed_at = learner.step
    saved = time.monotonic()
    try:
        while learner.step < steps:
            learner = learner.stepped(threads)
            if time.monotonic() - saved > CHECKPOINT_SECONDS:
                _save(learner, out)
                saved = time.monotonic()
            progress(learner.step, steps)
    finally:
        _save(learner, out)
    result = Trained(out, plan, resumed_at, _margin(game, learner.weights(), before, deals, seed, threads))
    checkpoint.unlink()
    return result


def _as_first_meant(checkpoint: Path, start: str | None, width: int | None) -> tuple[str | None, int | None]:
    """Return what a repeated command's settings meant when it wrote its checkpoint."""
    header, _ = load_arrays(checkpoint, "checkpoint", CHECKPOINT_FORMAT)
    if header["format"] == 1 and header.get("width") in range(1, WIDEST + 1):
        return start and as_first_strong(start), width or header["width"]
    return start, width


def _starting_weights(game: Game, start: str | None) -> Weights | None:
    if start is None:
        return None
    weights = read_policy(game, start).weights
    if weights is None:
        raise InputError(f"{start} has no weights to start from. Give strong or a weights file.")
    return weights


def _save(learner: Learner, out: Path) -> None:
    learner.save(checkpoint_for(out))
    learner.weights().save(out)


def _margin(game: Game, new: Weights, old: Weights, deals: int, seed: int, threads: int) -> Performance:
    policies = against(game, Policy("new", LEARNED, new), Policy("start", LEARNED, old))
    duplicate = Duplicate(game, seed)

    def play(block: Block) -> ArenaSums:
        outcomes, _ = duplicate.in_kernel(policies, block)
        return ArenaSums.of(game.rules, outcomes)

    sums = reduce(operator.add, ordered_map(play, duplicate.blocks(duplicate.matches_for(deals)), threads))
    return sums.performance(game.rules, 0, "new")

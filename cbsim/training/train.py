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
from cbsim.games.named_policies import read_policy
from cbsim.parallel import Block, Progress, ordered_map
from cbsim.policies.lineup import LEARNED, Policy
from cbsim.policies.network import UNITS_AT_ONCE
from cbsim.policies.weights import Weights
from cbsim.training.learner import Learner, TrainingPlan

CHECKPOINT_SECONDS = 20
DEFAULT_WIDTH = 24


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
    initial = _starting_weights(game, start, width)
    width = initial.networks["lead"].width if initial else width or DEFAULT_WIDTH
    if width % UNITS_AT_ONCE:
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
    checkpoint = checkpoint_for(out)
    before = learner.weights()
    resuming = checkpoint.exists() and not force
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


def _starting_weights(game: Game, start: str | None, width: int | None) -> Weights | None:
    if start is None:
        return None
    weights = read_policy(game, start).weights
    if weights is None:
        raise InputError(f"{start} has no weights to start from. Give strong or a weights file.")
    if width not in (None, weights.networks["lead"].width):
        raise InputError(f"{start} has width {weights.networks['lead'].width}, which training cannot change.")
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

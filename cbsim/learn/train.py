"""A training run from start to finish, with checkpoints."""

import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cbsim.engine.network import BUNCH
from cbsim.engine.policy import LEARNED, Policy
from cbsim.engine.pool import Progress, in_turn
from cbsim.engine.weights import Weights
from cbsim.errors import InputError
from cbsim.files import check_output
from cbsim.games.base import Game
from cbsim.games.policies import read_policy
from cbsim.learn.learner import Learner, Plan
from cbsim.studies.duplicate import Duplicate
from cbsim.studies.results import Performance, result_of, sums_of

CHECKPOINT_SECONDS = 20
DEFAULT_WIDTH = 24


@dataclass(frozen=True)
class Trained:
    path: Path
    plan: Plan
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
    if width % BUNCH:
        raise InputError(f"the width must be a multiple of {BUNCH}, not {width}.")
    plan = Plan(
        game.name, dict(game.rules.values), steps, width, seed, casual, initial.digest if initial else None
    )
    learner, checkpoint = Learner.begin(game, plan, initial), checkpoint_for(out)
    before = learner.weights()
    resuming = checkpoint.exists() and not force
    check_output(out, force or resuming)
    if resuming:
        learner = Learner.resume(game, plan, checkpoint)
    resumed_at, saved = learner.step, time.monotonic()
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
    ours, theirs = Policy("new", LEARNED, new), Policy("start", LEARNED, old)
    policies = [ours, theirs, ours if game.trick_rules.partners else theirs, theirs]
    duplicate = Duplicate(game, [policy.name for policy in policies], seed)
    blocks = duplicate.blocks(duplicate.matches_for(deals))
    first, *rest = in_turn(
        lambda block: sums_of(game, duplicate.in_kernel(policies, False, block)[0]), blocks, threads
    )
    return result_of(game, duplicate.names, sum(rest, first), seed, []).players[0]

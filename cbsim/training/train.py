"""A training run from start to finish, with checkpoints."""

import operator
import time
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import reduce
from pathlib import Path
from typing import Any

from cbsim.errors import InputError
from cbsim.experiments.arena_result import ArenaSums, Performance
from cbsim.experiments.duplicate import Duplicate, against
from cbsim.games.game import Game
from cbsim.games.named_policies import as_first_strong, read_policy
from cbsim.parallel import Block, Progress, ordered_map
from cbsim.policies.array_files import load_arrays
from cbsim.policies.network import UNITS_AT_ONCE, WIDEST
from cbsim.policies.policy import LEARNED, Policy
from cbsim.policies.weights import WEIGHTS_FORMAT, Weights
from cbsim.saving import OutputFile, check_output, checkpoint_for, write_atomically
from cbsim.signals import uninterrupted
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

    def begin(start: str | None, width: int | None) -> tuple[Learner, Weights]:
        """Return the learner at its first step, and the weights that the result is compared with."""
        initial = _starting_weights(game, start)
        if width and width % UNITS_AT_ONCE:
            raise InputError(f"the width must be a multiple of {UNITS_AT_ONCE}, not {width}.")
        rules, digest = dict(game.rules.house.stored), initial.digest if initial else None
        learner = Learner.begin(
            game, TrainingPlan(game.spec.name, rules, steps, width, seed, casual, digest), initial
        )
        return learner, initial or learner.weights()

    learner = None
    if checkpoint.exists():
        try:
            first, before = begin(*_as_first_meant(checkpoint, start, width))
            learner = Learner.resume(game, first.plan, checkpoint)
        except InputError:
            if not force:  # which replaces another run's checkpoint, but never this run's own
                raise
    check_output(out, force or (learner is not None and _step_in(out, learner.plan) is not None))
    if learner is None:
        learner, before = begin(start, width)
    # Unfinished weights are saved for use too, but never over other weights, such as the starting ones.
    weights_file = OutputFile(out)
    is_free = not out.exists() or _step_in(out, learner.plan) not in (None, steps)
    unfinished = weights_file if is_free else None
    resumed_at, saved = learner.step, time.monotonic()
    try:
        try:
            while learner.step < steps:
                learner = learner.stepped(threads)
                if time.monotonic() - saved > CHECKPOINT_SECONDS:
                    _save(learner, checkpoint, unfinished)
                    saved = time.monotonic()
                progress(learner.step, steps)
        finally:
            _save(learner, checkpoint, unfinished)
        margin = _margin(game, learner.weights(), before, deals, seed, threads)
        with uninterrupted():
            weights_file.write(learner.weights().to_bytes())
            checkpoint.unlink()
    except (KeyboardInterrupt, OSError) as stop:
        if checkpoint.exists():
            stop.add_note(f"The run is saved in {checkpoint}. Repeat the command to go on.")
        raise
    return Trained(out, learner.plan, resumed_at, margin)


def _step_in(out: Path, plan: TrainingPlan) -> object:
    """Return the step that the weights in a file had reached, or None if they are not of this plan."""
    if out.is_file():
        with suppress(InputError):
            training = load_arrays(out, "weights", WEIGHTS_FORMAT)[0].get("training")
            if isinstance(training, dict) and (training | asdict(plan)) == training:
                return training.get("step")
    return None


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


def _save(learner: Learner, checkpoint: Path, weights: OutputFile | None) -> None:
    with uninterrupted():
        write_atomically(checkpoint, learner.to_bytes())
        if weights:
            weights.write(learner.weights().to_bytes())


def _margin(game: Game, new: Weights, old: Weights, deals: int, seed: int, threads: int) -> Performance:
    policies = against(game, Policy("new", LEARNED, new), Policy("start", LEARNED, old))
    duplicate = Duplicate(game, seed)

    def play(block: Block) -> ArenaSums:
        outcomes, _ = duplicate.in_kernel(policies, block)
        return ArenaSums.of(game.rules, outcomes)

    sums = reduce(operator.add, ordered_map(play, duplicate.blocks(duplicate.matches_for(deals)), threads))
    return sums.performance(game.rules, 0, "new")

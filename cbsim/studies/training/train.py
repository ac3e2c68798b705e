"""A whole training run: starting or resuming it, saving checkpoints, and measuring the new weights."""

import operator
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from functools import reduce
from pathlib import Path
from typing import Any

from cbsim.contests.arena_result import ArenaSums, Performance
from cbsim.contests.duplicate import Duplicate, against
from cbsim.errors import InputError
from cbsim.games.game import Game
from cbsim.games.named_policies import policy_file, read_policy
from cbsim.plumbing.parallel import Block, Progress, ordered_map
from cbsim.plumbing.saving import (
    OutputFile,
    checkpoint_for,
    refuse_standard_output,
    refuse_to_replace,
    reserve_output,
    write_atomically,
)
from cbsim.plumbing.signals import uninterrupted
from cbsim.policy.array_files import load_arrays
from cbsim.policy.network import UNITS_AT_ONCE, WIDEST
from cbsim.policy.policy import LEARNED, Policy
from cbsim.policy.weights import WEIGHTS_FORMAT, Weights
from cbsim.present.document import Document
from cbsim.present.wording import with_error
from cbsim.studies.training.learner import CHECKPOINT_FORMAT, Learner, TrainingPlan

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


def training_document(trained: Trained) -> Document:
    document, plan, against_start = Document(), trained.plan, trained.against_start
    resumed = f", resumed at {trained.resumed_at:,}" if trained.resumed_at else ""
    document.say(f"Saved {trained.path} after {plan.steps:,} steps{resumed}; seed {plan.seed}.")
    margin = with_error(against_start.margin, against_start.margin_stderr, "+")
    document.say(f"Margin against the starting weights: {margin} a deal.")
    return document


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
    refuse_standard_output(out, "a weights file")
    if width and width % UNITS_AT_ONCE:
        raise InputError(f"the width must be a multiple of {UNITS_AT_ONCE}, not {width}.")
    checkpoint = checkpoint_for(out)
    with reserve_output(out, replace=True) as weights_file, reserve_output(checkpoint, replace=True):
        initial = _starting_weights(game, start)
        rules, digest = dict(game.rules.house.values), initial.digest if initial else None
        plan = TrainingPlan(game.spec.name, rules, steps, width, seed, casual, digest)
        built_in = start.strip().lower() if start and not policy_file(start) else None
        resumed = _resumed(game, plan, checkpoint, built_in, force)
        # A stopped run may have left its own unfinished weights there, and those may be replaced.
        if not (force or (resumed and _step_saved_in(out, resumed.plan) is not None)):
            refuse_to_replace(out)
        first = Learner.begin(game, resumed.plan if resumed else plan, initial)
        learner = replace(resumed or first, built_in_start=built_in)
        with _saying_how_to_go_on(checkpoint):
            weights = _train_to_the_end(learner, checkpoint, weights_file, threads, progress).weights()
            margin = _margin(game, weights, initial or first.weights(), deals, seed, threads)
            with uninterrupted():
                weights_file.write(weights.to_bytes())
                checkpoint.unlink()
    warning = (
        f"the weights of {start} have changed since this run began, perhaps in an upgrade. "
        f"It went on from its checkpoint, and its margin is against today's {start}."
    )
    return Trained(out, learner.plan, learner.step, margin, (warning,) * (learner.plan.start != digest))


def _resumed(
    game: Game, plan: TrainingPlan, checkpoint: Path, built_in: str | None, force: bool
) -> Learner | None:
    """Return the learner in this same run's checkpoint, or None if there is none.

    The checkpoint of a different run is refused, or with `force` ignored. `built_in` is the name of the
    starting weights, unless they come from a file.
    """
    if not checkpoint.exists():
        return None
    try:
        header, _ = load_arrays(checkpoint, "checkpoint", CHECKPOINT_FORMAT)
    except InputError as error:
        raise InputError(f"{error} It is in the way of this run's checkpoint, so move it.") from None
    # A checkpoint holds all of its own arrays, so a run that began from built-in weights can go on even if an
    # upgrade has changed or removed them. Format 1 does not say whether they were built in.
    if built_in and header.get("start") and header.get("built_in_start", built_in):
        plan = replace(plan, start=header["start"])
    # Format 1 stores a width even if the command gave none.
    if header["format"] == 1 and header.get("width") in range(1, WIDEST + 1):
        plan = replace(plan, width=plan.width or header["width"])
    if _are_the_same_rules(game, header.get("rules")):
        plan = replace(plan, rules=header["rules"])
    try:
        return Learner.resume(game, plan, checkpoint)
    except InputError:
        if force:
            return None
        raise


def _are_the_same_rules(game: Game, stored: object) -> bool:
    """Return whether a checkpoint's house rules are this game's. It may leave out any at their defaults."""
    try:
        return (
            isinstance(stored, dict) and game.spec.rulebook.choose(stored).values == game.rules.house.values
        )
    except InputError:
        return False


def _train_to_the_end(
    learner: Learner, checkpoint: Path, out: OutputFile, threads: int, progress: Progress
) -> Learner:
    """Take the steps that are left, and save the checkpoint now and then, and however the run ends."""
    steps, saved = learner.plan.steps, time.monotonic()
    # Unfinished weights are saved for use too, but never over other weights, such as the starting ones.
    may_overwrite = not out.path.exists() or _step_saved_in(out.path, learner.plan) not in (None, steps)
    unfinished = out if may_overwrite else None
    try:
        while learner.step < steps:
            learner = learner.stepped(threads)
            if time.monotonic() - saved > CHECKPOINT_SECONDS:
                _save(learner, checkpoint, unfinished)
                saved = time.monotonic()
            progress(learner.step, steps)
    finally:
        _save(learner, checkpoint, unfinished)
    return learner


@contextmanager
def _saying_how_to_go_on(checkpoint: Path) -> Iterator[None]:
    try:
        yield
    except (KeyboardInterrupt, OSError) as stop:
        if checkpoint.exists():
            stop.add_note(f"The run is saved in {checkpoint}. Repeat the command to go on.")
        raise


def _step_saved_in(out: Path, plan: TrainingPlan) -> object:
    """Return the step that the weights in a file had reached, or None if they are not of this plan."""
    if out.is_file():
        with suppress(InputError):
            training = load_arrays(out, "weights", WEIGHTS_FORMAT)[0].get("training")
            if isinstance(training, dict) and (training | asdict(plan)) == training:
                return training.get("step")
    return None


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
    """Measure the new weights against the old ones, on duplicate deals."""
    policies = against(game, Policy("new", LEARNED, new), Policy("start", LEARNED, old))
    duplicate = Duplicate(game, seed)

    def play(block: Block) -> ArenaSums:
        outcomes = duplicate.in_kernel(policies, block).outcomes
        return ArenaSums.of(game.rules, outcomes)

    sums = reduce(operator.add, ordered_map(play, duplicate.blocks(duplicate.matches_for(deals)), threads))
    return sums.performance(game.rules, 0, "new")

"""Finding the few steps that say what a plan does, such as "cash AD, then lead 2C".

A plan is a table of corrections to the policy. Its steps are found by watching it in a few thousand worlds:

1. Play an option out with the plan and without it. If the plan gains too little, it has no steps.
2. If we keep the lead, and the plan's leads are the same in nearly every world, they are the first steps. All
   of this *run* is told, since a reader does not know which of its cards the policy would lead anyway.
3. A *departure* is a turn at which the plan's card is not the policy's. Share what the plan gains in each
   world among its departures there, and make a step of the card and the kind of turn that earn most.
4. Play the worlds out for a seat that knows only the steps, and otherwise plays as the policy does. Give the
   new step the conditions that best keep its gains and shut out its losses. Repeat for the gain that is left.
5. In new worlds, which had no part in choosing them, drop each step and condition that this seat does not
   need, and each step that is too often wrong.

So what the steps are worth is measured, and is never taken on trust from the plan.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from cbsim.advice.search.objective import NEGLIGIBLE, TIE
from cbsim.advice.search.plan_departures import NEARLY_ALWAYS, ByWorld, PlannedLine, Step
from cbsim.advice.search.plan_outcomes import MeasuredStep, ObeyedLine
from cbsim.advice.search.playouts import PlayoutRunner
from cbsim.advice.worlds.sampler import Worlds
from cbsim.kernel.batch import DealBatch
from cbsim.kernel.tally import Measure
from cbsim.plans.steps import Occasion, Recorder
from cbsim.plumbing.parallel import Block
from cbsim.plumbing.statistics import Estimate, Moments
from cbsim.policy.overrides import NO_OVERRIDE, Override
from cbsim.rules.actions import Action
from cbsim.rules.scoring import MADE

# With more worlds, finding the steps of every option would take a large share of default advice's time.
FEWEST_WORLDS, MOST_WORLDS = 256, 4096
CHOOSING, CHECKING = 0, 1  # the blocks of worlds in which steps are chosen, and then checked
# The rest are round figures, chosen by reading the sentences that they give.
MOST_STEPS = 3  # after the run. A player cannot keep more in mind
MOST_TRIES = 6  # each costs a playout of every world
# The standard errors needed of the plan's gain, of all its steps' gain, of one step's, and of a condition's.
CLEAR_GAIN, CLEAR_STEPS, NEEDED, CLEAR_CONDITION = 3, 2.5, 1.5, 3
# A step or condition is not worth its words if it brings less than this share of the plan's gain, unless that
# is as much as MATERIAL.
SMALL_SHARE = 0.1
MATERIAL = 5  # times a negligible gain. A review calls such a loss an inaccuracy
EXCEPTIONS_MATTER = 2  # when they lose this many times what a step must bring
SURE = 0.995  # a plan that makes the contract this often is a sure line
USUALLY = 0.75  # a step with such exceptions is told only if the plan takes it this often
# Gains are added up as whole numbers, and one that is just worth a step counts as GRAIN. The cap keeps their
# sums exact in a float.
GRAIN, MOST_GRAINS = 64, 1 << 20


class PlanSteps(NamedTuple):
    """An option, and the steps that follow it. If two steps apply at one turn, the first is meant."""

    option: MeasuredStep
    steps: Sequence[MeasuredStep]
    is_partial: bool  # no steps were found for most of the gain, and that part matters


class StepFinder:
    """The steps that follow each option of one search. They are found only when they are first asked for."""

    def __init__(self, runner: PlayoutRunner, deals: int) -> None:
        """`deals` is how many the search played. A quick search gets a quick look at its plan."""
        self._question, self._size = runner.question, min(max(deals, FEWEST_WORLDS), MOST_WORLDS)
        self._runner = runner if runner.override.address else None
        self._found: dict[int, PlanSteps | None] = {}

    def __getstate__(self) -> dict[str, Any]:
        """Find every option's steps before pickling, since the runner holds addresses in this process."""
        found = {self._question.index_of(action): self.after(action) for action in self._question.actions}
        return {"_question": self._question, "_runner": None, "_found": found}

    @cached_property
    def _worlds(self) -> Worlds:
        assert self._runner
        return self._runner.sampler.worlds(Block(CHOOSING, self._size))

    @cached_property
    def _new_worlds(self) -> Worlds:
        assert self._runner
        return self._runner.sampler.worlds(Block(CHECKING, self._size))

    def after(self, action: Action) -> PlanSteps | None:
        """Return the steps after an option, or None if the policy's own play is as good as the plan."""
        index = self._question.index_of(action)
        if self._runner and index not in self._found:
            first = self._question.equivalent_actions[index][0]  # which is the one that is played out
            draft = _Search(self._runner, self._worlds, CHOOSING, first).draft()
            checked = draft and _Search(self._runner, self._new_worlds, CHECKING, first).check(draft)
            self._found[index] = checked
        return self._found.get(index)


class _Playout(NamedTuple):
    """One way of playing every world out."""

    values: ByWorld
    win_chances: ByWorld
    makes: ByWorld  # a mask of the worlds in which the contract is made
    finished: DealBatch  # its memory is used again by the next playout


class _Trial(NamedTuple):
    """How a seat fares that knows only these steps."""

    steps: Sequence[Step]
    values: ByWorld


class _Draft(NamedTuple):
    """Steps that are yet to be checked."""

    run: Sequence[Step]
    steps: Sequence[Step]  # those after the run
    negligible: float
    small: float  # a step or condition must bring more than this


class _Simplification(NamedTuple):
    change: object  # names what was changed, so that a change which loses is not tried again
    steps: Sequence[Step]
    errors: float = NEEDED  # it is made unless it loses this many standard errors


class _Search:
    """The search for one option's steps, in one block of worlds. Amounts are in the objective's values."""

    def __init__(self, runner: PlayoutRunner, worlds: Worlds, block: int, action: Action) -> None:
        question = runner.question
        assert question.state.play
        self._runner, self._question, self._play, self._action = runner, question, question.state.play, action
        self._batch, self._families = worlds.batch.copy(), worlds.families
        self._block = Block(block, self._batch.size)
        self._weights = self._batch.weights.astype(np.int64)
        self._recorder = Recorder(self._play, self._batch)
        self._values: dict[tuple[Step, ...], ByWorld] = {}

    def draft(self) -> _Draft | None:
        """Return the steps that fit these worlds, or None if the plan gains too little to tell of."""
        if not self._recorder.turns:
            return None
        usual, planned = self._play_out(NO_OVERRIDE), self._play_out(None)
        gain, negligible = self._mean(planned.values - usual.values), self._negligible(usual, planned)
        if gain.mean <= max(negligible, CLEAR_GAIN * gain.stderr):
            return None
        self._values[()] = usual.values
        # A reader takes the steps of a sure line to be sure too, so there even a rare exception is told.
        is_sure = self._mean(planned.makes).mean >= SURE > self._mean(usual.makes).mean
        small = min(max(SMALL_SHARE * gain.mean, negligible), (1 if is_sure else MATERIAL) * negligible)
        line = self._line_of(planned)
        run, sure = line.run_of_leads(SURE if is_sure else NEARLY_ALWAYS)
        # A plan may cash its winners in any order, and then one order will do for every world.
        if sure < len(run) and self._mean(planned.values - self._values_of(run)).mean > small:
            run = run[:sure]
        steps = self._grown(line, run, planned.values, small)
        return _Draft(run, steps[len(run) :], negligible, small)

    def check(self, draft: _Draft) -> PlanSteps | None:
        """Return as much of a draft as holds good in these worlds, which must not have chosen it."""
        usual, planned, small = self._values_of([]), self._play_out(None), draft.small
        line, gain = self._line_of(planned), self._mean(planned.values - usual)
        steps = [*draft.run, *draft.steps]
        while True:
            trial = self._pruned(steps, len(draft.run), small)
            steps, agreements = list(trial.steps), line.agreement(trial.steps)
            gains, losses = trial.values - usual, planned.values - trial.values
            hedged = [
                index
                for index in range(len(draft.run), len(steps))
                if self._exceptions_matter(agreements[index].exceptions, gains, losses, small)
            ]
            # One "usually" is a fair warning, but a plan with several is of no use.
            if len(hedged) <= 1 and all(agreements[index].share >= USUALLY for index in hedged):
                break
            del steps[min(hedged, key=lambda index: agreements[index].share)]
        of_steps = self._mean(trial.values - usual)
        if of_steps.mean <= max(small, CLEAR_STEPS * of_steps.stderr):
            steps, of_steps = [], Estimate(0.0, 0.0)
        is_partial = gain.mean - of_steps.mean > max(of_steps.mean, MATERIAL * draft.negligible)
        if not (steps or is_partial):
            return None
        obeyed = ObeyedLine(self._question, self._obeying(steps).finished, self._recorder.notes())
        measured = [
            step._replace(has_exceptions=index in hedged) for index, step in enumerate(obeyed.measured(steps))
        ]
        return PlanSteps(obeyed.option(self._action.card), measured, is_partial)

    def _exceptions_matter(self, exceptions: ByWorld, gains: ByWorld, losses: ByWorld, small: float) -> bool:
        """Return whether the steps fall well short of the plan in the worlds where it plays another card.

        They do not if they still bring most of its gain there, for then either card serves the same end.
        """
        gain, loss = self._mean(gains * exceptions), self._mean(losses * exceptions)
        return loss.mean > max(EXCEPTIONS_MATTER * small, NEEDED * loss.stderr, gain.mean)

    def _line_of(self, planned: _Playout) -> PlannedLine:
        """Return our turns in a playout by the plan, which must be the last that was made."""
        self._play_out(self._recorder.retracing(planned.finished))
        return PlannedLine(self._question, self._action.card, self._recorder.notes(), self._weights)

    def _negligible(self, usual: _Playout, planned: _Playout) -> float:
        """Return a gain that is too small to tell of. It is one of margin if the match is already settled."""
        objective = self._runner.objective
        if Measure.WIN in objective.factors and (planned.win_chances == usual.win_chances).all():
            return objective.tie * NEGLIGIBLE / TIE
        return objective.negligible * objective.scale

    def _play_out(self, override: Override | None) -> _Playout:
        """Play every world out with an override, or with None by the plan, always with the same luck."""
        finished: list[DealBatch] = []
        index, block = self._question.index_of(self._action), self._block
        tally, _ = self._runner.play_out([index], self._batch, block, finished.append, override=override)
        values = self._runner.objective.values(tally.measures)[0]
        makes = finished[0].events[:, self._question.position.me] & MADE != 0
        return _Playout(values, tally.measures[0, Measure.WIN], makes, finished[0])

    def _values_of(self, steps: Sequence[Step]) -> ByWorld:
        """Return each world's value for a seat that obeys these steps. Pruning often asks again."""
        key = tuple(steps)
        if key not in self._values:
            self._values[key] = self._obeying(steps).values
        return self._values[key]

    def _obeying(self, steps: Sequence[Step]) -> _Playout:
        return self._play_out(self._recorder.obeying([step.instruction(self._play) for step in steps]))

    def _mean(self, values: ByWorld) -> Estimate:
        amounts, weights = values * self._weights, self._weights
        if self._families is not None:
            amounts, weights = (np.add.reduceat(each, self._families) for each in (amounts, weights))
        return Moments.of(amounts, weights).estimate()

    def _grown(
        self, line: PlannedLine, run: Sequence[Step], planned: ByWorld, small: float
    ) -> Sequence[Step]:
        """Add steps for the departures that earn most, until what is left of the plan's gain is small."""

        def in_grains(values: ByWorld) -> ByWorld:
            return np.asarray(np.rint(values * GRAIN / small).clip(-MOST_GRAINS, MOST_GRAINS), np.int64)

        trial, most = _Trial(run, self._values_of(run)), len(run) + MOST_STEPS
        tried: set[object] = set()
        for _ in range(MOST_TRIES):
            if len(trial.steps) == most or self._mean(planned - trial.values).mean <= small:
                break
            proposal = line.propose(trial.steps, in_grains(planned - trial.values), GRAIN // 3, tried)
            if not proposal:
                break
            if len(proposal.steps) > most:
                continue
            steps, values = proposal.steps, self._values_of(proposal.steps)
            step = line.with_conditions(proposal, in_grains(values - trial.values), GRAIN // 2)
            if step.conditions:
                steps = [*steps[:-1], step]
                values = self._values_of(steps)
            # The first half of a manoeuvre loses until the second is added, so a faithful step stays anyway.
            if self._mean(values - trial.values).mean > 0 or line.agreement(steps)[-1].share >= NEARLY_ALWAYS:
                trial = _Trial(steps, values)
        return trial.steps

    def _pruned(self, steps: Sequence[Step], run: int, small: float) -> _Trial:
        """Simplify the steps after the first `run`, while a seat that obeys them does about as well."""
        trial = grown = _Trial(steps, self._values_of(steps))
        refused: set[object] = set()
        while untried := [each for each in _simplifications(trial.steps, run) if each.change not in refused]:
            simpler = untried[0]
            values = self._values_of(simpler.steps)
            loss, in_all = self._mean(trial.values - values), self._mean(grown.values - values)
            if loss.mean <= simpler.errors * loss.stderr or max(loss.mean, in_all.mean / 2) <= small:
                trial = _Trial(simpler.steps, values)
            else:
                refused.add(simpler.change)
        return trial


def _simplifications(steps: Sequence[Step], run: int) -> Iterator[_Simplification]:
    """Yield each way to say less after the first `run` steps: without a step, or with a plainer one."""

    def replacing(index: int, *others: Step) -> list[Step]:
        return [*steps[:index], *others, *steps[index + 1 :]]

    after_the_run = list(enumerate(steps))[run:]
    for index, step in reversed(after_the_run):
        # A step that was needed may not be once another for its card is plainer, so its key has those.
        yield _Simplification(
            (step, tuple(each for each in steps if each.cards == step.cards)), replacing(index)
        )
    for index, step in after_the_run:
        if step.repeats:
            yield _Simplification((step, "once"), replacing(index, step._replace(repeats=False)))
        for condition in reversed(step.conditions):
            plainer = step._replace(conditions=tuple(each for each in step.conditions if each != condition))
            yield _Simplification((step, condition), replacing(index, plainer), CLEAR_CONDITION)
            # "Cash JS, then lead TD" reads better than "if you have played JS, lead TD".
            if condition.played and step.occasion is Occasion.LEAD and len(after_the_run) < MOST_STEPS:
                first = Step(condition.played, step.occasion, repeats=len(condition.played) > 1)
                yield _Simplification((step, first), replacing(index, first, plainer))

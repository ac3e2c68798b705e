"""The quiz: choosing positions worth practising, marking the answers, and keeping the running score.

An exercise is either a fresh deal, or a mistake that a review of the user's own deals found. `cbsim quiz`
asks a run of them. The page's Practise screen asks for one at a time, and keeps the score itself.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from cbsim.advice.search.evaluation import Evaluation, evaluate
from cbsim.advice.search.settings import Settings
from cbsim.advice.show.documents import tricks_document
from cbsim.advice.show.options import add_option_table
from cbsim.advice.show.position import play_so_far, position_document
from cbsim.advice.show.reasons import summary_document
from cbsim.advice.show.verdict import verdict_on_choice
from cbsim.advice.why.explain import explain
from cbsim.errors import InputError, unknown
from cbsim.games.dealer import draw_fresh_deals
from cbsim.games.game import Game
from cbsim.games.kernel_states import kernel_log
from cbsim.games.named_policies import read_table
from cbsim.games.registry import game_of
from cbsim.games.simulator import Simulator
from cbsim.kernel.simd.rng import rng_stream
from cbsim.players.policy import PolicyPlayer
from cbsim.positions.question import (
    Question,
    narrowed,
    question_for_advice,
    question_for_user,
    worthwhile_actions,
)
from cbsim.present.document import Document
from cbsim.present.wording import with_error
from cbsim.reviews.findings import Findings, Judgement
from cbsim.reviews.judging import evaluate_as_a_review_does, question_in_single_deal
from cbsim.rules.actions import Action, Decision, action_named
from cbsim.rules.deal_log import DealLog
from cbsim.rules.view import View, position_of, view_of
from cbsim.words import counted

QUIZ_PLAYOUTS = 300_000  # to mark one answer
# Most random positions are too easy to teach anything. So for each exercise the quiz takes a quick look at
# several candidates, and asks the one in which a wrong choice costs most.
CANDIDATES = 6
QUICK_PLAYOUTS = 4096  # for each candidate, shared among its options
FEWEST_QUICK_DEALS = 32  # however many options there are
# In ranking candidates, a loss is capped at this many times `Scoring.stake`, which is about what one card is
# worth in the game's points. A choice that loses more is too plainly wrong to make a better exercise.
LOSS_CAP = 0.8
# House rules can leave a kind of decision with no choice in it. The quiz ends after this many such deals.
MOST_DEALS_WITH_NO_CHOICE = 500


class Exercise(NamedTuple):
    question: Question
    reviewed_view: View | None = None  # if a review found a mistake here, the view that it judged
    mistake: Judgement | None = None  # that mistake. The page's exercises have only the view

    def document(self, title: str) -> Document:
        """Lay out the position that is being asked about."""
        document = Document()
        document.gap()
        document.extend(position_document(self.question, title))
        document.say(*play_so_far(self.question))
        return document


class Marking(NamedTuple):
    """An answer to an exercise, with the evaluation that it was marked by."""

    exercise: Exercise
    chosen: Action
    evaluation: Evaluation
    settings: Settings

    @property
    def is_right(self) -> bool:
        """Whether the answer was the best, or too close to it to tell."""
        return self.evaluation.is_sound(self.chosen)

    @property
    def cost(self) -> float:
        """The points that the answer loses on average, which is 0 if it is right."""
        return 0.0 if self.is_right else self.evaluation.statistics[self.chosen].loss

    def document(self, with_options: bool = False) -> Document:
        """Lay out the verdict, the idea behind the best action, and that action's tricks.

        The page also has room for the table of all the options.
        """
        document = verdict_on_choice(self.evaluation, self.chosen)
        if not self.is_right:
            explanation = explain(self.evaluation, self.settings, self.chosen)
            document.extend(summary_document(explanation, with_gain=False))
        elif self.chosen in self.evaluation.distinct[self.evaluation.best]:
            document.extend(summary_document(explain(self.evaluation, self.settings)))
        with document.part("reasons"):
            if earlier := self.exercise.mistake:
                lost = with_error(earlier.loss, earlier.loss_stderr, most=2)
                document.say(
                    f"In deal {earlier.deal}, {earlier.player} chose {earlier.chosen}, which lost {lost}."
                )
        if with_options:
            with document.part("options"):
                add_option_table(document, self.evaluation)
        document.gap()
        document.extend(tricks_document(self.evaluation))
        return document


# Choosing exercises


def kinds_of_decision(game: Game) -> list[Decision]:
    """Return what a quiz can be limited to. The first is the default for fresh deals."""
    return [*game.rules.decisions, Decision.CARD]


def read_decision(game: Game, written: str | None) -> Decision | None:
    """Return the kind of decision that the user asked to practise, if they named one."""
    if not written:
        return None
    name, kinds = written.strip().lower(), kinds_of_decision(game)
    if name not in kinds:
        raise unknown("decision", name, kinds)
    return Decision(name)


def fresh_positions(game: Game, settings: Settings, decision: Decision | None = None) -> Iterator[DealLog]:
    """Yield new deals, each stopped at a choice worth practising.

    There is no end to them, unless the rules leave nothing to ask.
    """
    candidates = _candidates(game, settings, decision or kinds_of_decision(game)[0])
    importance = partial(_importance, game, settings, PolicyPlayer("basic", settings.seed))
    while some := list(itertools.islice(candidates, CANDIDATES)):
        yield max(some, key=importance)


def _candidates(game: Game, settings: Settings, decision: Decision) -> Iterator[DealLog]:
    """Play out deals among the assumed players, and yield each one up to a choice of the wanted kind."""
    simulator = Simulator(game, read_table(game, settings.me, settings.opponents))
    seed, seating, with_no_choice = settings.seed, game.rules.seating, 0
    for number in itertools.count():
        this_deal, rng = game.for_round(seed + number + 1), rng_stream(seed, "quiz", number)
        batch, me = draw_fresh_deals(this_deal, 1, rng), (seed + number) % seating.size
        policies = simulator.indices  # in turn order from the user's
        batch.set_policies([policies[seating.turns_between(me, seat)] for seat in seating.seats])
        simulator.for_deal(this_deal).play_out(batch, rng)
        deal = batch.deal(0)
        log = kernel_log(this_deal, deal)
        choices = [
            index
            for index, (state, _) in enumerate(log.turns)
            if state.decision is decision and state.to_move == me and len(state.legal_actions()) > 1
        ]
        with_no_choice = 0 if choices else with_no_choice + 1
        if with_no_choice > MOST_DEALS_WITH_NO_CHOICE:
            return
        if choices:
            yield log.up_to(choices[deal.random_key % len(choices)])


def _importance(game: Game, settings: Settings, novice: PolicyPlayer, log: DealLog) -> float:
    """Rate a candidate by what the second-best action loses, plus what a novice's choice loses."""
    view = view_of(log.state)
    novices_choice = action_named(novice.act(view), log.state.legal_actions())
    assert novices_choice
    question = question_for_advice(game, position_of(game.rules, view), also=[novices_choice])
    deals = max(QUICK_PLAYOUTS // len(question.equivalent_actions), FEWEST_QUICK_DEALS)
    # Even the smallest plan would take many times as long as this look at the candidate.
    quick = replace(settings, plan=False, deals=deals, threads=1, in_full=False)
    statistics = evaluate(question, quick).statistics
    second_best = list(statistics.values())[1]
    cap = LOSS_CAP * game.rules.scoring.stake
    return min(second_best.loss, cap) + min(statistics[novices_choice].loss, cap)


def fresh_exercise(game: Game, log: DealLog) -> Exercise:
    """Return the exercise for one of `fresh_positions`."""
    return Exercise(question_for_user(game, position_of(game.rules, view_of(log.state))))


def mistakes_to_retry(findings: Findings, decision: Decision | None = None) -> list[Exercise]:
    """Return an exercise for each mistake that a review found, with the costliest first."""
    return [
        Exercise(question_in_single_deal(game_of(lesson.view), lesson.view), lesson.view, mistake)
        for mistake in findings.costliest_first
        if (lesson := mistake.lesson) and decision in (None, mistake.decision)
    ]


# Marking answers


def mark(exercise: Exercise, action: Action, settings: Settings) -> Marking:
    question, settings = exercise.question, replace(settings, playouts=QUIZ_PLAYOUTS)
    if action not in question.actions:
        raise InputError(f"{action} is not a legal {question.decision} here.")
    if exercise.reviewed_view:
        # Repeat the review's own playouts. With others, sampling error might make the same mistake look
        # too close to the best option to mark as wrong.
        evaluation = evaluate_as_a_review_does(question.game, exercise.reviewed_view, action, settings)
    else:
        evaluation = evaluate(narrowed(question, [*worthwhile_actions(question), action]), settings)
    return Marking(exercise, action, evaluation, settings)


def running_score(costs: Sequence[float]) -> Document:
    """Lay out the points lost so far, given the cost of each answer."""
    document = Document()
    document.gap()
    document.say(f"Lost so far: {math.fsum(costs):.2f} points in {counted(len(costs), 'hand')}.")
    return document


def final_score(costs: Sequence[float]) -> Document:
    """Lay out the score of a whole quiz. It is empty if nothing was answered."""
    document = Document()
    if costs:
        right, average = costs.count(0), math.fsum(costs) / len(costs)
        document.gap()
        document.heading(f"You found {right} of {len(costs)}, and lost {average:.2f} points a hand.")
    return document

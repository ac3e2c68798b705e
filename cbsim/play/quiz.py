"""The quiz: choosing positions worth practising, marking the answers, and keeping the running score.

An exercise is either a fresh deal, or a mistake that a review of the user's own deals found. `cbsim quiz`
asks a run of them. The page's Practise screen asks for one at a time, and keeps the score itself.
"""

import itertools
import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from cbsim.advice.search.evaluation import Evaluation, evaluate
from cbsim.advice.search.settings import Settings
from cbsim.advice.show.documents import tricks_document, verdict_document
from cbsim.advice.show.options import add_option_table
from cbsim.advice.show.position import play_so_far, position_document
from cbsim.advice.show.reasons import main_reasons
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
from cbsim.rules.rules import State
from cbsim.rules.view import View, position_of, view_of
from cbsim.words import counted

QUIZ_PLAYOUTS = 300_000  # to mark one answer
# Most random positions are too easy to teach anything. So for each exercise the quiz takes a quick look at
# several candidates, and asks the one in which a wrong choice costs most.
CANDIDATES = 6
QUICK_PLAYOUTS = 4096  # for each candidate, shared among its options
FEWEST_QUICK_DEALS = 32  # however many options there are
# In ranking candidates, a loss counts for no more than this many stakes (a stake is about what one card is
# worth in the game's points). A choice that loses more is too plainly wrong to make a better exercise.
LOSS_CAP = 0.8
# House rules can leave a kind of decision with no choice in it. The quiz ends after this many such deals.
MOST_DEALS_WITH_NO_CHOICE = 500


class Exercise(NamedTuple):
    view: View
    question: Question
    was_reviewed: bool = False  # a review found a mistake in this position
    mistake: Judgement | None = None  # that mistake, if the review is at hand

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
        """Lay out the verdict, the reasons against a wrong answer, and the best action's tricks.

        The page also has room for the table of all the options.
        """
        document = verdict_document(verdict_on_choice(self.evaluation, self.chosen))
        with document.part("reasons"):
            if not self.is_right:
                document.items(main_reasons(explain(self.evaluation, self.settings, self.chosen, brief=True)))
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


class Quiz:
    def __init__(self, game: Game, settings: Settings, decision: str | None = None) -> None:
        """`decision` is the kind of decision to ask about, such as "card".

        By default, fresh exercises are about the game's first decision, and old mistakes are of any kind.
        """
        decisions = [*game.rules.decisions, Decision.CARD]
        name = (decision or decisions[0]).strip().lower()
        if name not in decisions:
            raise unknown("decision", name, decisions)
        self._game = game
        self._decision, self._decision_is_named = Decision(name), bool(decision)
        self._settings = replace(settings, playouts=QUIZ_PLAYOUTS)
        self._simulator = Simulator(game, read_table(game, settings.me, settings.opponents))
        self._casual_player = PolicyPlayer("basic", settings.seed)
        self.costs: list[float] = []  # of each answer so far, in points

    # Choosing exercises

    def fresh_exercises(self) -> Iterator[Exercise]:
        """Yield exercises from new deals. There is no end to them, unless the rules leave nothing to ask."""
        candidates = self._candidates()
        while some := list(itertools.islice(candidates, CANDIDATES)):
            view = view_of(max(some, key=self._importance))
            yield Exercise(view, question_for_user(self._game, position_of(self._game.rules, view)))

    def _candidates(self) -> Iterator[State]:
        """Play out deals among the assumed players, and yield a choice of the wanted kind from each."""
        seed, seating = self._settings.seed, self._game.rules.seating
        with_no_choice = 0
        for number in itertools.count():
            game, rng = self._game.for_round(seed + number + 1), rng_stream(seed, "quiz", number)
            batch, me = draw_fresh_deals(game, 1, rng), (seed + number) % seating.size
            policies = self._simulator.indices  # in turn order from the user's
            batch.set_policies([policies[seating.turns_between(me, seat)] for seat in seating.seats])
            self._simulator.for_deal(game).play_out(batch, rng)
            deal = batch.deal(0)
            choices = [
                state
                for state, _ in kernel_log(game, deal).turns
                if state.decision is self._decision and state.to_move == me and len(state.legal_actions()) > 1
            ]
            with_no_choice = 0 if choices else with_no_choice + 1
            if with_no_choice > MOST_DEALS_WITH_NO_CHOICE:
                return
            if choices:
                yield choices[deal.random_key % len(choices)]

    def _importance(self, state: State) -> float:
        """Rate a candidate by what the second-best action loses, plus what a casual player's choice loses."""
        view = view_of(state)
        casual = action_named(self._casual_player.act(view), state.legal_actions())
        assert casual
        question = question_for_advice(self._game, position_of(self._game.rules, view), also=[casual])
        deals = max(QUICK_PLAYOUTS // len(question.equivalent_actions), FEWEST_QUICK_DEALS)
        quick = replace(self._settings, deals=deals, threads=1, in_full=False)
        statistics = evaluate(question, quick).statistics
        second_best = list(statistics.values())[1]
        cap = LOSS_CAP * self._game.rules.scoring.stake
        return min(second_best.loss, cap) + min(statistics[casual].loss, cap)

    def mistakes(self, findings: Findings) -> list[Exercise]:
        """Return an exercise for each mistake that a review found, with the costliest first."""
        exercises = []
        for mistake in findings.costliest_first:
            if mistake.lesson and (mistake.decision == self._decision or not self._decision_is_named):
                view = mistake.lesson.view
                question = question_in_single_deal(game_of(view), view)
                exercises.append(Exercise(view, question, was_reviewed=True, mistake=mistake))
        return exercises

    # Marking answers

    def answer(self, exercise: Exercise, action: Action) -> Marking:
        """Mark an answer, and add its cost to the running score."""
        question, settings = exercise.question, self._settings
        if action not in question.actions:
            raise InputError(f"{action} is not a legal {question.decision} here.")
        if exercise.was_reviewed:
            # On any playouts but the review's own, the very same mistake might pass as too close to tell.
            evaluation = evaluate_as_a_review_does(question.game, exercise.view, action, settings)
        else:
            evaluation = evaluate(narrowed(question, [*worthwhile_actions(question), action]), settings)
        marking = Marking(exercise, action, evaluation, settings)
        self.costs.append(marking.cost)
        return marking

    @property
    def correct_answers(self) -> int:
        return self.costs.count(0)

    @property
    def points_lost(self) -> float:
        return math.fsum(self.costs)

    def feedback(self, marking: Marking) -> Document:
        """Lay out a marking, followed by the running score."""
        document = marking.document()
        document.gap()
        document.say(f"Lost so far: {self.points_lost:.2f} points in {counted(len(self.costs), 'hand')}.")
        return document

    def final_score(self) -> Document:
        """Lay out the score of the whole quiz. It is empty if nothing was answered."""
        document = Document()
        if answered := len(self.costs):
            average = self.points_lost / answered
            document.gap()
            document.heading(
                f"You found {self.correct_answers} of {answered}, and lost {average:.2f} points a hand."
            )
        return document

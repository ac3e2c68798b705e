"""A quiz: positions worth practising on, and the score of the answers. It never prints, asks or waits."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from cbsim.advice.search.evaluate import evaluate
from cbsim.advice.search.evaluation import Evaluation
from cbsim.advice.search.settings import Settings
from cbsim.advice.why.explain import Explanation, explain
from cbsim.errors import InputError, unknown
from cbsim.games.dealer import draw_fresh_deals
from cbsim.games.game import Game
from cbsim.games.kernel_states import kernel_turns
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
from cbsim.reviews.findings import Findings, Judgement
from cbsim.reviews.judging import evaluate_as_a_review_does, question_in_single_deal
from cbsim.rules.actions import Action, Decision, action_named
from cbsim.rules.cards import SEATS
from cbsim.rules.state import State
from cbsim.rules.view import View, position_of, view_of

QUIZ_PLAYOUTS = 300_000
# The quiz screens POSITIONS_TRIED positions with QUICK_PLAYOUTS each, and asks the one that matters most.
POSITIONS_TRIED, QUICK_PLAYOUTS, FEWEST_QUICK_DEALS = 6, 4096, 32
# In stakes. Beyond this, a wrong choice is too plainly wrong to teach anything more.
LOSS_CAP = 0.8
MOST_DEALS_WITH_NO_CHOICE = 500  # in a row, after which the quiz ends


class Exercise(NamedTuple):
    view: View
    question: Question  # with every legal action
    mistake: Judgement | None = None  # that was once made here


class Quiz:
    def __init__(self, game: Game, settings: Settings, decision: str | None = None) -> None:
        """`decision` is the kind to ask about: by default the game's first, or among mistakes any."""
        decisions = [*game.rules.decisions, Decision.CARD]
        name = (decision or decisions[0]).strip().lower()
        if name not in decisions:
            raise unknown("decision", name, decisions)
        self._game = game
        self._decision, self._decision_is_named = Decision(name), bool(decision)
        self._settings = replace(settings, playouts=QUIZ_PLAYOUTS)
        self._simulator = Simulator(game, read_table(game, settings.me, settings.opponents))
        self._casual_player = PolicyPlayer("basic", settings.seed)
        self.costs: list[float] = []  # in points, of each answer so far

    @property
    def correct_answers(self) -> int:
        """How many answers were the best, or could not be told from it."""
        return self.costs.count(0)

    @property
    def points_lost(self) -> float:
        return math.fsum(self.costs)

    def exercises(self) -> Iterator[Exercise]:
        states = self._states()
        while some := list(islice(states, POSITIONS_TRIED)):
            view = view_of(max(some, key=self._importance))
            yield Exercise(view, question_for_user(self._game, position_of(self._game.rules, view)))

    def mistakes(self, findings: Findings) -> list[Exercise]:
        """Return the positions in which a review found a mistake, from the costliest."""
        return [
            Exercise(
                each.lesson.view, question_in_single_deal(game_of(each.lesson.view), each.lesson.view), each
            )
            for each in findings.costliest_first
            if each.lesson and (each.decision == self._decision or not self._decision_is_named)
        ]

    def answer(self, question: Question, action: Action, reviewed: View | None = None) -> Evaluation:
        """Score an answer to an exercise's question, and return the evaluation that it was scored by.

        Give the view of a position that was `reviewed`. It is then scored on the review's own playouts, since
        on others the very same mistake could pass as too close to tell.
        """
        if action not in question.actions:
            raise InputError(f"{action} is not a legal {question.decision} here.")
        if reviewed:
            evaluation = evaluate_as_a_review_does(question.game, reviewed, action, self._settings)
        else:
            evaluation = evaluate(narrowed(question, [*worthwhile_actions(question), action]), self._settings)
        self.costs.append(0 if evaluation.is_sound(action) else evaluation.statistics[action].loss)
        return evaluation

    def why(self, evaluation: Evaluation, action: Action) -> Explanation:
        return explain(evaluation, self._settings, action, brief=True)

    def _states(self) -> Iterator[State]:
        """Yield one real choice of the wanted kind from each deal that has any, at the table assumed."""
        seed = self._settings.seed
        with_no_choice = 0
        for number in itertools.count():
            game, rng = self._game.for_round(seed + number + 1), rng_stream(seed, "quiz", number)
            batch, me = draw_fresh_deals(game, 1, rng), (seed + number) % SEATS
            batch.set_policies([self._simulator.indices[(seat - me) % SEATS] for seat in range(SEATS)])
            self._simulator.for_deal(game).play_out(batch, rng)
            deal = batch.deal(0)
            states = [
                state
                for state, _ in kernel_turns(game, deal)
                if state.decision is self._decision and state.to_move == me and len(state.legal_actions()) > 1
            ]
            with_no_choice = 0 if states else with_no_choice + 1
            if with_no_choice > MOST_DEALS_WITH_NO_CHOICE:
                return
            if states:
                yield states[deal.lot % len(states)]

    def _importance(self, state: State) -> float:
        """Return what the next best action loses, plus what a casual player's would."""
        view = view_of(state)
        casual = action_named(self._casual_player.act(view), state.legal_actions())
        assert casual
        question = question_for_advice(self._game, position_of(self._game.rules, view), also=[casual])
        deals = max(QUICK_PLAYOUTS // len(question.equivalent_actions), FEWEST_QUICK_DEALS)
        statistics = evaluate(
            question, replace(self._settings, deals=deals, threads=1, in_full=False)
        ).statistics
        runner_up = list(statistics.values())[1]
        most = LOSS_CAP * self._game.rules.scoring.stake
        return min(runner_up.loss, most) + min(statistics[casual].loss, most)

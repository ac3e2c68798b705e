"""Judging one decision on what its seat knew at the time."""

import functools
import math
from dataclasses import replace
from typing import NamedTuple

from cbsim.advice.search.evaluate import evaluate, lead_of
from cbsim.advice.search.evaluation import Evaluation
from cbsim.advice.search.objective import NEGLIGIBLE, NEGLIGIBLE_CHANCE
from cbsim.advice.search.settings import Settings
from cbsim.games.game import Game
from cbsim.games.shipped_weights import DEFAULT_POLICY
from cbsim.players.policy import PolicyPlayer
from cbsim.plumbing.statistics import Estimate
from cbsim.policy.levels import LEVELS
from cbsim.positions.question import Question, narrowed, question_of, worthwhile_actions
from cbsim.rules.actions import Action
from cbsim.rules.cards import ZEROS
from cbsim.rules.match import Standing
from cbsim.rules.view import View, position_of

REVIEW_PLAYOUTS = 100_000  # for each decision
# A pass of cards, or a Pinochle bid, has more actions than this, and gets three times the playouts.
FEW_ACTIONS, EFFORT_AMONG_MANY = 15, 3
# A deal has dozens of decisions, so a loss must be this many standard errors to be told from noise.
CLEAR_LOSS = 3.5
CONFIRMED_LOSS = 2  # at the second look, which is at just one pair of actions
GRADES = {"blunder": 1.0, "mistake": 0.3, "inaccuracy": 0.05}  # each from this loss, in stakes
EVERY_LEVEL = (*LEVELS, DEFAULT_POLICY)
TRIES_OF_A_LEVEL = 32


def question_in_single_deal(game: Game, view: View) -> Question:
    """Return a view's question, with every legal action, as if its deal were not part of a match."""
    position = position_of(game.rules, view)
    totals = position.standing.totals if game.rules.scoring.reads_totals else ZEROS
    standing = Standing(totals, bags=position.standing.bags)
    return question_of(game, replace(position, standing=standing))


class JudgedChoice(NamedTuple):
    evaluation: Evaluation
    action: Action
    loss: Estimate
    is_clear: bool

    @property
    def counted_loss(self) -> float:
        return self.loss.mean if self.is_clear else 0.0

    @property
    def grade(self) -> str | None:
        stake = self.evaluation.game.rules.scoring.stake
        return next((grade for grade, least in GRADES.items() if self.counted_loss >= least * stake), None)


def evaluate_as_a_review_does(game: Game, view: View, chosen: Action, settings: Settings) -> Evaluation:
    """Return the evaluation in which a review first looks for a loss. The same choice gets the same one."""
    question = question_in_single_deal(game, view)
    question = narrowed(question, [*worthwhile_actions(question), chosen])
    playouts = REVIEW_PLAYOUTS * (1 if len(question.actions) <= FEW_ACTIONS else EFFORT_AMONG_MANY)
    return evaluate(question, replace(settings, playouts=playouts))


def judge_choice(game: Game, view: View, chosen: Action, settings: Settings) -> JudgedChoice:
    """Return what a choice loses. One that would be graded is measured again, in other worlds.

    Of many decisions some look bad by chance, most of all where hidden passes leave few distinct worlds.
    Points that were given up for a better chance of winning the match are not counted as lost.
    """
    settings = replace(settings, in_full=False)
    first = _at_first_sight(evaluate_as_a_review_does(game, view, chosen, settings), chosen)
    if not first.grade:
        return first
    best = first.evaluation.best
    again = replace(settings, playouts=REVIEW_PLAYOUTS, seed=settings.seed + 1)
    loss = lead_of(first.evaluation.question, best, chosen, again)
    is_clear = loss.mean > max(CONFIRMED_LOSS * loss.stderr, NEGLIGIBLE * game.rules.scoring.stake)
    match_will_end = view.rounds or game.rules.match.target
    if is_clear and not settings.objective and any(view.scores) and match_will_end:
        is_clear = not _is_better_for_the_match(game, view, chosen, best, again)
    return first._replace(loss=Estimate(max(loss.mean, 0.0), loss.stderr), is_clear=is_clear)


def _is_better_for_the_match(
    game: Game, view: View, chosen: Action, best: Action, settings: Settings
) -> bool:
    """Return whether a choice that gives up points clearly wins the match more often, as a gamble may."""
    question = question_of(game, position_of(game.rules, view))
    lead = lead_of(question, chosen, best, replace(settings, objective="win"))
    return lead.mean > max(CONFIRMED_LOSS * lead.stderr, NEGLIGIBLE_CHANCE)


def _at_first_sight(evaluation: Evaluation, action: Action) -> JudgedChoice:
    statistics, stake = evaluation.statistics[action], evaluation.game.rules.scoring.stake
    is_clear = statistics.loss > max(CLEAR_LOSS * statistics.loss_stderr, NEGLIGIBLE * stake)
    return JudgedChoice(evaluation, action, Estimate(statistics.loss, statistics.loss_stderr), is_clear)


@functools.lru_cache(maxsize=4 * len(EVERY_LEVEL))
def _player(level: str, seed: int) -> PolicyPlayer:
    return PolicyPlayer(level, seed)


def losses_of_levels(judged: JudgedChoice, view: View) -> tuple[float, ...]:
    """Return what each of `EVERY_LEVEL` would clearly lose in this very position, on average."""
    evaluation, index_of = judged.evaluation, judged.evaluation.question.index_of

    @functools.cache
    def loss_of(action: Action) -> float:
        is_same = index_of(action) == index_of(judged.action)
        return (judged if is_same else _at_first_sight(evaluation, action)).counted_loss

    by_level = (_player(level, evaluation.seed).choices(view, TRIES_OF_A_LEVEL) for level in EVERY_LEVEL)
    return tuple(math.fsum(map(loss_of, tries)) / len(tries) for tries in by_level)

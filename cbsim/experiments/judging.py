"""Judging one decision on what its seat knew at the time."""

import functools
from dataclasses import replace

from cbsim.core.actions import NIL, PASS, Action, Decision
from cbsim.core.card_play import CardPlay
from cbsim.core.cards import Card
from cbsim.core.match import Standing
from cbsim.core.view import View, position_of
from cbsim.games.game import Game
from cbsim.games.named_policies import DEFAULT_POLICY
from cbsim.inference.question import Question, narrowed, question_of, worthwhile_actions
from cbsim.players.policy import PolicyPlayer
from cbsim.policies.levels import LEVELS
from cbsim.search.evaluate import evaluate
from cbsim.search.evaluation import Evaluation
from cbsim.search.objective import NEGLIGIBLE
from cbsim.search.settings import Settings

REVIEW_PLAYOUTS = 100_000  # for each decision
# A pass of cards, or a Pinochle bid, has more actions than this, and gets three times the playouts.
FEW_ACTIONS, EFFORT_AMONG_MANY = 15, 3
# A deal has dozens of decisions, so a loss must be this many standard errors to be told from noise.
CLEAR_LOSS = 3.5
GRADES = {"blunder": 1.0, "mistake": 0.3, "inaccuracy": 0.05}  # each from this loss, in stakes
EVERY_LEVEL = (*LEVELS, DEFAULT_POLICY)
TRIES_OF_A_LEVEL = 32


def question_in_single_deal(game: Game, view: View) -> Question:
    """Return a view's question, with every legal action, as if its deal were not part of a match."""
    position = position_of(game.rules, view)
    # Some scoring rules read the totals and the bags.
    standing = Standing(position.standing.totals, bags=position.standing.bags)
    return question_of(game, replace(position, standing=standing))


def question_to_judge(game: Game, view: View, chosen: Action) -> Question:
    question = question_in_single_deal(game, view)
    return narrowed(question, [*worthwhile_actions(question), chosen])


def evaluate_to_judge(question: Question, settings: Settings) -> Evaluation:
    playouts = REVIEW_PLAYOUTS * (1 if len(question.actions) <= FEW_ACTIONS else EFFORT_AMONG_MANY)
    return evaluate(question, replace(settings, playouts=playouts, in_full=False))


def clear_loss(evaluation: Evaluation, action: Action) -> float:
    """Return what an action loses, or 0 if that could be noise or is a trifle."""
    statistics, stake = evaluation.statistics[action], evaluation.game.rules.scoring.stake
    return (
        statistics.loss
        if statistics.loss > max(CLEAR_LOSS * statistics.loss_stderr, NEGLIGIBLE * stake)
        else 0.0
    )


def grade_of(evaluation: Evaluation, action: Action) -> str | None:
    loss, stake = clear_loss(evaluation, action), evaluation.game.rules.scoring.stake
    return next((grade for grade, least in GRADES.items() if loss >= least * stake), None)


@functools.lru_cache(maxsize=4 * len(EVERY_LEVEL))
def _player(level: str, seed: int) -> PolicyPlayer:
    return PolicyPlayer(level, seed)


def losses_of_levels(evaluation: Evaluation, view: View) -> tuple[float, ...]:
    """Return what each of `EVERY_LEVEL` would clearly lose in this very position, on average."""
    by_level = (_player(level, evaluation.seed).choices(view, TRIES_OF_A_LEVEL) for level in EVERY_LEVEL)
    return tuple(sum(clear_loss(evaluation, action) for action in tries) / len(tries) for tries in by_level)


def kind_of_mistake(question: Question, chosen: Action, best: Action) -> str:
    """Return what a player would call the fault, such as "leading too low"."""
    if question.state.play:
        return _kind_of_card(question.state.play, chosen.card, best.card)
    if chosen.cards:
        return f"{question.decision}ing the wrong {'cards' if len(chosen.cards) > 1 else 'card'}"
    calling = "calling" if question.decision is Decision.CALL else "bidding"
    if NIL in (chosen, best):
        return "bidding nil" if chosen == NIL else "missing a nil"
    if PASS in (chosen, best):
        return "passing with enough" if chosen == PASS else f"{calling} on too little"
    if chosen.amount != best.amount:
        return f"{calling} too {'high' if chosen.amount > best.amount else 'low'}"
    if chosen.suit != best.suit:
        return "naming the wrong trump"
    return "going alone" if chosen.alone else "not going alone"


def _kind_of_card(play: CardPlay, chosen: Card, best: Card) -> str:
    suit, height = play.ranking.suit, play.ranking.height
    too = "too high" if height[chosen] > height[best] else "too low"
    if not play.trick:
        if suit[chosen] == suit[best]:
            return f"leading {too}"
        if play.is_trump(chosen) or play.is_trump(best):
            return "leading trumps" if play.is_trump(chosen) else "not leading trumps"
        return "leading the wrong suit"
    if suit[chosen] == suit[play.trick[0]]:
        return f"following {too}"
    if play.is_trump(chosen):
        return f"ruffing {too}" if play.is_trump(best) else "ruffing needlessly"
    return "not ruffing" if play.is_trump(best) else "throwing the wrong card"

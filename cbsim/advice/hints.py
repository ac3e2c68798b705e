"""Hints: quick advice, from fewer playouts, for a game that is being played or followed."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from cbsim.advice.search.evaluation import Evaluation, evaluate
from cbsim.advice.search.settings import Settings
from cbsim.advice.why.explain import Explanation, explain
from cbsim.games.game import Game
from cbsim.positions.question import question_for_advice
from cbsim.rules.actions import Action
from cbsim.rules.match import Standing
from cbsim.rules.position import Position

HINT_PLAYOUTS = 200_000


class Hint(NamedTuple):
    """An evaluation, with the settings that are needed to explain it later."""

    evaluation: Evaluation
    settings: Settings

    def why(self, versus: Action | None = None) -> Explanation:
        """Explain the advice, against any legal action or else the best one that is another idea."""
        hint = self
        if versus is not None and versus not in self.evaluation.statistics:
            question = self.evaluation.question
            hint = hint_for(question.game, question.position, self.settings, also=[versus])
        return explain(hint.evaluation, hint.settings, versus)


def is_for_the_match(standing: Standing) -> bool:
    """Return whether a hint should aim to win the match, and not to score points.

    That is so at every deal of a match that is played to a target score. In a match with a set number of
    rounds, it is so only in the last.
    """
    return standing.rounds is None or standing.round == standing.rounds > 1


def hint_for(game: Game, position: Position, settings: Settings, also: Iterable[Action] = ()) -> Hint:
    """Evaluate the actions that are worth considering, and those in `also`."""
    objective = settings.objective or ("win" if is_for_the_match(position.standing) else None)
    settings = replace(settings, objective=objective, playouts=HINT_PLAYOUTS)
    return Hint(evaluate(question_for_advice(game, position, also), settings), settings)

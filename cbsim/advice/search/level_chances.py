"""Restating an answer in points of margin, where no option changes the chance of winning the match.

Under the objective `win`, margin breaks ties by counting as a sliver of chance. Where every option has the
same chance, a loss is that sliver alone, and it means something to a reader only as margin.
"""

import math
from dataclasses import replace

from cbsim.advice.search.evaluation import Evaluation
from cbsim.advice.search.figures import ActionStatistics
from cbsim.advice.search.objective import read_objective
from cbsim.kernel.tally import Measure


def chances_are_level(evaluation: Evaluation) -> bool:
    """Return whether the objective is `win`, and yet margin alone has ranked the options."""
    if evaluation.objective != "win":
        return False
    chance = evaluation.of_best.win
    is_same = all(math.isclose(each.win, chance) for each in evaluation.statistics.values())
    return is_same and (len(evaluation.distinct) > 1 or chance in (0, 1))


def as_ranked(evaluation: Evaluation) -> Evaluation:
    """Return the evaluation, with margin for its objective and its losses if the chances are level."""
    if not chances_are_level(evaluation):
        return evaluation
    rules, best = evaluation.game.rules, evaluation.of_best
    margin = read_objective(rules, "margin")
    win = evaluation.runner.objective if evaluation.runner else read_objective(rules, "win")
    points = win.scale / win.factors[Measure.MARGIN] / margin.scale

    def in_points(row: ActionStatistics) -> ActionStatistics:
        # Chances that are level only by luck leave their noise in the error. The margins' errors bound it.
        stderr = min(points * row.loss_stderr, row.margin_stderr + best.margin_stderr)
        return replace(row, loss=points * row.loss, loss_stderr=stderr)

    rows = {action: in_points(row) for action, row in evaluation.statistics.items()}
    too_close = [
        action
        for action in evaluation.too_close
        if margin.is_too_close(rows[action].loss, rows[action].loss_stderr)
    ]
    return replace(evaluation, objective=margin.name, statistics=rows, too_close=too_close)

"""What actions are ranked by."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cbsim.errors import unknown
from cbsim.kernel.tally import Measure
from cbsim.kernel.win_chance import CERTAIN
from cbsim.rules.actions import Decision
from cbsim.rules.rules import Rules
from cbsim.rules.scoring import MARGIN_SCALE, score_sign

OBJECTIVES = ("score", "margin", "win")

# Differences, in stakes: one that counts as none, and one too small to matter at the table. Both are round
# figures, and not fitted.
TIE, NEGLIGIBLE = 0.002, 0.01
NEGLIGIBLE_CHANCE = 0.001
# Under `win`, one stake of margin is worth this much chance of winning by default: just enough to break ties.
TIE_BREAK = 1e-5


@dataclass(frozen=True)
class Objective:
    """A playout's **value** is a sum of its measures times whole factors, so sums of values are exact."""

    name: str
    factors: Mapping[Measure, int]
    scale: float  # the value of one point, or of a certain win
    negligible: float  # as a loss, in points or chance
    tie: float  # as a value

    def values(self, measures: NDArray[np.int16]) -> NDArray[np.float64]:
        """Return [action, deal], from [action, measure, deal]."""
        return np.asarray(
            sum(measures[:, measure] * np.float64(factor) for measure, factor in self.factors.items())
        )


def default_objective(rules: Rules, decision: Decision) -> str:
    """Return what a decision is made for. A card is always for margin, since it may set a rival."""
    return "margin" if decision is Decision.CARD else rules.scoring.objective


def objective_asked_for(named: str | None, has_scores: bool) -> str | None:
    """Return the objective that a user named, or `win` if they gave the match's scores and named none."""
    return named or ("win" if has_scores else None)


def read_objective(rules: Rules, name: object = None, margin_price: float = TIE_BREAK) -> Objective:
    """Return the objective of this name, or with none the game's own."""
    stake, unit = rules.scoring.stake, rules.scoring.unit
    margin_unit = unit * MARGIN_SCALE
    negligible, tie = NEGLIGIBLE * stake, TIE * stake
    match str(rules.scoring.objective if name is None else name).strip().lower():
        case "score":
            return Objective(
                "score", {Measure.SCORE: score_sign(rules.trick_rules)}, unit, negligible, tie * unit
            )
        case "margin":
            return Objective("margin", {Measure.MARGIN: 1}, margin_unit, negligible, tie * margin_unit)
        case "win":
            # Scale both factors until the win's is at least 10, so that rounding it keeps their ratio close.
            for_margin = math.ceil(10 * margin_price * CERTAIN / stake / margin_unit)
            for_win = round(for_margin * stake * margin_unit / margin_price / CERTAIN)
            factors = {Measure.WIN: for_win, Measure.MARGIN: for_margin}
            return Objective(
                "win", factors, for_win * CERTAIN, NEGLIGIBLE_CHANCE, tie * margin_unit * for_margin
            )
    raise unknown("objective", name, OBJECTIVES)

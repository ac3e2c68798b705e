"""Objectives: what the actions are ranked by. That is our score, our margin, or our chance of winning.

Small amounts are measured here in stakes. A stake is about what one card is worth in a game, such as
1 point in Call Break and 20 in Spades, so that one threshold suits every game.
"""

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
from cbsim.rules.scoring import score_sign

OBJECTIVES = ("score", "margin", "win")

# These three are round figures, and were not fitted.
TIE = 0.002  # stakes: a difference this small counts as none
NEGLIGIBLE = 0.01  # stakes: a loss this small would not matter at the table
NEGLIGIBLE_CHANCE = 0.001  # the same, for the chance of winning
# Under `win`, one stake of margin is worth this much chance of winning by default: just enough to break ties.
TIE_BREAK = 1e-5


@dataclass(frozen=True)
class Objective:
    """How to turn what a playout measured into its value, the one number by which actions are ranked.

    The value is a weighted sum of the measures. The factors are whole numbers, so that sums of values are
    exact and do not depend on the order in which they are added.
    """

    name: str
    factors: Mapping[Measure, int]
    scale: float  # the value of one point, or of a certain win
    negligible: float  # a loss too small to matter, in points or chance
    tie: float  # a difference in value that counts as none

    def is_too_close(self, loss: float, stderr: float) -> bool:
        """Return whether a loss, in points or chance, is within two standard errors or is negligible."""
        return loss <= max(2 * stderr, self.negligible)

    def values(self, measures: NDArray[np.int16]) -> NDArray[np.float64]:
        """Return values as [action, deal], from measures as [action, measure, deal]."""
        return np.asarray(
            sum(measures[:, measure] * np.float64(factor) for measure, factor in self.factors.items())
        )


def default_objective(rules: Rules, decision: Decision) -> str:
    """Return the usual objective for a decision. For a card it is margin, as it may defeat a rival's bid."""
    return "margin" if decision is Decision.CARD else rules.scoring.objective


def objective_asked_for(named: str | None, has_scores: bool) -> str | None:
    """Return the objective that a user named, or `win` if they gave the match's scores and named none."""
    return named or ("win" if has_scores else None)


def read_objective(rules: Rules, name: object = None, margin_price: float = TIE_BREAK) -> Objective:
    """Return the objective of this name, or with none the game's own."""
    stake, unit = rules.scoring.stake, rules.scoring.unit
    margin_unit = unit * rules.margins.scale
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

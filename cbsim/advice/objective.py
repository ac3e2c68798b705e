"""What options are ranked by."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cbsim.cards import SEATS
from cbsim.engine.deals import CERTAIN
from cbsim.engine.tally import MARGIN, SCORE, WIN
from cbsim.errors import unknown
from cbsim.games.base import Game

OBJECTIVES = ("score", "margin", "win")

# These are shares of the game's stake. Under `win`, a stake of margin counts as enough chance to break ties.
TIE_BREAK, TIE, TRIFLE = 1e-5, 0.002, 0.01


@dataclass(frozen=True)
class Objective:
    name: str
    terms: tuple[tuple[int, int], ...]  # measures, each with its factor in a world's value
    scale: float  # the value of one point, or of a certain win
    trifle: float  # a loss too small to matter at the table
    tie: float  # a difference in value that counts as none

    def values(self, outcomes: NDArray[np.int16]) -> NDArray[np.float64]:
        """From [option, measure, deal] to [option, deal]."""
        return np.asarray(sum(outcomes[:, measure] * np.float64(factor) for measure, factor in self.terms))


def objective_named(game: Game, name: object, tie_break: float = TIE_BREAK) -> Objective:
    margin_scale = game.unit * (SEATS - 1)
    trifle, tie = TRIFLE * game.stake, TIE * game.stake
    match str(name).strip().lower():
        case "score":
            sign = -1 if game.trick_rules.low_wins else 1
            return Objective("score", ((SCORE, sign),), game.unit, trifle, tie * game.unit)
        case "margin":
            return Objective("margin", ((MARGIN, 1),), margin_scale, trifle, tie * margin_scale)
        case "win":
            per_margin = math.ceil(
                10 * tie_break * CERTAIN / game.stake / margin_scale
            )  # so as to keep whole numbers
            factor = round(per_margin * game.stake * margin_scale / tie_break / CERTAIN)
            terms = (WIN, factor), (MARGIN, per_margin)
            return Objective("win", terms, factor * CERTAIN, 0.001, tie * margin_scale * per_margin)
    raise unknown("objective", name, OBJECTIVES)

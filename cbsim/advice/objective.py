"""What options are ranked by."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cbsim.cards import SEATS
from cbsim.engine.deals import CERTAIN
from cbsim.engine.tally import MARGIN, SCORE, WIN
from cbsim.errors import unknown
from cbsim.games.base import Game

OBJECTIVES = ("score", "margin", "win")

# Under `win`, a point of margin counts as this much chance: enough to break ties, and no more.
TIE_BREAK = 1e-5
TIE = 0.002  # points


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


def objective_named(game: Game, name: object) -> Objective:
    margin_scale = game.unit * (SEATS - 1)
    match str(name).strip().lower():
        case "score":
            return Objective("score", ((SCORE, 1),), game.unit, 0.01, TIE * game.unit)
        case "margin":
            return Objective("margin", ((MARGIN, 1),), margin_scale, 0.01, TIE * margin_scale)
        case "win":
            factor = round(margin_scale / TIE_BREAK / CERTAIN)
            return Objective("win", ((WIN, factor), (MARGIN, 1)), factor * CERTAIN, 0.001, TIE * margin_scale)
    raise unknown("objective", name, OBJECTIVES)

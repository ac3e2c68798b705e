"""Calls as evidence: favouring the deals in which the other seats would have chosen as they did."""

from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import NDArray

from cbsim.engine import deals as rows
from cbsim.engine.choosing import SCORE_BITS
from cbsim.engine.deals import Deals, row_of, set_row

# A seat's policy would call c when its hand is worth within half a trick of c. People call more loosely,
# so the edges are blurred, and there is a long tail for calls that the policy would never make. Other
# choices are read on the same scale, by how far they score below the policy's own.
BLUR, TAIL_HEIGHT, TAIL_LENGTH = 0.18, 0.03, 1.2
SUREST, ODDEST = -2 << SCORE_BITS, 64 << SCORE_BITS  # gaps

# At least this share of the deals drawn is kept, so that odd calls cannot stall a run. Below it,
# rejection gives way to weights.
LEAST_KEPT = 1 / 8
HEAVIEST = 1000
# Calls that fit a smaller share of deals than this are being read from the tail alone.
UNLIKELY = 1e-6


def _likelihoods() -> NDArray[np.float64]:
    """By gap, from the surest. Rounded, so that every machine has the same table."""
    gap = np.arange(SUREST, ODDEST + 1) / 2**SCORE_BITS
    distance = np.where(
        gap < 0, 0.5 + gap, np.sqrt(2 * np.abs(gap) + 0.25)
    )  # of a call from the hand's worth
    near = 1 / (1 + np.exp((distance - 0.5) / BLUR))
    chance = (1 - TAIL_HEIGHT) * near + TAIL_HEIGHT * np.exp(-distance.clip(0) / TAIL_LENGTH)
    return np.array(np.maximum(np.rint(2**20 * chance), 1) / 2**20)


LIKELIHOOD = _likelihoods()


class Evidence:
    """Partial rejection: a deal under the bar is kept in proportion, and one over it counts several times."""

    def __init__(self, doubts: Callable[[Deals], Iterable[NDArray[np.int16]]], pilot: Deals) -> None:
        self._doubts = doubts
        likelihoods = self.likelihoods(pilot)[row_of(pilot, rows.WEIGHT) > 0]
        self.unlikely = bool(likelihoods.mean() < UNLIKELY)
        self._bar = float(likelihoods.max())
        while np.minimum(likelihoods / self._bar, 1).mean() < LEAST_KEPT:
            self._bar *= 0.75

    def likelihoods(self, deals: Deals) -> NDArray[np.float64]:
        product = np.ones(len(deals) * deals.shape[2])
        for gaps in self._doubts(deals):
            product *= LIKELIHOOD[gaps.clip(SUREST, ODDEST) - SUREST]
        return product

    def screen(self, deals: Deals) -> Deals:
        due = self.likelihoods(deals) / self._bar
        weight = np.ceil(due)
        kept = (row_of(deals, rows.LOT) + 0.5) * weight < due * 0x8000
        set_row(
            deals,
            rows.WEIGHT,
            (weight.clip(max=HEAVIEST) * kept).astype(np.int16) * row_of(deals, rows.WEIGHT),
        )
        return deals

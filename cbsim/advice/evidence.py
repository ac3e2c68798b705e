"""Calls as evidence: favouring the deals in which the other seats would have called as they did."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from cbsim.engine import deals as rows
from cbsim.engine.deals import TRICK, Deals, row_of, set_row

STEP_BITS = 6  # worth is looked up in sixteenths of a trick
SURE = 1 << 20
# A seat's policy would call c when its hand is worth within half a trick of c. People call more loosely,
# so the edges are blurred, and there is a long tail for calls that the policy would never make.
BLUR, TAIL_HEIGHT, TAIL_LENGTH = 0.18, 0.03, 1.2

# At least this share of the deals drawn is kept, so that odd calls cannot stall a run. Below it,
# rejection gives way to weights.
LEAST_KEPT = 1 / 8
HEAVIEST = 1000
# Calls that fit a smaller share of deals than this are being read from the tail alone.
UNLIKELY = 1e-6


def _likelihoods() -> NDArray[np.int64]:
    """By the distance between call and worth. Rounded, so that every machine has the same table."""
    distance = np.arange(0, 16 * TRICK, 1 << STEP_BITS) / TRICK
    near = 1 / (1 + np.exp((distance - 0.5) / BLUR))
    chance = (1 - TAIL_HEIGHT) * near + TAIL_HEIGHT * np.exp(-distance / TAIL_LENGTH)
    return np.array(np.maximum(np.rint(SURE * chance), 1), np.int64)


LIKELIHOOD = _likelihoods()


class Evidence:
    """Partial rejection: a deal under the bar is kept in proportion, and one over it counts several times."""

    def __init__(self, callers: Sequence[int], reckon: Callable[[Deals], None], pilot: Deals) -> None:
        self._callers, self._reckon = callers, reckon
        likelihoods = self._likelihoods(pilot)[row_of(pilot, rows.WEIGHT) > 0]
        self.unlikely = bool(likelihoods.mean() < UNLIKELY * SURE ** len(callers))
        self._bar = int(likelihoods.max())
        while np.minimum(likelihoods / self._bar, 1).mean() < LEAST_KEPT:
            self._bar = self._bar * 3 // 4

    def _likelihoods(self, deals: Deals) -> NDArray[np.int64]:
        self._reckon(deals)
        product = np.ones(len(deals) * deals.shape[2], np.int64)
        for seat in self._callers:
            distance = np.abs(row_of(deals, rows.CALL + seat) * TRICK - row_of(deals, rows.WORTH + seat))
            product *= LIKELIHOOD[distance >> STEP_BITS]
        return product

    def screen(self, deals: Deals) -> None:
        due = self._likelihoods(deals) / self._bar
        weight = np.ceil(due)
        kept = (row_of(deals, rows.LOT) + 0.5) * weight < due * 0x8000
        set_row(
            deals,
            rows.WEIGHT,
            (weight.clip(max=HEAVIEST) * kept).astype(np.int16) * row_of(deals, rows.WEIGHT),
        )

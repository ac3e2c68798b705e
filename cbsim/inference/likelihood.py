"""Calls as evidence: favouring the deals in which the other seats would have chosen as they did."""

from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import NDArray

from cbsim.engine.batch import DealBatch
from cbsim.games.inference import ActionGaps
from cbsim.policies.steps import GAP_BITS

# A seat's policy would bid n when its hand is worth within half a trick of n. People bid more loosely, so the
# edges are blurred, and there is a long tail for bids that the policy would never make. Other choices are
# read on the same scale, by their action gap.
BLUR, TAIL_HEIGHT, TAIL_LENGTH = 0.18, 0.03, 1.2
SMALLEST_GAP, LARGEST_GAP = -2 << GAP_BITS, 64 << GAP_BITS

# At least this share of the deals drawn is kept, so that odd calls cannot stall a run. Below it, rejection
# gives way to weights.
LEAST_KEPT = 1 / 8
HEAVIEST_WEIGHT = 1000
# Calls whose mean likelihood is below this are being read from the tail alone.
UNLIKELY = 1e-6


def _likelihood_by_gap() -> NDArray[np.float64]:
    gap = np.arange(SMALLEST_GAP, LARGEST_GAP + 1) / 2**GAP_BITS
    # How many tricks a bid with this gap lies from the hand's worth, by the scores of `nearest_number`.
    distance = np.where(gap < 0, 0.5 + gap, np.sqrt(2 * np.abs(gap) + 0.25))
    near = 1 / (1 + np.exp((distance - 0.5) / BLUR))
    tail = np.exp(-distance.clip(0) / TAIL_LENGTH)
    chance = (1 - TAIL_HEIGHT) * near + TAIL_HEIGHT * tail
    return np.array(np.maximum(np.rint(2**20 * chance), 1) / 2**20)  # rounded, so every machine has the same


_LIKELIHOOD_BY_GAP = _likelihood_by_gap()


class Evidence:
    """Weigh worlds by how well they explain the actions seen.

    This is partial rejection: a world whose likelihood is under a threshold is kept with a chance in
    proportion to it, and one over the threshold is kept and gets more weight.
    """

    def __init__(self, gaps_in: Callable[[DealBatch], Iterable[ActionGaps]], pilot: DealBatch) -> None:
        """The threshold is set from a pilot batch: as high as will keep enough deals."""
        self._gaps_in = gaps_in
        likelihoods = self.likelihoods(pilot)[pilot.weights > 0]
        self.chance = float(likelihoods.mean())  # of the actions seen
        self.unlikely = self.chance < UNLIKELY
        self._threshold = float(likelihoods.max())
        while np.minimum(likelihoods / self._threshold, 1).mean() < LEAST_KEPT:
            self._threshold *= 0.75

    def likelihoods(self, batch: DealBatch) -> NDArray[np.float64]:
        """Return, for each deal, how likely the other seats were to act as they did."""
        product = np.ones(len(batch.weights))
        for gaps in self._gaps_in(batch):
            product *= _LIKELIHOOD_BY_GAP[gaps.clip(SMALLEST_GAP, LARGEST_GAP) - SMALLEST_GAP]
        return product

    def reweight(self, batch: DealBatch) -> DealBatch:
        """Give each deal a whole weight, or none, so that on average it has the weight that it is due."""
        due = self.likelihoods(batch) / self._threshold
        weight = np.ceil(due)
        kept = batch.lots * weight < due
        batch.weights = (weight.clip(max=HEAVIEST_WEIGHT) * kept).astype(np.int16) * batch.weights
        return batch

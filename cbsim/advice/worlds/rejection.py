"""Weighing worlds by partial rejection, which suits evidence as light as an auction."""

from collections.abc import Callable

import numpy as np

from cbsim.advice.worlds.likelihood import Floats
from cbsim.kernel.batch import DealBatch

# At least this share of the deals drawn is kept, so that odd calls cannot stall a run. Below it, rejection
# gives way to weights.
LEAST_KEPT = 1 / 8
HEAVIEST_WEIGHT = 1000


class PartialRejection:
    """A world whose likelihood is under a threshold is kept with a chance in proportion to it.

    One over the threshold is kept, and gets more weight.
    """

    def __init__(self, likelihoods: Callable[[DealBatch], Floats], pilot: Floats) -> None:
        """The threshold is set from the likelihoods of some pilot deals: as high as will keep enough."""
        self._likelihoods = likelihoods
        self._threshold = float(pilot.max())
        while np.minimum(pilot / self._threshold, 1).mean() < LEAST_KEPT:
            self._threshold *= 0.75

    def reweight(self, batch: DealBatch) -> DealBatch:
        """Give each deal a whole weight, or none, so that on average it has the weight that it is due."""
        due = self._likelihoods(batch) / self._threshold
        weight = np.ceil(due)
        kept = batch.lots * weight < due
        batch.weights = (weight.clip(max=HEAVIEST_WEIGHT) * kept).astype(np.int16) * batch.weights
        return batch

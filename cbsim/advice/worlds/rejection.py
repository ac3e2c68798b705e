"""Weighing worlds by partial rejection, for when the only evidence is the calls."""

from collections.abc import Callable

import numpy as np

from cbsim.advice.worlds.likelihood import Floats
from cbsim.kernel.batch import DealBatch

# At least this share of the deals drawn is kept, so that odd calls cannot stall a run. Below it, rejection
# gives way to weights.
LEAST_KEPT = 1 / 8
HEAVIEST_WEIGHT = 1000


class PartialRejection:
    """Rejection sampling that falls back on weights where it would reject too much.

    A world whose likelihood is under a threshold is kept with a chance in proportion to that likelihood. A
    world over the threshold is always kept, and gets extra weight.
    """

    def __init__(self, likelihoods: Callable[[DealBatch], Floats], pilot: Floats) -> None:
        """`pilot` has the likelihoods of some trial deals. The threshold is set to keep enough of those."""
        self._likelihoods = likelihoods
        self._threshold = float(pilot.max())
        while np.minimum(pilot / self._threshold, 1).mean() < LEAST_KEPT:
            self._threshold *= 0.75

    def reweight(self, batch: DealBatch) -> DealBatch:
        """Give each deal a whole-number weight, perhaps 0, whose mean is proportional to its likelihood."""
        due = self._likelihoods(batch) / self._threshold
        weight = np.ceil(due)
        kept = batch.random_keys * weight < due
        batch.weights = (weight.clip(max=HEAVIEST_WEIGHT) * kept).astype(np.int16) * batch.weights
        return batch

"""Means with their standard errors, and confidence intervals. Every ± that cbsim prints comes from here.

The gamma and Student quantiles are closed forms, so that cbsim need not depend on SciPy. Merely having
SciPy installed costs about 0.3 s and 17 MB, because numba then imports its linear algebra before compiling.
"""

import math
import operator
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Z_95 = 1.96  # standard errors to either side of a 95% interval
# The strength of the prior in `sequential_z`. Any number keeps its intervals valid. This one makes them
# narrowest, about 3 standard errors to either side, after a few hundred samples.
_PRIOR_SAMPLES = 25


class Estimate(NamedTuple):
    mean: float
    stderr: float  # infinite if there are too few samples to estimate it


@dataclass(frozen=True)
class Moments:
    """Sums over independent samples, each of which has an amount and a weight.

    The mean is the total amount over the total weight. For a world, the amount is its value times its weight.
    For a match, it is the points scored, and the weight is the deals that it lasted.
    """

    samples: float
    weight: float
    weight_squared: float
    amount: float
    amount_times_weight: float
    amount_squared: float

    @classmethod
    def of(cls, amounts: NDArray[Any], weights: NDArray[Any]) -> "Moments":
        amounts, weights = amounts.astype(np.float64), weights.astype(np.float64)
        terms = weights, weights * weights, amounts, amounts * weights, amounts * amounts
        return cls(len(amounts), *(float(term.sum()) for term in terms))

    def __add__(self, other: "Moments") -> "Moments":
        return Moments(*map(operator.add, vars(self).values(), vars(other).values()))

    def estimate(self) -> Estimate:
        """Return the ratio estimator of the mean, and its standard error by the delta method."""
        if not self.weight:
            return Estimate(0.0, math.inf)
        mean = float(self.amount / self.weight)
        if self.samples <= 1:
            return Estimate(mean, math.inf)
        residuals = (
            self.amount_squared - 2 * mean * self.amount_times_weight + mean * mean * self.weight_squared
        )
        variance = max(residuals, 0.0) / self.weight**2 * self.samples / (self.samples - 1)
        return Estimate(mean, math.sqrt(variance))


def without_infinities(figures: Mapping[str, Any]) -> dict[str, Any]:
    """Return figures for JSON, which has no infinity: an error that cannot be estimated becomes null."""
    return {
        name: None if isinstance(value, float) and not math.isfinite(value) else value
        for name, value in figures.items()
    }


def interval_of_losses(losses: Sequence[float], large: float) -> tuple[float, float]:
    """Return a 95% interval for the mean of losses that are mostly small, and now and then `large` or more.

    A short sample often lacks the large ones, and a symmetric interval is then far too narrow. So this is
    Fay and Feuer's gamma interval, whose upper end allows for one more of the largest.
    """
    count, total = len(losses), math.fsum(losses)
    scatter = math.fsum((loss - total / count) ** 2 for loss in losses) * count / (count - 1)
    one_more = max(large, *losses)
    low = _gamma_quantile(total, scatter, -Z_95)
    return low / count, _gamma_quantile(total + one_more, scatter + one_more**2, Z_95) / count


def _gamma_quantile(mean: float, variance: float, z: float) -> float:
    """Return a gamma distribution's quantile at the normal score `z`, by Wilson and Hilferty's formula."""
    spread = math.sqrt(variance) / (3 * mean) if mean else 0.0
    return mean * max(1 - spread**2 + z * spread, 0.0) ** 3


def student_t(samples: float, alpha: float) -> float:
    """Return the half-width, in standard errors, of an interval that misses the mean with chance `alpha`.

    This approximates Student's t quantile. At 95% it is within 1% of the true one, from five samples on.
    """
    freedom, z = samples - 1, NormalDist().inv_cdf(1 - alpha / 2)
    if freedom < 4:
        return math.inf
    return math.sqrt(freedom * math.expm1(z**2 * (freedom - 1.5) / (freedom - 1) ** 2))


def sequential_z(samples: float, alpha: float) -> float:
    """Return the half-width, in standard errors, of an interval that may be looked at after every sample.

    The chance that it ever misses the mean is at most `alpha`, so a run may stop as soon as it is clear. It
    is Lai's confidence sequence for a normal mean of unknown variance, with Wang and Ramdas's normal mixture.
    """
    with_prior = samples + _PRIOR_SAMPLES
    shortfall = -math.expm1(math.log(alpha**2 * _PRIOR_SAMPLES / with_prior) / samples) * with_prior
    return math.sqrt((samples - 1) * shortfall / (samples - shortfall)) if samples > shortfall else math.inf

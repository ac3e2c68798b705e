"""Running sums over weighted worlds, and the estimates that they give."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from cbsim.engine.tally import COUNTS, MEASURES, SCORE

Floats = NDArray[np.float64]


class Estimate(NamedTuple):
    mean: float
    stderr: float


def estimate(weight: float, weight2: float, x: float, x_w2: float, xx_w2: float) -> Estimate:
    """A weighted mean, from the sums of w, w*w, x*w, x*w*w and x*x*w*w."""
    mean = x / weight
    spread = max(xx_w2 - 2 * mean * x_w2 + mean * mean * weight2, 0.0)
    effective = weight * weight / weight2
    variance = spread / weight**2 * effective / (effective - 1) if effective > 1 else np.inf
    return Estimate(float(mean), float(np.sqrt(variance)))


@dataclass
class Sums:
    """Sums for a set of options. Entries [i, j] cover just the worlds in which both were played out.

    The value is the measure that options are ranked by.
    """

    deals: Floats  # [i, j], as are the next six
    weight: Floats
    weight2: Floats
    value: Floats  # of option i
    value_w2: Floats
    square_w2: Floats
    product_w2: Floats  # of the values of i and j
    measures: Floats  # [i, measure]
    score_w2: Floats  # [i, power - 1]
    counts: Floats  # [i, count]

    @classmethod
    def empty(cls, options: int) -> Self:
        shapes = [options] * 7 + [MEASURES, 2, COUNTS]
        return cls(*(np.zeros((options, columns)) for columns in shapes))

    @classmethod
    def of(
        cls, weights: Floats, values: Floats, outcomes: NDArray[np.int16], counts: NDArray[np.int64]
    ) -> Self:
        """The sums of one block, from values[option, deal] and outcomes[option, measure, deal]."""
        # einsum, unlike BLAS, starts no threads of its own.
        squares, both = weights * weights, np.ones((len(values), len(values)))
        weighted, scores = values * weights, outcomes[:, SCORE] * weights
        products = np.einsum("in,jn->ij", weighted, weighted)
        return cls(
            both * np.count_nonzero(weights),
            both * weights.sum(),
            both * squares.sum(),
            both * weighted.sum(axis=1)[:, None],
            both * np.einsum("in,n->i", values, squares)[:, None],
            both * products.diagonal()[:, None],
            products,
            np.einsum("imn,n->im", outcomes, weights),
            np.stack([np.einsum("in,n->i", scores, weights), np.einsum("in,in->i", scores, scores)], axis=1),
            counts.astype(np.float64),
        )

    def plus(self, block: Self, options: list[int]) -> Self:
        """With a block in which just these options were played out. A copy, so Ctrl-C cannot half add it."""
        pairs, fields = np.ix_(options, options), {name: sums.copy() for name, sums in vars(self).items()}
        for name, part in vars(block).items():
            fields[name][options if name in ("measures", "score_w2", "counts") else pairs] += part
        return type(self)(**fields)

    def mean(self, option: int, measure: int) -> float:
        return float(self.measures[option, measure] / self.weight[option, option])

    def mean_value(self, option: int) -> float:
        return float(self.value[option, option] / self.weight[option, option])

    def effective_deals(self, option: int) -> float:
        return float(self.weight[option, option] ** 2 / self.weight2[option, option])

    def score(self, option: int) -> Estimate:
        own = option, option
        return estimate(
            self.weight[own], self.weight2[own], self.measures[option, SCORE], *self.score_w2[option]
        )

    def lead(self, better: int, worse: int) -> Estimate:
        """How far one option's value is ahead of another's, in the worlds that they shared."""
        one, other = (better, worse), (worse, better)
        return estimate(
            self.weight[one],
            self.weight2[one],
            self.value[one] - self.value[other],
            self.value_w2[one] - self.value_w2[other],
            self.square_w2[one] + self.square_w2[other] - 2 * self.product_w2[one],
        )

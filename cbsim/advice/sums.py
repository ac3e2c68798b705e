"""Running sums over weighted worlds, and the estimates that they give."""

import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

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


@dataclass(frozen=True)
class Sums:
    """Over worlds in which the same options were all played out. The value is what they are ranked by."""

    deals: int
    weight: float
    weight2: float
    value: Floats  # [option], as is the next
    value_w2: Floats
    product_w2: Floats  # [option, option]
    measures: Floats  # [option, measure]
    measures_w2: Floats  # [option, measure, power - 1]
    counts: Floats  # [option, count]

    @classmethod
    def of(
        cls, weights: Floats, values: Floats, outcomes: NDArray[np.int16], counts: NDArray[np.int64]
    ) -> Self:
        """The sums of one block, from values[option, deal] and outcomes[option, measure, deal]."""
        # einsum, unlike BLAS, starts no threads of its own.
        squares, weighted, measures = weights * weights, values * weights, outcomes * weights
        return cls(
            int(np.count_nonzero(weights)),
            weights.sum(),
            squares.sum(),
            weighted.sum(axis=1),
            np.einsum("in,n->i", values, squares),
            np.einsum("in,jn->ij", weighted, weighted),
            measures.sum(axis=2),
            np.stack(
                [np.einsum("imn,n->im", measures, weights), np.einsum("imn,imn->im", measures, measures)],
                axis=2,
            ),
            counts.astype(np.float64),
        )

    def __add__(self, other: Self) -> Self:
        return type(self)(*map(operator.add, vars(self).values(), vars(other).values()))


@dataclass(frozen=True)
class Ledger:
    """The sums of each heat of a race, with the row that each of its options has in them."""

    heats: tuple[tuple[Mapping[int, int], Sums], ...] = ()

    def plus(self, block: Sums, options: Sequence[int]) -> "Ledger":
        """With a block in which these options were played out. A copy, so Ctrl-C cannot half add it."""
        rows = {option: row for row, option in enumerate(options)}
        if self.heats and self.heats[-1][0] == rows:
            return Ledger((*self.heats[:-1], (rows, self.heats[-1][1] + block)))
        return Ledger((*self.heats, (rows, block)))

    @property
    def playouts(self) -> int:
        return sum(len(rows) * sums.deals for rows, sums in self.heats)

    def _total(self, part: Callable[..., Any], *options: int) -> Any:
        """Over the heats that all these options ran in, of what `part(sums, *their rows)` picks out."""
        shared = [(rows, sums) for rows, sums in self.heats if all(option in rows for option in options)]
        return sum(np.asarray(part(sums, *map(rows.__getitem__, options))) for rows, sums in shared)

    def _mean(self, part: Callable[[Sums, int], Any], option: int) -> Any:
        return self._total(part, option) / self._total(lambda sums, _: sums.weight, option)

    def deals(self, option: int) -> int:
        return int(self._total(lambda sums, _: sums.deals, option))

    def effective_deals(self, option: int) -> float:
        weight, weight2 = self._total(lambda sums, _: (sums.weight, sums.weight2), option)
        return float(weight**2 / weight2)

    def mean(self, option: int, measure: int) -> float:
        return float(self._mean(lambda sums, row: sums.measures[row, measure], option))

    def mean_value(self, option: int) -> float:
        return float(self._mean(lambda sums, row: sums.value[row], option))

    def chances(self, option: int) -> Floats:
        """Of each thing that is counted."""
        return np.asarray(self._mean(lambda sums, row: sums.counts[row], option))

    def measured(self, option: int, measure: int) -> Estimate:
        def parts(sums: Sums, row: int) -> tuple[float, ...]:
            return sums.weight, sums.weight2, sums.measures[row, measure], *sums.measures_w2[row, measure]

        return estimate(*self._total(parts, option))

    def lead(self, better: int, worse: int) -> Estimate:
        """How far one option's value is ahead of another's, in the worlds that they shared."""

        def parts(sums: Sums, one: int, other: int) -> tuple[float, ...]:
            products = sums.product_w2
            return (
                sums.weight,
                sums.weight2,
                sums.value[one] - sums.value[other],
                sums.value_w2[one] - sums.value_w2[other],
                products[one, one] + products[other, other] - 2 * products[one, other],
            )

        return estimate(*self._total(parts, better, worse))

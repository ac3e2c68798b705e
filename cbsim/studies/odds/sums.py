"""Adding up the values of expressions over many deals, into means and distributions. No deal is kept."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cbsim.errors import InputError
from cbsim.expressions.questions import Floats, Measure
from cbsim.plumbing.statistics import Moments
from cbsim.studies.odds.source import Sample
from cbsim.words import quoted

MOST_GROUPS = 1000  # values of `by`
MOST_VALUES = 1000  # an expression that takes more has a mean, but no distribution


@dataclass
class Group:
    """The sums over the deals in which `by` has one value. The lists have an entry for each expression."""

    deals: int = 0
    weight: float = 0
    moments: list[Moments] = field(default_factory=list)
    by_value: list[Counter[float]] = field(default_factory=list)  # the weight of each value

    def add(self, other: "Group") -> None:
        self.deals, self.weight = self.deals + other.deals, self.weight + other.weight
        self.moments = [*map(Moments.__add__, self.moments, other.moments)] or other.moments
        self.by_value = [*map(Counter.__add__, self.by_value, other.by_value)] or other.by_value


def _numbered(values: Floats, denominator: int | None) -> tuple[Floats, NDArray[np.intp]]:
    """Return some values in order, which include all of these, and the index among them of each."""
    low, high = values.min(), values.max()
    if denominator == 1 and high - low < MOST_VALUES:  # this needs no sort, and so is several times as fast
        return np.arange(low, high + 1), (values - low if low else values).astype(np.intp)
    return np.unique(values, return_inverse=True)


class OddsSums:
    def __init__(self, of: Sequence[Measure], by: Measure | None) -> None:
        """A sample's figures must be those of `of` in order, and then that of any `by`."""
        self._of, self._by = of, by
        self.groups: dict[float, Group] = {}
        self._has_too_many_values = [False] * len(of)

    def add(self, sample: Sample) -> None:
        if not len(sample.weights):
            return
        keys, index = _numbered(sample.values[-1], self._by.denominator) if self._by else (np.zeros(1), None)
        groups = [Group() for _ in keys]
        for values, measure in zip(sample.values, self._of, strict=False):
            _add_values(groups, index, values, measure, sample)
        for key, group in zip(keys.tolist(), groups, strict=True):
            if group.deals:
                self.groups.setdefault(key + 0.0, Group()).add(group)  # adding 0.0 turns -0.0 into 0.0
        if self._by and len(self.groups) > MOST_GROUPS:
            raise InputError(
                f"{quoted(self._by.text)} takes over {MOST_GROUPS:,} values. Group them, as x // 10 does.",
                "by",
            )
        for number in range(len(self._of)):
            by_value = [group.by_value[number] for group in self.groups.values()]
            self._has_too_many_values[number] |= max(map(len, by_value)) > MOST_VALUES
            for weights in by_value if self._has_too_many_values[number] else ():
                weights.clear()

    def rows(self) -> list[dict[str, Any]]:
        """Return a row for each expression and each value of `by`."""
        whole = math.fsum(group.weight for group in self.groups.values())
        rows = []
        for number, measure in enumerate(self._of):
            for key, group in sorted(self.groups.items()):
                mean, stderr = (None, None) if measure.words else group.moments[number].estimate()
                by_value = sorted(group.by_value[number].items())
                rows.append(
                    {
                        "of": measure.text,
                        "by": self._by.shown(key) if self._by else None,
                        "mean": mean,
                        "stderr": stderr,
                        "deals": group.deals,
                        "share": group.weight / whole,
                        "distribution": [
                            {"value": measure.shown(value), "chance": weight / group.weight}
                            for value, weight in by_value
                        ],
                    }
                )
        return rows


def _add_values(
    groups: Sequence[Group], index: NDArray[np.intp] | None, values: Floats, measure: Measure, sample: Sample
) -> None:
    """Give each group its sums for one more expression. `index` has each deal's group, if there is a `by`."""
    distinct, which = _numbered(values, measure.denominator)
    cells, shape = which if index is None else index * len(distinct) + which, (len(groups), len(distinct))

    def by_cell(weights: Floats | None) -> Floats:
        return np.bincount(cells, weights, math.prod(shape)).reshape(shape).astype(np.float64)

    deals = by_cell(None)
    is_even = sample.weights.max() == 1
    weight = deals if is_even else by_cell(sample.weights.astype(np.float64))
    squared = deals if is_even else by_cell(np.square(sample.weights, dtype=np.float64))
    for number in np.flatnonzero(deals.any(axis=1)).tolist():
        group, weights, squares = groups[number], weight[number], squared[number]
        group.deals, group.weight = int(deals[number].sum()), float(weights.sum())
        group.by_value.append(
            Counter(dict(zip(distinct[weights > 0].tolist(), weights[weights > 0].tolist(), strict=True)))
        )
        if sample.families is None:
            products = weights * distinct, squares * distinct, squares * distinct**2
            moments = Moments(
                group.deals, group.weight, float(squares.sum()), *(math.fsum(each) for each in products)
            )
        else:
            mine = sample.weights * (1.0 if index is None else index == number)
            amounts, sizes = np.bincount(sample.families, mine * values), np.bincount(sample.families, mine)
            moments = Moments.of(amounts[sizes > 0], sizes[sizes > 0])
        group.moments.append(moments)

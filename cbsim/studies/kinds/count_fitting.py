"""Choosing a few items for a counting rule, and a round worth for each, so that its calls lose least.

What a rule loses changes in jumps, and so is hard to minimise directly. We first solve a smooth stand-in:
each boundary between two counts is a yes-or-no question, weighted by what a wrong answer would lose, and
logistic regression answers them all with one sum. That picks the items, and gives worths that are close.
These are then rounded, and nudged for as long as the true loss falls.
"""

from collections.abc import Sequence
from itertools import combinations_with_replacement

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_NEWTON_STEPS = 25
_RIDGE = 1e-6  # keeps the worths finite when a few hands can be fitted perfectly
_ROUNDINGS_TRIED = 12  # each from the smooth worths, scaled a little up or down
_NEAR = 2  # boundaries further than this many from a hand's best count hardly matter, and are left out


class _Boundaries:
    """The stand-in: for each hand and each boundary near its best count, whether to cross it."""

    def __init__(self, items: Floats, fixed: Floats, losses: Floats) -> None:
        gains = -np.diff(losses, axis=1)  # [hand, count - 1]: what reaching that count gains
        crossed = (gains != 0).cumsum(axis=1)
        best = np.take_along_axis(np.pad(crossed, [(0, 0), (1, 0)]), losses.argmin(axis=1)[:, None], axis=1)
        hands, below = np.nonzero((gains != 0) & (abs(crossed - best - 0.5) < _NEAR))
        self._inputs = np.column_stack([items[hands], fixed[hands] - (below + 1)])
        self._answers = gains[hands, below] > 0
        self._weights = abs(gains[hands, below]) / max(abs(gains[hands, below]).sum(), 1e-9)

    def fit(self, chosen: Sequence[int]) -> tuple[float, Floats]:
        """Return the stand-in's loss with just these items, and their worths."""
        inputs = self._inputs[:, [*chosen, -1]]
        slopes, ridge = np.zeros(inputs.shape[1]), _RIDGE * np.eye(inputs.shape[1])
        for _ in range(_NEWTON_STEPS):
            chances = 0.5 + 0.5 * np.tanh(inputs @ slopes / 2)
            gradient = inputs.T @ (self._weights * (chances - self._answers)) + ridge @ slopes
            curvature = (inputs.T * (self._weights * chances * (1 - chances))) @ inputs + ridge
            slopes -= (change := np.linalg.solve(curvature, gradient))
            if abs(change).max() < 1e-3:
                break
        margins = (inputs @ slopes) * np.where(self._answers, 1, -1)
        return float(self._weights @ np.logaddexp(0, -margins)), slopes[:-1] / max(slopes[-1], 1e-2)


def _best_items(boundaries: _Boundaries, items: int, most: int) -> list[int]:
    """Add the best item in turn, and then swap one for another while that helps. Item 0 is the constant."""

    def best_with(kept: list[int]) -> tuple[float, list[int]]:
        return min(
            (boundaries.fit([*kept, item])[0], sorted([*kept, item]))
            for item in range(items)
            if item not in kept
        )

    loss, chosen = np.inf, [0]
    while len(chosen) < min(most, items):
        loss, chosen = best_with(chosen)
    while len(chosen) > 1:
        swapped = min(best_with([each for each in chosen if each != item]) for item in chosen)
        if swapped[0] > loss - 1e-9:
            break
        loss, chosen = swapped
    return chosen


def fit_worths(items: Floats, fixed: Floats, losses: Floats, step: float, most: int) -> Floats:
    """Return each item's worth, as a multiple of `step`. All but `most` of them are 0.

    `items` is [hand, item], and its first column is all ones. `fixed` is added to each hand's count, which is
    then rounded down. `losses` is [hand, count], for each count from 0.
    """
    boundaries, hands = _Boundaries(items, fixed, losses), np.arange(len(items))
    chosen = _best_items(boundaries, items.shape[1], most)
    smooth, counted = boundaries.fit(chosen)[1] / step, items[:, chosen] * step

    def total_losses(steps: Floats) -> Floats:
        """Return the loss of each of several rules, given as [rule, item] in steps."""
        counts = np.floor(steps @ counted.T + fixed + 1e-9).clip(0, losses.shape[1] - 1).astype(np.intp)
        return np.asarray(losses[hands, counts].sum(axis=1))

    singles = [sign * unit for unit in np.eye(len(chosen)) for sign in (-1, 0, 1)]
    nudges = np.unique([one + other for one, other in combinations_with_replacement(singles, 2)], axis=0)

    def nudged(steps: Floats) -> tuple[float, list[float]]:
        while True:
            near = total_losses(steps + nudges)
            if near.min() >= (loss := total_losses(steps[None])[0]):
                return loss, steps.tolist()
            steps = steps + nudges[near.argmin()]

    worths = np.zeros(items.shape[1])
    worths[chosen] = min(
        nudged(np.round(smooth * scale)) for scale in np.linspace(0.85, 1.15, _ROUNDINGS_TRIED)
    )[1]
    return worths * step

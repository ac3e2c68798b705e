"""Weighing worlds by sequential Monte Carlo, for evidence too heavy for rejection.

The likelihood is raised from the power 0 to the power 1 in stages. Each stage resamples the worlds by their
new weights, and then spreads the copies out with Metropolis moves. Each world so reached begins a **chain**,
whose further moves give more worlds at little cost.

Logarithms are whole numbers and powers
come from a rounded table, so every CPU draws the same worlds.
"""

from bisect import bisect_left
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from cbsim.engine.batch import DealBatch
from cbsim.engine.proposals import Proposals, propose_changes
from cbsim.inference.likelihood import Floats, WorldFit
from cbsim.simd.rng import Rng

Integers = NDArray[np.int64]

# A stage goes as far as leaves this share of the worlds effective. Chosen, with the number of moves, for the
# least error in a given time; benches/sampling.py compares others.
EFFECTIVE_SHARE = 0.25
MOVES_A_STAGE = 10
MOVES_A_WORLD = 2  # between those that are taken from a chain

_FULL_POWER = 64
_PER_BIT = 64  # the unit of a logarithm
_POWERS = np.array(np.rint(2.0 ** (20 - np.arange(22 * _PER_BIT) / _PER_BIT)), np.int64)  # the last is 0
_LOGS = np.array(np.rint(_PER_BIT * np.log2((np.arange(512) + 0.5) / 512)), np.int64)
_IMPOSSIBLE = -(1 << 40)


def _logarithms(likelihoods: Floats) -> Integers:
    fractions, bits = np.frexp(likelihoods)
    logs = _PER_BIT * bits + _LOGS[(fractions * len(_LOGS)).astype(np.intp)]
    return np.where(likelihoods > 0, logs, _IMPOSSIBLE)


def _weights(log_ratios: Integers, power: int) -> Integers:
    """Return each ratio to a power, as a share of `_POWERS[0]` and at most that."""
    return np.asarray(_POWERS.take(-log_ratios * power // _FULL_POWER, mode="clip"))


def _next_rise(log_ratios: Integers, most: int) -> int:
    """Return how much further the power can rise in one stage."""

    def leaves_too_few(rise: int) -> bool:
        weights = _weights(log_ratios, rise)
        return bool(int(weights.sum()) ** 2 < EFFECTIVE_SHARE * len(weights) * int((weights * weights).sum()))

    return max(bisect_left(range(1, most + 1), True, key=leaves_too_few), 1)


def _resampled(weights: Integers, lot: float) -> NDArray[np.intp]:
    """Return as many indices as there are weights, by systematic resampling."""
    running = weights.cumsum()
    points = (np.arange(len(weights)) + lot) * (running[-1] / len(weights))
    return np.asarray(running.searchsorted(points, side="right"))


class Chains:
    """Worlds that are as likely as the evidence makes them, one in each lane of `batch`."""

    def __init__(
        self, batch: DealBatch, fit_of: Callable[[DealBatch], WorldFit], proposals: Proposals, rng: Rng
    ) -> None:
        """Anneal whole groups of worlds that are all as likely."""
        self.batch, self._proposed = batch, DealBatch.empty(batch.size)
        self._fit_of, self._proposals, self._rng = fit_of, proposals, rng
        self.ancestors = np.arange(batch.size)  # of each world among those first ones. They stay in order.
        likelihoods, self.unread = fit_of(batch)
        self._logs = _logarithms(likelihoods)
        self._power = 0
        while self._power < _FULL_POWER:
            self._raise_power()
            self.move(MOVES_A_STAGE)

    def _raise_power(self) -> None:
        log_ratios = self._logs - self._logs.max()
        rise = _next_rise(log_ratios, _FULL_POWER - self._power)
        self.batch.draw_luck(self._rng)
        order = _resampled(_weights(log_ratios, rise), self.batch.lots[0])
        self.batch, self.ancestors = self.batch.reordered(order), self.ancestors[order]
        self._logs, self.unread = self._logs[order], self.unread[:, order]
        self._power += rise

    def move(self, times: int) -> None:
        proposed = self._proposed
        for _ in range(times if len(self._proposals.changes) else 0):
            propose_changes(self.batch.rows, self._proposals, self._rng, proposed.rows)
            likelihoods, unread = self._fit_of(proposed)
            logs = _logarithms(likelihoods)
            accepted = proposed.lots * _POWERS[0] < _weights(logs - self._logs, self._power)
            self.batch.copy_from(proposed, accepted)
            np.copyto(self._logs, logs, where=accepted)
            np.copyto(self.unread, unread, where=accepted)

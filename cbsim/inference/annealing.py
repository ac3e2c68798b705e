"""Weighing worlds by sequential Monte Carlo, for evidence too heavy for rejection.

The likelihood is raised from the power 0 to the power 1 in stages. Each stage resamples the worlds by their
new weights, and then spreads the copies out with Metropolis moves. Logarithms are whole numbers and powers
come from a rounded table, so every CPU draws the same worlds.
"""

from bisect import bisect_left
from collections.abc import Callable
from typing import NamedTuple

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
MOVES_A_STAGE = 4

_FULL_POWER = 64
_PER_BIT = 64  # the unit of a logarithm
_POWERS = np.array(np.rint(2.0 ** (20 - np.arange(22 * _PER_BIT) / _PER_BIT)), np.int64)  # the last is 0
_LOGS = np.array(np.rint(_PER_BIT * np.log2((np.arange(512) + 0.5) / 512)), np.int64)
_IMPOSSIBLE = -(1 << 40)


class Annealed(NamedTuple):
    batch: DealBatch
    ancestors: NDArray[np.intp]  # [deal]: the first world that it comes from. They are in order.
    unread: Floats  # as in `WorldFit`
    evaluations: int  # of each world's likelihood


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


def anneal(
    batch: DealBatch, fit_of: Callable[[DealBatch], WorldFit], proposals: Proposals, rng: Rng
) -> Annealed:
    """Return worlds that are as likely as the evidence makes them, from whole groups that are all as likely."""
    likelihoods, unread = fit_of(batch)
    logs, ancestors = _logarithms(likelihoods), np.arange(batch.size)
    proposed = DealBatch.empty(batch.size)
    power, evaluations = 0, 1
    while power < _FULL_POWER:
        rise = _next_rise(logs - logs.max(), _FULL_POWER - power)
        batch.draw_luck(rng)
        order = _resampled(_weights(logs - logs.max(), rise), batch.lots[0])
        batch, logs, unread, ancestors = (
            batch.reordered(order),
            logs[order],
            unread[:, order],
            ancestors[order],
        )
        power += rise
        for _ in range(MOVES_A_STAGE if len(proposals.changes) else 0):
            proposed.copy_from(batch)
            propose_changes(proposed.rows, proposals, rng)
            proposed.draw_luck(rng)
            new = fit_of(proposed)
            new_logs = _logarithms(new.likelihoods)
            accepted = proposed.lots * _POWERS[0] < _weights(new_logs - logs, power)
            batch.copy_from(proposed, accepted)
            logs, unread = np.where(accepted, new_logs, logs), np.where(accepted, new.unread, unread)
            evaluations += 1
    batch.draw_luck(rng)  # or copies of one world would all err alike
    return Annealed(batch, ancestors, unread, evaluations)

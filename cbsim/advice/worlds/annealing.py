"""Weighing worlds by sequential Monte Carlo, for evidence too heavy for rejection.

The likelihood is raised from the power 0 to the power 1 in stages: first that of any hidden exchange, and
then the rest. Each stage resamples the worlds by their new weights, and then spreads the copies out with
Metropolis moves. Each world so reached begins a **chain**, whose further moves give more worlds cheaply.

Powers are made of square roots and products, which every CPU rounds alike.
"""

import math
from bisect import bisect_left

import numpy as np
from numpy.typing import NDArray

from cbsim.advice.worlds.likelihood import OF_EXCHANGES, OF_THE_REST, Floats, WorldFit
from cbsim.advice.worlds.posterior import Posterior
from cbsim.kernel.batch import DealBatch
from cbsim.kernel.simd.rng import Rng, random_fractions, random_words

# A stage goes as far as leaves this share of the worlds effective. It and the numbers of moves are chosen for
# the least error in a given time, with benches/sampling.py.
EFFECTIVE_SHARE = 0.25
MOVES_A_STAGE = 12
MOVES_AFTER_EXCHANGES = 36
# The first worlds all read each x in the play as the same card, and these moves make them forget which. So
# many more are for each suit in which a seat played an x. In positions with up to 16 x's, six times as many
# moved the chances of who holds what by about as much as another seed does.
MOVES_FOR_ANY_X, MOVES_FOR_EACH_X = 60, 30
# Moves take these turns. One that does not apply gives way to a change of cards.
NEW_STYLES, NEW_EXCHANGES = 0, 1  # and the third changes cards
_TURNS = 3

_POWER_BITS = 5
_FULL_POWER = 1 << _POWER_BITS
_HEAVIEST = 1 << 20


def _to_the_power(ratios: Floats, power: int) -> Floats:
    """Return the ratios to the power `power / _FULL_POWER`."""
    result, bit = np.ones_like(ratios), _FULL_POWER
    while power:
        if power & bit:
            result, power = result * ratios, power - bit
        ratios, bit = np.sqrt(ratios), bit >> 1
    return result


def _weights(ratios: Floats, power: int) -> NDArray[np.int64]:
    return (_HEAVIEST * _to_the_power(ratios, power)).astype(np.int64)


def _next_rise(ratios: Floats, most: int) -> int:
    """Return how much further the power can rise in one stage."""

    def leaves_too_few(rise: int) -> bool:
        weights = _weights(ratios, rise)
        return int(weights.sum()) ** 2 < EFFECTIVE_SHARE * len(weights) * int((weights * weights).sum())

    return max(bisect_left(range(1, most + 1), True, key=leaves_too_few), 1)


def _resampled(weights: NDArray[np.int64], lot: float) -> NDArray[np.intp]:
    """Return as many indices as there are weights, by systematic resampling."""
    running = weights.cumsum()
    points = (np.arange(len(weights)) + lot) * (running[-1] / len(weights))
    return np.asarray(running.searchsorted(points, side="right"))


class Chains:
    """Worlds that are as likely as the evidence makes them, one in each lane of `batch`."""

    def __init__(self, batch: DealBatch, target: Posterior, rng: Rng) -> None:
        """Anneal whole groups of worlds that are all as likely."""
        self.batch, self._proposed = batch, DealBatch.empty(batch.size)
        self._target, self._rng = target, rng
        self.ancestors = np.arange(batch.size)  # of each world among those first ones. They stay in order.
        self._powers = [0 if target.reads_exchanges else _FULL_POWER, 0, _FULL_POWER]  # by part
        self._moves = 0
        for part in OF_EXCHANGES, OF_THE_REST:
            self._part = part
            if self._powers[self._part] < _FULL_POWER or target.seats_and_suits_with_an_x:
                self._likelihoods, self.unread = self._fit_of(self.batch)
            while self._powers[self._part] < _FULL_POWER:
                self._raise_power()
                self.move(MOVES_A_STAGE)
            if self._part == OF_EXCHANGES and target.replays_exchanges:
                self.move(MOVES_AFTER_EXCHANGES)
            if self._part == OF_EXCHANGES and target.seats_and_suits_with_an_x:
                self.move(MOVES_FOR_ANY_X + MOVES_FOR_EACH_X * target.seats_and_suits_with_an_x)

    def _fit_of(self, batch: DealBatch) -> WorldFit:
        return self._target.fit(batch, exchanges_only=self._part == OF_EXCHANGES)

    def _raise_power(self) -> None:
        likelihoods = self._likelihoods[self._part].prod(axis=0)
        ratios = likelihoods / likelihoods.max()
        rise = _next_rise(ratios, _FULL_POWER - self._powers[self._part])
        order = _resampled(_weights(ratios, rise), random_fractions(self._rng, 1)[0])
        self.batch, self.ancestors = self.batch.reordered(order), self.ancestors[order]
        self._likelihoods, self.unread = self._likelihoods[..., order], self.unread[:, order]
        self._powers[self._part] += rise

    def move(self, times: int) -> None:
        target = self._target
        for _ in range(times):
            self._moves += 1
            turn, exchanges_are_in = self._moves % _TURNS, self._powers[OF_EXCHANGES] == _FULL_POWER
            if turn == NEW_STYLES and target.redraws_styles:
                self._move_styles()
            elif turn == NEW_EXCHANGES and target.replays_exchanges and exchanges_are_in:
                self._move_cards(target.propose_other_exchanges(self.batch, self._proposed, self._rng))
            elif target.propose_other_cards(self.batch, self._proposed, self._rng):
                self._move_cards(odds=1)

    def _move_cards(self, odds: Floats | float) -> None:
        """`odds` is how much likelier each proposal's reverse was than itself."""
        fit = self._fit_of(self._proposed)
        accepted = self._accept(
            fit, odds * self._tempered((fit.likelihoods / self._likelihoods).prod(axis=1))
        )
        self.batch.copy_from(self._proposed, accepted)

    def _move_styles(self) -> None:
        """Draw every seat's style again. Each bears on its own seat's choices alone, so is judged alone."""
        before = self.batch.styles
        self.batch.styles = drawn = random_words(self._rng, before.size).reshape(before.shape)
        fit = self._fit_of(self.batch)
        accepted = self._accept(fit, self._tempered(fit.likelihoods / self._likelihoods))
        self.batch.styles = np.where(accepted, drawn, before)

    def _tempered(self, ratios: Floats) -> Floats:
        """Return the product of each part's ratios, at its power so far."""
        return np.asarray(math.prod(map(_to_the_power, ratios, self._powers)))

    def _accept(self, fit: WorldFit, ratios: Floats) -> NDArray[np.bool_]:
        """Apply Metropolis's rule to ratios by deal, or by seat and deal, and keep the fits it accepts."""
        accepted = random_fractions(self._rng, ratios.size).reshape(ratios.shape) < ratios
        self._likelihoods = np.where(accepted, fit.likelihoods, self._likelihoods)
        self.unread = np.where(accepted, fit.unread, self.unread)
        return accepted

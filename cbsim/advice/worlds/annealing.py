"""Weighing worlds by annealing (sequential Monte Carlo), for when cards have been played or passed.

Such evidence is so strong that almost no random deal fits it, so rejection would keep nothing. Instead we
bring it in gradually, by raising the likelihood from the power 0 to the power 1 in stages. We do that first
for any exchange, which is a pass or discard made out of sight, and then for the calls and the play.

Each stage resamples the worlds by their new weights, and then spreads the copies out with Metropolis moves,
such as swapping two hidden cards. After the last stage, each world begins a Markov chain, whose further moves
give more worlds cheaply.

Powers are made of square roots and products, which every CPU rounds alike, so a seed gives one answer.
"""

import math
from bisect import bisect_left

import numpy as np
from numpy.typing import NDArray

from cbsim.advice.worlds.likelihood import OF_EXCHANGES, OF_THE_REST, Evidence, Floats, WorldFit
from cbsim.kernel.batch import DealBatch
from cbsim.kernel.exchanges import Exchanges, undo_exchanges
from cbsim.kernel.proposals import make_exchanges, propose_changes, swap_dealt_cards
from cbsim.kernel.simd.rng import Rng, random_fractions, random_words
from cbsim.kernel.small_cards import change_preferences
from cbsim.policy.reading import BY_STYLE
from cbsim.positions.question import Question

# A stage raises the power until the effective sample size would fall below this share of the worlds. This and
# the numbers of moves gave the least squared error for the time taken, over 16 mid-deal positions that were
# each compared with a long run.
EFFECTIVE_SHARE = 0.25
MOVES_PER_STAGE = 12
MOVES_AFTER_EXCHANGES = 36
# A played x is a small card that the user did not note. The first worlds all take it to be the same card, and
# extra moves spread them over the others. We make MOVES_FOR_ANY_X, plus MOVES_FOR_EACH_X for each seat and
# suit with an x. That is enough: in positions with up to 16 x's, making six times as many moves changed the
# chances of who holds each card only about as much as a new seed did.
MOVES_FOR_ANY_X, MOVES_FOR_EACH_X = 60, 30
MOST_SWAPS = 3  # the most pairs of cards that `propose_other_exchanges` swaps at once
# Three kinds of move take turns: drawing the players' styles again, choosing the exchanged cards again, and
# swapping cards. Where one of the first two does not apply, cards are swapped in its place.
NEW_STYLES, NEW_EXCHANGES = 0, 1
_KINDS_OF_MOVE = 3

_POWER_BITS = 5  # a power is a whole number of 32nds
_FULL_POWER = 1 << _POWER_BITS
_HEAVIEST = 1 << 20  # the weight of the likeliest world. Weights are whole numbers, so their sums are exact.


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


def _resampled(weights: NDArray[np.int64], offset: float) -> NDArray[np.intp]:
    """Return as many indices as there are weights, by systematic resampling from a random `offset`."""
    running = weights.cumsum()
    points = (np.arange(len(weights)) + offset) * (running[-1] / len(weights))
    return np.asarray(running.searchsorted(points, side="right"))


class Posterior:
    """The distribution that annealing aims at: how likely each world is, and how to propose a nearby one.

    Its worlds hold the hands as they were after any exchange, since those are the hands that the play shows.
    """

    def __init__(
        self, question: Question, evidence: Evidence, exchanges: Exchanges, redraws_styles: bool, lanes: int
    ) -> None:
        self._kernel, self._evidence, self._exchanges = question.game.kernel, evidence, exchanges
        self._as_dealt = DealBatch.empty(lanes)
        planned = question.plan.exchanges
        self._unseen = [each for each in planned if not each.codes and each.giver != each.taker]
        self.proposals = question.unseen.proposals(exchanges)
        self.redraws_styles = redraws_styles
        self.reads_exchanges = bool(planned)
        self.replays_exchanges = bool(self._unseen)
        self.seats_and_suits_with_an_x = len(question.unseen.played_small)

    def propose_other_cards(self, batch: DealBatch, proposed: DealBatch, rng: Rng) -> bool:
        """Write a changed copy of each world, and return whether there was anything to change."""
        small_cards, can_swap = self._evidence.small_cards, bool(len(self.proposals.changes))
        if can_swap:
            propose_changes(batch.rows, self.proposals, rng, proposed.rows)
        else:
            proposed.copy_from(batch)
        if small_cards:
            change_preferences(proposed, small_cards, rng)
        return can_swap or bool(small_cards)

    def fit(self, batch: DealBatch, exchanges_only: bool) -> WorldFit:
        """Return how likely the evidence is in each world. That is 0 in a world that the rules forbid."""
        as_dealt = self._as_dealt
        as_dealt.copy_from(batch)
        self._kernel.reject(as_dealt.rows)
        # In a pack with two of each card, some worlds can arise from the exchanges in more ways than others.
        # `doublings` is how many times each world's weight must be doubled to allow for that.
        doublings = undo_exchanges(as_dealt, self._exchanges)
        self._kernel.reject_before_exchanges(as_dealt.rows)
        weights = np.ldexp(as_dealt.weights.astype(np.float64), doublings)
        fit = self._evidence.fit(as_dealt, exchanges_only)
        fit.likelihoods[OF_EXCHANGES, 0] *= weights  # the seats' rows are multiplied, so any one will do
        return fit

    def propose_other_exchanges(self, batch: DealBatch, proposed: DealBatch, rng: Rng) -> Floats:
        """Swap a few cards in the hands as dealt, and let the givers choose again. Return the Hastings ratio.

        A swap in the hands after an exchange seldom fits the cards that were given, so with only such swaps
        the chains would hardly move.
        """
        as_dealt, read = self._as_dealt, self._evidence.of_exchanges
        as_dealt.copy_from(batch)
        doublings = undo_exchanges(as_dealt, self._exchanges)
        backward = np.ldexp(read(as_dealt, self._unseen)[:, BY_STYLE].prod(axis=0), doublings)
        swap_dealt_cards(as_dealt.rows, self.proposals, MOST_SWAPS, rng)
        chances = read(as_dealt, self._unseen, rng)[:, BY_STYLE].prod(axis=0)
        make_exchanges(as_dealt.rows, self.proposals, doublings.reshape(len(as_dealt.rows), -1))
        fits = as_dealt.weights > 0
        proposed.copy_from(batch)
        proposed.copy_from(as_dealt, fits)
        return np.asarray(fits * backward / np.ldexp(chances, doublings))


class Chains:
    """Markov chains over the posterior, side by side. `batch` holds each chain's current world."""

    def __init__(self, batch: DealBatch, target: Posterior, rng: Rng) -> None:
        """Anneal a batch of legal, equally likely worlds. Its size must be a whole number of lane groups."""
        self.batch, self._proposed = batch, DealBatch.empty(batch.size)
        self._target, self._rng = target, rng
        self.ancestors = np.arange(batch.size)  # the first world that each descends from, in rising order
        # The power so far of each part of a `WorldFit`. The weight for x's is never tempered.
        self._powers = [0 if target.reads_exchanges else _FULL_POWER, 0, _FULL_POWER]
        self._moves = 0
        for part in OF_EXCHANGES, OF_THE_REST:
            self._part = part
            if self._powers[self._part] < _FULL_POWER or target.seats_and_suits_with_an_x:
                self._likelihoods, self.at_random = self._fit_of(self.batch)
            while self._powers[self._part] < _FULL_POWER:
                self._raise_power()
                self.move(MOVES_PER_STAGE)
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
        self._likelihoods, self.at_random = self._likelihoods[..., order], self.at_random[:, order]
        self._powers[self._part] += rise

    def move(self, times: int) -> None:
        """Make so many Metropolis moves in every chain."""
        target = self._target
        for _ in range(times):
            self._moves += 1
            turn, exchanges_are_in = self._moves % _KINDS_OF_MOVE, self._powers[OF_EXCHANGES] == _FULL_POWER
            if turn == NEW_STYLES and target.redraws_styles:
                self._move_styles()
            elif turn == NEW_EXCHANGES and target.replays_exchanges and exchanges_are_in:
                self._move_cards(target.propose_other_exchanges(self.batch, self._proposed, self._rng))
            elif target.propose_other_cards(self.batch, self._proposed, self._rng):
                self._move_cards(odds=1)

    def _move_cards(self, odds: Floats | float) -> None:
        """Accept or refuse each proposal.

        `odds` is the Hastings ratio: the chance of proposing the reverse move, divided by that of this move.
        """
        fit = self._fit_of(self._proposed)
        accepted = self._accept(
            fit, odds * self._tempered((fit.likelihoods / self._likelihoods).prod(axis=1))
        )
        self.batch.copy_from(self._proposed, accepted)

    def _move_styles(self) -> None:
        """Propose a new style for every seat. A style affects only its own seat, so each is judged apart."""
        before = self.batch.styles
        self.batch.styles = drawn = random_words(self._rng, before.size).reshape(before.shape)
        fit = self._fit_of(self.batch)
        accepted = self._accept(fit, self._tempered(fit.likelihoods / self._likelihoods))
        self.batch.styles = np.where(accepted, drawn, before)

    def _tempered(self, ratios: Floats) -> Floats:
        """Raise each part's likelihood ratios to its power so far, and multiply the parts together."""
        return np.asarray(math.prod(map(_to_the_power, ratios, self._powers)))

    def _accept(self, fit: WorldFit, ratios: Floats) -> NDArray[np.bool_]:
        """Apply Metropolis's rule to ratios by deal, or by seat and deal, and keep the fits it accepts."""
        accepted = random_fractions(self._rng, ratios.size).reshape(ratios.shape) < ratios
        self._likelihoods = np.where(accepted, fit.likelihoods, self._likelihoods)
        self.at_random = np.where(accepted, fit.at_random, self.at_random)
        return accepted

"""Weighing worlds by annealing (sequential Monte Carlo), for when cards have been played or passed.

Such evidence is so strong that almost no random deal fits it, so rejection would keep nothing. Instead we
bring it in gradually, by raising the likelihood from the power 0 to the power 1 in stages.

Each stage resamples the worlds by their new weights, and then spreads the copies out with Metropolis moves,
which `kernel/proposals.py` makes. After the last stage, each world begins a Markov chain, whose further moves
give more worlds cheaply.

The moves are guided by a surrogate, which is learnt in a trial run whose worlds are thrown away. Chains must
not be guided by what was learnt from themselves. The surrogate would fit their own likeliest worlds best, so
they would leave those too readily, and the evidence would count for too little.
"""

from bisect import bisect_left
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from cbsim.advice.worlds.likelihood import Evidence, Floats, WorldFit
from cbsim.kernel.batch import DealBatch
from cbsim.kernel.changes import Changes
from cbsim.kernel.exchanges import undo_exchanges
from cbsim.kernel.proposals import (
    FULL_POWER,
    accept_proposals,
    propose_changes,
    room_to_propose,
    to_the_power,
)
from cbsim.kernel.simd.rng import Rng, random_fractions
from cbsim.kernel.small_cards import change_preferences
from cbsim.kernel.surrogate import NO_SURROGATE, SurrogateLearner
from cbsim.positions.question import Question

# These were chosen for the least squared error in the time taken, which benches/worlds.py measures.
# A stage raises the power until the effective sample size would fall below this share of the worlds.
EFFECTIVE_SHARE = 0.5
# It then moves until the chains have accepted so many proposals each, on average. That number rises with each
# stage, so most moves go to the positions whose evidence is strongest, and to the stages that mix worst.
ACCEPTED_AT_FIRST, MORE_EACH_STAGE, MOST_MOVES_IN_A_STAGE = 0.7, 0.3, 16
# It begins higher where an accepted proposal changes less. That is so before the play, and with an x. Late in
# the play, unless there is an unseen pass to vary, many proposals end in the layout that they began in.
ACCEPTED_AT_FIRST_IF_SLOW, ACCEPTED_AT_FIRST_IF_LATE = 2.2, 3.0
LATE = 1 / 3  # the share of the hand that is then left
# A proposal tries so many changes by the surrogate, and more for each card that was given away unseen. Before
# the play it tries fewer, since a call depends on the whole hand, which the surrogate judges poorly.
TRIES, TRIES_BEFORE_PLAY, TRIES_PER_GIVEN_CARD = 16, 4, 4
TRIES_PER_LESSON = 6  # the trial run works up to those by this many at each move
# A played x is a small card that the user did not note. The first worlds all take it to be the same card, and
# extra moves spread them over the others. We make MOVES_FOR_ANY_X, plus MOVES_FOR_EACH_X for each seat and
# suit with an x. That is enough: in positions with up to 16 x's, five times as many brought the chances of
# who holds each card no nearer to those of a long run.
MOVES_FOR_ANY_X, MOVES_FOR_EACH_X = 35, 5

_HEAVIEST = 1 << 20  # the weight of the likeliest world. Weights are whole numbers, so their sums are exact.


def _whole_weights(ratios: Floats) -> NDArray[np.int64]:
    return np.asarray(ratios * (_HEAVIEST / ratios.max()), np.int64)


def _next_rise(ratios: Floats, most: int) -> int:
    """Return how much further the power can rise in one stage."""

    def leaves_too_few(rise: int) -> bool:
        weights = _whole_weights(to_the_power(ratios, rise))
        return int(weights.sum()) ** 2 < EFFECTIVE_SHARE * len(weights) * int((weights * weights).sum())

    return max(bisect_left(range(1, most + 1), True, key=leaves_too_few), 1)


def _resampled(weights: NDArray[np.int64], offset: float) -> NDArray[np.intp]:
    """Return as many indices as there are weights, by systematic resampling from a random `offset`."""
    running = weights.cumsum()
    points = (np.arange(len(weights)) + offset) * (running[-1] / len(weights))
    return np.asarray(running.searchsorted(points, side="right"))


def _accepted_at_first(question: Question, unseen_cards: int) -> float:
    """Return how many proposals each chain is to accept in the first stage."""
    play = question.state.play
    if not play or question.plan.small_cards:
        return ACCEPTED_AT_FIRST_IF_SLOW
    is_late = len(question.position.hand.cards) <= LATE * play.hand_size
    return ACCEPTED_AT_FIRST_IF_LATE if is_late and not unseen_cards else ACCEPTED_AT_FIRST


class Chains:
    """Markov chains over the worlds, side by side. `batch` has each one's current world, and `fit` its fit.

    The worlds hold the hands as they were after any exchange, since those are the hands that the play shows.
    """

    def __init__(
        self, batch: DealBatch, question: Question, evidence: Evidence, changes: Changes, rng: Rng
    ) -> None:
        """Start from legal, equally likely worlds, of which there must be an even number of lane groups."""
        self.batch = batch
        self.ancestors = np.arange(batch.size)  # the first world that each descends from, in rising order
        self._kernel, self._evidence, self._changes = question.game.kernel, evidence, changes
        self._condition, self._rng = question.condition, rng
        self._changed, self._as_dealt = DealBatch.empty(batch.size), DealBatch.empty(batch.size)
        self._proposed = room_to_propose(self._changed)
        self._power, self._surrogate, self._tries = 0, NO_SURROGATE, 1
        self._accepted = 0  # proposals so far, in all chains
        self.fit = self._fit_of(batch)
        self._resample(self.fit.weights)
        if with_an_x := len(question.unseen.played_small):
            self.move(MOVES_FOR_ANY_X + MOVES_FOR_EACH_X * with_an_x)
        self.fit = self._fit_of(self.batch, reads=True)
        unseen = sum(len(each.rows) for each in question.plan.exchanges if not each.codes)
        tries = TRIES if question.state.play else TRIES_BEFORE_PLAY
        self._most_tries = tries + TRIES_PER_GIVEN_CARD * unseen
        self._accepted_at_first = _accepted_at_first(question, unseen)

    def anneal(self, learnt: SurrogateLearner) -> None:
        """Bring in the whole of the evidence, guided by what other chains have learnt."""
        self._tries = self._most_tries
        for _ in self._stages(learnt):
            self._move()

    def learn(self) -> SurrogateLearner:
        """Anneal, and learn a surrogate on the way. That leaves these worlds biased."""
        learner, proposed = SurrogateLearner(self.batch, self._changes.exchanges), self._proposed
        for power in self._stages(learner):
            ratios = self._move()
            learner.learn(proposed.numbers, proposed.seats, ratios, power)
            self._surrogate = learner.surrogate(power)
            self._tries = min(self._tries + TRIES_PER_LESSON, self._most_tries)
        return learner

    def _stages(self, learner: SurrogateLearner) -> Iterator[float]:
        """Raise the power by stages, and yield it whenever a move is to be made."""
        wanted = self._accepted_at_first
        while self._power < FULL_POWER:
            likelihoods = self.fit.likelihoods.prod(axis=0)
            rise = _next_rise(likelihoods, FULL_POWER - self._power)
            self._resample(to_the_power(likelihoods, rise))
            self._power += rise
            self._surrogate = learner.surrogate(self._power / FULL_POWER)
            enough = self._accepted + wanted * self.batch.size
            for _ in range(MOST_MOVES_IN_A_STAGE):
                yield self._power / FULL_POWER
                if self._accepted >= enough:
                    break
            wanted += MORE_EACH_STAGE

    def _fit_of(self, batch: DealBatch, reads: bool = False) -> WorldFit:
        """Return how well each world fits. At the power 0, nothing is read unless `reads` asks for it."""
        as_dealt, evidence = self._as_dealt, self._evidence
        as_dealt.copy_from(batch)
        self._kernel.reject(as_dealt.rows)
        if self._condition:
            self._condition.on_cards.apply(as_dealt)
        # In a pack with two of each card, some worlds can arise from the exchanges in more ways than others.
        # `doublings` is how many times each world's weight must be doubled to allow for that.
        doublings = undo_exchanges(as_dealt, self._changes.exchanges)
        self._kernel.reject_before_exchanges(as_dealt.rows)
        weights = np.ldexp(as_dealt.weights.astype(np.float64), doublings)
        fit = evidence.fit(as_dealt, self._rng) if reads or self._power else evidence.unread(as_dealt)
        fit.weights[:] *= weights
        return fit

    def _resample(self, weights: Floats) -> None:
        order = _resampled(_whole_weights(weights), random_fractions(self._rng, 1)[0])
        self.batch, self.ancestors = self.batch.reordered(order), self.ancestors[order]
        self.fit = WorldFit(*(each.take(order, axis=-1) for each in self.fit))

    def move(self, times: int) -> None:
        """Make so many Metropolis moves in every chain."""
        for _ in range(times):
            self._move()

    def _move(self) -> Floats:
        """Make one move. Return each proposal's likelihood over its world's, as [seat, deal]."""
        rng, proposed, old = self._rng, self._proposed, self.fit
        propose_changes(self.batch.rows, self._changes, self._surrogate, self._tries, rng, proposed)
        if small_cards := self._evidence.small_cards:
            change_preferences(self._changed, small_cards, rng, in_groups=proposed.seats != 0)
        new = self._fit_of(self._changed)
        ratios, weights = new.likelihoods / old.likelihoods, new.weights / old.weights
        accepted = np.empty((len(ratios) + 1, len(weights)), np.bool_)
        accept_proposals(self.batch.rows, proposed, ratios, weights, self._power, rng, accepted)
        by_seat, by_deal = accepted[:-1], accepted[-1]
        self._accepted += int(np.count_nonzero(by_deal))
        taken = (by_seat if each.ndim > 1 else by_deal for each in new)
        self.fit = WorldFit(*map(np.where, taken, new, old))
        return np.asarray(ratios * (weights > 0))  # the surrogate learns to avoid what the rules forbid

"""The choices that a policy met in self-play, and how its other moves would have gone in the same deals.

This is the part of training that needs the kernel's rows. `studies/training` does the learning. A *step* is
one choice before the card play, such as a bid or one card of a pass.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from cbsim.games.simulator import Simulator
from cbsim.kernel.batch import DealBatch
from cbsim.kernel.buffers import Buffer, copy_lanes, read_row, read_rows, write_row
from cbsim.kernel.layout import HAND, MOVE, PLAYED, POLICY, SEATS
from cbsim.kernel.simd.llvm import LANES
from cbsim.kernel.simd.rng import Rng
from cbsim.policy.capture import capture_step, capture_turns
from cbsim.policy.features import FeatureSet
from cbsim.policy.network import ONE, Float32s
from cbsim.policy.observation import (
    GIVE_CANDIDATE,
    GIVE_CANDIDATES,
    LEGAL_MOVES,
    MOVER,
    VALUE,
    StepKind,
    new_observations,
)
from cbsim.policy.weights import Weights

LEARNER = 0  # the index in the lineup of the policy whose choices are wanted

Indices = NDArray[np.intp]
# Returns what each of some finished deals is worth to each seat.
Worth = Callable[[DealBatch], NDArray[np.float64]]


class Choices(NamedTuple):
    """Positions with more than one legal move. Each array has an entry for each position."""

    deals: Indices  # in the batch
    times: Indices  # the number of the step, or for a card, of the turn
    seats: Indices
    inputs: NDArray[np.uint8]  # [position, trump tried, the seat and then each suit, input]
    moves: NDArray[np.int16]  # [position, move]: the number or code that makes it
    legal: NDArray[np.bool_]  # [position, move]
    scores: Float32s  # [position, move]: how much the policy likes it

    @classmethod
    def joined(cls, several: Sequence[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*several, strict=True)))


class PausedStep:
    """One step of a batch, paused after each mover's policy has scored its moves but before any is made.

    The batch's earlier steps must have been taken.
    """

    def __init__(self, simulator: Simulator, batch: DealBatch, step: int) -> None:
        self._simulator, self._batch, self.step = simulator, batch, step
        self.kind: StepKind = simulator.game.kernel.steps[step]
        observations = new_observations(len(batch.rows))
        self._observations: list[Buffer] = []  # for each trump tried
        for trump_tried in range(self.kind.trumps_tried):
            simulator.observe(batch, observations, step, trump_tried)
            self._observations.append(observations.copy())
        # These are [deal], or [deal, move].
        self.movers = read_row(observations, MOVER).astype(np.intp)
        values, slopes, costs, _ = zip(*self.kind.move_scores, strict=True)
        indices = np.arange(len(values), dtype=np.int16)
        self.legal = ((read_row(observations, LEGAL_MOVES)[:, None] >> indices) & 1) != 0
        by_move = read_rows(observations, VALUE, GIVE_CANDIDATES)[:, values]
        self.scores: Float32s = (by_move * (np.array(slopes) / ONE) - costs).astype(np.float32)
        cards = read_rows(observations, GIVE_CANDIDATE, GIVE_CANDIDATES)
        self.moves = cards if self.kind.gives_card else np.broadcast_to(indices, self.legal.shape)

    def learners_deals(self) -> Indices:
        """Return the deals in which the learner is to move, and has a choice."""
        policies = read_rows(self._batch.rows, POLICY, SEATS)[np.arange(len(self.movers)), self.movers]
        return np.flatnonzero((policies == LEARNER) & (np.count_nonzero(self.legal, axis=1) > 1))

    def choices(self, deals: Indices, features: FeatureSet) -> Choices:
        """Return this step in the chosen deals, with the inputs that the learner's network was given."""
        lineup, kind = self._simulator.lineup, self._simulator.game.kernel.step_kinds.index(self.kind)
        by_trump = [
            capture_step(each, lineup, kind, features.input_bytes(), deals) for each in self._observations
        ]
        inputs = np.stack(by_trump, axis=1)
        steps = np.full(len(deals), self.step)
        return Choices(
            deals, steps, self.movers[deals], inputs, self.moves[deals], self.legal[deals], self.scores[deals]
        )

    def take(self, bonuses: NDArray[np.floating]) -> None:
        """Make each mover's best legal move, once these bonuses[deal, move] are added to its scores."""
        best = np.where(self.legal, self.scores + bonuses, -np.inf).argmax(axis=1)
        deals = np.arange(len(best))
        write_row(self._batch.rows, MOVE + self.step, self.moves[deals, best] * self.legal[deals, best])


def card_choices(simulator: Simulator, batch: DealBatch, weights: Weights, first_turns: Indices) -> Choices:
    """Return the learner's choices of card in finished deals, from the turn `first_turns[deal]` on."""
    input_bytes = max((each.input_bytes() for each in weights.features.cards.networks.values()), key=np.size)
    found = capture_turns(batch.rows, simulator.game.rules.trick_rules, simulator.lineup, input_bytes)
    legal = (found.codes != 0) & (found.turns >= first_turns[found.deals])[:, None]
    scores = found.outputs * np.float32(1 / ONE)
    return Choices(found.deals, found.turns, found.seats, found.inputs[:, None], found.codes, legal, scores)


class Trials(NamedTuple):
    """Moves to be played out, each in a copy of one of a batch's deals."""

    deals: Indices
    times: Indices
    seats: Indices
    moves: NDArray[np.int16]


def try_steps(
    simulator: Simulator, batch: DealBatch, trials: Trials, rng: Rng, worth: Worth
) -> NDArray[np.float64]:
    """Play out each trial of a bid, pass or discard, and return what it is worth to its seat.

    The steps after it are taken again, since they react to it.
    """

    def play_out(copies: DealBatch, step: int) -> None:
        simulator.play_out(copies, rng, range(step + 1, len(simulator.game.kernel.steps)))

    return _try_moves(batch, trials, MOVE, play_out, worth, np.zeros(len(trials.deals), bool))


def try_cards(
    simulator: Simulator, batch: DealBatch, trials: Trials, rng: Rng, worth: Worth
) -> NDArray[np.float64]:
    """Play out each trial of a card, and return what it is worth to its seat.

    A trial of the card that was really played takes the batch's own result.
    """

    def play_out(copies: DealBatch, turn: int) -> None:
        simulator.play_cards(copies, rng, turn + 1)

    was_played = batch.played[trials.deals, trials.times] == trials.moves
    return _try_moves(batch, trials, PLAYED, play_out, worth, was_played)


def _try_moves(
    batch: DealBatch,
    trials: Trials,
    first_row: int,
    play_out: Callable[[DealBatch, int], None],
    worth: Worth,
    as_in_batch: NDArray[np.bool_],
) -> NDArray[np.float64]:
    """Play out the trials, in one batch for each step or turn, and return what each is worth to its seat.

    The move is written in the row `first_row` plus its time. A trial that is marked in `as_in_batch` was
    really played, and so takes the batch's own result.
    """
    worths = worth(batch)[trials.deals, trials.seats]
    times = np.where(as_in_batch, -1, trials.times).astype(np.int8)
    counts = np.bincount(times + 1, minlength=1)[1:]
    buffer = DealBatch.empty(counts.max(initial=1))
    for time in np.flatnonzero(counts).tolist():
        chosen = np.flatnonzero(times == time)
        copies = buffer.first(len(chosen))
        padded = np.resize(chosen, len(copies.rows) * LANES)  # the padding repeats the first trials
        copy_lanes(batch.rows, trials.deals[padded], max(first_row + time, HAND), copies.rows, 0)
        write_row(copies.rows, first_row + time, trials.moves[padded])
        play_out(copies, time)
        worths[chosen] = worth(copies)[np.arange(len(chosen)), trials.seats[chosen]]
    return worths

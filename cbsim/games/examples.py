"""Examples for training: positions from self-play, with every legal move played out in the same world."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbsim.core.cards import SEATS, SUIT_SHIFT
from cbsim.core.scoring import MOST_BAGS
from cbsim.engine.batch import DealBatch
from cbsim.engine.buffers import copy_lanes, new_buffer, read_row, read_rows, write_row
from cbsim.engine.layout import BAGS, HAND, ME, MOVE, PLAYED, POLICY
from cbsim.games.dealer import draw_fresh_deals
from cbsim.games.game import Game
from cbsim.games.simulator import Simulator
from cbsim.policies.candidates import CANDIDATE
from cbsim.policies.capture import capture_observations, capture_turn, captured_inputs
from cbsim.policies.card_encoder import WORK_ROWS
from cbsim.policies.features import FeatureSet
from cbsim.policies.network import NETWORK_ROWS, OUTPUTS
from cbsim.policies.observation import GIVE_CANDIDATE, GIVE_CANDIDATES, LEGAL_MOVES, MOVER, OBSERVATION_ROWS
from cbsim.simd.llvm import LANES
from cbsim.simd.rng import Rng

LEARNER = 0  # the index in the lineup of the policy that is being trained


class Examples(NamedTuple):
    inputs: NDArray[np.uint8]  # [position, trump tried, part, input]; part 0 is the seat, and then the slots
    legal: NDArray[np.bool_]  # [position, move]
    playouts: DealBatch  # one for each legal move in order, with the mover as the asking seat


def deal_for_training(
    game: Game, size: int, rng: Rng, generator: np.random.Generator, shares: Sequence[float]
) -> DealBatch:
    """Return fresh deals in which each seat's policy is drawn by these shares of the lineup.

    Any bags are drawn too. No policy sees them, so it learns their mean cost.
    """
    batch = draw_fresh_deals(game, size, rng)
    groups = len(batch.rows)
    batch.set_policies(generator.choice(len(shares), (groups, SEATS, LANES), p=shares))
    if game.rules.scoring.has_bags:
        by_side = generator.integers(0, MOST_BAGS + 1, (groups, 2, LANES))
        batch.rows[:, BAGS : BAGS + SEATS] = np.tile(by_side, (2, 1))
    return batch


def card_examples(
    simulator: Simulator, batch: DealBatch, turn: int, features: FeatureSet, rng: Rng
) -> Examples:
    """Return the examples at one turn of deals that have been played, wherever the seat had a choice."""
    work = new_buffer(len(batch.rows), WORK_ROWS)
    capture_turn(batch.rows, simulator.game.rules.trick_rules, features.encoder, turn, work)
    candidates = read_rows(work, CANDIDATE, 4 * OUTPUTS)
    lanes = np.flatnonzero(np.count_nonzero(candidates, axis=1) > 1)
    legal = candidates[lanes] != 0
    slots = np.arange(4 * OUTPUTS) // OUTPUTS
    playouts = _with_each_move(batch, lanes, legal, PLAYED + turn, candidates[lanes] | (slots << SUIT_SHIFT))
    simulator.play_cards(playouts, rng, turn + 1)
    return Examples(captured_inputs(work, lanes)[:, None], legal, playouts)


def step_examples(
    simulator: Simulator,
    batch: DealBatch,
    step: int,
    features: FeatureSet,
    rng: Rng,
    sample: Callable[[NDArray[np.intp]], NDArray[np.intp]],
) -> Examples:
    """Return examples of one step, in deals whose earlier steps are taken. Later steps react to each move.

    `sample` picks from among the lanes in which the mover has a choice.
    """
    kernel = simulator.game.kernel
    kind = kernel.steps[step]
    observations = new_buffer(len(batch.rows), OBSERVATION_ROWS)
    works = [new_buffer(len(batch.rows), NETWORK_ROWS) for _ in range(kind.trumps_tried)]
    for trump_tried, work in enumerate(works):
        kernel.observe(batch.rows, observations, step, trump_tried, True)
        capture_observations(observations, len(features.seat) // 2, work)
    batch.rows[:, ME] = observations[:, MOVER]

    indices = np.arange(GIVE_CANDIDATES if kind.gives_card else len(kind.moves))
    legal = ((read_row(observations, LEGAL_MOVES)[:, None] >> indices) & 1) != 0
    lanes = sample(np.flatnonzero(legal.sum(axis=1) > 1))
    legal = legal[lanes]
    moves: NDArray[Any] = np.broadcast_to(indices, legal.shape)
    if kind.gives_card:
        moves = read_rows(observations, GIVE_CANDIDATE, GIVE_CANDIDATES)[lanes]
    playouts = _with_each_move(batch, lanes, legal, MOVE + step, moves)
    simulator.play_out(playouts, rng, range(step + 1, len(kernel.steps)))
    return Examples(np.stack([captured_inputs(work, lanes) for work in works], axis=1), legal, playouts)


def _with_each_move(
    batch: DealBatch, lanes: NDArray[np.intp], legal: NDArray[np.bool_], row: int, moves: NDArray[Any]
) -> DealBatch:
    """Return a copy of each of these lanes for each of its legal moves, with that move written in the row."""
    positions, indices = np.nonzero(legal)
    copies = DealBatch.empty(len(positions))
    if copies.size:
        # The padding repeats the first copies.
        positions = np.resize(positions, len(copies.rows) * LANES)
        indices = np.resize(indices, len(copies.rows) * LANES)
        copy_lanes(batch.rows, lanes[positions], max(row, HAND), copies.rows, 0)
        write_row(copies.rows, row, moves[positions, indices])
        for seat in range(SEATS):
            copies.rows[:, POLICY + seat][copies.rows[:, ME] == seat] = LEARNER
    return copies

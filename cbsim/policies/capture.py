"""The stages that show training, and tests, exactly what a network is given."""

import numpy as np
from numpy.typing import NDArray

from cbsim.core.cards import SEATS
from cbsim.core.trick_rules import TrickRules
from cbsim.engine.buffers import Buffer
from cbsim.engine.layout import ME
from cbsim.engine.legal_moves import load_legal_moves, make_move
from cbsim.engine.table import HANDS_ROWS, PLACE_SEAT, TABLE_ROWS, reset
from cbsim.policies.card_encoder import encode_turn
from cbsim.policies.hand_features import encode_observation
from cbsim.policies.network import MOST_PAIRS, SEAT_INPUTS, SUIT_INPUTS
from cbsim.simd.jit import stage
from cbsim.simd.lanes import load, scratch, splat, store
from cbsim.simd.llvm import LANES


@stage
def capture_turn(deals: Buffer, rules: TrickRules, encoder: int, turn: int, work: Buffer) -> None:
    """Replay up to a turn, whose seat becomes the asking one. Leave its inputs and candidates in `work`."""
    hands, table = scratch(HANDS_ROWS), scratch(TABLE_ROWS)
    for group in range(len(deals)):
        deal = deals[group]
        reset(deal, hands, table)
        for earlier in range(turn):
            make_move(deal, hands, table, rules, earlier, True)
        load_legal_moves(hands, table, rules, turn)
        encode_turn(table, rules, encoder, work[group], turn, splat(-1))
        store(deal, ME, load(table, PLACE_SEAT + turn % SEATS))


@stage
def capture_observations(observations: Buffer, seat_pairs: int, work: Buffer) -> None:
    for group in range(len(observations)):
        encode_observation(observations[group], work[group], seat_pairs)


def captured_inputs(work: Buffer, lanes: NDArray[np.intp]) -> NDArray[np.uint8]:
    """Return these lanes' inputs as [lane, part, input]. Part 0 is the seat, and parts 1 to 4 the slots."""
    pairs = work[lanes // LANES, SEAT_INPUTS : SUIT_INPUTS + 4 * MOST_PAIRS, lanes % LANES]
    return pairs.astype("<i2", order="C").view(np.uint8).reshape(len(lanes), 5, 2 * MOST_PAIRS)

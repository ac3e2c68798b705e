"""Recording exactly what the networks are given and what they answer, for training and for tests.

A network's inputs are recorded in five *sections*: those about the seat, and then those about each of the
four suits that it scores. `input_bytes` says where each input lies in the network's work rows, and comes from
its `FeatureSet`.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbsim.kernel.buffers import Buffer, new_buffer
from cbsim.kernel.layout import SEATS
from cbsim.kernel.legal_moves import load_legal_moves, make_move
from cbsim.kernel.simd.jit import inline, stage
from cbsim.kernel.simd.lanes import Rows, load, scratch, splat, store
from cbsim.kernel.simd.llvm import LANES
from cbsim.kernel.table import HANDS_ROWS, PLACE_POLICY, PLACE_SEAT, TABLE_ROWS, reset
from cbsim.policy.candidates import ASKED, CANDIDATE, CANDIDATES, FIRST_SLOT, WORK_ROWS
from cbsim.policy.choosers import call_chooser, call_evaluator
from cbsim.policy.lineup import Lineup
from cbsim.policy.network import MOST_PAIRS, OUTPUTS, SHAPE_EVALUATOR, SUIT_OUTPUT, Words
from cbsim.policy.policy import LEARNED
from cbsim.rules.cards import SUIT_SHIFT
from cbsim.rules.trick_rules import TrickRules

INPUT_SECTIONS = 5  # the seat, and then the four suits
_BYTES_IN_A_SECTION = 2 * LANES * MOST_PAIRS


class CapturedTurns(NamedTuple):
    """The turns at which a seat had more than one candidate card. Each array has an entry for each."""

    deals: NDArray[np.int64]  # in the batch
    turns: NDArray[np.int64]
    seats: NDArray[np.int64]
    inputs: NDArray[np.uint8]  # [turn, section, input]; those of a suit with no candidate mean nothing
    codes: NDArray[np.int16]  # [turn, OUTPUTS * suit scored + output]: each candidate card, or 0
    outputs: NDArray[np.int16]  # the network's score for each of those


def capture_turns(
    deals: Buffer, rules: TrickRules, lineup: Lineup, input_bytes: NDArray[np.int64]
) -> CapturedTurns:
    """Replay finished deals, and record the card choices of the first policy, which must have networks."""
    most = len(deals) * LANES * SEATS * rules.hand_size
    captured = CapturedTurns(
        np.empty(most, np.int64),
        np.empty(most, np.int64),
        np.empty(most, np.int64),
        np.zeros((most, INPUT_SECTIONS, input_bytes.shape[1]), np.uint8),
        np.empty((most, CANDIDATES), np.int16),
        np.empty((most, CANDIDATES), np.int16),
    )
    work = _blank_work()
    found = _capture_turns(deals, rules, lineup, work, work.view(np.uint8).ravel(), input_bytes, captured)
    return CapturedTurns._make(array[:found] for array in captured)


@inline
def _copy_inputs(
    work_bytes: NDArray[np.uint8], section: int, offsets: NDArray[np.int64], inputs: NDArray[np.uint8]
) -> None:
    for number in range(len(offsets)):
        # An unsigned index spares numba its check for a negative one.
        inputs[section, number] = work_bytes[np.uint64(_BYTES_IN_A_SECTION * section + offsets[number])]


@stage
def _capture_turns(
    deals: Buffer,
    rules: TrickRules,
    lineup: Lineup,
    work: Rows,
    work_bytes: NDArray[np.uint8],
    input_bytes: NDArray[np.int64],
    captured: CapturedTurns,
) -> int:
    hands, table, counts = scratch(HANDS_ROWS), scratch(TABLE_ROWS), scratch(1)
    chooser, shapes, found = lineup.choosers[LEARNED], lineup.card_shapes[LEARNED], 0
    for group in range(len(deals)):
        reset(deals[group], hands, table, rules)
        for turn in range(SEATS * (rules.hand_size - 1)):
            place = turn % SEATS
            load_legal_moves(hands, table, rules, turn)
            store(work, ASKED, load(table, PLACE_POLICY + place) == 0)
            call_chooser(chooser, table, rules, lineup.words, shapes, work, place)
            candidates = splat(0)
            for index in range(CANDIDATES):
                candidates -= load(work, CANDIDATE + index) != 0
            store(counts, 0, candidates & load(work, ASKED))
            for lane in range(LANES):
                if counts[0, lane] < 2:
                    continue
                captured.deals[found], captured.turns[found] = LANES * group + lane, turn
                captured.seats[found] = table[PLACE_SEAT + place, lane]
                _copy_inputs(work_bytes, 0, input_bytes[lane], captured.inputs[found])
                for section in range(4):
                    slot, cards = section if section else work[FIRST_SLOT, lane], 0
                    for index in range(OUTPUTS * section, OUTPUTS * (section + 1)):
                        card = work[CANDIDATE + index, lane]
                        captured.codes[found, index] = (card | (slot << SUIT_SHIFT)) * (card != 0)
                        captured.outputs[found, index] = work[SUIT_OUTPUT + index, lane]
                        cards |= card
                    if cards:
                        _copy_inputs(work_bytes, 1 + section, input_bytes[lane], captured.inputs[found])
                found += 1
            make_move(deals[group], hands, table, rules, turn, True)
    return found


def capture_step(
    observations: Buffer, lineup: Lineup, kind: int, input_bytes: NDArray[np.int64], deals: NDArray[np.intp]
) -> NDArray[np.uint8]:
    """Return the first policy's inputs for a choice before the card play, as [deal, section, input].

    `kind` is the choice's index in the game's `step_kinds`.
    """
    work = _blank_work()
    inputs = np.empty((len(deals), INPUT_SECTIONS, input_bytes.shape[1]), np.uint8)
    shape = lineup.step_shapes[LEARNED, kind]
    _capture_step(
        observations, lineup.words, shape, deals, work, work.view(np.uint8).ravel(), input_bytes, inputs
    )
    return inputs


def _blank_work() -> Rows:
    work = new_buffer(1, WORK_ROWS)[0]
    work[:] = 0
    return np.asarray(work)


@stage
def _capture_step(
    observations: Buffer,
    words: Words,
    shape: NDArray[np.int64],
    deals: NDArray[np.intp],
    work: Rows,
    work_bytes: NDArray[np.uint8],
    input_bytes: NDArray[np.int64],
    inputs: NDArray[np.uint8],
) -> None:
    for number in range(len(deals)):
        group = deals[number] // LANES
        if number == 0 or group != deals[number - 1] // LANES:
            call_evaluator(shape[SHAPE_EVALUATOR], observations[group], words, shape, work)
        for section in range(INPUT_SECTIONS):
            _copy_inputs(work_bytes, section, input_bytes[deals[number] % LANES], inputs[number])

"""The lookup network's hidden layer, run on 32 deals at once.

Each input is a number from 0 to 15, and each hidden unit has a weight for every value of every input. A unit
adds up the weights that its inputs select, in 8 bits. One byte shuffle instruction fetches 64 weights: two
units' for 32 deals. So an input costs what a dense network's does, but can hold four facts with all their
interactions.

A shuffle looks up sixteen bytes at a time, so a row of sums is four runs of sixteen deals: two runs for each
of its two units. `_Layout` gives their order, which suits the CPU and changes no result.
"""

import functools
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numpy.typing import NDArray

from cbsim.kernel.simd.jit import inline
from cbsim.kernel.simd.lanes import Lanes, Rows, load, splat, store
from cbsim.kernel.simd.llvm import (
    BYTES,
    LANES,
    TABLE_SIZE,
    VECTOR,
    call_intrinsic,
    joined,
    look_up_bytes,
    register_lanes,
    shuffle,
    vector_type,
)
from cbsim.kernel.simd.tracing import primitive
from cbsim.policy.network import (
    HIDDEN,
    MOST_PAIRS,
    SEAT_INPUTS,
    SEAT_SUMS,
    SHAPE_START,
    SHAPE_WIDTH,
    SUIT_INPUTS,
    FourSums,
    Network,
    Words,
    load_sums,
    pair_words,
    store_sums,
    write_outputs,
)

UNITS_A_PASS = 8  # four rows of sums, which fit the registers of every CPU
_WORDS_FOR_TWO_UNITS = 2 * TABLE_SIZE // 4


class _Layout(NamedTuple):
    """Which unit, and which deal, each byte of a row of sums belongs to."""

    units: list[int]
    lanes: list[int]


def _has_32_byte_registers() -> bool:
    return register_lanes() == 16


@functools.cache
def _layout() -> _Layout:
    runs = range(BYTES.count // TABLE_SIZE)
    if _has_32_byte_registers():
        # A register holds one unit, with the deals in the order that AVX2's packing instruction leaves them.
        # No byte then has to cross between the halves of a register, which is slow.
        packed = [*range(8), *range(16, 24), *range(8, 16), *range(24, 32)]
        return _Layout([run // 2 for run in runs for _ in range(TABLE_SIZE)], 2 * packed)
    # The units take turns, so that one load brings the weights for all four runs.
    lanes = [TABLE_SIZE * (run // 2) + lane for run in runs for lane in range(TABLE_SIZE)]
    return _Layout([run % 2 for run in runs for _ in range(TABLE_SIZE)], lanes)


def lane_bytes() -> list[int]:
    """Return, for each deal, a byte of an input's row that holds its value."""
    return [_layout().lanes.index(lane) for lane in range(LANES)]


def padded_width(width: int) -> int:
    return width + -width % UNITS_A_PASS


def pack_lookups(network: Network, paired: bool) -> Words:
    """Return weights in the order that `forward` reads them. `pair_words` explains `paired`."""
    extra_units = padded_width(network.width) - network.width

    def in_reading_order(weights: NDArray[np.int8]) -> Words:
        padded = np.pad(weights, [(0, 0), (0, 0), (0, extra_units)])
        passes = padded.reshape(len(weights), TABLE_SIZE, -1, UNITS_A_PASS).transpose(2, 0, 3, 1)
        return passes.ravel().view(np.int32)  # [pass, input, unit, value]

    output = pair_words(np.pad(network.output, [(0, extra_units), (0, 0)]), paired)
    return np.concatenate([in_reading_order(network.seat), in_reading_order(network.suit), output])


def _as_input(b: Any, value: Any) -> Any:
    if not _has_32_byte_registers():
        return b.bitcast(shuffle(b, b.trunc(value, vector_type(8)), _layout().lanes), VECTOR)
    halves = (shuffle(b, value, range(start, start + LANES // 2)) for start in (0, LANES // 2))
    packed = call_intrinsic(b, "llvm.x86.avx2.packuswb", vector_type(8), *halves)
    # Both units read the first half of the row, so the second is left undefined, and is never stored.
    whole = vector_type(32, BYTES.count)(list(range(BYTES.count)))
    return b.bitcast(b.shuffle_vector(packed, packed.type(ir.Undefined), whole), VECTOR)


def _add_weights(b: Any, sums: Any, inputs: Any, words: Any, index: Any) -> Any:
    first = words.pointer(index, vector_type(32).element)
    if _has_32_byte_registers():
        inputs = shuffle(b, inputs, 2 * [*range(LANES // 2)])
        one_table = b.bitcast(first, vector_type(8, TABLE_SIZE).as_pointer())
        weights = joined(b, [b.load(b.gep(one_table, [index.type(unit)]), align=4) for unit in (0, 1)])
    else:
        weights = b.load(b.bitcast(first, vector_type(8, 2 * TABLE_SIZE).as_pointer()), align=4)
    order = (TABLE_SIZE * unit + byte % TABLE_SIZE for byte, unit in enumerate(_layout().units))
    found = look_up_bytes(b, b.bitcast(shuffle(b, weights, order), VECTOR), inputs)
    operands = b.bitcast(sums, BYTES), b.bitcast(found, BYTES)
    return b.bitcast(call_intrinsic(b, f"llvm.sadd.sat.v{BYTES.count}i8", BYTES, *operands), VECTOR)


def _hidden_pair(b: Any, sums: Any) -> Any:
    hidden = call_intrinsic(b, f"llvm.smax.v{BYTES.count}i8", BYTES, b.bitcast(sums, BYTES), BYTES(None))
    units, lanes = _layout()
    by_lane = sorted(range(BYTES.count), key=lambda byte: (lanes[byte], units[byte]))
    return b.bitcast(shuffle(b, hidden, by_lane), VECTOR)


@primitive(_as_input)
def as_input(value: Lanes) -> Lanes:
    """Lay out an input's value in each deal as the row of indices that the byte shuffle needs."""


@primitive(_add_weights)
def add_weights(sums: Lanes, inputs: Lanes, words: Words, index: int) -> Lanes:
    """Add to two units' sums the weights that an input selects. The sums saturate at the limits of 8 bits."""


@primitive(_hidden_pair)
def hidden_pair(sums: Lanes) -> Lanes:
    """Apply ReLU to two units' sums, and pack them as a pair of inputs to the output layer."""


@inline
def lay_out_inputs(work: Rows, first_row: int, inputs: int) -> None:
    """Turn rows that hold an input's value in each lane into the rows that `forward` reads."""
    for row in range(first_row, first_row + inputs):
        store(work, row, as_input(load(work, row)))


@inline
def _add_inputs(work: Rows, row: int, inputs: int, words: Words, start: int, sums: FourSums) -> FourSums:
    """Add to eight units' sums the weights from `start` on, for the inputs from `row` on."""
    a, b, c, d = sums
    first, last = start, start + 4 * _WORDS_FOR_TWO_UNITS * inputs
    while first != last:
        values = load(work, row)
        a = add_weights(a, values, words, first)
        b = add_weights(b, values, words, first + _WORDS_FOR_TWO_UNITS)
        c = add_weights(c, values, words, first + 2 * _WORDS_FOR_TWO_UNITS)
        d = add_weights(d, values, words, first + 3 * _WORDS_FOR_TWO_UNITS)
        row, first = row + 1, first + 4 * _WORDS_FOR_TWO_UNITS
    return a, b, c, d


@inline
def forward(
    work: Rows, words: Words, shape: NDArray[np.int64], sizes: tuple[int, int, int], slots: int
) -> None:
    """Run the network on the inputs in `work`, for each of the four suits whose bit is set in `slots`.

    `sizes` are the numbers of seat inputs, suit inputs and outputs. LLVM unrolls the loops if they are
    constants.
    """
    seat_inputs, suit_inputs, outputs = sizes
    if not slots:
        return
    pairs = shape[SHAPE_WIDTH] >> 1
    seat_start = shape[SHAPE_START]
    suit_start = seat_start + _WORDS_FOR_TWO_UNITS * pairs * seat_inputs
    output_start = suit_start + _WORDS_FOR_TWO_UNITS * pairs * suit_inputs
    zeros = splat(0), splat(0), splat(0), splat(0)
    for pair in range(0, pairs, 4):
        start = seat_start + _WORDS_FOR_TWO_UNITS * pair * seat_inputs
        store_sums(work, SEAT_SUMS + pair, _add_inputs(work, SEAT_INPUTS, seat_inputs, words, start, zeros))
    for slot in range(4):
        if not (slots >> slot) & 1:
            continue
        row = SUIT_INPUTS + MOST_PAIRS * slot
        lay_out_inputs(work, row, suit_inputs)
        for pair in range(0, pairs, 4):
            start = suit_start + _WORDS_FOR_TWO_UNITS * pair * suit_inputs
            a, b, c, d = _add_inputs(work, row, suit_inputs, words, start, load_sums(work, SEAT_SUMS + pair))
            store_sums(work, HIDDEN + pair, (hidden_pair(a), hidden_pair(b), hidden_pair(c), hidden_pair(d)))
        write_outputs(work, pairs, words, output_start, slot, outputs)

"""The network, evaluated in the lanes with 8-bit weights.

One hidden layer scores one suit, from inputs about that suit and about the seat. Trumps have their own
weights, and the side suits share theirs. Inputs are small counts, two to a lane, so that one
instruction multiplies both by a pair of weights and adds the products.
"""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numpy.typing import NDArray

from cbsim.simd.jit import inline
from cbsim.simd.lanes import Lanes, Rows, load, maximum, minimum, splat, store
from cbsim.simd.llvm import LANES, VECTOR, broadcast, multiply_pairs, primitive

Words = NDArray[np.int32]  # packed weights

SUIT_CLASSES = 2  # trumps, and side suits
OUTPUTS = 4  # for each suit
UNITS_AT_ONCE = 4  # so many sums fit the registers of every x86 vector size
WIDEST = 128

# What an integer stands for. With these, hidden units span 0 to 4 and outputs -32 to 32.
INPUT_SCALE, FIRST_SCALE, HIDDEN_SCALE, SECOND_SCALE = 8, 64, 32, 32
HIDDEN_SHIFT = 4  # from INPUT_SCALE * FIRST_SCALE to HIDDEN_SCALE
HIDDEN_MOST = 127
ONE_BITS = 10
ONE = 1 << ONE_BITS  # as an output

# The rows in which a network works.
MOST_PAIRS = 24  # of inputs, for the seat or for one suit
SEAT_INPUTS = 0  # + pair
SUIT_INPUTS = MOST_PAIRS  # + MOST_PAIRS * slot + pair
SUIT_OUTPUT = 5 * MOST_PAIRS  # + OUTPUTS * slot + output
SEAT_SUMS = SUIT_OUTPUT + 4 * OUTPUTS  # + unit: the seat's part of its sum, which a class of suits shares
HIDDEN = SEAT_SUMS + WIDEST  # + pair of units
NETWORK_ROWS = HIDDEN + WIDEST // 2

# A network's shape, as compiled code is given it: where its weights begin among the words, its hidden units,
# its pairs of inputs, and the `encoder` of its feature set.
SHAPE_START, SHAPE_WIDTH, SHAPE_SEAT_PAIRS, SHAPE_SUIT_PAIRS, SHAPE_ENCODER, SHAPE_SIZE = range(6)


class Network(NamedTuple):
    """Weights, by class of suit."""

    seat: NDArray[Any]  # [class, input, unit]
    suit: NDArray[Any]  # [class, input, unit]
    output: NDArray[Any]  # [class, unit, output]

    @property
    def width(self) -> int:
        return int(self.seat.shape[2])


def pack_weights(network: Network) -> Words:
    """Return 8-bit weights in the order that `forward` reads them. Each word holds one pair, twice."""

    def in_reading_order(weights: NDArray[np.int8]) -> NDArray[np.int8]:
        inputs, units = weights.shape
        blocks = weights.reshape(inputs // 2, 2, units // UNITS_AT_ONCE, UNITS_AT_ONCE)
        pairs = blocks.transpose(2, 0, 3, 1)  # [four units, pair, unit, which of the pair]
        return np.tile(pairs, 2).reshape(-1)

    layers = [in_reading_order(layer[suit_class]) for suit_class in range(SUIT_CLASSES) for layer in network]
    return np.concatenate(layers).view("<i4").astype(np.int32)


def _dot_pair(b: Any, inputs: Any, words: Any, index: Any) -> Any:
    word = b.load(words.pointer(index, ir.IntType(32)))
    weights = b.bitcast(broadcast(b, word, LANES // 2), VECTOR)
    if native := multiply_pairs(b, inputs, weights):
        return native
    # Inputs stay under 128, so that instruction never saturates, and this gives just the same sums.
    eight = VECTOR([8] * LANES)
    low = b.mul(b.and_(inputs, VECTOR([0xFF] * LANES)), b.ashr(b.shl(weights, eight), eight))
    high = b.mul(b.lshr(inputs, eight), b.ashr(weights, eight))
    return b.add(low, high)


@primitive(_dot_pair, indices=(2,))
def dot_pair(inputs: Lanes, words: Words, index: int) -> Lanes:
    """Return a pair of inputs times a pair of weights, summed."""


FourSums = tuple[Lanes, Lanes, Lanes, Lanes]


@inline
def _add_products(work: Rows, row: int, pairs: int, words: Words, start: int, sums: FourSums) -> FourSums:
    """Add to four units' sums the pairs of inputs from `row` on, times the weights from `start` on."""
    a, b, c, d = sums
    for pair in range(pairs):
        inputs = load(work, row + pair)
        first = start + UNITS_AT_ONCE * pair
        a += dot_pair(inputs, words, first)
        b += dot_pair(inputs, words, first + 1)
        c += dot_pair(inputs, words, first + 2)
        d += dot_pair(inputs, words, first + 3)
    return a, b, c, d


@inline
def _load_sums(work: Rows, row: int) -> FourSums:
    return load(work, row), load(work, row + 1), load(work, row + 2), load(work, row + 3)


@inline
def _store_sums(work: Rows, row: int, sums: FourSums) -> None:
    store(work, row, sums[0])
    store(work, row + 1, sums[1])
    store(work, row + 2, sums[2])
    store(work, row + 3, sums[3])


@inline
def _clipped_relu(total: Lanes) -> Lanes:
    return minimum(maximum(total >> HIDDEN_SHIFT, 0), HIDDEN_MOST)


@inline
def forward(work: Rows, words: Words, shape: NDArray[np.int64], slots: int) -> None:
    """Fill the outputs of the slots whose bits are set, from the inputs in `work`."""
    width, seat_pairs, suit_pairs = shape[SHAPE_WIDTH], shape[SHAPE_SEAT_PAIRS], shape[SHAPE_SUIT_PAIRS]
    words_in_class = width * (seat_pairs + suit_pairs + OUTPUTS // 2)
    zeros = splat(0), splat(0), splat(0), splat(0)
    class_summed = -1
    for slot in range(4):
        if not (slots >> slot) & 1:
            continue
        suit_class = min(slot, 1)
        seat_start = shape[SHAPE_START] + suit_class * words_in_class
        suit_start = seat_start + width * seat_pairs
        output_start = suit_start + width * suit_pairs
        if suit_class != class_summed:
            class_summed = suit_class
            for unit in range(0, width, UNITS_AT_ONCE):
                sums = _add_products(
                    work, SEAT_INPUTS, seat_pairs, words, seat_start + unit * seat_pairs, zeros
                )
                _store_sums(work, SEAT_SUMS + unit, sums)
        inputs = SUIT_INPUTS + MOST_PAIRS * slot
        for unit in range(0, width, UNITS_AT_ONCE):
            sums = _load_sums(work, SEAT_SUMS + unit)
            a, b, c, d = _add_products(work, inputs, suit_pairs, words, suit_start + unit * suit_pairs, sums)
            store(work, HIDDEN + (unit >> 1), _clipped_relu(a) | (_clipped_relu(b) << 8))
            store(work, HIDDEN + (unit >> 1) + 1, _clipped_relu(c) | (_clipped_relu(d) << 8))
        outputs = _add_products(work, HIDDEN, width >> 1, words, output_start, zeros)
        _store_sums(work, SUIT_OUTPUT + OUTPUTS * slot, outputs)

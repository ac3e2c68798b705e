"""The dense network, evaluated in the lanes with 8-bit weights. The lookup network shares its output layer.

One hidden layer scores one suit, from inputs about that suit and about the seat. Trumps have their own
weights, and the side suits share theirs. Inputs are small counts, two to a lane, so that one
instruction multiplies both by a pair of weights and adds the products.
"""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numpy.typing import NDArray

from cbsim.kernel.simd.jit import inline
from cbsim.kernel.simd.lanes import Lanes, Rows, load, maximum, minimum, splat, store
from cbsim.kernel.simd.llvm import (
    LANES,
    PAIR_MULTIPLIES,
    VECTOR,
    broadcast,
    cpu_has,
    multiply_pairs,
    vector_type,
)
from cbsim.kernel.simd.tracing import primitive, traced

Words = NDArray[np.int32]  # packed weights
Float32s = NDArray[np.float32]

SUIT_CLASSES = 2  # trumps, and side suits
OUTPUTS = 4  # for each suit
UNITS_AT_ONCE = 4  # so many sums fit the registers of every x86 vector size
WIDEST = 128

# What an integer stands for. With these, hidden units span 0 to 4 and outputs -32 to 32.
INPUT_SCALE, FIRST_SCALE, HIDDEN_SCALE, SECOND_SCALE = 8, 64, 32, 32
HIDDEN_SHIFT = 4  # from INPUT_SCALE * FIRST_SCALE to HIDDEN_SCALE
HIDDEN_MOST = 127
HIDDEN_CEILING = HIDDEN_MOST / HIDDEN_SCALE  # in floating point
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
# its rows of inputs, and for a step the address of its evaluator.
SHAPE_START, SHAPE_WIDTH, SHAPE_SEAT_ROWS, SHAPE_SUIT_ROWS, SHAPE_EVALUATOR, SHAPE_SIZE = range(6)


class Network(NamedTuple):
    """Weights. The shapes are a dense network's, and then a lookup network's."""

    seat: NDArray[Any]  # [class of suit, input, unit], or [input, value, unit]
    suit: NDArray[Any]  # likewise
    output: NDArray[Any]  # [class of suit, unit, output], or [unit, output]

    @property
    def width(self) -> int:
        return int(self.seat.shape[2])


def cpu_multiplies_pairs() -> bool:
    return any(map(cpu_has, PAIR_MULTIPLIES))


def pair_words(weights: NDArray[np.int8], paired: bool) -> Words:
    """Return weights[input, unit] in the order that `_add_products` reads them, with a pair in each word.

    For a CPU that multiplies `paired` bytes, the word holds the pair twice. Any other multiplies whole lanes.
    A lane is x + 256y, so ax + by is a times the lane, plus (b - 256a) times y, and the word holds those two.
    That spares ARM the unpacking of x and of the weights, which would be a third of its loop.
    """
    inputs, units = weights.shape
    blocks = weights.reshape(inputs // 2, 2, units // UNITS_AT_ONCE, UNITS_AT_ONCE)
    pairs = blocks.transpose(2, 0, 3, 1).reshape(-1, 2)  # [four units, pair, unit], and which of the pair
    factors = np.tile(pairs, 2) if paired else (pairs @ [[1, -256], [0, 1]]).astype(np.int16)
    return factors.ravel().view(np.int32)


def pack_dense(network: Network, paired: bool) -> Words:
    layers = [layer[suit_class] for suit_class in range(SUIT_CLASSES) for layer in network]
    return np.concatenate([pair_words(layer, paired) for layer in layers])


def _dot_pair(b: Any, inputs: Any, words: Any, index: Any, unit: Any) -> Any:
    first = words.pointer(index, ir.IntType(32))
    if cpu_multiplies_pairs():
        weights = broadcast(b, b.load(b.gep(first, [unit])), LANES // 2)
        # Inputs stay under 128, so this never saturates, and every CPU has just the same sums.
        return multiply_pairs(b, inputs, b.bitcast(weights, VECTOR))
    # One load brings all four units' factors, and ARM multiplies by an element of that register.
    factors = b.load(b.bitcast(first, vector_type(16, 2 * UNITS_AT_ONCE).as_pointer()), align=4)
    of_lane, of_second = (
        broadcast(b, b.extract_element(factors, b.add(b.add(unit, unit), unit.type(n)))) for n in (0, 1)
    )
    return b.add(b.mul(inputs, of_lane), b.mul(b.lshr(inputs, VECTOR([8] * LANES)), of_second))


@primitive(_dot_pair)
def dot_pair(inputs: Lanes, words: Words, index: int, unit: int) -> Lanes:
    """Return a pair of inputs times one unit's pair of weights, summed. Four units' begin at `index`."""


FourSums = tuple[Lanes, Lanes, Lanes, Lanes]


@inline
def _add_products(work: Rows, row: int, pairs: int, words: Words, start: int, sums: FourSums) -> FourSums:
    """Add to four units' sums the pairs of inputs from `row` on, times the weights from `start` on."""
    a, b, c, d = sums
    for pair in range(pairs):
        inputs = load(work, row + pair)
        first = start + UNITS_AT_ONCE * pair
        a += dot_pair(inputs, words, first, 0)
        b += dot_pair(inputs, words, first, 1)
        c += dot_pair(inputs, words, first, 2)
        d += dot_pair(inputs, words, first, 3)
    return a, b, c, d


@inline
def load_sums(work: Rows, row: int) -> FourSums:
    return load(work, row), load(work, row + 1), load(work, row + 2), load(work, row + 3)


@inline
def store_sums(work: Rows, row: int, sums: FourSums) -> None:
    store(work, row, sums[0])
    store(work, row + 1, sums[1])
    store(work, row + 2, sums[2])
    store(work, row + 3, sums[3])


@inline
def write_outputs(work: Rows, pairs: int, words: Words, start: int, part: int, outputs: int) -> None:
    """Fill a part's first so many outputs from the hidden units. LLVM then works out no others."""
    zeros = splat(0), splat(0), splat(0), splat(0)
    sums = _add_products(work, HIDDEN, pairs, words, start, zeros)
    for output in range(outputs):
        store(work, SUIT_OUTPUT + OUTPUTS * part + output, sums[output])


@traced
def _clipped_relu(total: Lanes) -> Lanes:
    return minimum(maximum(total >> HIDDEN_SHIFT, 0), HIDDEN_MOST)


@inline
def forward(work: Rows, words: Words, shape: NDArray[np.int64], slots: int) -> None:
    """Fill the outputs of the slots whose bits are set, from the inputs in `work`."""
    width, seat_pairs, suit_pairs = shape[SHAPE_WIDTH], shape[SHAPE_SEAT_ROWS], shape[SHAPE_SUIT_ROWS]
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
                store_sums(work, SEAT_SUMS + unit, sums)
        inputs = SUIT_INPUTS + MOST_PAIRS * slot
        for unit in range(0, width, UNITS_AT_ONCE):
            sums = load_sums(work, SEAT_SUMS + unit)
            a, b, c, d = _add_products(work, inputs, suit_pairs, words, suit_start + unit * suit_pairs, sums)
            store(work, HIDDEN + (unit >> 1), _clipped_relu(a) | (_clipped_relu(b) << 8))
            store(work, HIDDEN + (unit >> 1) + 1, _clipped_relu(c) | (_clipped_relu(d) << 8))
        write_outputs(work, width >> 1, words, output_start, slot, OUTPUTS)

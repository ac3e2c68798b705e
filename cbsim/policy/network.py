"""What the two kinds of network share: their weights, fixed-point scales, work rows and output layer.

A network has one hidden layer. It scores one suit, from inputs about that suit and about the seat, and gives
four outputs. It runs on 32 deals at once, in integers with 8-bit weights, so every CPU gets the same result.
`lookup/network.py` and `dense/network.py` have the two kinds of hidden layer.

Values that are multiplied by weights are packed in *pairs*, two bytes to a lane, so that one instruction
multiplies both and adds the products.
"""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numpy.typing import NDArray

from cbsim.kernel.simd.jit import inline
from cbsim.kernel.simd.lanes import Lanes, Rows, load, splat, store
from cbsim.kernel.simd.llvm import (
    LANES,
    PAIR_MULTIPLIES,
    VECTOR,
    broadcast,
    cpu_has,
    multiply_pairs,
    vector_type,
)
from cbsim.kernel.simd.tracing import primitive

Words = NDArray[np.int32]  # packed weights
Float32s = NDArray[np.float32]

OUTPUTS = 4  # for each suit
UNITS_AT_ONCE = 4  # four running sums fit the registers of every x86 vector size
WIDEST = 128  # the most hidden units that a network may have

# Fixed point: the integer that stands for 1 in an input, a first-layer weight, a hidden unit and a
# second-layer weight. With these, hidden units span 0 to 4 and outputs -32 to 32.
INPUT_SCALE, FIRST_SCALE, HIDDEN_SCALE, SECOND_SCALE = 8, 64, 32, 32
HIDDEN_SHIFT = 4  # from INPUT_SCALE * FIRST_SCALE to HIDDEN_SCALE
HIDDEN_MOST = 127
HIDDEN_CEILING = HIDDEN_MOST / HIDDEN_SCALE  # in floating point
ONE_BITS = 10
ONE = 1 << ONE_BITS  # stands for 1 in an output, and so in any value of a move, such as a count of tricks

# The most rows of inputs about the seat, or about a suit. A row holds two dense inputs, or one lookup input.
MOST_PAIRS = 24

# The scratch rows in which a network works. A suit is numbered from 0 to 3, as `candidates.py` explains.
SEAT_INPUTS = 0  # + pair
SUIT_INPUTS = MOST_PAIRS  # + MOST_PAIRS * suit + pair
SUIT_OUTPUT = 5 * MOST_PAIRS  # + OUTPUTS * suit + output
SEAT_SUMS = SUIT_OUTPUT + 4 * OUTPUTS  # + unit: its sum over the seat's inputs, reused for each suit
HIDDEN = SEAT_SUMS + WIDEST  # + pair of units
NETWORK_ROWS = HIDDEN + WIDEST // 2

# The fields of a network's "shape", which describes it to compiled code: where its weights begin in the array
# of all weights, its hidden units, and its rows of inputs. A network for a choice before the card play also
# has the address of the function that runs it.
SHAPE_START, SHAPE_WIDTH, SHAPE_SEAT_ROWS, SHAPE_SUIT_ROWS, SHAPE_EVALUATOR, SHAPE_SIZE = range(6)


class Network(NamedTuple):
    """One network's weights, as int8 for playing or float32 for training.

    `seat` and `suit` make up the hidden layer. The first shape given for each is a dense network's, whose two
    classes of suit are trumps and side suits. The second is a lookup network's.
    """

    seat: NDArray[Any]  # [class of suit, input, unit], or [input, value, unit]
    suit: NDArray[Any]  # likewise
    output: NDArray[Any]  # [class of suit, unit, output], or [unit, output]

    @property
    def width(self) -> int:
        return int(self.seat.shape[2])


def cpu_multiplies_pairs() -> bool:
    return any(map(cpu_has, PAIR_MULTIPLIES))


def pair_words(weights: NDArray[np.int8], paired: bool) -> Words:
    """Pack weights[input, unit] in the order that `add_products` reads them, with two inputs' in each word.

    Set `paired` for a CPU that can multiply pairs of bytes. Each 32-bit word then holds its two weights
    twice.

    Any other CPU multiplies whole lanes. A lane that holds the inputs x and y is x + 256y. So ax + by equals
    a times the lane, plus (b - 256a) times y, and the word holds those two factors. That spares ARM the
    unpacking of x and of the weights, which would be a third of its loop.
    """
    inputs, units = weights.shape
    blocks = weights.reshape(inputs // 2, 2, units // UNITS_AT_ONCE, UNITS_AT_ONCE)
    pairs = blocks.transpose(2, 0, 3, 1).reshape(-1, 2)  # [four units, pair, unit], and which of the pair
    factors = np.tile(pairs, 2) if paired else (pairs @ [[1, -256], [0, 1]]).astype(np.int16)
    return factors.ravel().view(np.int32)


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
    """Multiply a pair of inputs by one unit's two weights, and add the products.

    `words[index]` begins the weights of four units, and `unit` picks one of them.
    """


FourSums = tuple[Lanes, Lanes, Lanes, Lanes]


@inline
def add_products(work: Rows, row: int, pairs: int, words: Words, start: int, sums: FourSums) -> FourSums:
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
def write_outputs(work: Rows, pairs: int, words: Words, start: int, section: int, outputs: int) -> None:
    """Run the output layer on the hidden units, and write the first `outputs` scores of one suit.

    Where `outputs` is a constant, LLVM drops the work for the rest.
    """
    zeros = splat(0), splat(0), splat(0), splat(0)
    sums = add_products(work, HIDDEN, pairs, words, start, zeros)
    for output in range(outputs):
        store(work, SUIT_OUTPUT + OUTPUTS * section + output, sums[output])

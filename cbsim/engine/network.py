"""The suit network, evaluated in the lanes with 8-bit weights.

One hidden layer scores one suit, from inputs about that suit and about the seat. Trumps have their own
weights, and the side suits share theirs. Inputs are small counts, two to a lane, so that one
instruction multiplies both by a pair of weights and adds the products.
"""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numpy.typing import NDArray

from cbsim.engine.jit import inline
from cbsim.engine.lanes import Lanes, Operand, Rows, each, least, load, most, store
from cbsim.engine.llvm import LANES, VECTOR, multiply_pairs, primitive, splat

Words = NDArray[np.int32]

CLASSES = 2  # of suit: trump and side
OUTPUTS = 4
BUNCH = 4  # units are summed four at a time, which fits the registers of every x86 vector size
WIDEST = 128

# What an integer stands for. With these, hidden units span 0 to 4 and outputs -32 to 32.
INPUT_SCALE, FIRST_SCALE, HIDDEN_SCALE, SECOND_SCALE = 8, 64, 32, 32
HIDDEN_SHIFT = 4  # from INPUT_SCALE * FIRST_SCALE to HIDDEN_SCALE
HIDDEN_MOST = 127
ONE_BITS = 10
ONE = 1 << ONE_BITS  # as an output
YES = 12  # the input for a fact that holds

# The rows in which a network works.
MOST_PAIRS = 24
SEAT_INPUT = 0  # + pair
SUIT_INPUT = MOST_PAIRS  # + MOST_PAIRS * suit + pair
OUTPUT = 5 * MOST_PAIRS  # + OUTPUTS * suit + output
SHARED = OUTPUT + 4 * OUTPUTS  # + unit: the seat's part of its sum
HIDDEN = SHARED + WIDEST  # + pair of units
WORK_ROWS = HIDDEN + WIDEST // 2

# A network's shape, as compiled code is given it. START is where its weights begin among the words.
START, WIDTH, SEAT_PAIRS, SUIT_PAIRS = range(4)


class Network(NamedTuple):
    """Weights, by class of suit."""

    seat: NDArray[Any]  # [class, input, unit]
    suit: NDArray[Any]  # [class, input, unit]
    output: NDArray[Any]  # [class, unit, output]

    @property
    def width(self) -> int:
        return int(self.seat.shape[2])


def packed(network: Network) -> Words:
    """8-bit weights in the order that `evaluate` reads them. Each word holds one pair, twice."""

    def in_bunches(weights: NDArray[np.int8]) -> NDArray[np.int8]:
        inputs, units = weights.shape
        pairs = weights.reshape(inputs // 2, 2, units // BUNCH, BUNCH).transpose(2, 0, 3, 1)
        return np.tile(pairs, 2).reshape(-1)

    layers = [in_bunches(layer[kind]) for kind in range(CLASSES) for layer in network]
    return np.concatenate(layers).view("<i4").astype(np.int32)


def _weigh(b: Any, inputs: Any, words: Any, index: Any) -> Any:
    word = b.load(words.pointer(index, ir.IntType(32)))
    weights = b.bitcast(splat(b, word, LANES // 2), VECTOR)
    # Inputs stay under 128, so the instruction never saturates and this gives just the same sums.
    eight = VECTOR([8] * LANES)
    return multiply_pairs(b, inputs, weights) or b.add(
        b.mul(b.and_(inputs, VECTOR([0xFF] * LANES)), b.ashr(b.shl(weights, eight), eight)),
        b.mul(b.lshr(inputs, eight), b.ashr(weights, eight)),
    )


@primitive(_weigh, indices=(2,))
def weigh(inputs: Lanes, words: Words, index: int) -> Lanes:
    """A pair of inputs times a pair of weights, summed."""


@inline
def put_pair(work: Rows, row: int, first: Operand, second: Operand) -> None:
    """Set two inputs, each from 0 to 127."""
    store(work, row, each(first) | each(second) << 8)


Bunch = tuple[Lanes, Lanes, Lanes, Lanes]


@inline
def _sum_bunch(work: Rows, row: int, pairs: int, words: Words, at: int, sums: Bunch) -> Bunch:
    a, b, c, d = sums
    for pair in range(pairs):
        inputs, first = load(work, row + pair), at + BUNCH * pair
        a += weigh(inputs, words, first)
        b += weigh(inputs, words, first + 1)
        c += weigh(inputs, words, first + 2)
        d += weigh(inputs, words, first + 3)
    return a, b, c, d


@inline
def _load_bunch(work: Rows, row: int) -> Bunch:
    return load(work, row), load(work, row + 1), load(work, row + 2), load(work, row + 3)


@inline
def _store_bunch(work: Rows, row: int, sums: Bunch) -> None:
    store(work, row, sums[0])
    store(work, row + 1, sums[1])
    store(work, row + 2, sums[2])
    store(work, row + 3, sums[3])


@inline
def _fire(total: Lanes) -> Lanes:
    return least(most(total >> HIDDEN_SHIFT, 0), HIDDEN_MOST)


@inline
def evaluate(work: Rows, words: Words, shape: NDArray[np.int64], suits: int) -> None:
    """Fill the outputs of the suits whose bits are set."""
    start, width, seat_pairs, suit_pairs = shape[START], shape[WIDTH], shape[SEAT_PAIRS], shape[SUIT_PAIRS]
    zeros, ready = (each(0), each(0), each(0), each(0)), -1
    for suit in range(4):
        if not suits >> suit & 1:
            continue
        kind = min(suit, 1)
        seat_at = start + kind * width * (seat_pairs + suit_pairs + OUTPUTS // 2)
        suit_at = seat_at + width * seat_pairs
        if kind != ready:
            ready = kind
            for unit in range(0, width, BUNCH):
                sums = _sum_bunch(work, SEAT_INPUT, seat_pairs, words, seat_at + unit * seat_pairs, zeros)
                _store_bunch(work, SHARED + unit, sums)
        inputs = SUIT_INPUT + MOST_PAIRS * suit
        for unit in range(0, width, BUNCH):
            sums = _load_bunch(work, SHARED + unit)
            a, b, c, d = _sum_bunch(work, inputs, suit_pairs, words, suit_at + unit * suit_pairs, sums)
            put_pair(work, HIDDEN + (unit >> 1), _fire(a), _fire(b))
            put_pair(work, HIDDEN + (unit >> 1) + 1, _fire(c), _fire(d))
        outputs = _sum_bunch(work, HIDDEN, width >> 1, words, suit_at + width * suit_pairs, zeros)
        _store_bunch(work, OUTPUT + OUTPUTS * suit, outputs)

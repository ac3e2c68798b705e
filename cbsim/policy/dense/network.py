"""The dense network: an ordinary hidden layer with clipped ReLU units, run on 32 deals at once.

Its inputs are small counts, from 0 to 127. `policy/network.py` has its scales and its output layer.
"""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from cbsim.kernel.simd.jit import inline
from cbsim.kernel.simd.lanes import Lanes, Rows, maximum, minimum, splat, store
from cbsim.kernel.simd.llvm import LANES
from cbsim.kernel.simd.tracing import traced
from cbsim.policy.network import (
    FIRST_SCALE,
    HIDDEN,
    HIDDEN_MOST,
    HIDDEN_SHIFT,
    MOST_PAIRS,
    OUTPUTS,
    SEAT_INPUTS,
    SEAT_SUMS,
    SECOND_SCALE,
    SHAPE_SEAT_ROWS,
    SHAPE_START,
    SHAPE_SUIT_ROWS,
    SHAPE_WIDTH,
    SUIT_INPUTS,
    UNITS_AT_ONCE,
    Network,
    Words,
    add_products,
    load_sums,
    pair_words,
    store_sums,
    write_outputs,
)

SUIT_CLASSES = 2  # trumps have their own weights, and the side suits share theirs


@dataclass(frozen=True)
class DenseFeatures:
    """A dense network's `FeatureSet`."""

    name: str
    seat: tuple[IntEnum, ...]  # the inputs about the seat, in order; an even number
    suit: tuple[IntEnum, ...]  # and about each suit
    usual_width: int = 24

    scales = FIRST_SCALE, FIRST_SCALE, SECOND_SCALE

    def layer_shapes(self, width: int) -> list[tuple[int, ...]]:
        return [
            (SUIT_CLASSES, len(self.seat), width),
            (SUIT_CLASSES, len(self.suit), width),
            (SUIT_CLASSES, width, OUTPUTS),
        ]

    def pack(self, network: Network, paired: bool) -> Words:
        layers = [layer[suit_class] for suit_class in range(SUIT_CLASSES) for layer in network]
        return np.concatenate([pair_words(layer, paired) for layer in layers])

    def kernel_shape(self, width: int) -> tuple[int, int, int]:
        return width, len(self.seat) // 2, len(self.suit) // 2

    def input_bytes(self) -> NDArray[np.int64]:
        pair, byte = np.divmod(np.arange(max(len(self.seat), len(self.suit))), 2)
        return np.asarray(2 * np.arange(LANES)[:, None] + 2 * LANES * pair + byte)


def inputs_through(last: IntEnum) -> tuple[IntEnum, ...]:
    """Return the members of an enumeration of inputs, from its first up to and including this one."""
    return tuple(type(last))[: last + 1]


@traced
def _clipped_relu(total: Lanes) -> Lanes:
    return minimum(maximum(total >> HIDDEN_SHIFT, 0), HIDDEN_MOST)


@inline
def forward(work: Rows, words: Words, shape: NDArray[np.int64], slots: int) -> None:
    """Run the network on the inputs in `work`, for each suit whose bit is set in `slots`. Bit 0 is trumps."""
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
                sums = add_products(
                    work, SEAT_INPUTS, seat_pairs, words, seat_start + unit * seat_pairs, zeros
                )
                store_sums(work, SEAT_SUMS + unit, sums)
        inputs = SUIT_INPUTS + MOST_PAIRS * slot
        for unit in range(0, width, UNITS_AT_ONCE):
            sums = load_sums(work, SEAT_SUMS + unit)
            a, b, c, d = add_products(work, inputs, suit_pairs, words, suit_start + unit * suit_pairs, sums)
            store(work, HIDDEN + (unit >> 1), _clipped_relu(a) | (_clipped_relu(b) << 8))
            store(work, HIDDEN + (unit >> 1) + 1, _clipped_relu(c) | (_clipped_relu(d) << 8))
        write_outputs(work, width >> 1, words, output_start, slot, OUTPUTS)

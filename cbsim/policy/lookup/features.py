"""The feature set of one lookup network, and helpers for packing facts into an input.

An input is a function that gives a number from 0 to 15 for each deal. It is traced (see
`kernel/simd/tracing.py`), so it runs as Python once, when its network is compiled.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from cbsim.kernel.simd.lanes import Lanes, Rows, maximum, minimum, store
from cbsim.kernel.simd.llvm import LANES, TABLE_SIZE
from cbsim.policy.lookup.network import lane_bytes, pack_lookups, padded_width
from cbsim.policy.network import HIDDEN_SCALE, OUTPUTS, SECOND_SCALE, Network, Words

Input = Callable[[Any], Lanes]  # the function's `__name__` is the input's name


@dataclass(frozen=True)
class LookupFeatures:
    """A lookup network's `FeatureSet`."""

    name: str
    seat: tuple[Input, ...]
    suit: tuple[Input, ...]
    usual_width: int

    scales = HIDDEN_SCALE, HIDDEN_SCALE, SECOND_SCALE

    @property
    def input_names(self) -> tuple[list[str], list[str]]:
        return [each.__name__ for each in self.seat], [each.__name__ for each in self.suit]

    def layer_shapes(self, width: int) -> list[tuple[int, ...]]:
        return [(len(self.seat), TABLE_SIZE, width), (len(self.suit), TABLE_SIZE, width), (width, OUTPUTS)]

    def pack(self, network: Network, paired: bool) -> Words:
        return pack_lookups(network, paired)

    def kernel_shape(self, width: int) -> tuple[int, int, int]:
        return padded_width(width), len(self.seat), len(self.suit)

    def input_bytes(self) -> NDArray[np.int64]:
        return np.add.outer(lane_bytes(), 2 * LANES * np.arange(max(len(self.seat), len(self.suit))))


def write_inputs(work: Rows, first_row: int, inputs: Sequence[Input], about: object) -> None:
    """Work out these inputs about a seat or a suit, and write their rows. Only traced code may call this."""
    # Work them all out before storing any. After a store, LLVM would have to load the table's rows again.
    values = [each(about) for each in inputs]
    for number, value in enumerate(values):
        store(work, first_row + number, value)


About = TypeVar("About")

_SEAT_NAMES = "own", "left", "across", "right"


def facts(masks: Iterable[Lanes]) -> Lanes:
    """Pack up to four yes-or-no facts into one input, with the first in the lowest bit."""
    return reduce(or_, (mask & (1 << bit) for bit, mask in enumerate(masks)))


def two_counts(first: Lanes, second: Lanes) -> Lanes:
    """Pack two counts into one input. Each is capped at three."""
    return minimum(first, 3) + (minimum(second, 3) << 2)


def clipped(number: Lanes, most: int = TABLE_SIZE - 1) -> Lanes:
    return minimum(maximum(number, 0), most)


def thirds(count: Lanes) -> Lanes:
    """Divide a count of cards by three, rounding down. Lanes have no division, and 11/32 is near enough."""
    return (count * 11) >> 5


def of_seat(turns: int, function: Callable[[About, int], Lanes]) -> Callable[[About], Lanes]:
    """Make an input that applies a function to the seat `turns` after the one to play.

    Its name starts with that seat's, so `of_seat(1, _bid)` is called `left_bid`.
    """

    def of_that_seat(about: About) -> Lanes:
        return function(about, turns)

    of_that_seat.__name__ = _SEAT_NAMES[turns] + function.__name__
    return of_that_seat

"""Feature sets: the named inputs that a network was trained on.

Weights mean something only with their own inputs, so a feature set never changes once it is released. New
inputs make a new set with a new name, and networks of both can then play at one table.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, Protocol

import numpy as np
from llvmlite import ir
from numpy.typing import NDArray

from cbsim.kernel.simd.lanes import Operand, Rows
from cbsim.kernel.simd.llvm import LANES, VECTOR
from cbsim.kernel.simd.tracing import primitive
from cbsim.policy.network import (
    FIRST_SCALE,
    OUTPUTS,
    SECOND_SCALE,
    SUIT_CLASSES,
    Network,
    Words,
    pack_dense,
)

YES = 12  # a dense network's input for a fact that holds. Counts are scaled to span about 0 to 24.
BIAS = 16  # a constant input, which gives each hidden unit its bias


class FeatureSet(Protocol):
    """The inputs of one network, and so the form of its weights."""

    @property
    def name(self) -> str:
        """As a weights file gives it."""

    @property
    def usual_width(self) -> int:
        """The hidden units that a training run gives it, unless it is told how many."""

    @property
    def scales(self) -> tuple[int, int, int]:
        """For each layer, the integer weight that stands for 1."""

    def layer_shapes(self, width: int) -> list[tuple[int, ...]]: ...

    def pack(self, network: Network, paired: bool) -> Words:
        """Return weights in the order that the kernel reads them. `pair_words` explains `paired`."""

    def kernel_shape(self, width: int) -> tuple[int, int, int]:
        """Return the kernel's hidden units, and its rows of seat inputs and of suit inputs."""

    def input_bytes(self) -> NDArray[np.int64]:
        """Return [lane, input]: how many bytes into its part's rows each input lies."""


class StepFeatures(FeatureSet, Protocol):
    @property
    def slots(self) -> tuple[int, ...]:
        """Those that its network scores."""

    @property
    def evaluator(self) -> int:
        """The address of its evaluator, which is compiled when this is first read."""


class CardFeatures(Protocol):
    """The feature sets of all the networks that play the cards, which go by one name."""

    @property
    def name(self) -> str: ...

    @property
    def networks(self) -> Mapping[str, FeatureSet]: ...

    @property
    def ducking(self) -> bool:
        """Whether its networks are offered high cards to lose with, as a seat that wants no tricks needs."""

    @property
    def chooser(self) -> int:
        """The address of its card chooser, which is compiled when this is first read."""

    def network_numbers(self, places: NDArray[np.int64], parts: NDArray[np.int64]) -> NDArray[np.int64]:
        """Return which of the networks scores each of these parts, at these places in the trick."""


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
        return pack_dense(network, paired)

    def kernel_shape(self, width: int) -> tuple[int, int, int]:
        return width, len(self.seat) // 2, len(self.suit) // 2

    def input_bytes(self) -> NDArray[np.int64]:
        pair, byte = np.divmod(np.arange(max(len(self.seat), len(self.suit))), 2)
        return np.asarray(2 * np.arange(LANES)[:, None] + 2 * LANES * pair + byte)


def inputs_through(last: IntEnum) -> tuple[IntEnum, ...]:
    """Return the inputs of an enumeration from its first to this one."""
    return tuple(type(last))[: last + 1]


def _put(b: Any, rows: Any, first_row: Any, index: Any, value: Any) -> None:
    # LLVM knows whether the index is odd, so only one side of this choice is left.
    pair = rows.pointer(b.add(first_row, b.lshr(index, index.type(1))))
    as_second = b.or_(b.load(pair, align=2), b.shl(value, VECTOR([8] * LANES)))
    b.store(b.select(b.trunc(index, ir.IntType(1)), as_second, value), pair, align=2)


@primitive(_put)
def put(rows: Rows, first_row: int, index: int, value: Operand) -> None:
    """Set a dense input, from 0 to 127. Two share each row from `first_row` on, so put them in order."""

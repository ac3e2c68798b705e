"""The feature set of a lookup network."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cbsim.kernel.simd.lanes import Lanes, Rows, store
from cbsim.kernel.simd.llvm import LANES, TABLE_SIZE
from cbsim.policy.lookup.network import LANE_BYTES, as_input, pack_lookups, padded_width
from cbsim.policy.network import HIDDEN_SCALE, OUTPUTS, SECOND_SCALE, Network, Words

Input = Callable[[Any], Lanes]  # a traced function, by whose name the input is known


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
        return np.add.outer(LANE_BYTES, 2 * LANES * np.arange(max(len(self.seat), len(self.suit))))


def write_inputs(work: Rows, first_row: int, inputs: Sequence[Input], about: object) -> None:
    """Work out these inputs about a seat or a suit, and write their rows. It is for tracing."""
    values = [each(about) for each in inputs]  # before any store, which LLVM would fear had changed the table
    for number, value in enumerate(values):
        store(work, first_row + number, as_input(value))

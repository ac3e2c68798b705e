"""Feature sets: the named lists of inputs that networks are trained on.

Weights mean something only with their own inputs, so a feature set never changes once it is released. New
inputs make a new set with a new name, and networks of both can then play at one table.

These are the interfaces, which `lookup/` and `dense/` each implement. `put` and `YES` are for a game's
kernel, to write its own inputs for a choice such as a bid.
"""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, Protocol

import numpy as np
from llvmlite import ir
from numpy.typing import NDArray

from cbsim.kernel.simd.lanes import Operand, Rows
from cbsim.kernel.simd.llvm import LANES, VECTOR
from cbsim.kernel.simd.tracing import primitive
from cbsim.policy.network import Network, Words

YES = 12  # a dense network's input for a fact that holds. Counts are scaled to span about 0 to 24.
BIAS = 16  # a constant input, which gives each hidden unit its bias


class FeatureSet(Protocol):
    """The inputs of one network, which fix the shapes of its weights."""

    @property
    def name(self) -> str:
        """The name by which a weights file asks for it."""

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
        """Return how many hidden units, rows of seat inputs and rows of suit inputs compiled code uses."""

    def input_bytes(self) -> NDArray[np.int64]:
        """Return [lane, input]: each input's offset in bytes from the start of the seat's or suit's rows."""


class StepFeatures(FeatureSet, Protocol):
    """The inputs of a network that makes a choice before the card play, such as a bid."""

    @property
    def slots(self) -> tuple[int, ...]:
        """The suits that its network scores, numbered with trumps as 0."""

    @property
    def evaluator(self) -> int:
        """The address of the function that runs its network, which is compiled when this is first read."""


class CardFeatures(Hashable, Protocol):
    """The feature sets of all the networks that play the cards, which go by one name."""

    @property
    def name(self) -> str: ...

    @property
    def networks(self) -> Mapping[str, FeatureSet]: ...

    @property
    def rows_read(self) -> Sequence[set[int]]:
        """For each place in the trick, the rows of the table that the chooser may read."""

    @property
    def ducking(self) -> bool:
        """Whether its networks are offered high cards to lose with, as a seat that wants no tricks needs."""

    @property
    def chooser(self) -> int:
        """The address of the function that picks a card, which is compiled when this is first read."""

    def network_numbers(self, places: NDArray[np.int64], sections: NDArray[np.int64]) -> NDArray[np.int64]:
        """Return the index in `networks` of the one that scores each suit, at these places in the trick.

        The suits are given by their sections, which `candidates.py` explains.
        """


def _put(b: Any, rows: Any, first_row: Any, index: Any, value: Any) -> None:
    # LLVM knows whether the index is odd, so only one side of this choice is left.
    pair = rows.pointer(b.add(first_row, b.lshr(index, index.type(1))))
    as_second = b.or_(b.load(pair, align=2), b.shl(value, VECTOR([8] * LANES)))
    b.store(b.select(b.trunc(index, ir.IntType(1)), as_second, value), pair, align=2)


@primitive(_put)
def put(rows: Rows, first_row: int, index: int, value: Operand) -> None:
    """Write input number `index`, whose value is from 0 to 127, in the rows from `first_row` on.

    Two inputs share each row, and the first of a pair clears the second. So put them in order.
    """

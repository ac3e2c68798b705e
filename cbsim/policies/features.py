"""Feature sets: the named inputs that a network was trained on.

Weights mean something only with their own inputs, so a feature set never changes once it is released. New
inputs make a new set with a new name, and networks of both can then play at one table.
"""

from enum import IntEnum
from typing import Any, NamedTuple

from llvmlite import ir
from numba import types

from cbsim.policies.network import OUTPUTS, SUIT_CLASSES
from cbsim.simd.lanes import Operand, Rows
from cbsim.simd.llvm import LANES, VECTOR, primitive

YES = 12  # the input for a fact that holds. Counts are scaled to span about 0 to 24, and stay under 128.
BIAS = 16  # a constant input, which gives each hidden unit its bias


class FeatureSet(NamedTuple):
    name: str  # as a weights file gives it
    seat: tuple[IntEnum, ...]  # the inputs about the seat, in order; an even number
    suit: tuple[IntEnum, ...]  # and about each suit
    encoder: int = 0  # for a card network: tells `encode_turn` which inputs to work out

    def layer_shapes(self, width: int) -> list[tuple[int, int, int]]:
        return [
            (SUIT_CLASSES, len(self.seat), width),
            (SUIT_CLASSES, len(self.suit), width),
            (SUIT_CLASSES, width, OUTPUTS),
        ]


def inputs_through(last: IntEnum) -> tuple[IntEnum, ...]:
    """Return the inputs of an enumeration from its first to this one."""
    return tuple(type(last))[: last + 1]


def _put(b: Any, rows: Any, first_row: Any, index: Any, value: Any) -> None:
    # LLVM knows whether the index is odd, so only one side of this choice is left.
    pair = rows.pointer(b.add(first_row, b.lshr(index, index.type(1))))
    as_second = b.or_(b.load(pair, align=2), b.shl(value, VECTOR([8] * LANES)))
    b.store(b.select(b.trunc(index, ir.IntType(1)), as_second, value), pair, align=2)


@primitive(_put, types.none, indices=(1, 2))
def put(rows: Rows, first_row: int, index: int, value: Operand) -> None:
    """Set one input, from 0 to 127. Two share each row from `first_row` on, so put them in their order."""

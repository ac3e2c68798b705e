"""Turning rows of lanes into bytes that go by deal, as NumPy's users expect them."""

from typing import Any

import numpy as np
from llvmlite import ir
from numpy.typing import NDArray

from cbsim.kernel.simd.lanes import Rows
from cbsim.kernel.simd.llvm import LANES, vector_type
from cbsim.kernel.simd.tracing import primitive

TILE_BYTES = 2 * LANES  # a tile is square: as many rows as lanes


def _interleaved(b: Any, first: Any, second: Any, start: int) -> Any:
    """Emit half of each of two vectors, from lane `start` on, with their lanes taking turns."""
    order = [lane + offset for lane in range(start, start + LANES // 2) for offset in (0, LANES)]
    return b.shuffle_vector(first, second, vector_type(32)(order))


def _store_transposed(b: Any, tile: Any, out: Any, start: Any, stride: Any) -> None:
    word, half = ir.IntType(64), LANES // 2
    vectors = [b.load(tile.pointer(word(row)), align=2) for row in range(LANES)]
    for _ in range(LANES.bit_length() - 1):  # so many perfect shuffles are a transposition
        pairs = zip(vectors[:half], vectors[half:], strict=True)
        vectors = [_interleaved(b, *pair, lane) for pair in pairs for lane in (0, half)]
    for lane, column in enumerate(vectors):
        address = out.pointer(b.add(start, b.mul(stride, word(lane))), ir.IntType(8))
        b.store(column, b.bitcast(address, column.type.as_pointer()), align=1)


@primitive(_store_transposed)
def store_transposed(tile: Rows, out: NDArray[np.int8], start: int, stride: int) -> None:
    """Store each lane's `TILE_BYTES` of a tile side by side, from the byte `start + lane * stride` on.

    The lanes are stored in order, so where they overlap the later one stands.
    """

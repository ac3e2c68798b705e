"""Transposing rows of lanes, so that each deal's values lie together, as `Env`'s observations need."""

from typing import Any

import numpy as np
from llvmlite import ir
from numpy.typing import NDArray

from cbsim.kernel.simd.lanes import Rows
from cbsim.kernel.simd.llvm import LANES, vector_type
from cbsim.kernel.simd.tracing import primitive

TILE_BYTES = 2 * LANES  # a tile is square: as many rows as lanes


def _interleaved(b: Any, first: Any, second: Any, start: int) -> Any:
    """Emit a vector that alternates between the lanes of two others, starting at lane `start` of each."""
    order = [lane + offset for lane in range(start, start + LANES // 2) for offset in (0, LANES)]
    return b.shuffle_vector(first, second, vector_type(32)(order))


def _store_transposed(b: Any, tile: Any, out: Any, start: Any, stride: Any) -> None:
    word, half = ir.IntType(64), LANES // 2
    vectors = [b.load(tile.pointer(word(row)), align=2) for row in range(LANES)]
    for _ in range(LANES.bit_length() - 1):  # five perfect shuffles transpose a 32 by 32 tile
        pairs = zip(vectors[:half], vectors[half:], strict=True)
        vectors = [_interleaved(b, *pair, lane) for pair in pairs for lane in (0, half)]
    for lane, column in enumerate(vectors):
        address = out.pointer(b.add(start, b.mul(stride, word(lane))), ir.IntType(8))
        b.store(column, b.bitcast(address, column.type.as_pointer()), align=1)


@primitive(_store_transposed)
def store_transposed(tile: Rows, out: NDArray[np.int8], start: int, stride: int) -> None:
    """Transpose a square tile of 32 rows, and store each lane's values at the byte `start + lane * stride`.

    The lanes are stored in order, so where they overlap the later one wins.
    """

"""Transposing rows of lanes, so that each deal's values lie together, as `Env`'s observations need."""

from typing import Any

import numpy as np
from llvmlite import ir
from numpy.typing import NDArray

from cbsim.kernel.simd.lanes import Rows
from cbsim.kernel.simd.llvm import LANES, constant, shuffle, vector_type
from cbsim.kernel.simd.tracing import primitive

# Lanes are interleaved fastest within runs of eight, so eight rows are transposed at a time.
BLOCK_ROWS = 8
BLOCK_BYTES = 2 * BLOCK_ROWS


def _interleaved(b: Any, first: Any, second: Any, start: int) -> Any:
    """Emit a vector that alternates between the lanes of two others, from lane `start` of each run."""
    lanes = [run + start + lane for run in range(0, LANES, BLOCK_ROWS) for lane in range(BLOCK_ROWS // 2)]
    order = [lane + offset for lane in lanes for offset in (0, LANES)]
    return b.shuffle_vector(first, second, constant(vector_type(32), *order))


def _store_transposed(b: Any, block: Any, out: Any, starts: Any, offset: Any) -> None:
    word, half = ir.IntType(64), BLOCK_ROWS // 2
    vectors = [b.load(block.pointer(word(row)), align=2) for row in range(BLOCK_ROWS)]
    for _ in range(BLOCK_ROWS.bit_length() - 1):  # three perfect shuffles transpose each run's square
        pairs = zip(vectors[:half], vectors[half:], strict=True)
        vectors = [_interleaved(b, *pair, lane) for pair in pairs for lane in (0, half)]
    for lane in range(LANES):
        vector, run = vectors[lane % BLOCK_ROWS], lane - lane % BLOCK_ROWS
        values = shuffle(b, vector, range(run, run + BLOCK_ROWS))
        address = out.pointer(b.add(b.load(starts.pointer(word(lane), word)), offset), ir.IntType(8))
        b.store(values, b.bitcast(address, values.type.as_pointer()), align=1)


@primitive(_store_transposed)
def store_transposed(block: Rows, out: NDArray[np.int8], starts: NDArray[np.int64], offset: int) -> None:
    """Store each lane's values in a block of eight rows together, from the byte `starts[lane] + offset`."""

"""Buffers: the arrays of [group, row, lane] that compiled stages work on, with 32 deals to a group."""

import ctypes
import math
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from cbsim.kernel.simd.jit import inline, stage
from cbsim.kernel.simd.lanes import Rows, load, store
from cbsim.kernel.simd.llvm import LANES

Buffer = NDArray[np.int16]

_CACHE_LINE = 64  # bytes


def groups_for(deals: int) -> int:
    return math.ceil(deals / LANES)


def _aligned(size: int, dtype: DTypeLike) -> NDArray[Any]:
    """Return an uninitialised array that starts on a cache line, so that no row straddles two."""
    memory = np.empty(size + _CACHE_LINE, dtype)
    start = (-ctypes.addressof(ctypes.c_char.from_buffer(memory.data)) % _CACHE_LINE) // memory.itemsize
    return memory[start : start + size]


def new_buffer(groups: int, rows: int) -> Buffer:
    return _aligned(groups * rows * LANES, np.int16).reshape(groups, rows, LANES)


def aligned_copy(values: NDArray[Any]) -> NDArray[Any]:
    """Return a copy of a flat array that starts on a cache line."""
    copy = _aligned(len(values), values.dtype)
    copy[:] = values
    return copy


def read_row(buffer: Buffer, row: int) -> NDArray[np.int16]:
    """Return one row as a flat array, with a value for each deal."""
    return buffer[:, row].reshape(-1)


def read_rows(buffer: Buffer, first: int, number: int) -> NDArray[np.int16]:
    """Return several rows, as [deal, row]."""
    return buffer[:, first : first + number].transpose(0, 2, 1).reshape(-1, number)


def write_row(buffer: Buffer, row: int, values: NDArray[np.integer]) -> None:
    buffer[:, row] = values.reshape(-1, LANES)


@inline
def copy_rows(source: Rows, target: Rows, rows: int) -> None:
    for row in range(rows):
        store(target, row, load(source, row))


@inline
def clear_rows(rows: Rows) -> None:
    for row in range(len(rows)):
        store(rows, row, 0)


@stage
def copy_lanes(source: Buffer, chosen: NDArray[np.int64], rows: int, target: Buffer, start: int) -> None:
    """Copy rows 0 to `rows` - 1 of the chosen deals into consecutive deals of the target, from `start` on."""
    for n in range(len(chosen)):
        old, old_lane = source[chosen[n] // LANES], chosen[n] % LANES
        new, new_lane = target[(start + n) // LANES], (start + n) % LANES
        for row in range(rows):
            # Unsigned indices spare numba its check for negative ones.
            new[np.uint64(row), np.uint64(new_lane)] = old[np.uint64(row), np.uint64(old_lane)]

"""Buffers: arrays of [group, row, lane], which pass from stage to stage."""

import math
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from cbsim.kernel.simd.jit import stage
from cbsim.kernel.simd.lanes import Rows, load, store, where
from cbsim.kernel.simd.llvm import LANES

Buffer = NDArray[np.int16]

_CACHE_LINE = 64  # bytes


def groups_for(deals: int) -> int:
    return math.ceil(deals / LANES)


def _aligned(size: int, dtype: DTypeLike) -> NDArray[Any]:
    """Return an uninitialised array that starts on a cache line, so that no row straddles two."""
    memory = np.empty(size + _CACHE_LINE, dtype)
    start = (-memory.__array_interface__["data"][0] % _CACHE_LINE) // memory.itemsize
    return memory[start : start + size]


def new_buffer(groups: int, rows: int) -> Buffer:
    return _aligned(groups * rows * LANES, np.int16).reshape(groups, rows, LANES)


def aligned_copy(values: NDArray[Any]) -> NDArray[Any]:
    copy = _aligned(len(values), values.dtype)
    copy[:] = values
    return copy


def read_row(buffer: Buffer, row: int) -> NDArray[np.int16]:
    """Return one row's value in every lane of every group."""
    return buffer[:, row].reshape(-1)


def read_rows(buffer: Buffer, first: int, number: int) -> NDArray[np.int16]:
    """Return several rows, as [lane of any group, row]."""
    return buffer[:, first : first + number].transpose(0, 2, 1).reshape(-1, number)


def write_row(buffer: Buffer, row: int, values: NDArray[np.integer]) -> None:
    buffer[:, row] = values.reshape(-1, LANES)


@stage
def copy_where(source: Buffer, masks: Rows, rows: int, target: Buffer) -> None:
    """Copy the first so many rows, in the lanes where `masks[group]` holds."""
    for group in range(len(source)):
        old, new = source[group], target[group]
        for row in range(rows):
            store(new, row, where(load(masks, group), load(old, row), load(new, row)))


@stage
def copy_lanes(source: Buffer, chosen: NDArray[np.int64], rows: int, target: Buffer, start: int) -> None:
    """Copy the first so many rows of the chosen lanes to the target, filling its lanes from `start` on."""
    for n in range(len(chosen)):
        old, old_lane = source[chosen[n] // LANES], chosen[n] % LANES
        new, new_lane = target[(start + n) // LANES], (start + n) % LANES
        for row in range(rows):
            # Unsigned indices spare numba its check for negative ones.
            new[np.uint64(row), np.uint64(new_lane)] = old[np.uint64(row), np.uint64(old_lane)]

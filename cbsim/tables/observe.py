"""The compiled stages that turn the tables' rows into `Env`'s arrays, which are [table, column]."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbsim.kernel.buffers import Buffer
from cbsim.kernel.hands import pick
from cbsim.kernel.simd.jit import inline, stage
from cbsim.kernel.simd.lanes import Lanes, Rows, load, scratch, store
from cbsim.kernel.simd.llvm import LANES
from cbsim.kernel.simd.transpose import TILE_BYTES, store_transposed
from cbsim.rules.actions import Decision
from cbsim.tables.layout import (
    DEALT,
    DECISION,
    DECISION_BIT,
    DECISIONS,
    GAVE,
    HAND,
    HELD,
    LEGAL,
    PLAYED,
    RECEIVED,
    SEAT,
    SEAT_BIT,
)

MOST_SOURCES = 128  # different rows that the columns of one array can be read from
_BLIND_DECISION = DECISIONS.index(Decision.BLIND)


class Field(NamedTuple):
    """Where one column's value is kept: `(row >> shift) & mask`.

    For a value that each seat has, `row` is the first seat's and `stride` is the distance between seats. The
    seat that is read is then `turns` after the one that is asked.
    """

    row: int
    shift: int = 0
    mask: int = 0xFF
    stride: int = 0
    turns: int = 0


class Columns(NamedTuple):
    """A list of fields, packed for compiled code by `columns_of`. A source is a row that fields share."""

    sources: NDArray[np.int64]  # [source, (row, stride, turns)]
    fields: NDArray[np.int16]  # [column, (source, shift, mask)], padded to whole tiles
    width: int  # without the padding


def columns_of(fields: Sequence[Field]) -> Columns:
    sources = list(dict.fromkeys((each.row, each.stride, each.turns) for each in fields))
    assert len(sources) <= MOST_SOURCES
    packed = [(sources.index((each.row, each.stride, each.turns)), each.shift, each.mask) for each in fields]
    padding = [(0, 0, 0)] * (-len(fields) % TILE_BYTES)
    return Columns(np.array(sources, np.int64), np.array(packed + padding, np.int16), len(fields))


def legal_columns(actions: int) -> Columns:
    return columns_of([Field(LEGAL + action // 16, action % 16, 1) for action in range(actions)])


def read_columns(tables: Buffer, columns: Columns, size: int) -> NDArray[np.int8]:
    """Return the values of the columns at the first `size` tables, as [table, column]."""
    out = np.empty(len(tables) * LANES * columns.width + TILE_BYTES, np.int8)
    _write_columns(tables, columns, out)
    return out[: size * columns.width].reshape(size, -1)


@stage
def work_out_own_rows(tables: Buffer) -> None:
    """Fill in the rows that depend on which seat is asked, such as the cards that it still holds."""
    for group in range(len(tables)):
        rows = tables[group]
        seat, has_looked = load(rows, SEAT), load(rows, DECISION) != _BLIND_DECISION
        for suit in range(4):
            hand = pick(rows, HAND + suit, seat, 4)
            store(rows, HELD + suit, (hand - pick(rows, PLAYED + suit, seat, 4)) & has_looked)
            kept = pick(rows, DEALT + suit, seat, 4) - pick(rows, GAVE + suit, seat, 4)
            store(rows, RECEIVED + suit, hand - kept)
        store(rows, SEAT_BIT, 1 << seat)
        store(rows, DECISION_BIT, 1 << (load(rows, DECISION) & 15))


@inline
def _field(sources: Rows, fields: NDArray[np.int16], column: int) -> Lanes:
    at = np.uint64(column)  # an unsigned index spares numba its check for a negative one
    return (load(sources, fields[at, 0]) >> int(fields[at, 1])) & int(fields[at, 2])


@stage
def _write_columns(tables: Buffer, columns: Columns, out: NDArray[np.int8]) -> None:
    sources, tile, width = scratch(MOST_SOURCES), scratch(LANES), columns.width
    for group in range(len(tables)):
        rows = tables[group]
        for number in range(len(columns.sources)):
            source = columns.sources[number]
            store(sources, number, pick(rows, source[0], (load(rows, SEAT) + source[2]) & 3, source[1]))
        # A tile is wider than the last few columns, so it spills over the start of the next table's. Writing
        # the tiles from last to first puts the right values back.
        for first in range(len(columns.fields) - TILE_BYTES, -1, -TILE_BYTES):
            for row in range(LANES):
                low = _field(sources, columns.fields, first + 2 * row)
                high = _field(sources, columns.fields, first + 2 * row + 1)
                store(tile, row, low | (high << 8))
            store_transposed(tile, out, group * LANES * width + first, width)

"""The compiled stage that turns the tables' rows into `Env`'s arrays, which are [table, column]."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbsim.kernel.hands import pick
from cbsim.kernel.simd.jit import inline, stage
from cbsim.kernel.simd.lanes import Lanes, Rows, any_lane, bit_at, load, scratch, store
from cbsim.kernel.simd.llvm import LANES
from cbsim.kernel.simd.transpose import BLOCK_BYTES, BLOCK_ROWS, store_transposed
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
    NOTHING,
    PLAYED,
    RECEIVED,
    SEAT,
    SEAT_BIT,
)
from cbsim.tables.storage import Storage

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
    fields: NDArray[np.int16]  # [column, (source, shift, mask)]


def columns_of(fields: Sequence[Field]) -> Columns:
    sources = list(dict.fromkeys((each.row, each.stride, each.turns) for each in fields))
    assert len(sources) <= MOST_SOURCES
    assert len(fields) >= BLOCK_BYTES
    packed = [(sources.index((each.row, each.stride, each.turns)), each.shift, each.mask) for each in fields]
    return Columns(np.array(sources, np.int64), np.array(packed, np.int16))


def legal_columns(actions: int) -> Columns:
    return columns_of([Field(LEGAL + action // 16, action % 16, 1) for action in range(actions)])


@inline
def _work_out_own_rows(rows: Rows) -> None:
    """Fill in the rows that depend on which seat is asked, such as the cards that it still holds."""
    seat, has_looked = load(rows, SEAT), load(rows, DECISION) != _BLIND_DECISION
    for suit in range(4):
        hand = pick(rows, HAND + suit, seat, 4)
        store(rows, HELD + suit, (hand - pick(rows, PLAYED + suit, seat, 4)) & has_looked)
        kept = pick(rows, DEALT + suit, seat, 4) - pick(rows, GAVE + suit, seat, 4)
        store(rows, RECEIVED + suit, hand - kept)
    store(rows, SEAT_BIT, bit_at(seat))
    store(rows, DECISION_BIT, bit_at(load(rows, DECISION) & 15))


@inline
def _field(sources: Rows, fields: NDArray[np.int16], column: int) -> Lanes:
    at = np.uint64(column)  # an unsigned index spares numba its check for a negative one
    return (load(sources, fields[at, 0]) >> int(fields[at, 1])) & int(fields[at, 2])


@inline
def _write_columns(rows: Rows, columns: Columns, starts: NDArray[np.int64], out: NDArray[np.int8]) -> None:
    """Write the columns of each lane in `out`, from the byte `starts[lane]`."""
    sources, block, width = scratch(MOST_SOURCES), scratch(BLOCK_ROWS), len(columns.fields)
    for number in range(len(columns.sources)):
        row, stride, turns = (
            columns.sources[number, 0],
            columns.sources[number, 1],
            columns.sources[number, 2],
        )
        store(
            sources,
            number,
            pick(rows, row, (load(rows, SEAT) + turns) & 3, stride) if stride else load(rows, row),
        )
    for start in range(0, width, BLOCK_BYTES):
        first = min(start, width - BLOCK_BYTES)  # the last block overlaps the one before
        for row in range(BLOCK_ROWS):
            low = _field(sources, columns.fields, first + 2 * row)
            high = _field(sources, columns.fields, first + 2 * row + 1)
            store(block, row, low | (high << 8))
        store_transposed(block, out, starts, first)


@stage
def write_observations(
    storage: Storage,
    columns: tuple[Columns, Columns],
    outs: tuple[NDArray[np.int8], NDArray[np.int8]],
    seats: NDArray[np.int64],
    starts: NDArray[np.int64],
) -> None:
    """Write the features, the legal actions and the seat of each paused table.

    Each array has room for one more table, which takes whatever the empty lanes hold. `starts` is room for a
    number for each lane.
    """
    for group in range(len(storage.rows)):
        rows = storage.rows[group]
        if not any_lane(load(rows, DECISION) != NOTHING):
            continue
        _work_out_own_rows(rows)
        for each in range(2):
            for lane in range(LANES):
                table = storage.tables[group, lane] if rows[DECISION, lane] != NOTHING else len(seats) - 1
                seats[table], starts[lane] = rows[SEAT, lane], table * len(columns[each].fields)
            _write_columns(rows, columns[each], starts, outs[each])

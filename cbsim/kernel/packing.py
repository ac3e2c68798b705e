"""Packing: gathering the deals that need some work from several groups, so that they fill fewer.

Every lane of a vector pays for what any one of them needs. If a quarter of the deals have a real choice of
card, it is therefore cheaper to gather those, choose for them alone, and hand the answers back.

The instruction that moves lanes is fast only within a *run* of eight, so a deal moves between groups but
stays in the same run. A packed group is closed as soon as one of its four runs overflows.
"""

from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from cbsim.kernel.buffers import Buffer
from cbsim.kernel.simd.jit import inline
from cbsim.kernel.simd.lanes import Lanes, Rows, any_lane, load, splat, store
from cbsim.kernel.simd.llvm import LANES, TABLE_SIZE, VECTOR, look_up_bytes
from cbsim.kernel.simd.tracing import primitive, traced

RUN = TABLE_SIZE // 2  # lanes

# The rows that `plan_packing` keeps in each group.
WAITING = 0  # a mask of the deals that have yet to be packed
_TO_PACKED = 1  # the shuffle that moves this group's deals to their lanes in the packed group
_FROM_PACKED = 2  # and the one that moves them back
PACKING_ROWS = 3


@primitive(look_up_bytes)
def _shuffle(values: Lanes, order: Lanes) -> Lanes:
    """Move the lanes of each run into an order that `_order` has made."""


@primitive(lambda b, start: b.add(start, VECTOR([lane % RUN for lane in range(LANES)])))
def _positions(start: Lanes) -> Lanes:
    """Number the lanes of each run, from `start` on."""


@traced
def _order(sources: Lanes) -> Lanes:
    """Return the shuffle that fills each lane from this position in its run. A negative one gives 0."""
    return sources * 0x0202 + 0x0100  # the numbers of a lane's two bytes


@traced
def _take(packing: Rows, filled: Lanes) -> Lanes:
    """Give lanes of the packed group to as many of one group's waiting deals as fit.

    `filled` says, in all the lanes of each run, how many of them are taken. Return its new value, which is
    over `RUN` where some deals did not fit.
    """
    waiting, position = load(packing, WAITING), _positions(splat(0))
    ends = waiting & 1
    for step in 1, 2, 4:
        ends += _shuffle(ends, _order(position - step))
    ends += filled  # for each waiting deal, the lane after its own in the packed group
    source = splat(0)
    for step in 4, 2, 1:  # each lane of the packed group finds its deal by a binary search
        source += (_shuffle(ends, _order(source + (step - 1))) <= position) & step
    total = _shuffle(ends, _order(splat(RUN - 1)))
    fits = waiting & (ends <= RUN)
    store(packing, _TO_PACKED, _order(source) | (position < filled) | (position >= total))
    store(packing, _FROM_PACKED, _order(ends - 1) | ~fits)
    store(packing, WAITING, waiting ^ fits)
    return total


@inline
def plan_packing(packings: Buffer, first: int, groups: int) -> tuple[int, Lanes]:
    """Plan one packed group, from the waiting deals of the groups from `first` on.

    Return the group after the last that it draws on, and a mask of its lanes that get a deal. That last group
    may still have deals waiting.
    """
    filled, end = splat(0), first
    while end < groups and not any_lane(filled > RUN):
        filled = _take(packings[end], filled)
        end += 1
    return end, _positions(splat(0)) < filled


@traced
def _packed_row(packing: Rows, rows: Rows, row: int) -> Lanes:
    return _shuffle(load(rows, row), load(packing, _TO_PACKED))


@inline
def pack_rows(
    packings: Buffer, first: int, end: int, groups: Buffer, rows: NDArray[np.int64], packed: Rows
) -> None:
    """Fill some rows of the packed group that has been planned from the groups `first` to `end` - 1.

    `rows` is from `row_list`.
    """
    for start in range(1, rows[0], 4):
        row_a, row_b, row_c, row_d = rows[start], rows[start + 1], rows[start + 2], rows[start + 3]
        a = b = c = d = splat(0)
        for group in range(first, end):
            # An unsigned index spares numba its check for a negative one.
            packing, source = packings[np.uint64(group)], groups[np.uint64(group)]
            a |= _packed_row(packing, source, row_a)
            b |= _packed_row(packing, source, row_b)
            c |= _packed_row(packing, source, row_c)
            d |= _packed_row(packing, source, row_d)
        store(packed, row_a, a)
        store(packed, row_b, b)
        store(packed, row_c, c)
        store(packed, row_d, d)


def row_list(rows: Collection[int], most: int) -> list[int]:
    """List some of `most` rows for `pack_rows`: where the list ends, the rows, and then padding."""
    return [len(rows) + 1, *sorted(rows), *[max(rows, default=0)] * (most + 3 - len(rows))]


@traced
def unpacked(packing: Rows, values: Lanes) -> Lanes:
    """Return the packed group's values in the lanes that one group's deals came from, and 0 in its others."""
    return _shuffle(values, load(packing, _FROM_PACKED))

"""The compiled stages that start a table's deal, take in answers, and note the turns before the play."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbsim.kernel import layout as deal_rows
from cbsim.kernel.buffers import Buffer
from cbsim.kernel.hands import in_slot, turned_card
from cbsim.kernel.layout import SEATS
from cbsim.kernel.simd.jit import inline, stage
from cbsim.kernel.simd.lanes import (
    Lanes,
    Rows,
    any_lane,
    bit_number,
    load,
    mask_if,
    nth_bit,
    popcount,
    scratch,
    splat,
    store,
    store_where,
    where,
)
from cbsim.kernel.simd.llvm import LANES
from cbsim.kernel.simd.rng import Rng, random_below
from cbsim.kernel.simd.tracing import traced
from cbsim.rules.cards import SUIT_SHIFT, WHOLE_SUIT
from cbsim.tables.actions import AMOUNT, CALLED_BIT, IS_CALL, TRUMP_BIT, TURNED_SUIT
from cbsim.tables.cards import look_up
from cbsim.tables.layout import (
    ANSWER,
    BAGS,
    BID,
    CALLED,
    CALLS,
    DEALT,
    DECISION,
    DIRECTION,
    GAVE,
    HAND,
    LARGEST_COUNT,
    LEGAL,
    NOTHING,
    OUTSIDE,
    PHASE,
    PLAYED_BY,
    SEAT,
    TOTAL,
    TRUMP,
    TURNED,
    TURNS_BEFORE_PLAY,
)

Ids = NDArray[np.int64]  # an action for each table
Flags = NDArray[np.bool_]  # [group, lane]

_NO_TURN = 2 * 32  # sorts after any value that `_order_of_turns` gives for a phase


class Opening(NamedTuple):
    """What `open_tables` needs to know of the rules, to show a deal before its first turn."""

    turns_a_card: bool
    trump_bits: NDArray[np.int16]  # [the suit turned up]: the value for the TRUMP row
    direction_bit: int
    stake: int  # the unit of the TOTAL rows, in the game's units
    second_copies: int


@traced
def _as_fields(cards: Lanes, second_copies: int) -> Lanes:
    """Convert a suit's cards from the kernel's form, a bit for each copy, to a table's count of each card."""
    return cards - ((cards >> 1) & second_copies)


@stage
def open_tables(deals: Buffer, lanes: Rows, opening: Opening, tables: Buffer) -> None:
    """Start the tables of these lanes, whose cards have just been dealt."""
    for group in range(len(deals)):
        deal, rows, is_new = deals[group], tables[group], load(lanes, group)
        if not any_lane(is_new):
            continue
        for row in range(PLAYED_BY):
            store_where(is_new, rows, row, mask_if(row in (DECISION, ANSWER)))
        for index in range(4 * SEATS):
            cards = _as_fields(load(deal, deal_rows.DEALT + index), opening.second_copies)
            store_where(is_new, rows, DEALT + index, cards)
            store_where(is_new, rows, HAND + index, cards)
        turned = turned_card(deal) & mask_if(opening.turns_a_card)
        store_where(is_new, rows, TRUMP, look_up(opening.trump_bits, turned >> SUIT_SHIFT))
        store_where(is_new, rows, DIRECTION, opening.direction_bit)
        for each in range(4):
            store_where(is_new, rows, TURNED + each, _as_fields(in_slot(turned, each), opening.second_copies))
            store_where(is_new, rows, BAGS + each, load(deal, deal_rows.BAGS + each))
            for lane in range(LANES):
                if lanes[group, lane]:
                    stakes = deal[deal_rows.TOTAL + each, lane] // opening.stake
                    rows[TOTAL + each, lane] = max(-LARGEST_COUNT, min(stakes, LARGEST_COUNT))


@inline
def _write_flags(flags: Flags, group: int, mask: Lanes) -> None:
    row = scratch(1)
    store(row, 0, mask)
    for lane in range(LANES):
        flags[group, lane] = row[0, lane] != 0


@inline
def _read_flags(flags: Flags, group: int) -> Lanes:
    row = scratch(1)
    for lane in range(LANES):
        row[0, lane] = -1 if flags[group, lane] else 0
    return load(row, 0)


@traced
def _order_of_turns(rows: Rows) -> Lanes:
    """Return a key by which the tables take their turns: by phase, and those with an answer first."""
    can_move = (load(rows, PHASE) >= 0) & (load(rows, DECISION) == NOTHING)
    return where(can_move, 2 * load(rows, PHASE) + ((load(rows, ANSWER) == NOTHING) & 1), _NO_TURN)


@stage
def find_next_turn(tables: Buffer, lanes: Flags) -> tuple[int, bool]:
    """Find the tables that move next, and mark them in `lanes`.

    Return their phase, or NOTHING if no table can move, and whether they move by an outside seat's answer.
    """
    first = _NO_TURN
    for group in range(len(tables)):
        order = _order_of_turns(tables[group])
        while any_lane(order < first):
            first -= 1
    for group in range(len(tables)):
        _write_flags(lanes, group, _order_of_turns(tables[group]) == first)
    return NOTHING if first == _NO_TURN else first >> 1, (first & 1) == 0


@stage
def ask_outside_seats(
    tables: Buffer, movers: Rows, arises: Flags, decision: int, lanes: Flags, asked: Flags
) -> tuple[bool, bool]:
    """Sort the tables in `lanes`, which have reached one phase, by what happens there.

    Where the phase does not arise, it is skipped. Where the mover is outside, the table pauses and is marked
    in `asked`. The rest, where a policy moves, stay in `lanes`. Return whether `asked` and `lanes` have any.
    """
    any_asked = any_left = False
    for group in range(len(tables)):
        rows, mover = tables[group], load(movers, group)
        is_here, does_arise = _read_flags(lanes, group), _read_flags(arises, group)
        is_outside = ((load(rows, OUTSIDE) >> mover) & 1) != 0
        asks, is_left = is_here & does_arise & is_outside, is_here & does_arise & ~is_outside
        store(rows, PHASE, load(rows, PHASE) - (is_here & ~does_arise))
        store_where(asks, rows, SEAT, mover)
        store_where(asks, rows, DECISION, decision)
        _write_flags(asked, group, asks)
        _write_flags(lanes, group, is_left)
        any_asked, any_left = any_asked or any_lane(asks), any_left or any_lane(is_left)
    return any_asked, any_left


@stage
def note_turns(
    tables: Buffer,
    lanes: Flags,
    seats: Rows,
    actions: Rows,
    effects: NDArray[np.int16],
    units: NDArray[np.int16],
    repeats: bool,
    history: NDArray[np.int16],
) -> None:
    """Write what the table sees of an action before the play, and add it to `history[group, lane]`."""
    for group in range(len(tables)):
        rows = tables[group]
        for lane in range(LANES):
            if not lanes[group, lane]:
                continue
            seat, action = seats[group, lane], actions[group, lane]
            history[group, lane, rows[TURNS_BEFORE_PLAY, lane]] = action
            rows[TURNS_BEFORE_PLAY, lane] += 1
            rows[PHASE, lane] += 0 if repeats else 1
            rows[ANSWER, lane] = NOTHING
            if action < len(units):
                index, unit = 4 * seat + (units[action] >> SUIT_SHIFT), units[action] & WHOLE_SUIT
                rows[GAVE + index, lane] += unit
                rows[HAND + index, lane] -= unit
                continue
            rows[CALLS + seat, lane] += effects[action, IS_CALL]
            rows[BID + seat, lane] = max(rows[BID + seat, lane], effects[action, AMOUNT])
            rows[CALLED + seat, lane] |= effects[action, CALLED_BIT]
            if effects[action, TRUMP_BIT] != TURNED_SUIT:
                rows[TRUMP, lane] |= effects[action, TRUMP_BIT]
                continue
            for suit in range(4):
                rows[TRUMP, lane] |= (1 << suit) if rows[TURNED + suit, lane] else 0


@stage
def first_illegal(tables: Buffer, actions: Ids, number_of_actions: int) -> int:
    """Return the first table whose action is not legal, or NOTHING."""
    for table in range(len(actions)):
        action = actions[table]
        if action < 0 or action >= number_of_actions:
            return table
        if not (tables[table // LANES, LEGAL + (action >> 4), table % LANES] >> (action & 15)) & 1:
            return table
    return NOTHING


@stage
def write_answers(tables: Buffer, actions: Ids) -> None:
    """Give each table that is asking its action, unless that is NOTHING."""
    for table in range(len(actions)):
        group, lane = table // LANES, table % LANES
        if actions[table] != NOTHING and tables[group, DECISION, lane] != NOTHING:
            tables[group, ANSWER, lane] = actions[table]
            tables[group, DECISION, lane] = NOTHING


@stage
def draw_legal_actions(tables: Buffer, legal_rows: int, rng: Rng, actions: Rows) -> None:
    """Write one of each table's legal actions, chosen uniformly at random, in `actions[group]`."""
    for group in range(len(tables)):
        rows, number = tables[group], splat(0)
        for word in range(legal_rows):
            number += popcount(load(rows, LEGAL + word))
        nth, first, bits, place = random_below(rng, number), splat(0), splat(0), splat(0)
        for word in range(legal_rows):
            is_reached = nth >= 0
            first = where(is_reached, 16 * word, first)
            bits = where(is_reached, load(rows, LEGAL + word), bits)
            place = where(is_reached, nth, place)
            nth -= popcount(load(rows, LEGAL + word))
        store(actions, group, first + bit_number(nth_bit(bits, place)))

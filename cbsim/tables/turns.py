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
    look_up,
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
    IN_PLAY,
    LARGEST_COUNT,
    LEGAL,
    NOTHING,
    OUTSIDE,
    PHASE,
    ROUND,
    SEAT,
    TOTAL,
    TRUMP,
    TURNED,
    TURNS_BEFORE_PLAY,
)
from cbsim.tables.storage import Storage

Ids = NDArray[np.int64]  # a number for each of some tables, such as its action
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
def open_tables(
    storage: Storage, first: int, tables: Ids, outside: Ids, rounds: Ids, opening: Opening, lanes: Flags
) -> None:
    """Start these tables in the empty lanes from `first` on, which have cards, and mark them in `lanes`."""
    for index in range(len(tables)):
        group, lane = (first + index) // LANES, (first + index) % LANES
        rows = storage.rows[group]
        lanes[group, lane], storage.tables[group, lane] = True, tables[index]
        rows[OUTSIDE, lane], rows[ROUND, lane] = outside[index], min(rounds[index], LARGEST_COUNT)
        for seat in range(SEATS):
            stakes = storage.deals[group, deal_rows.TOTAL + seat, lane] // opening.stake
            rows[TOTAL + seat, lane] = max(-LARGEST_COUNT, min(stakes, LARGEST_COUNT))
    for group in range(len(lanes)):
        deal, rows, is_new = storage.deals[group], storage.rows[group], read_flags(lanes, group)
        store_where(is_new, rows, PHASE, 0)
        store_where(is_new, rows, ANSWER, NOTHING)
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


@inline
def _write_flags(flags: Flags, group: int, mask: Lanes) -> None:
    row = scratch(1)
    store(row, 0, mask)
    for lane in range(LANES):
        flags[group, lane] = row[0, lane] != 0


@inline
def read_flags(flags: Flags, group: int) -> Lanes:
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
def find_next_turn(tables: Buffer, lanes: Flags) -> tuple[int, bool, int, int]:
    """Find the tables that move next, and mark them in `lanes`.

    Return their phase, or NOTHING if no table can move; whether they move by an outside seat's answer; and
    the first of their groups, and the one after the last.
    """
    earliest, first, end = _NO_TURN, 0, 0
    for group in range(len(tables)):
        order = _order_of_turns(tables[group])
        while any_lane(order < earliest):
            earliest, first = earliest - 1, group
        if any_lane(order == earliest):
            end = group + 1
    if earliest == _NO_TURN:
        return NOTHING, False, 0, 0
    for group in range(first, end):
        _write_flags(lanes, group, _order_of_turns(tables[group]) == earliest)
    return earliest >> 1, (earliest & 1) == 0, first, end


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
        is_here, does_arise = read_flags(lanes, group), read_flags(arises, group)
        is_outside = ((load(rows, OUTSIDE) >> mover) & 1) != 0
        asks, is_left = is_here & does_arise & is_outside, is_here & does_arise & ~is_outside
        store(rows, PHASE, load(rows, PHASE) - (is_here & ~does_arise))
        store_where(is_here, rows, SEAT, mover)
        store_where(asks, rows, DECISION, decision)
        _write_flags(asked, group, asks)
        _write_flags(lanes, group, is_left)
        any_asked, any_left = any_asked or any_lane(asks), any_left or any_lane(is_left)
    return any_asked, any_left


@stage
def note_turns(
    storage: Storage,
    lanes: Flags,
    actions: Rows,
    effects: NDArray[np.int16],
    units: NDArray[np.int16],
    repeats: bool,
) -> None:
    """Write what the table sees of an action before the play, and add it to the deal's history."""
    for group in range(len(lanes)):
        rows = storage.rows[group]
        for lane in range(LANES):
            if not lanes[group, lane]:
                continue
            seat, action = rows[SEAT, lane], actions[group, lane]
            storage.history[group, lane, rows[TURNS_BEFORE_PLAY, lane]] = action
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
def write_where(deals: Buffer, row: int, lanes: Flags, values: Rows) -> None:
    for group in range(len(deals)):
        store_where(read_flags(lanes, group), deals[group], row, load(values, group))


@stage
def write_legal_calls(words: NDArray[np.int16], lanes: Flags, tables: Buffer) -> None:
    """Write the LEGAL rows of the tables in these lanes, from [one of those tables, row]."""
    written = 0
    for group in range(len(tables)):
        for lane in range(LANES):
            if lanes[group, lane]:
                for word in range(words.shape[1]):
                    tables[group, LEGAL + word, lane] = words[written, word]
                written += 1


@stage
def first_illegal(storage: Storage, actions: Ids, number_of_actions: int) -> int:
    """Return the first paused table whose action is not legal, or else the number of tables."""
    first = len(actions)
    for group in range(len(storage.rows)):
        rows = storage.rows[group]
        for lane in range(LANES):
            if rows[DECISION, lane] != NOTHING:
                table = storage.tables[group, lane]
                action = actions[table]
                is_known = 0 <= action < number_of_actions
                if not (is_known and (rows[LEGAL + (action >> 4), lane] >> (action & 15)) & 1):
                    first = min(first, table)
    return first


@stage
def write_answers(storage: Storage, actions: Ids, in_play: bool) -> bool:
    """Give their actions to the tables that are asking, either in the play or before it.

    One that is given NOTHING goes on asking. Return whether any has been answered.
    """
    given, any_answered = scratch(1), False
    for group in range(len(storage.rows)):
        rows = storage.rows[group]
        asks = (load(rows, DECISION) != NOTHING) & ((load(rows, PHASE) == IN_PLAY) == mask_if(in_play))
        if any_lane(asks):
            for lane in range(LANES):
                given[0, lane] = actions[np.uint64(storage.tables[group, lane])]
            answered = asks & (load(given, 0) != NOTHING)
            store_where(answered, rows, ANSWER, load(given, 0))
            store_where(answered, rows, DECISION, NOTHING)
            any_answered = any_answered or any_lane(answered)
    return any_answered


@stage
def draw_legal_actions(storage: Storage, legal_rows: int, rng: Rng, actions: Ids) -> None:
    """Write one of each paused table's legal actions, chosen uniformly at random."""
    drawn = scratch(1)
    for group in range(len(storage.rows)):
        rows, number = storage.rows[group], splat(0)
        for word in range(legal_rows):
            number += popcount(load(rows, LEGAL + word))
        nth, first, bits, place = random_below(rng, number), splat(0), splat(0), splat(0)
        for word in range(legal_rows):
            is_reached = nth >= 0
            first = where(is_reached, 16 * word, first)
            bits = where(is_reached, load(rows, LEGAL + word), bits)
            place = where(is_reached, nth, place)
            nth -= popcount(load(rows, LEGAL + word))
        store(drawn, 0, first + bit_number(nth_bit(bits, place)))
        for lane in range(LANES):
            if rows[DECISION, lane] != NOTHING:
                actions[storage.tables[group, lane]] = drawn[0, lane]

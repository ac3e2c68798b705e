"""Compiled code that converts cards from the kernel's form, by slot, to that of a table's rows, by suit."""

import numpy as np
from numpy.typing import NDArray

from cbsim.kernel.buffers import Buffer
from cbsim.kernel.hands import in_slot
from cbsim.kernel.layout import SEATS
from cbsim.kernel.simd.jit import inline, stage
from cbsim.kernel.simd.lanes import (
    Lanes,
    Rows,
    any_lane,
    bit_number,
    load,
    scratch,
    splat,
    store,
    store_where,
)
from cbsim.kernel.simd.llvm import LANES
from cbsim.kernel.simd.tracing import traced
from cbsim.rules.cards import SUIT_SHIFT, WHOLE_SUIT
from cbsim.tables.actions import CODE_NUMBERS, CardCodes
from cbsim.tables.layout import LEGAL, LEGAL_ROWS


@inline
def look_up(values: NDArray[np.int16], index: Lanes) -> Lanes:
    """Return `values[index]` for each lane."""
    found = scratch(1)
    store(found, 0, index)
    for lane in range(LANES):
        found[0, lane] = values[np.uint64(found[0, lane])]
    return load(found, 0)


@inline
def unit_of(cards: CardCodes, trump: Lanes, code: Lanes) -> Lanes:
    """Return a card's entry in `CardCodes.units`, given its code in the play. A code of 0 gives 0."""
    number = 16 * (code >> SUIT_SHIFT) + (bit_number(code & WHOLE_SUIT) & 15)
    return look_up(cards.units, look_up(cards.cards, CODE_NUMBERS * trump + number)) & (code != 0)


@traced
def _holds(slots: Rows, first: int, code: int, bit: int) -> Lanes:
    """Return a mask of the lanes whose hand, from row `first`, has this bit in the slot of this code."""
    return (load(slots, first + (code >> SUIT_SHIFT)) & bit) != 0


@inline
def allow_cards(slots: Rows, first: int, cards: CardCodes, trump: Lanes, lanes: Lanes, rows: Rows) -> None:
    """In these lanes, make the legal actions just the cards in the four slots from row `first`."""
    pack_size = len(cards.units)
    for suit in range(4):
        has_this_trump = lanes & (trump == suit)
        for word in range(LEGAL_ROWS if any_lane(has_this_trump) else 0):
            bits = splat(0)
            for card in range(16 * word, min(16 * (word + 1), pack_size)):
                code = int(cards.codes[np.uint64(suit * pack_size + card)])
                bits |= _holds(slots, first, code, code & WHOLE_SUIT) & (1 << (card & 15))
            store_where(has_this_trump, rows, LEGAL + word, bits)


@stage
def write_legal_cards(
    source: Buffer, first: int, cards: CardCodes, trumps: Rows, lanes: Rows, tables: Buffer
) -> None:
    for group in range(len(tables)):
        if any_lane(load(lanes, group)):
            allow_cards(source[group], first, cards, load(trumps, group), load(lanes, group), tables[group])


@stage
def write_hand(
    source: Buffer, first: int, cards: CardCodes, trumps: Rows, seats: Rows, tables: Buffer, row: int
) -> None:
    """Copy a hand in slots to the rows `row + 4 * seat + suit`. Lanes with a negative seat are left alone."""
    fields = scratch(4)
    for group in range(len(tables)):
        if not any_lane(load(seats, group) >= 0):
            continue
        for suit in range(4):
            store(fields, suit, 0)
        for card in range(len(cards.units)):
            suit, unit = cards.units[card] >> SUIT_SHIFT, cards.units[card] & WHOLE_SUIT
            for trump in range(4):
                code = int(cards.codes[trump * len(cards.units) + card])
                for copy in range(2):
                    bit = ((code & WHOLE_SUIT) >> 1) & cards.second_copies if copy else code & WHOLE_SUIT
                    is_held = _holds(source[group], first, code, bit) & (load(trumps, group) == trump)
                    store(fields, suit, load(fields, suit) + (is_held & unit))
        for index in range(4 * SEATS):
            store_where(load(seats, group) == index // 4, tables[group], row + index, load(fields, index % 4))


@inline
def add_to_seat(rows: Rows, first: int, seat: Lanes, unit: Lanes) -> None:
    """Add a card to the rows `first + 4 * seat + suit`."""
    for index in range(4 * SEATS):
        card = in_slot(unit, index % 4) & (seat == index // 4)
        store(rows, first + index, load(rows, first + index) + card)

"""Compiled code that converts cards from the kernel's form, by slot, to that of a table's rows, by suit."""

import numpy as np
from numpy.typing import NDArray

from cbsim.kernel.buffers import Buffer
from cbsim.kernel.hands import in_slot
from cbsim.kernel.layout import SEATS, TRUMP_SUIT
from cbsim.kernel.simd.jit import inline, stage
from cbsim.kernel.simd.lanes import (
    Lanes,
    Rows,
    any_lane,
    bit_number,
    load,
    look_up,
    scratch,
    splat,
    store,
    store_where,
    where,
)
from cbsim.kernel.simd.tracing import traced
from cbsim.rules.cards import SUIT_SHIFT, WHOLE_SUIT
from cbsim.tables.actions import CODE_NUMBERS, CardCodes
from cbsim.tables.layout import HAND, LEGAL, LEGAL_ROWS, SEAT, TRUMP
from cbsim.tables.turns import Flags, read_flags


@inline
def _look_up_code(values: NDArray[np.int16], trump: Lanes, code: Lanes) -> Lanes:
    number = 16 * (code >> SUIT_SHIFT) + (bit_number(code & WHOLE_SUIT) & 15)
    return look_up(values, CODE_NUMBERS * trump + number)


@inline
def code_of(cards: CardCodes, trump: Lanes, card: Lanes) -> Lanes:
    """Return a card's code in the play, given its id."""
    return look_up(cards.codes, trump * len(cards.units) + card)


@inline
def unit_of(cards: CardCodes, trump: Lanes, code: Lanes) -> Lanes:
    """Return a card's entry in `CardCodes.units`, given its code in the play. A code of 0 gives 0."""
    return _look_up_code(cards.units_of_codes, trump, code) & (code != 0)


@traced
def _suit_in_slot_0(rows: Rows, cards: CardCodes) -> Lanes:
    return where(load(rows, TRUMP) == 0, cards.usual_trump, bit_number(load(rows, TRUMP)) & 3)


@stage
def convert_codes(values: Rows, tables: Buffer, cards: CardCodes) -> None:
    """Replace the code of a card in each lane of `values[group]` with its id."""
    for group in range(len(tables)):
        trump = _suit_in_slot_0(tables[group], cards)
        store(values, group, _look_up_code(cards.cards, trump, load(values, group)))


@stage
def convert_ids(values: Rows, tables: Buffer, cards: CardCodes) -> None:
    """Replace the id of a card in each lane of `values[group]` with its code."""
    for group in range(len(tables)):
        store(values, group, code_of(cards, _suit_in_slot_0(tables[group], cards), load(values, group)))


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


@inline
def _write_by_suit(slots: Rows, first: int, cards: CardCodes, trump: Lanes, lanes: Lanes, hand: Rows) -> None:
    """Write the hand in the four slots from row `first` as a table keeps it, in a row for each suit."""
    for suit in range(4):
        store(hand, suit, 0)
    for each in range(4):
        has_this_trump = lanes & (trump == each)
        for card in range(len(cards.units) if any_lane(has_this_trump) else 0):
            suit, unit = cards.units[card] >> SUIT_SHIFT, cards.units[card] & WHOLE_SUIT
            code = int(cards.codes[each * len(cards.units) + card])
            first_copy = _holds(slots, first, code, code & WHOLE_SUIT)
            second_copy = _holds(slots, first, code, ((code & WHOLE_SUIT) >> 1) & cards.second_copies)
            store(
                hand, suit, load(hand, suit) + (((first_copy & unit) + (second_copy & unit)) & has_this_trump)
            )


@stage
def write_giving(
    source: Buffer, legal: int, held: int, cards: CardCodes, lanes: Flags, tables: Buffer
) -> None:
    """Write the cards that the seat to move may give, from the rows of `source` that start at `legal`.

    It may have picked cards up since the deal, so its hand is written too, from those that start at `held`.
    """
    hand = scratch(4)
    for group in range(len(tables)):
        rows, mask = tables[group], read_flags(lanes, group)
        trump = _suit_in_slot_0(rows, cards)
        allow_cards(source[group], legal, cards, trump, mask, rows)
        _write_by_suit(source[group], held, cards, trump, mask, hand)
        for index in range(4 * SEATS):
            store_where(mask & (load(rows, SEAT) == index // 4), rows, HAND + index, load(hand, index % 4))


@stage
def write_hands(
    source: Buffer, first: int, cards: CardCodes, deals: Buffer, lanes: Flags, tables: Buffer, row: int
) -> None:
    """Copy four hands from the rows `first + 4 * seat + slot` to the rows `row + 4 * seat + suit`."""
    hand = scratch(4)
    for group in range(len(tables)):
        mask, trump = read_flags(lanes, group), load(deals[group], TRUMP_SUIT)
        for seat in range(SEATS):
            _write_by_suit(source[group], first + 4 * seat, cards, trump, mask, hand)
            for suit in range(4):
                store_where(mask, tables[group], row + 4 * seat + suit, load(hand, suit))


@inline
def add_to_seat(rows: Rows, first: int, seat: Lanes, unit: Lanes) -> None:
    """Add a card to the rows `first + 4 * seat + suit`."""
    for index in range(4 * SEATS):
        card = in_slot(unit, index % 4) & (seat == index // 4)
        store(rows, first + index, load(rows, first + index) + card)

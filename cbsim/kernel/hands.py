"""Compiled helpers for hands and single cards.

A hand is four consecutive rows, one for each suit, with a bit for each card. An argument called `hand` is the
number of the first. A single card's *code* is its bit, with its suit's number above that. During the play the
suits are renumbered so that trumps are 0, and a suit's number is then called its *slot*.

`second_copies` is 0 except in a pack with two of each card, where it has the bits of the second copies.
"""

from cbsim.kernel.layout import ACROSS, DEALT, HAND, IN_PLAY, SEATS, SPARE, TRUMP_SUIT, TURNED
from cbsim.kernel.simd.jit import inline
from cbsim.kernel.simd.lanes import (
    Lanes,
    Operand,
    Rows,
    load,
    multiply_high,
    nth_bit,
    or_else,
    popcount,
    splat,
    store,
    where,
)
from cbsim.kernel.simd.rng import Rng, random_below
from cbsim.kernel.simd.tracing import traced
from cbsim.rules.cards import SUIT_SHIFT, WHOLE_SUIT


@traced
def pick(rows: Rows, first: int, index: Lanes, stride: int = 1) -> Lanes:
    """Return row `first + stride * index`, where the index is from 0 to 3 and may differ in each lane."""
    odd = (index & 1) != 0
    low = where(odd, load(rows, first + stride), load(rows, first))
    high = where(odd, load(rows, first + 3 * stride), load(rows, first + 2 * stride))
    return where(index > 1, high, low)


@inline
def rotate(rows: Rows, first: int, end: int, by: Lanes) -> None:
    """Rotate each run of four rows, so that the one at each lane's index `by` comes to the front."""
    by_one, by_two = (by & 1) != 0, by > 1
    for row in range(first, end, 4):
        a, b, c, d = load(rows, row), load(rows, row + 1), load(rows, row + 2), load(rows, row + 3)
        a, b, c, d = where(by_one, b, a), where(by_one, c, b), where(by_one, d, c), where(by_one, a, d)
        store(rows, row, where(by_two, c, a))
        store(rows, row + 1, where(by_two, d, b))
        store(rows, row + 2, where(by_two, a, c))
        store(rows, row + 3, where(by_two, b, d))


@traced
def side_total(rows: Rows, first: int, seat: int) -> Lanes:
    """Return a seat's value plus its partner's, from the four rows by seat that start at `first`."""
    return load(rows, first + seat) + load(rows, first + (seat ^ ACROSS))


@traced
def in_slot(code: Lanes, slot: Operand) -> Lanes:
    """Return a card's bit if the card belongs to this suit, and otherwise 0."""
    return code & WHOLE_SUIT & ((code >> SUIT_SHIFT) == slot)


@traced
def remove_card(cards: Lanes, card: Lanes, second_copies: int) -> Lanes:
    """Return a suit's cards less one. Of two copies the second goes, so a lone copy is always the first."""
    return cards & ~or_else(cards & (card >> 1) & second_copies, card)


@traced
def add_card(cards: Lanes, card: Lanes, second_copies: int) -> Lanes:
    return cards | card | (((cards & card) >> 1) & second_copies)


@traced
def hand_length(rows: Rows, hand: int) -> Lanes:
    return sum((popcount(load(rows, hand + suit)) for suit in range(4)), splat(0))


@inline
def random_card(rows: Rows, hand: int, rng: Rng) -> Lanes:
    """Return the code of a uniform pick from a hand, or 0 if it is empty."""
    return nth_card(rows, hand, random_below(rng, hand_length(rows, hand)))


@inline
def drawn_card(rows: Rows, hand: int, bits: Lanes) -> Lanes:
    """Do as `random_card` does with sixteen random bits, which favour no card by over one part in 5,000."""
    return nth_card(rows, hand, multiply_high(bits, hand_length(rows, hand)))


@inline
def nth_card(rows: Rows, hand: int, nth: Lanes) -> Lanes:
    """Return the code of a hand's nth card, counting from 0 through the suits, or 0 if it is empty."""
    end_0 = popcount(load(rows, hand))
    end_1 = end_0 + popcount(load(rows, hand + 1))
    end_2 = end_1 + popcount(load(rows, hand + 2))
    by_0, by_1, by_2 = nth < end_0, nth < end_1, nth < end_2
    suit = 3 + by_0 + by_1 + by_2  # each mask that holds takes off one
    nth -= where(by_0, 0, where(by_1, end_0, where(by_2, end_1, end_2)))
    cards = pick(rows, hand, suit)
    return ((suit << SUIT_SHIFT) | nth_bit(cards, nth)) & (cards != 0)


@traced
def turned_card(deal: Rows) -> Lanes:
    """Return the code of the card turned up: the one that the user gave, or else the one drawn in dealing."""
    return or_else(load(deal, TURNED), load(deal, SPARE))


@traced
def copy_dealt_hand(deal: Rows, seat: int, trump: Lanes, rows: Rows, hand: int) -> None:
    """Copy a seat's hand as dealt to four other rows, with the suits reordered to put this trump first."""
    for slot in range(4):
        store(rows, hand + slot, pick(deal, DEALT + 4 * seat, trump ^ slot))


@traced
def set_trump(deal: Rows, trump: Lanes, whole_suit: Operand) -> None:
    """Set the trump suit, and copy the hands as dealt into the rows from which they are played.

    `whole_suit` has a bit for every card of a suit in this game's pack.
    """
    store(deal, TRUMP_SUIT, trump)
    for slot in range(4):
        store(deal, IN_PLAY + slot, whole_suit)
    for seat in range(SEATS):
        copy_dealt_hand(deal, seat, trump, deal, HAND + 4 * seat)

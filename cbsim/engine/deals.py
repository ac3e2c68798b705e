"""The buffer that passes from stage to stage: `deals[group, row, lane]`, 32 deals to a group."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from cbsim.cards import SEATS, SUITS, Card, Hands, Pack, suit_of
from cbsim.engine.jit import inline, kernel
from cbsim.engine.lanes import Lanes, Rows, load, prefer, where
from cbsim.engine.llvm import LANES

Deals = NDArray[np.int16]

# The world, set by the sampler.
DEALT = 0  # + 4 * seat + suit
ME = 16  # the seat whose decision is being weighed
WEIGHT = 17  # how many times the deal counts; 0 for a redeal or a surplus lane
LOT = 18  # fifteen random bits, for drawing lots between deals
SPARE = 19  # a card drawn at random for the game's own use, as a code
WORLD_ROWS = 20
# What else is known. Zero is always a sound default.
POLICY = 20  # + seat: its index in the lineup
OPTION = 24  # one more than the move that ME is made to choose, wherever it sits
TURNED = 25  # the card turned up; or else the spare card is
TOTAL = 26  # + seat: its score in the match so far
BAGS = 30  # + seat: what it carries from earlier deals
MOVE = 34  # + step: each choice before the play, as a menu's option or a card's code
NOTE = 50  # + up to 18: the game's own
# Set by the game for the play, in which a suit's slot is its number XOR the trump suit's.
HAND = 68  # + 4 * seat + slot
IN_PLAY = 84  # + slot: the cards not known to be out of the deal
TRUMP_SUIT = 88
SHOWN = 89  # a trump that the dealer is known to hold
LEADER = 90
ABSENT = 91  # one more than a seat that sits out
CALL = 92  # + seat: the tricks that it undertook, or NIL
GOAL = 96  # + seat: the tricks, or points, that its side needs
# Set by the play.
TRICKS = 100  # + seat
POINTS = 104  # + seat
WINNERS = 108  # + slot: the cards with which ME won a trick
# Set by the game's scoring.
SCORE = 112  # + seat: partners both have their side's
EVENTS = 116  # + seat: MADE, CALLED, and then a bit for each of the game's own
HAUL = 120  # + seat: a count whose spread is worth showing
NEXT_BAGS = 124  # + seat
WIN = 128  # the chance that ME finishes first, in 1/CERTAIN
PLAYED = 129  # + turn: every card in order, as a code; 0 for a seat that sits out
ROWS = PLAYED + 52

MADE, CALLED, FIRST_EVENT = 1, 2, 4
NIL = 14
CERTAIN = 12000  # divisible by 1 to 4, so that shared first places are exact
SUIT_SHIFT = 13  # a card's code is its bit in its suit, with the suit or slot above that
WHOLE_SUIT = (1 << SUIT_SHIFT) - 1
ACE, KING, QUEEN, JACK = 1 << 12, 1 << 11, 1 << 10, 1 << 9


def code_of(card: Card, pack: Pack) -> int:
    """By its suit, as the sampler has it."""
    suit = SUITS.index(suit_of(card))
    return suit << SUIT_SHIFT | pack.bit[card] >> 16 * suit


def card_of(code: int, pack: Pack) -> Card:
    return pack.cards_in((code & WHOLE_SUIT) << 16 * (code >> SUIT_SHIFT))[0]


def new_rows(groups: int, rows: int) -> Deals:
    """Uninitialised, and aligned so that no row straddles cache lines."""
    size = groups * rows * LANES
    memory = np.empty(size + LANES, np.int16)
    start = -memory.__array_interface__["data"][0] % (2 * LANES) // 2
    return memory[start : start + size].reshape(groups, rows, LANES)


def new_deals(number: int) -> Deals:
    """A buffer with room for this many deals, zeroed up to the cards played."""
    deals = new_rows(-(-number // LANES), ROWS)
    deals[:, :PLAYED] = 0
    return deals


def row_of(deals: Deals, row: int) -> NDArray[np.int16]:
    """One value for each deal."""
    return deals[:, row].reshape(-1)


def rows_of(deals: Deals, first: int, number: int = SEATS) -> NDArray[np.int16]:
    """Several rows, as [row, deal]."""
    return deals[:, first : first + number].transpose(1, 0, 2).reshape(number, -1)


def set_row(deals: Deals, row: int, values: NDArray[np.integer]) -> None:
    deals[:, row] = values.reshape(-1, LANES)


def keep_first(deals: Deals, number: int) -> Deals:
    """The groups that hold the first so many deals, with their surplus lanes weightless."""
    deals = deals[: -(-number // LANES)]
    deals[-1, WEIGHT, (number - 1) % LANES + 1 :] = 0
    return deals


def write(deals: Deals, rows: Mapping[int, int]) -> None:
    """The same values in every deal."""
    for row, value in rows.items():
        deals[:, row] = value


def script(deals: Deals, codes: Sequence[int]) -> None:
    """Write down the cards played so far, in every deal."""
    deals[:, PLAYED : PLAYED + len(codes)] = np.array(codes, np.int16)[:, None]


def one_deal(deals: Deals, index: int) -> list[int]:
    """Its rows."""
    return list(deals[index // LANES, :, index % LANES].tolist())


def hands_of(deal: Sequence[int], pack: Pack) -> Hands:
    """As they were dealt."""
    return tuple(
        pack.cards_in(sum(deal[DEALT + 4 * seat + suit] << 16 * suit for suit in range(4)))
        for seat in range(SEATS)
    )


@inline
def pick(rows: Rows, first: int, index: Lanes) -> Lanes:
    """From four rows, the one that each lane's index names."""
    odd = (index & 1) != 0
    low = where(odd, load(rows, first + 1), load(rows, first))
    return where(index > 1, where(odd, load(rows, first + 3), load(rows, first + 2)), low)


@inline
def in_slot(code: Lanes, slot: int) -> Lanes:
    """A card's bit if it belongs to this slot, and otherwise nothing."""
    return code & WHOLE_SUIT & (code >> SUIT_SHIFT == slot)


@inline
def take_out(cards: Lanes, card: Lanes, twins: int) -> Lanes:
    """Of two copies the lower bit goes first, so the upper stands for the card while any is left."""
    return cards & ~prefer(cards & card >> 1 & twins, card) if twins else cards & ~card


@inline
def put_in(cards: Lanes, card: Lanes, twins: int) -> Lanes:
    return cards | card | (cards & card) >> 1 & twins


@kernel
def gather(source: Deals, chosen: NDArray[np.int64], rows: int, target: Deals, start: int) -> None:
    """Copy the first rows of the chosen deals to the target, from its deal `start` on."""
    for n in range(len(chosen)):
        old, new = source[chosen[n] // LANES], target[(start + n) // LANES]
        old_lane, new_lane = chosen[n] % LANES, (start + n) % LANES
        for row in range(rows):
            new[np.uint64(row), np.uint64(new_lane)] = old[np.uint64(row), np.uint64(old_lane)]

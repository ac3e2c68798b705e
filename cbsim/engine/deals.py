"""The buffer that passes from stage to stage: `deals[group, row, lane]`, 32 deals to a group."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from cbsim.cards import PACK, SEATS, SUITS, Card, cards_in, rank_of, suit_of
from cbsim.engine.jit import inline, kernel
from cbsim.engine.lanes import Lanes, Rows, load, where
from cbsim.engine.llvm import LANES

Deals = NDArray[np.int16]

# Set before the auction.
HAND = 0  # + 4 * seat + suit: the cards as dealt
POLICY = 16  # + seat: its index in the lineup
ME = 20  # the seat whose decision is being weighed
OPTION = 21  # the call that this seat is made to try, or NO_OPTION
WEIGHT = 22  # how many times the deal counts; 0 for a redeal or a surplus lane
LOT = 23  # fifteen random bits, for drawing lots between deals
# Set by the game's auction.
WORTH = 24  # + seat: the call that its policy thinks the hand is worth, in 1/TRICK
CALL = 28  # + seat
# Set by the play.
TRICKS = 32  # + seat
WINNERS = 36  # + suit: the cards that won a trick
# Set by the game's scoring.
SCORE = 40  # + seat
MADE = 44  # + seat: 1 if it made its call
WIN = 48  # the chance that ME finishes first, in 1/CERTAIN
PLAYED = 49  # + turn: every card in order, as a code
ROWS = PLAYED + len(PACK)

NO_OPTION = -1
TRICK_BITS = 10
TRICK = 1 << TRICK_BITS
CERTAIN = 12000  # divisible by 1 to 4, so that shared first places are exact
SUIT_SHIFT = 13  # a card's code is its bit in its suit, with the suit above that
WHOLE_SUIT = (1 << SUIT_SHIFT) - 1

CODE = {card: SUITS.index(suit_of(card)) << SUIT_SHIFT | 1 << rank_of(card) for card in PACK}
CARD = {code: card for card, code in CODE.items()}


def new_deals(number: int) -> Deals:
    """A zeroed buffer with room for this many deals, aligned so that no row straddles cache lines."""
    size = -(-number // LANES) * ROWS * LANES
    memory = np.zeros(size + LANES, np.int16)
    start = -memory.ctypes.data % (2 * LANES) // 2
    return memory[start : start + size].reshape(-1, ROWS, LANES)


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


def script(deals: Deals, cards: Sequence[Card], turn: int = 0) -> None:
    """Write down cards to be played in every deal, from this turn on."""
    codes = np.array([CODE[card] for card in cards], np.int16)
    deals[:, PLAYED + turn : PLAYED + turn + len(cards)] = codes[:, None]


def hands_of(deals: Deals, index: int) -> tuple[tuple[Card, ...], ...]:
    words = deals[index // LANES, HAND : HAND + 4 * SEATS, index % LANES].astype("<i2")
    return tuple(cards_in(int(mask)) for mask in words.view("<i8"))


def cards_played(deals: Deals, index: int) -> tuple[Card, ...]:
    return tuple(CARD[code] for code in deals[index // LANES, PLAYED:, index % LANES].tolist())


@inline
def pick(rows: Rows, first: int, index: Lanes) -> Lanes:
    """From four rows, the one that each lane's index names."""
    odd = (index & 1) != 0
    low = where(odd, load(rows, first + 1), load(rows, first))
    return where(index > 1, where(odd, load(rows, first + 3), load(rows, first + 2)), low)


@kernel
def gather(source: Deals, chosen: NDArray[np.int64], rows: int, target: Deals, start: int) -> None:
    """Copy the first rows of the chosen deals to the target, from its deal `start` on."""
    for n in range(len(chosen)):
        old, new = source[chosen[n] // LANES], target[(start + n) // LANES]
        old_lane, new_lane = chosen[n] % LANES, (start + n) % LANES
        for row in range(rows):
            new[np.uint64(row), np.uint64(new_lane)] = old[np.uint64(row), np.uint64(old_lane)]

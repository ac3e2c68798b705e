"""The stage that deals: pinned cards, then piles shared out by count, then the rest."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbsim.cards import FULL_PACK, SEATS, Pack, words_of
from cbsim.engine.deals import DEALT, LOT, ME, SPARE, WEIGHT, Deals
from cbsim.engine.jit import inline, kernel
from cbsim.engine.lanes import Lanes, Rows, count, each, load, scratch, store, where
from cbsim.engine.llvm import LANES
from cbsim.engine.rng import random_below, random_bits, random_card
from cbsim.engine.table import rotate

Split = Sequence[Sequence[int]]  # [pile][seat]: how many of the pile's cards the seat is dealt

STOCK = SEATS  # the holder of the cards that are not dealt
NO_SPARE = -1
TICKET_ROWS = 4  # of fifteen bits each: a split's chance is right to one part in 2**60


class Dealing(NamedTuple):
    """A recipe for deals. Build one with `dealing`."""

    pinned: NDArray[np.int16]  # [seat, suit]
    piles: NDArray[np.int16]  # [pile, suit]; the last fills the hands
    splits: NDArray[np.int16]  # [split, pile, seat]
    tickets: NDArray[np.int64]  # [split]: the running total of their chances
    hand_size: int
    cards: NDArray[np.int16]  # [suit]: all that the hands and the stock share
    twins: int
    spare: int  # the hand, or STOCK, from which to draw the spare card


def dealing(
    hand_size: int,
    pinned: Sequence[int] = (0,) * SEATS,
    piles: Sequence[int] = (),
    splits: Sequence[tuple[Split, int]] = (((), 1),),
    *,
    pack: Pack = FULL_PACK,
    out: int = 0,
    rest: int = -1,
    spare: int = NO_SPARE,
) -> Dealing:
    """Pin cards to seats, share out the piles by one of the splits, and fill the hands from the rest.

    Each split comes with its number of ways, and is drawn in proportion to that. Cards that are `out`
    are not dealt at all, and the hands are filled only from those in `rest`.
    """
    ways = list(accumulate(ways for _, ways in splits))
    rest &= pack.whole & ~out & ~sum(pinned)
    return Dealing(
        np.array([words_of(cards) for cards in pinned], np.int16),
        np.array([words_of(cards) for cards in (*piles, rest)], np.int16),
        np.array([split for split, _ in splits], np.int16).reshape(len(splits), len(piles), SEATS),
        np.array([(so_far << 15 * TICKET_ROWS) // ways[-1] for so_far in ways], np.int64),
        hand_size,
        np.array(words_of(pack.whole & ~out), np.int16),
        pack.twins,
        spare,
    )


@inline
def _draw_splits(recipe: Dealing, rng: Rows, drawn: Rows) -> None:
    """Leave a ticket's split in rows 0 (low bits) and 1 (high bits) of each lane."""
    for row in range(TICKET_ROWS):
        store(drawn, row, random_bits(rng) & 0x7FFF)
    for lane in range(LANES):
        ticket = 0
        for row in range(TICKET_ROWS):
            ticket = ticket << 15 | int(drawn[row, lane])
        first, span = 0, len(recipe.tickets)
        while span > 1:
            half = span // 2
            first += half if recipe.tickets[first + half - 1] <= ticket else 0
            span -= half
        drawn[0, lane], drawn[1, lane] = first & 0x7FFF, first >> 15


@inline
def _deal_pile(hands: Rows, pile: NDArray[np.int16], room: Rows, rng: Rows) -> None:
    """Give each card still undealt to a seat with a chance in proportion to the room that it has left."""
    room_1 = load(room, 0)
    room_2 = room_1 + load(room, 1)
    room_3 = room_2 + load(room, 2)
    room_4 = room_3 + load(room, 3)
    left = each(0)
    for suit in range(4):
        dealt = load(hands, 4 * suit) | load(hands, 4 * suit + 1) | load(hands, 4 * suit + 2)
        store(room, suit, int(pile[suit]) & ~(dealt | load(hands, 4 * suit + 3)))
        left += count(load(room, suit))
    for suit in range(4):
        undealt, cards = load(room, suit), int(pile[suit])
        upto_1 = upto_2 = upto_3 = upto_4 = each(0)
        while cards:
            card = cards & -cards
            cards ^= card
            here = (undealt & card) != 0
            draw = where(here, random_below(rng, left), 0x7FFF)
            to_1, to_2, to_3, to_4 = draw < room_1, draw < room_2, draw < room_3, draw < room_4
            upto_1, upto_2 = upto_1 | to_1 & card, upto_2 | to_2 & card
            upto_3, upto_4 = upto_3 | to_3 & card, upto_4 | to_4 & card
            room_1, room_2, room_3, room_4 = room_1 + to_1, room_2 + to_2, room_3 + to_3, room_4 + to_4
            left += here
        store(hands, 4 * suit, load(hands, 4 * suit) | upto_1)
        store(hands, 4 * suit + 1, load(hands, 4 * suit + 1) | upto_2 ^ upto_1)
        store(hands, 4 * suit + 2, load(hands, 4 * suit + 2) | upto_3 ^ upto_2)
        store(hands, 4 * suit + 3, load(hands, 4 * suit + 3) | upto_4 ^ upto_3)


@inline
def _pair_up(hands: Rows, recipe: Dealing, rng: Rows) -> Lanes:
    """Forget which copy of a card a hand has. Returns a mask of the deals that stand.

    A seat known to have a card could have either copy, but only one was pinned to it. That makes it twice
    as likely as it should be to have both, so half of those deals are thrown in.
    """
    twins, stands = recipe.twins, each(-1)
    for row in range(16):
        cards, pinned = load(hands, row), int(recipe.pinned[row % SEATS, row // SEATS])
        both = cards & cards >> 1 & twins
        stands &= (both & (pinned ^ pinned >> 1) & random_bits(rng)) == 0
        store(hands, row, (cards | cards << 1) & twins << 1 | both)
    return stands


@inline
def _draw_spare(hands: Rows, recipe: Dealing, rng: Rows, work: Rows) -> Lanes:
    for suit in range(4):
        stock = each(int(recipe.cards[suit]))
        for seat in range(SEATS):
            stock &= ~load(hands, 4 * suit + seat)
        store(work, suit, stock if recipe.spare == STOCK else load(hands, 4 * suit + recipe.spare))
    return random_card(work, 0, rng)


@kernel
def sample(deals: Deals, recipe: Dealing, rng: Rows, seats: Rows) -> None:
    """Fill the buffer with deals. The recipe's first hand goes to the seat that `seats` gives each lane."""
    hands, room, drawn = scratch(16), scratch(SEATS), scratch(TICKET_ROWS)
    last_pile = len(recipe.piles) - 1
    for group in range(len(deals)):
        for row in range(16):
            store(hands, row, int(recipe.pinned[row % SEATS, row // SEATS]))
        if last_pile:
            _draw_splits(recipe, rng, drawn)
        for pile in range(last_pile + 1):
            for seat in range(SEATS):
                if pile < last_pile:
                    for lane in range(LANES):
                        room[seat, lane] = recipe.splits[drawn[1, lane] << 15 | drawn[0, lane], pile, seat]
                else:
                    store(room, seat, recipe.hand_size)
                    for suit in range(4):
                        store(room, seat, load(room, seat) - count(load(hands, 4 * suit + seat)))
            _deal_pile(hands, recipe.piles[pile], room, rng)
        deal, me = deals[group], load(seats, 0)
        store(deal, WEIGHT, _pair_up(hands, recipe, rng) & 1 if recipe.twins else each(1))
        if recipe.spare != NO_SPARE:
            store(deal, SPARE, _draw_spare(hands, recipe, rng, room))
        rotate(hands, 0, 16, -me & 3)
        for row in range(16):
            store(deal, DEALT + row, load(hands, 4 * (row % 4) + row // 4))
        store(deal, ME, me)
        store(deal, LOT, random_bits(rng) & 0x7FFF)

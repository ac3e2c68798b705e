"""Dealing the cards at random, so that every deal which fits what is known is equally likely.

A *pinned* card is known to be with one seat. The play may also limit who can hold the other cards: a seat
that failed to follow suit has none of it. So the unseen cards are grouped into *piles*, by which seats may
hold them, and a *split* says how many cards of each pile each seat gets.

A deal places the pinned cards, draws one split, shuffles each pile out by that split, and fills up the hands
from the remaining cards. `positions/unseen.py` works out the piles and splits for a position.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbsim.kernel.buffers import Buffer
from cbsim.kernel.hands import random_card, rotate
from cbsim.kernel.layout import DEALT, ME, NOISE, RANDOM_KEY, SEATS, SPARE, STOCK, STYLE, WEIGHT
from cbsim.kernel.simd.jit import inline, stage
from cbsim.kernel.simd.lanes import Lanes, Rows, load, popcount, scratch, splat, store, where
from cbsim.kernel.simd.llvm import LANES
from cbsim.kernel.simd.rng import Rng, random_below, random_bits
from cbsim.rules.cards import FULL_PACK, Pack, suit_words

Split = Sequence[Sequence[int]]  # [pile][seat]: how many of the pile's cards the seat is dealt

NO_SPARE = -1
DRAW_ROWS = 4  # a split is drawn with 15 random bits from each row, so its chance is right to 2**-60


class Recipe(NamedTuple):
    """Everything that `deal_cards` needs to know. Build one with `new_recipe`.

    Its seats are counted from the asking seat, which is seat 0 here. Only `spare_from` is a true seat.
    """

    pinned: NDArray[np.int16]  # [seat, suit]
    piles: NDArray[np.int16]  # [pile, suit]; the last has the cards from which the hands are filled up
    splits: NDArray[np.int16]  # [split, pile, seat]
    thresholds: NDArray[np.int64]  # [split]: the running total of their chances, out of 2**60
    hand_size: int
    cards: NDArray[np.int16]  # [suit]: every card that is in a hand or in the stock
    second_copies: int  # in a pack with two of each card, the bits of the second copies
    spare_from: int  # the seat, or STOCK, from which one random card is noted in SPARE; or NO_SPARE


def new_recipe(
    hand_size: int,
    pinned: Sequence[int] = (0,) * SEATS,
    piles: Sequence[int] = (),
    splits: Sequence[tuple[Split, int]] = (((), 1),),
    *,
    pack: Pack = FULL_PACK,
    out: int = 0,
    rest: int = -1,
    spare_from: int | None = None,
) -> Recipe:
    """Return a recipe that pins cards to seats, shares out the piles, and fills the hands from the `rest`.

    Every set of cards is a bit mask, as `Pack.mask_of` gives. Each split comes with the number of deals that
    have it, and is drawn in proportion to that. Cards that are `out` are not dealt at all. `spare_from` is
    the seat, or the stock, from which to pick one card at random, such as the card to turn up.
    """
    running_ways = list(accumulate(ways for _, ways in splits))
    thresholds = [(ways << (15 * DRAW_ROWS)) // running_ways[-1] for ways in running_ways]
    rest &= pack.whole & ~out & ~sum(pinned)
    return Recipe(
        pinned=np.array([suit_words(cards) for cards in pinned], np.int16),
        piles=np.array([suit_words(cards) for cards in (*piles, rest)], np.int16),
        splits=np.array([split for split, _ in splits], np.int16).reshape(len(splits), len(piles), SEATS),
        thresholds=np.array(thresholds, np.int64),
        hand_size=hand_size,
        cards=np.array(suit_words(pack.whole & ~out), np.int16),
        second_copies=pack.second_copies,
        spare_from=NO_SPARE if spare_from is None else spare_from,
    )


def with_splits(
    recipe: Recipe, piles: Sequence[int], rest: int, splits: NDArray[np.int8], chances: NDArray[np.float64]
) -> Recipe:
    """Return a recipe with other piles, and with splits given as [split, pile, seat] and their chances."""
    running = chances.cumsum()  # which adds in a fixed order, and so rounds alike on every CPU
    return recipe._replace(
        piles=np.array([suit_words(cards) for cards in (*piles, rest)], np.int16),
        splits=np.ascontiguousarray(splits, np.int16),
        thresholds=np.ldexp(running / running[-1], 15 * DRAW_ROWS).astype(np.int64),
    )


# Below, `hands` is sixteen rows indexed 4 * suit + seat, so that one rotation moves every suit round the
# table.


@inline
def _draw_splits(recipe: Recipe, rng: Rng, drawn: Rows) -> None:
    """Draw each lane's split. Row 0 of `drawn` gets the low 15 bits of its index, and row 1 the rest."""
    for row in range(DRAW_ROWS):
        store(drawn, row, random_bits(rng) & 0x7FFF)
    for lane in range(LANES):
        draw = 0
        for row in range(DRAW_ROWS):
            draw = (draw << 15) | int(drawn[row, lane])
        first, span = 0, len(recipe.thresholds)
        while span > 1:  # a binary search
            half = span // 2
            first += half if recipe.thresholds[first + half - 1] <= draw else 0
            span -= half
        drawn[0, lane] = first & 0x7FFF
        drawn[1, lane] = first >> 15


@inline
def _deal_pile(hands: Rows, pile: NDArray[np.int16], room: Rows, undealt: Rows, rng: Rng) -> None:
    """Shuffle a pile out to the seats, each of which has `room` for some number of its cards.

    Each card goes to a seat with a chance in proportion to the room that the seat has left, which makes every
    way of sharing the pile equally likely. Cards for which nobody has room stay in the stock.
    """
    # `room_n` is the room in the first n hands together, and `dealt_n` the cards that go to any of them.
    room_1 = load(room, 0)
    room_2 = room_1 + load(room, 1)
    room_3 = room_2 + load(room, 2)
    room_4 = room_3 + load(room, 3)
    left = splat(0)
    for suit in range(4):
        row = 4 * suit
        held = load(hands, row) | load(hands, row + 1) | load(hands, row + 2) | load(hands, row + 3)
        store(undealt, suit, int(pile[suit]) & ~held)
        left += popcount(load(undealt, suit))
    for suit in range(4):
        row = 4 * suit
        to_deal = load(undealt, suit)
        cards = int(pile[suit])
        dealt_1 = dealt_2 = dealt_3 = dealt_4 = splat(0)
        while cards:
            card = cards & -cards
            cards ^= card
            is_undealt = (to_deal & card) != 0
            draw = where(is_undealt, random_below(rng, left), 0x7FFF)
            to_1, to_2, to_3, to_4 = draw < room_1, draw < room_2, draw < room_3, draw < room_4
            dealt_1 |= to_1 & card
            dealt_2 |= to_2 & card
            dealt_3 |= to_3 & card
            dealt_4 |= to_4 & card
            # A mask is -1 where it holds, so adding it subtracts 1.
            room_1, room_2, room_3, room_4 = room_1 + to_1, room_2 + to_2, room_3 + to_3, room_4 + to_4
            left += is_undealt
        store(hands, row, load(hands, row) | dealt_1)
        store(hands, row + 1, load(hands, row + 1) | (dealt_2 ^ dealt_1))
        store(hands, row + 2, load(hands, row + 2) | (dealt_3 ^ dealt_2))
        store(hands, row + 3, load(hands, row + 3) | (dealt_4 ^ dealt_3))


@inline
def _merge_copies(hands: Rows, recipe: Recipe, rng: Rng) -> Lanes:
    """In a pack with two of each card, forget which copy each hand has. Return a mask of the deals to keep.

    A seat known to have a card could have either copy, but only one was pinned to it. That makes it twice as
    likely as it should be to have both, so half of those deals are rejected.
    """
    second_copies = recipe.second_copies
    keep = splat(-1)
    for row in range(16):
        cards = load(hands, row)
        pinned = int(recipe.pinned[row % SEATS, row // SEATS])
        both = cards & (cards >> 1) & second_copies
        one_pinned = pinned ^ (pinned >> 1)
        keep &= (both & one_pinned & random_bits(rng)) == 0
        either = (cards | (cards << 1)) & (second_copies << 1)
        store(hands, row, either | both)
    return keep


@inline
def _draw_spare(hands: Rows, recipe: Recipe, rng: Rng, choices: Rows) -> Lanes:
    """Return the code of a random card from the hand, or the stock, that `recipe.spare_from` names."""
    for suit in range(4):
        stock = splat(int(recipe.cards[suit]))
        for seat in range(SEATS):
            stock &= ~load(hands, 4 * suit + seat)
        store(
            choices, suit, stock if recipe.spare_from == STOCK else load(hands, 4 * suit + recipe.spare_from)
        )
    return random_card(choices, 0, rng)


@stage
def deal_cards(deals: Buffer, recipe: Recipe, rng: Rng, asking_seats: Rows) -> None:
    """Fill the buffer with new deals. Row 0 of `asking_seats` says who gets the recipe's first hand."""
    hands, room, cards, drawn = scratch(16), scratch(SEATS), scratch(4), scratch(DRAW_ROWS)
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
                        split = (drawn[1, lane] << 15) | drawn[0, lane]
                        room[seat, lane] = recipe.splits[split, pile, seat]
                else:
                    store(room, seat, recipe.hand_size)
                    for suit in range(4):
                        store(room, seat, load(room, seat) - popcount(load(hands, 4 * suit + seat)))
            _deal_pile(hands, recipe.piles[pile], room, cards, rng)
        deal = deals[group]
        me = load(asking_seats, 0)
        store(deal, WEIGHT, (_merge_copies(hands, recipe, rng) & 1) if recipe.second_copies else splat(1))
        rotate(hands, 0, 16, -me & 3)
        if recipe.spare_from != NO_SPARE:
            store(deal, SPARE, _draw_spare(hands, recipe, rng, cards))
        for row in range(16):
            seat, suit = row // 4, row % 4
            store(deal, DEALT + row, load(hands, 4 * suit + seat))
        store(deal, ME, me)
        store(deal, RANDOM_KEY, random_bits(rng) & 0x7FFF)
    # These come after all the cards, so that the cards of a seed do not depend on how many bits styles need.
    for group in range(len(deals)):
        for row in range(STYLE, NOISE + 1):
            store(deals[group], row, random_bits(rng))

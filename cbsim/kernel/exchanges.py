"""Cards that were passed or discarded out of sight, as in Hearts, Euchre and Pinochle.

A deal that is sampled for such a position holds the hands as they were *after* the exchanges, since that is
what the card play tells us about. It also names each card that changed hands. Taking those cards back gives
the hands as they were dealt, against which the calls and the passes can be judged.

With two copies of each card, some deals can come about in more ways than others. Functions here return that
as *doublings*: how many times a deal's weight must be doubled.

`hands` here is twenty rows, indexed 4 * holder + suit, in which the stock is the fifth holder.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbsim.kernel.batch import DealBatch
from cbsim.kernel.buffers import Buffer, copy_rows
from cbsim.kernel.dealing import Recipe
from cbsim.kernel.hands import add_card, in_slot, pick, random_card, remove_card
from cbsim.kernel.layout import DEALT, SEATS, STOCK, WEIGHT
from cbsim.kernel.simd.jit import inline, stage
from cbsim.kernel.simd.lanes import Rows, load, scratch, splat, store
from cbsim.kernel.simd.llvm import LANES
from cbsim.kernel.simd.rng import RNG_ROWS, Rng
from cbsim.kernel.simd.tracing import Lanes, traced
from cbsim.rules.cards import SUIT_SHIFT, WHOLE_SUIT

HOLDER_ROWS = 4 * (STOCK + 1)


class Exchange(NamedTuple):
    """Some cards that one holder gave another. The kernel chooses them one at a time, a step for each."""

    rows: tuple[int, ...]  # the rows of the deal that hold the cards' codes, in order
    giver: int
    taker: int  # who holds them afterwards
    # The steps whose likelihood is evidence about a hidden hand. There are none if the asking seat gave the
    # cards, since its own hand is known.
    steps_read: tuple[int, ...]
    codes: tuple[int, ...] = ()  # the cards, if they are known. The order in which they were chosen never is
    trump: int = 0  # the suit that is in slot 0 in those codes
    may_give_back: bool = False  # the giver may return cards that it took in the previous exchange


class Exchanges(NamedTuple):
    """All of a position's exchanges, packed for compiled code. Build one with `packed_exchanges`."""

    cards: NDArray[np.int64]  # [card given, column], from the last given to the first
    pack: NDArray[np.int16]  # [suit]: every card that is in a hand or in the stock
    second_copies: int


# The columns of `Exchanges.cards`. ROW is the row of the deal that holds the card's code. That code numbers
# the suits with trumps first, and XOR with CODE_MASK restores the usual suit number.
ROW, GIVER, TAKER, IS_KNOWN, CODE_MASK, MAY_GIVE_BACK, _COLUMNS = range(7)


def packed_exchanges(exchanges: Sequence[Exchange], recipe: Recipe) -> Exchanges:
    cards = [
        (row, each.giver, each.taker, bool(each.codes), each.trump << SUIT_SHIFT, each.may_give_back)
        for each in exchanges
        for row in each.rows
    ]
    return Exchanges(
        np.array(cards[::-1], np.int64).reshape(-1, _COLUMNS), recipe.cards, recipe.second_copies
    )


def known_card_rows(exchanges: Sequence[Exchange]) -> dict[int, int]:
    """Return the rows that name the exchanged cards, for those that are known."""
    return {row: code for each in exchanges for row, code in zip(each.rows, each.codes, strict=False)}


@inline
def load_hands(deal: Rows, exchanges: Exchanges, hands: Rows) -> None:
    """Fill `hands` with a deal's four hands and its stock."""
    for suit in range(4):
        stock = splat(int(exchanges.pack[suit]))
        for seat in range(SEATS):
            store(hands, 4 * seat + suit, load(deal, DEALT + 4 * seat + suit))
            stock &= ~load(hands, 4 * seat + suit)
        store(hands, 4 * STOCK + suit, stock)


@inline
def move_card(hands: Rows, source: int, target: int, code: Lanes, second_copies: int) -> None:
    for suit in range(4):
        card = in_slot(code, suit)
        store(hands, 4 * source + suit, remove_card(load(hands, 4 * source + suit), card, second_copies))
        store(hands, 4 * target + suit, add_card(load(hands, 4 * target + suit), card, second_copies))


@traced
def holds(hands: Rows, holder: int, code: Lanes) -> Lanes:
    return (pick(hands, 4 * holder, code >> SUIT_SHIFT) & code & WHOLE_SUIT) != 0


@traced
def holds_both(hands: Rows, holder: int, code: Lanes, second_copies: int) -> Lanes:
    """Return a mask of the deals in which a holder has both copies of a card."""
    return (pick(hands, 4 * holder, code >> SUIT_SHIFT) & ((code & WHOLE_SUIT) >> 1) & second_copies) != 0


@inline
def take_back(deal: Rows, exchanges: Exchanges, hands: Rows, redrawn: int, rng: Rng) -> tuple[Lanes, Lanes]:
    """Undo the exchanges in `hands`, from the last to the first, leaving the hands as they were dealt.

    `redrawn` has a bit for each of `exchanges.cards` that is first to be drawn again from its taker's hand.

    Return a mask of the deals in which each taker did hold its cards, and how many times each deal's weight
    is doubled. That matters only with two copies of each card. If the taker ends up with both, either could
    have been the one given, which doubles the weight. If the giver began with both, the same choice is
    counted once for each copy, which halves it.
    """
    second_copies = exchanges.second_copies
    takers = scratch(HOLDER_ROWS)  # the cards that each holder could have been given
    copy_rows(hands, takers, HOLDER_ROWS)
    fits, doublings = splat(-1), splat(0)
    for number in range(len(exchanges.cards)):
        card = exchanges.cards[number]
        giver, taker = card[GIVER], card[TAKER]
        if (redrawn >> number) & 1:
            store(deal, card[ROW], random_card(takers, 4 * taker, rng) ^ card[CODE_MASK])
        code = load(deal, card[ROW]) ^ card[CODE_MASK]
        # A card's code is always its first copy's bit. Rejecting a draw of the second copy makes every
        # distinct card equally likely, whether the taker holds one copy or two.
        fits &= holds(takers, taker, code) & ((code & second_copies) == 0)
        doublings -= holds_both(hands, taker, code, second_copies)
        move_card(hands, taker, giver, code, second_copies)
        doublings += holds_both(hands, giver, code, second_copies)
        move_card(takers, taker, giver if card[MAY_GIVE_BACK] else STOCK, code, second_copies)
    return fits, doublings


@inline
def hand_over(deal: Rows, exchanges: Exchanges, hands: Rows) -> Lanes:
    """Make the exchanges in `hands`. Return a mask of the deals in which each giver did hold its cards."""
    fits = splat(-1)
    for number in range(len(exchanges.cards) - 1, -1, -1):
        card = exchanges.cards[number]
        code = load(deal, card[ROW]) ^ card[CODE_MASK]
        fits &= holds(hands, card[GIVER], code)
        move_card(hands, card[GIVER], card[TAKER], code, exchanges.second_copies)
    return fits


@stage
def draw_given_cards(deals: Buffer, exchanges: Exchanges, rng: Rng) -> None:
    """Pick each unknown exchanged card at random from its taker's hand, and reject impossible deals."""
    hands, unknown = scratch(HOLDER_ROWS), 0
    for number in range(len(exchanges.cards)):
        unknown |= (1 - exchanges.cards[number, IS_KNOWN]) << number
    for group in range(len(deals)):
        deal = deals[group]
        load_hands(deal, exchanges, hands)
        fits, _ = take_back(deal, exchanges, hands, unknown, rng)
        store(deal, WEIGHT, load(deal, WEIGHT) & fits)


def undo_exchanges(batch: DealBatch, exchanges: Exchanges) -> NDArray[np.int16]:
    """Give each deal its hands as they were dealt, and return how many times its weight is doubled."""
    doublings = np.zeros((len(batch.rows), LANES), np.int16)
    if len(exchanges.cards):
        _undo_exchanges(batch.rows, exchanges, doublings)
    return doublings.reshape(-1)


@stage
def _undo_exchanges(deals: Buffer, exchanges: Exchanges, doublings: Rows) -> None:
    hands, no_rng = scratch(HOLDER_ROWS), scratch(RNG_ROWS)
    for group in range(len(deals)):
        deal = deals[group]
        load_hands(deal, exchanges, hands)
        store(doublings, group, take_back(deal, exchanges, hands, 0, no_rng)[1])
        for row in range(4 * SEATS):
            store(deal, DEALT + row, load(hands, row))

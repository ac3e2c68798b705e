"""Small random changes to sampled deals: the proposals of the Metropolis sampler in `advice/worlds`.

Each kind of change is as likely as its reverse, and keeps to what is known about the cards. So by themselves
they leave every possible deal equally likely, and only the ratio of likelihoods decides whether one is
accepted.

A *holder* is a seat or the stock. A card is *pinned* to a holder that is known to have it, and *allowed* to
one that the play has not ruled out.
"""

from collections.abc import Collection, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbsim.kernel.buffers import Buffer, copy_rows
from cbsim.kernel.exchanges import (
    GIVER,
    HOLDER_ROWS,
    IS_KNOWN,
    ROW,
    Exchanges,
    hand_over,
    holds_both,
    load_hands,
    move_card,
    take_back,
)
from cbsim.kernel.hands import in_slot, random_card
from cbsim.kernel.layout import DEALT, HAND, SEATS, WEIGHT
from cbsim.kernel.simd.jit import inline, stage
from cbsim.kernel.simd.lanes import Rows, load, scratch, splat, store, store_where, where
from cbsim.kernel.simd.rng import RNG_ROWS, Rng, random_below, random_bits
from cbsim.kernel.simd.tracing import Lanes
from cbsim.rules.cards import suit_words

# The kinds of change. SWAP_SMALL_CARDS + suit swaps only small cards of that suit, which is the quick way to
# change which card an x was.
SWAP_CARDS, REDRAW_GIVEN_CARD, REORDER_GIVEN_CARDS, SWAP_SMALL_CARDS = range(4)
_ANY_CARD = -1  # in place of the suit whose small cards are swapped


class Proposals(NamedTuple):
    """The changes that may be made, packed for compiled code. Build one with `new_proposals`."""

    changes: NDArray[np.int64]  # [change, (kind, first argument, second)]: each group of deals draws one
    pinned: NDArray[np.int16]  # [holder, suit]
    allowed: NDArray[np.int16]  # [holder, suit]
    exchanges: Exchanges
    pairs: NDArray[np.int64]  # [pair, 2]: the holders that have cards to swap
    small_ranks: int  # the bits, within a suit, of the cards that an x can be


def new_proposals(
    pinned: Sequence[int],
    allowed: Sequence[int],
    holders: Sequence[int],
    exchanges: Exchanges,
    small_ranks: int,
    played_small: Collection[tuple[int, int]],
) -> Proposals:
    """List the changes that keep a deal possible.

    `pinned` and `allowed` have a bit mask of cards for each holder, and `holders` are those that have unknown
    cards to swap. `played_small` has each seat that played an x, with the number of its suit.
    """
    given = exchanges.cards.tolist()
    pairs = list(combinations(holders, 2))
    swaps = [(SWAP_CARDS, *pair) for pair in pairs]
    redraws = [(REDRAW_GIVEN_CARD, number, 0) for number, card in enumerate(given) if not card[IS_KNOWN]]
    reorderings = [
        (REORDER_GIVEN_CARDS, one[ROW], other[ROW])
        for one, other in combinations(given, 2)
        if one[GIVER] == other[GIVER]
    ]
    small_swaps = [
        (SWAP_SMALL_CARDS + suit, seat, other)
        for seat, suit in played_small
        for other in holders
        if other != seat
    ]
    changes = 6 * swaps + 2 * (redraws + small_swaps) + reorderings  # each is drawn as often as it is listed
    return Proposals(
        np.array(changes, np.int64).reshape(-1, 3),
        np.array(list(map(suit_words, pinned)), np.int16),
        np.array(list(map(suit_words, allowed)), np.int16),
        exchanges,
        np.array(pairs, np.int64).reshape(-1, 2),
        small_ranks,
    )


@inline
def _movable_card(
    hands: Rows, proposals: Proposals, source: int, target: int, small_suit: int, rng: Rng
) -> Lanes:
    """Return the code of a random card that one holder could hand to another, or 0 if there is none.

    Unless `small_suit` is `_ANY_CARD`, it is a small card of that suit.
    """
    movable = scratch(4)
    for suit in range(4):
        free = ~int(proposals.pinned[source, suit]) & int(proposals.allowed[target, suit])
        if small_suit != _ANY_CARD:
            free &= proposals.small_ranks * (suit == small_suit)
        store(movable, suit, load(hands, 4 * source + suit) & free)
    code = random_card(movable, 0, rng)
    return code + (code & proposals.exchanges.second_copies)  # a card's code is its first copy's


@inline
def _joins_pinned_copy(hands: Rows, proposals: Proposals, holder: int, code: Lanes) -> Lanes:
    """Return a mask of the deals in which a holder has both copies of a card, one of them pinned to it."""
    pinned = splat(0)
    for suit in range(4):
        pinned |= in_slot(code, suit) & int(proposals.pinned[holder, suit])
    return (pinned != 0) & holds_both(hands, holder, code, proposals.exchanges.second_copies)


@inline
def _swap_cards(deal: Rows, proposals: Proposals, one: int, other: int, small_suit: int, rng: Rng) -> None:
    """Swap one random card each way between two holders, in the deals where that is possible."""
    exchanges, hands, swapped = proposals.exchanges, scratch(HOLDER_ROWS), scratch(HOLDER_ROWS)
    load_hands(deal, exchanges, swapped)
    going = _movable_card(swapped, proposals, one, other, small_suit, rng)
    coming = _movable_card(swapped, proposals, other, one, small_suit, rng)
    move_card(swapped, one, other, going, exchanges.second_copies)
    move_card(swapped, other, one, coming, exchanges.second_copies)
    fits = (going != 0) & (coming != 0)
    if exchanges.second_copies:  # reject half of the swaps that join a pinned copy, as dealing does
        fits &= ~_joins_pinned_copy(swapped, proposals, other, going) | (random_bits(rng) < 0)
        fits &= ~_joins_pinned_copy(swapped, proposals, one, coming) | (random_bits(rng) < 0)
    copy_rows(swapped, hands, HOLDER_ROWS)
    fits &= take_back(deal, exchanges, hands, 0, rng)[0]
    for row in range(4 * SEATS):
        store_where(fits, deal, DEALT + row, load(swapped, row))


@inline
def _redraw_given_card(deal: Rows, exchanges: Exchanges, number: int, rng: Rng) -> None:
    """Pick again which card one of the exchanged cards was, leaving the hands after the exchange alone."""
    hands, row = scratch(HOLDER_ROWS), exchanges.cards[number, ROW]
    before = load(deal, row)
    load_hands(deal, exchanges, hands)
    fits, _ = take_back(deal, exchanges, hands, 1 << number, rng)
    store(deal, row, where(fits, load(deal, row), before))


@stage
def propose_changes(deals: Buffer, proposals: Proposals, rng: Rng, changed: Buffer) -> None:
    """Write to `changed` a copy of each deal with one random change.

    All 32 deals of a group get the same kind of change. Half of the general swaps move two cards each way.
    """
    drawn = scratch(2)
    for group in range(len(deals)):
        deal = changed[group]
        copy_rows(deals[group], deal, HAND)
        store(drawn, 0, random_below(rng, len(proposals.changes)))
        store(drawn, 1, random_below(rng, 2))
        change = proposals.changes[drawn[0, 0]]
        kind, first, second = change[0], change[1], change[2]
        if kind == SWAP_CARDS or kind >= SWAP_SMALL_CARDS:
            small_suit = max(kind - SWAP_SMALL_CARDS, _ANY_CARD)
            for _ in range(1 + drawn[1, 0] * (kind == SWAP_CARDS)):
                _swap_cards(deal, proposals, first, second, small_suit, rng)
        elif kind == REDRAW_GIVEN_CARD:
            _redraw_given_card(deal, proposals.exchanges, first, rng)
        else:
            code = load(deal, first)
            store(deal, first, load(deal, second))
            store(deal, second, code)


@inline
def _card_free_to_swap(hands: Rows, proposals: Proposals, holder: int, other: int, rng: Rng) -> Lanes:
    """Return a random card of `holder`'s that neither it nor `other` is known to have or to lack, or 0."""
    second_copies, movable = proposals.exchanges.second_copies, scratch(4)
    for suit in range(4):
        pinned = int(proposals.pinned[holder, suit] | proposals.pinned[other, suit])
        allowed = int(proposals.allowed[holder, suit] & proposals.allowed[other, suit])
        free = allowed & ~pinned & ~((pinned >> 1) & second_copies)
        store(movable, suit, load(hands, 4 * holder + suit) & free)
    code = random_card(movable, 0, rng)
    return code + (code & second_copies)


@stage
def swap_dealt_cards(deals: Buffer, proposals: Proposals, most: int, rng: Rng) -> None:
    """Make up to `most` random swaps, in deals whose exchanges have been undone."""
    exchanges, hands, drawn = proposals.exchanges, scratch(HOLDER_ROWS), scratch(2)
    for group in range(len(deals) if len(proposals.pairs) else 0):
        deal = deals[group]
        load_hands(deal, exchanges, hands)
        store(drawn, 0, random_below(rng, most + 1))
        store(drawn, 1, random_below(rng, len(proposals.pairs)))
        for swap in range(drawn[0, 0]):
            one, other = proposals.pairs[drawn[1, swap], 0], proposals.pairs[drawn[1, swap], 1]
            going = _card_free_to_swap(hands, proposals, one, other, rng)
            coming = _card_free_to_swap(hands, proposals, other, one, rng)
            both = (going != 0) & (coming != 0)
            move_card(hands, one, other, going & both, exchanges.second_copies)
            move_card(hands, other, one, coming & both, exchanges.second_copies)
        for row in range(4 * SEATS):
            store(deal, DEALT + row, load(hands, row))


@stage
def make_exchanges(deals: Buffer, proposals: Proposals, doublings: Rows) -> None:
    """Redo the exchanges in deals whose hands are as they were dealt.

    A deal gets a weight of 0 if the result contradicts what is known. `doublings[group]` gets the number of
    times that its weight must be doubled, as `take_back` explains.
    """
    exchanges, hands, no_rng = proposals.exchanges, scratch(HOLDER_ROWS), scratch(RNG_ROWS)
    for group in range(len(deals)):
        deal = deals[group]
        load_hands(deal, exchanges, hands)
        fits = hand_over(deal, exchanges, hands)
        for row in range(4 * SEATS):
            cards, seat, suit = load(hands, row), row >> 2, row & 3
            fits &= (~cards & int(proposals.pinned[seat, suit])) == 0
            fits &= (cards & ~int(proposals.allowed[seat, suit])) == 0
            store(deal, DEALT + row, cards)
        can_be_undone, doubled = take_back(deal, exchanges, hands, 0, no_rng)
        store(deal, WEIGHT, load(deal, WEIGHT) & fits & can_be_undone)
        store(doublings, group, doubled)

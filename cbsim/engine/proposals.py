"""Small random changes to worlds, for Metropolis sampling.

Each kind of change is as likely as its reverse, and keeps to the rules. So by themselves they leave every
world that fits equally likely, and only the ratio of likelihoods decides whether one is accepted.
"""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbsim.core.cards import SEATS, suit_words
from cbsim.engine.buffers import Buffer
from cbsim.engine.exchanges import (
    GIVER,
    HOLDER_ROWS,
    IS_KNOWN,
    ROW,
    Exchanges,
    copy_rows,
    holds_both,
    load_hands,
    move_card,
    take_back,
)
from cbsim.engine.hands import in_slot, random_card
from cbsim.engine.layout import DEALT, HAND
from cbsim.simd.jit import inline, stage
from cbsim.simd.lanes import Rows, load, scratch, splat, store, where
from cbsim.simd.rng import Rng, random_below, random_bits
from cbsim.simd.tracing import Lanes

# The kinds of change.
SWAP_CARDS, REDRAW_GIVEN_CARD, REORDER_GIVEN_CARDS = range(3)


class Proposals(NamedTuple):
    """For compiled code. Build one with `new_proposals`."""

    changes: NDArray[np.int64]  # [change, (kind, first argument, second)]: each group of deals draws one
    pinned: NDArray[np.int16]  # [holder, suit]
    allowed: NDArray[np.int16]  # [holder, suit]
    exchanges: Exchanges


def new_proposals(
    pinned: Sequence[int],
    allowed: Sequence[int],
    holders: Sequence[int],
    exchanges: Exchanges,
) -> Proposals:
    """Return the changes to a world. `pinned` and `allowed` are masks by holder. `holders` may swap."""
    given = exchanges.cards.tolist()
    swaps = [(SWAP_CARDS, *pair) for pair in combinations(holders, 2)]
    redraws = [(REDRAW_GIVEN_CARD, number, 0) for number, card in enumerate(given) if not card[IS_KNOWN]]
    reorderings = [
        (REORDER_GIVEN_CARDS, one[ROW], other[ROW])
        for one, other in combinations(given, 2)
        if one[GIVER] == other[GIVER]
    ]
    changes = 6 * swaps + 2 * redraws + reorderings
    return Proposals(
        np.array(changes, np.int64).reshape(-1, 3),
        np.array(list(map(suit_words, pinned)), np.int16),
        np.array(list(map(suit_words, allowed)), np.int16),
        exchanges,
    )


@inline
def _movable_card(hands: Rows, proposals: Proposals, source: int, target: int, rng: Rng) -> Lanes:
    """Return a random card that one holder could hand to another, or 0."""
    movable = scratch(4)
    for suit in range(4):
        free = ~int(proposals.pinned[source, suit]) & int(proposals.allowed[target, suit])
        store(movable, suit, load(hands, 4 * source + suit) & free)
    code = random_card(movable, 0, rng)
    return code + (code & proposals.exchanges.second_copies)  # a card's code is its first copy's


@inline
def _joins_pinned_copy(hands: Rows, proposals: Proposals, holder: int, code: Lanes) -> Lanes:
    pinned = splat(0)
    for suit in range(4):
        pinned |= in_slot(code, suit) & int(proposals.pinned[holder, suit])
    return (pinned != 0) & holds_both(hands, holder, code, proposals.exchanges.second_copies)


@inline
def _swap_cards(deal: Rows, proposals: Proposals, one: int, other: int, rng: Rng) -> None:
    exchanges, hands, swapped = proposals.exchanges, scratch(HOLDER_ROWS), scratch(HOLDER_ROWS)
    load_hands(deal, exchanges, swapped)
    going, coming = (
        _movable_card(swapped, proposals, one, other, rng),
        _movable_card(swapped, proposals, other, one, rng),
    )
    move_card(swapped, one, other, going, exchanges.second_copies)
    move_card(swapped, other, one, coming, exchanges.second_copies)
    fits = (going != 0) & (coming != 0)
    if exchanges.second_copies:  # half of these are refused, as they are in dealing
        fits &= ~_joins_pinned_copy(swapped, proposals, other, going) | (random_bits(rng) < 0)
        fits &= ~_joins_pinned_copy(swapped, proposals, one, coming) | (random_bits(rng) < 0)
    copy_rows(swapped, hands, HOLDER_ROWS)
    fits &= take_back(deal, exchanges, hands, 0, rng)[0]
    for row in range(4 * SEATS):
        store(deal, DEALT + row, where(fits, load(swapped, row), load(deal, DEALT + row)))


@inline
def _redraw_given_card(deal: Rows, exchanges: Exchanges, number: int, rng: Rng) -> None:
    hands, row = scratch(HOLDER_ROWS), exchanges.cards[number, ROW]
    before = load(deal, row)
    load_hands(deal, exchanges, hands)
    fits, _ = take_back(deal, exchanges, hands, 1 << number, rng)
    store(deal, row, where(fits, load(deal, row), before))


@stage
def propose_changes(deals: Buffer, proposals: Proposals, rng: Rng, changed: Buffer) -> None:
    """Write a copy of each deal with one change. Half of the swaps are of two cards each way."""
    drawn = scratch(2)
    for group in range(len(deals)):
        deal = changed[group]
        copy_rows(deals[group], deal, HAND)
        store(drawn, 0, random_below(rng, len(proposals.changes)))
        store(drawn, 1, random_below(rng, 2))
        change = proposals.changes[drawn[0, 0]]
        kind, first, second = change[0], change[1], change[2]
        if kind == SWAP_CARDS:
            for _ in range(1 + drawn[1, 0]):
                _swap_cards(deal, proposals, first, second, rng)
        elif kind == REDRAW_GIVEN_CARD:
            _redraw_given_card(deal, proposals.exchanges, first, rng)
        else:
            code = load(deal, first)
            store(deal, first, load(deal, second))
            store(deal, second, code)

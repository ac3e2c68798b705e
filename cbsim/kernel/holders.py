"""Counting how often each seat holds each card in a batch of deals, for advice's "who has what"."""

import numpy as np
from numpy.typing import NDArray

from cbsim.kernel.batch import DealBatch
from cbsim.kernel.buffers import Buffer
from cbsim.kernel.hands import pick
from cbsim.kernel.layout import DEALT, HAND, ME, SEATS, WEIGHT
from cbsim.kernel.simd.jit import stage
from cbsim.kernel.simd.lanes import load, sum_lanes
from cbsim.kernel.small_cards import SmallCards, turns_of_small_cards
from cbsim.rules.cards import SUIT_SHIFT, WHOLE_SUIT

NO_HOLDERS = np.zeros((SEATS, 4, SUIT_SHIFT), np.int64)


def count_holders(batch: DealBatch, in_play: bool, small: SmallCards | None = None) -> NDArray[np.int64]:
    """Return the total weight of the deals in which a seat has a card, as [turns after ours, suit, bit].

    It counts the hands as they were dealt. With `in_play`, it counts them as they were at the opening lead,
    after any passing, and the suits are in slots, with trumps first. Cards that were played as an x are left
    out.
    """
    counts = NO_HOLDERS.copy()
    _count_holders(batch.rows, HAND if in_play else DEALT, counts)
    for turn, seat in turns_of_small_cards(small).items() if small else ():
        codes, turns = batch.played[:, turn], (seat - batch.asking_seats) % SEATS
        place = turns, codes >> SUIT_SHIFT, np.bitwise_count((codes & WHOLE_SUIT) - 1)
        np.subtract.at(counts, place, batch.weights[: batch.size])
    return counts


@stage
def _count_holders(deals: Buffer, first_row: int, counts: NDArray[np.int64]) -> None:
    for group in range(len(deals)):
        deal = deals[group]
        weight = load(deal, WEIGHT)
        for turn in range(SEATS):
            for suit in range(4):
                cards = pick(deal, first_row + suit, (load(deal, ME) + turn) & 3, 4)
                for bit in range(SUIT_SHIFT):
                    counts[turn, suit, bit] += sum_lanes(weight & ((cards & (1 << bit)) != 0))

"""Counting who has each card, over a batch of worlds."""

import numpy as np
from numpy.typing import NDArray

from cbsim.core.cards import SEATS, SUIT_SHIFT
from cbsim.engine.batch import DealBatch
from cbsim.engine.buffers import Buffer
from cbsim.engine.hands import pick
from cbsim.engine.layout import DEALT, HAND, ME, WEIGHT
from cbsim.simd.jit import stage
from cbsim.simd.lanes import load, sum_lanes

NO_HOLDERS = np.zeros((SEATS, 4, SUIT_SHIFT), np.int64)


def count_holders(batch: DealBatch, in_play: bool) -> NDArray[np.int64]:
    """Return the weight of the deals in which a seat has a card, as [turn after ours, suit, bit].

    That is as the cards were dealt, or if they are `in_play`, as they were when it began and by slot.
    """
    counts = NO_HOLDERS.copy()
    _count_holders(batch.rows, HAND if in_play else DEALT, counts)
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

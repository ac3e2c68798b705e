"""The stage that reads off how each deal went for the seat that asked."""

import numpy as np
from numpy.typing import NDArray

from cbsim.cards import SEATS
from cbsim.engine import deals as rows
from cbsim.engine.deals import SUIT_SHIFT, Deals, pick
from cbsim.engine.jit import kernel
from cbsim.engine.lanes import Rows, anywhere, each, load, store, total, where

# What is kept of every deal. MARGIN is the seat's score times three, less the other three scores.
SCORE, MARGIN, WIN, MAKE = range(4)
MEASURES = 4

# What is only counted: deals by tricks taken, then tricks by the card that won them.
BY_CARD = 14  # + 13 * suit + rank
COUNTS = BY_CARD + 52


@kernel
def tally(deals: Deals, outcomes: Rows, counts: NDArray[np.int64]) -> None:
    """Write `outcomes[measure, group]`, and add each deal's weight to the counts."""
    for group in range(len(deals)):
        deal = deals[group]
        me, weight = load(deal, rows.ME), load(deal, rows.WEIGHT)
        score, tricks, everyone = pick(deal, rows.SCORE, me), pick(deal, rows.TRICKS, me), each(0)
        for seat in range(SEATS):
            everyone += load(deal, rows.SCORE + seat)
        store(outcomes[SCORE], group, score)
        store(outcomes[MARGIN], group, SEATS * score - everyone)
        store(outcomes[WIN], group, load(deal, rows.WIN))
        store(outcomes[MAKE], group, pick(deal, rows.MADE, me))
        for taken in range(BY_CARD):
            counts[taken] += total(weight & (tricks == taken))
        for suit in range(4):
            mine = each(0)
            for seat in range(SEATS):
                mine = where(me == seat, load(deal, rows.HAND + 4 * seat + suit), mine)
            winners = mine & load(deal, rows.WINNERS + suit)
            for rank in range(SUIT_SHIFT):
                if anywhere((mine & 1 << rank) != 0):
                    counts[BY_CARD + 13 * suit + rank] += total(weight & ((winners & 1 << rank) != 0))

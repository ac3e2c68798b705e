"""The stage that reads off how each deal went for the seat that asked."""

import numpy as np
from numpy.typing import NDArray

from cbsim.cards import SEATS
from cbsim.engine import deals as rows
from cbsim.engine.deals import SUIT_SHIFT, Deals, pick
from cbsim.engine.jit import inline, kernel
from cbsim.engine.lanes import Lanes, Rows, anywhere, load, store, total
from cbsim.engine.llvm import LANES
from cbsim.engine.rules import TrickRules

# What is kept of every deal. MARGIN is three times the seat's lead over its opponents' mean.
SCORE, MARGIN, WIN = range(3)
MEASURES = 3

# What is only counted, by weight.
BY_TRICKS = 0  # + the tricks taken
BY_EVENT = 14  # + its bit's number
BY_CARD = BY_EVENT + 8  # + 13 * (4 * trump suit + slot) + its bit's number: deals in which the card won
BY_HAUL = BY_CARD + 16 * SUIT_SHIFT  # + the haul; these go on to the end of the counts


@inline
def _worth(deal: Rows, seat: Lanes, bag: int) -> Lanes:
    """A score, less what the bags that it adds will cost later."""
    return pick(deal, rows.SCORE, seat) - bag * (
        pick(deal, rows.NEXT_BAGS, seat) - pick(deal, rows.BAGS, seat)
    )


@kernel
def tally(deals: Deals, rules: TrickRules, bag: int, outcomes: Rows, counts: NDArray[np.int64]) -> None:
    """Write `outcomes[measure, group]`, and add each deal's weight to the counts."""
    for group in range(len(deals)):
        deal = deals[group]
        me, weight = load(deal, rows.ME), load(deal, rows.WEIGHT)
        score = pick(deal, rows.SCORE, me)
        margin = 3 * _worth(deal, me, bag)
        for turn in range(1, SEATS):
            margin -= _worth(deal, me + (1 if rules.partners else turn) & 3, bag)
        store(outcomes[SCORE], group, score)
        store(outcomes[MARGIN], group, -margin if rules.low_wins else margin)
        store(outcomes[WIN], group, load(deal, rows.WIN))
        tricks, events = pick(deal, rows.TRICKS, me), pick(deal, rows.EVENTS, me)
        for taken in range(rules.tricks + 1):
            counts[BY_TRICKS + taken] += total(weight & (tricks == taken))
        for event in range(BY_CARD - BY_EVENT):
            counts[BY_EVENT + event] += total(weight & ((events & 1 << event) != 0))
        for slots in range(16):
            winners = load(deal, rows.WINNERS + slots % 4) & (load(deal, rows.TRUMP_SUIT) == slots // 4)
            for bit in range(SUIT_SHIFT if anywhere(winners != 0) else 0):
                if anywhere((winners & 1 << bit) != 0):
                    counts[BY_CARD + SUIT_SHIFT * slots + bit] += total(weight & ((winners & 1 << bit) != 0))
        for lane in range(LANES if len(counts) > BY_HAUL else 0):
            haul = deal[rows.HAUL + deal[rows.ME, lane], lane]
            counts[min(BY_HAUL + haul, len(counts) - 1)] += deal[rows.WEIGHT, lane]

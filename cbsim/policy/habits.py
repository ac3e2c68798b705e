"""Habits: fixed quirks that a user can give a policy, as in `strong:offset=-1,aces=first`.

A habit of bidding changes the count of tricks that the policy bids from. A habit of leading narrows the legal
cards from which it then chooses, unless that would leave none.
"""

import numpy as np

from cbsim.kernel.simd.jit import Prototype
from cbsim.kernel.simd.lanes import (
    Lanes,
    Rows,
    any_lane,
    bit_number,
    highest,
    load,
    lowest,
    maximum,
    minimum,
    popcount,
    splat,
    store,
    where,
)
from cbsim.kernel.simd.tracing import traced
from cbsim.kernel.table import HELD, LEGAL, PLACE_BID, PLACE_POLICY, PLACE_TRICKS
from cbsim.policy.choosers import EXAMPLE_ROWS
from cbsim.policy.network import ONE
from cbsim.policy.policy import HABIT_ACES, HABIT_LONG, HABIT_MADE, LEAD_LAST, Settings, policy_setting
from cbsim.rules.cards import ACE
from cbsim.rules.ranking import TRUMP

# The play calls `narrow_leads` by address, so it is compiled only for a policy with such a habit.
NARROWING_PROTOTYPE = Prototype(EXAMPLE_ROWS, np.zeros((2, 2), np.int64))
call_narrowing = NARROWING_PROTOTYPE.call


@traced
def habitual_bid(tricks: Lanes, legal_bids: Lanes, offset: Lanes, fixed: Lanes) -> Lanes:
    """Return the count of tricks from which a seat bids, once its habits are applied.

    `offset` is added to its bid, and `fixed`, unless 0, replaces it. Counts are in fixed point, with `ONE`
    for one trick.
    """
    # The offset applies to the bid that would have been made, so the count is first made a legal one.
    lowest_bid, highest_bid = bit_number(lowest(legal_bids)), bit_number(highest(legal_bids))
    tricks = minimum(maximum(tricks, lowest_bid * ONE), highest_bid * ONE)
    return where(fixed != 0, fixed * ONE, minimum(tricks + offset * ONE, 16 * ONE))


@traced
def _narrow(table: Rows, habit: Lanes, in_1: Lanes, in_2: Lanes, in_3: Lanes) -> None:
    """Keep just these cards of the three side suits for LEAD_FIRST, or all the other cards for LEAD_LAST."""
    avoid = habit == LEAD_LAST
    trumps = load(table, LEGAL + TRUMP) & avoid
    in_1 = load(table, LEGAL + 1) & (in_1 ^ avoid)
    in_2 = load(table, LEGAL + 2) & (in_2 ^ avoid)
    in_3 = load(table, LEGAL + 3) & (in_3 ^ avoid)
    applies = (habit != 0) & ((trumps | in_1 | in_2 | in_3) != 0)
    store(table, LEGAL + TRUMP, where(applies, trumps, load(table, LEGAL + TRUMP)))
    store(table, LEGAL + 1, where(applies, in_1, load(table, LEGAL + 1)))
    store(table, LEGAL + 2, where(applies, in_2, load(table, LEGAL + 2)))
    store(table, LEGAL + 3, where(applies, in_3, load(table, LEGAL + 3)))


def narrow_leads(table: Rows, settings: Settings) -> None:
    """Narrow the leader's LEGAL rows to the cards that its habits allow."""
    policy = load(table, PLACE_POLICY)
    low_when_made = policy_setting(settings, policy, HABIT_MADE)
    aces = policy_setting(settings, policy, HABIT_ACES)
    long_suit = policy_setting(settings, policy, HABIT_LONG)
    if not any_lane((low_when_made | aces | long_suit) != 0):
        return
    held_1, held_2, held_3 = load(table, HELD + 1), load(table, HELD + 2), load(table, HELD + 3)
    is_made = load(table, PLACE_TRICKS) >= load(table, PLACE_BID)
    lowest_rank = lowest(held_1 | held_2 | held_3)
    _narrow(table, low_when_made & is_made, lowest_rank, lowest_rank, lowest_rank)
    _narrow(table, aces, splat(ACE), splat(ACE), splat(ACE))
    length_1, length_2, length_3 = popcount(held_1), popcount(held_2), popcount(held_3)
    longest = maximum(length_1, maximum(length_2, length_3))
    _narrow(table, long_suit, length_1 == longest, length_2 == longest, length_3 == longest)

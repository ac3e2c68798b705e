"""Habits of calling and of leading.

A habit of leading narrows the cards from which a policy then chooses, unless that leaves none.
"""

from cbsim.engine.deals import ACE
from cbsim.engine.jit import inline
from cbsim.engine.lanes import (
    Lanes,
    Rows,
    anywhere,
    count,
    each,
    highest,
    least,
    load,
    lowest,
    most,
    store,
    where,
)
from cbsim.engine.network import ONE_BITS
from cbsim.engine.policy import ACES, FIRST, LAST, LONG_SUIT, LOW_WHEN_MADE, Lineup, setting
from cbsim.engine.rules import TRUMP
from cbsim.engine.table import CALL, HELD, LEGAL, POLICY, TAKEN


@inline
def habitual_worth(worth: Lanes, offered: Lanes, offset: Lanes, fixed: Lanes) -> Lanes:
    """The offset applies to the call that would have been made, so the worth is first made a legal one."""
    worth = least(
        most(worth, count(lowest(offered) - 1) << ONE_BITS), count(highest(offered) - 1) << ONE_BITS
    )
    return where(fixed != 0, fixed << ONE_BITS, least(worth + (offset << ONE_BITS), 16 << ONE_BITS))


@inline
def _narrow(table: Rows, when: Lanes, one: Lanes, two: Lanes, three: Lanes) -> None:
    """Keep just these cards of the three side suits where `when` is FIRST, or all others where it is LAST."""
    flip = when == LAST
    trumps = load(table, LEGAL + TRUMP) & flip
    one = load(table, LEGAL + 1) & (one ^ flip)
    two = load(table, LEGAL + 2) & (two ^ flip)
    three = load(table, LEGAL + 3) & (three ^ flip)
    applies = (when != 0) & ((trumps | one | two | three) != 0)
    store(table, LEGAL + TRUMP, where(applies, trumps, load(table, LEGAL + TRUMP)))
    store(table, LEGAL + 1, where(applies, one, load(table, LEGAL + 1)))
    store(table, LEGAL + 2, where(applies, two, load(table, LEGAL + 2)))
    store(table, LEGAL + 3, where(applies, three, load(table, LEGAL + 3)))


@inline
def narrow_leads(table: Rows, lineup: Lineup) -> None:
    policy = load(table, POLICY)
    low, aces, long = (
        setting(lineup, policy, LOW_WHEN_MADE),
        setting(lineup, policy, ACES),
        setting(lineup, policy, LONG_SUIT),
    )
    if not anywhere((low | aces | long) != 0):
        return
    one, two, three = load(table, HELD + 1), load(table, HELD + 2), load(table, HELD + 3)
    smallest = lowest(one | two | three)
    _narrow(
        table, (low != 0) & (load(table, TAKEN) >= load(table, CALL)) & FIRST, smallest, smallest, smallest
    )
    _narrow(table, aces, each(ACE), each(ACE), each(ACE))
    longest = most(count(one), most(count(two), count(three)))
    _narrow(table, long, count(one) == longest, count(two) == longest, count(three) == longest)

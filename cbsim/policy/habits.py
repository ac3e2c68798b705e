"""Habits: fixed quirks that a user can give a policy, as in `strong:offset=-1,aces=first`.

A habit of bidding changes the count of tricks that the policy bids from. A habit of leading narrows the legal
cards from which it then chooses, unless that would leave none. There are three: `aces` for side aces, `long`
for the longest side suit, and `made` for leading low once the bid is made. Only Call Break allows habits.

To add a habit of leading, give it a field in `Habits`, a column beside HABIT_MADE, its words in `_WORDS`, and
a call of `_narrow` in `narrow_leads`. Then describe it in docs/players.md.
"""

from functools import reduce
from operator import or_
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbsim.errors import InputError
from cbsim.kernel.simd.jit import Prototype
from cbsim.kernel.simd.lanes import (
    Lanes,
    Operand,
    Rows,
    bit_number,
    highest,
    load,
    lowest,
    maximum,
    minimum,
    popcount,
    store_where,
    table_entry,
    where,
)
from cbsim.kernel.simd.tracing import traced
from cbsim.kernel.table import HELD, LEGAL, PLACE_BID, PLACE_POLICY, PLACE_TRICKS
from cbsim.policy.choosers import EXAMPLE_ROWS
from cbsim.policy.network import ONE
from cbsim.rules.cards import ACE
from cbsim.rules.numbers import read_count
from cbsim.words import listed, quoted


class Habits(NamedTuple):
    """A policy's habits, named as users write them. Zero means that it lacks that habit."""

    # Of bidding.
    offset: int = 0  # add this to every bid
    call: int = 0  # always bid this
    # Of leading. LEAD_FIRST leads those cards whenever it can, and LEAD_LAST only when it must.
    aces: int = 0  # when to lead a side ace
    long: int = 0  # when to lead the longest side suit
    made: int = 0  # lead the lowest side card once the bid is made

    @property
    def change_leads(self) -> bool:
        return any(getattr(self, name) for name in _WORDS)


NO_HABITS = Habits()
# Each field's column in `Lineup.settings`.
HABIT_OFFSET, HABIT_CALL, HABIT_ACES, HABIT_LONG, HABIT_MADE = range(len(Habits._fields))

LEAD_FIRST, LEAD_LAST = 1, 2
_FIRST_OR_LAST = {"first": LEAD_FIRST, "last": LEAD_LAST}
# What a user may write for each habit of leading.
_WORDS = {"aces": _FIRST_OR_LAST, "long": _FIRST_OR_LAST, "made": {"low": LEAD_FIRST}}
_LARGEST_OFFSET = 12

# The play calls `narrow_leads` by address, so it is compiled only for a policy with such a habit.
NARROWING_PROTOTYPE = Prototype(EXAMPLE_ROWS, np.zeros((2, 2), np.int64))
call_narrowing = NARROWING_PROTOTYPE.call


def read_habit(name: str, written: str, bids: range) -> int:
    """Return the value of a field of `Habits`, from what a user wrote. `bids` are those that are legal."""
    if name == "offset":
        return read_count(written, name, -_LARGEST_OFFSET, _LARGEST_OFFSET)
    if name == "call":
        return read_count(written, name, bids[0], bids[-1])
    if written not in _WORDS[name]:
        raise InputError(f"{name} can be {listed(_WORDS[name], 'or')}, not {quoted(written)}.")
    return _WORDS[name][written]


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
def _narrow(table: Rows, habit: Lanes, trumps: Operand, in_1: Operand, in_2: Operand, in_3: Operand) -> None:
    """Keep just the given cards legal for LEAD_FIRST, or all the other cards for LEAD_LAST.

    `trumps` and `in_1` to `in_3` are the habit's cards in each suit, as bits. A mask selects a whole suit.
    """
    avoid = habit == LEAD_LAST
    kept = [
        load(table, LEGAL + slot) & (avoid ^ cards) for slot, cards in enumerate((trumps, in_1, in_2, in_3))
    ]
    applies = (habit != 0) & (reduce(or_, kept) != 0)
    for slot, cards in enumerate(kept):
        store_where(applies, table, LEGAL + slot, cards)


def narrow_leads(table: Rows, settings: NDArray[np.int64]) -> None:
    """Narrow the leader's LEGAL rows to the cards that its habits allow.

    Each habit chooses among the cards that the one before left, so the first here takes priority.
    """
    policy = load(table, PLACE_POLICY)
    held_1, held_2, held_3 = load(table, HELD + 1), load(table, HELD + 2), load(table, HELD + 3)

    is_made = load(table, PLACE_TRICKS) >= load(table, PLACE_BID)
    low = lowest(held_1 | held_2 | held_3)
    _narrow(table, table_entry(settings, policy, HABIT_MADE) & is_made, 0, low, low, low)

    _narrow(table, table_entry(settings, policy, HABIT_ACES), 0, ACE, ACE, ACE)

    length_1, length_2, length_3 = popcount(held_1), popcount(held_2), popcount(held_3)
    longest = maximum(length_1, maximum(length_2, length_3))
    long_suit = table_entry(settings, policy, HABIT_LONG)
    _narrow(table, long_suit, 0, length_1 == longest, length_2 == longest, length_3 == longest)

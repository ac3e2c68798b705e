"""What the seat to play can work out from the table, for `basic` and the dense networks.

A card is *unseen* if it is neither played nor in the hand. A *threat* is an unseen card that a seat still to
play in this trick may hold. A *master* is a card that no unseen card of its suit beats.

A `slot` is a suit, numbered so that trumps are 0. A `place` is a seat's position in the trick, from 0 for the
leader.
"""

from cbsim.kernel.layout import ACROSS, NIL_BID, SEATS
from cbsim.kernel.simd.jit import inline
from cbsim.kernel.simd.lanes import Lanes, Rows, above, load, splat, up_to, where
from cbsim.kernel.simd.tracing import traced
from cbsim.kernel.table import (
    BEST_LED,
    BEST_RUFF,
    CAN_HOLD,
    HELD,
    LED,
    LEGAL,
    PLACE_BID,
    PLACE_TRICKS,
    UNPLAYED,
    WINNING_PLACE,
)
from cbsim.rules.ranking import TRUMP
from cbsim.rules.trick_rules import NO_TRUMPS, TrickRules

# Under an overtrick limit, a seat starts to duck once its bid is made. With a limit of LOOSE_LIMIT or more,
# it waits until it is NEAR_LIMIT tricks from the limit. In duplicate deals with limits of 2 to 5, these did
# better for `strong` than ducking earlier or later.
LOOSE_LIMIT, NEAR_LIMIT = 4, 2


@traced
def without_top(cards: Lanes) -> Lanes:
    return cards & (up_to(cards) >> 1)


@traced
def unseen(table: Rows, slot: int) -> Lanes:
    return load(table, UNPLAYED + slot) & ~load(table, HELD + slot)


@traced
def may_hold(table: Rows, place: int, slot: int) -> Lanes:
    """Return the unseen cards of a suit that another seat could hold, given what it has played."""
    return load(table, CAN_HOLD + 4 * slot + place) & unseen(table, slot)


@inline
def threats(table: Rows, place: int, slot: int) -> Lanes:
    cards = splat(0)
    for later in range(place + 1, SEATS):
        cards |= may_hold(table, later, slot)
    return cards


@inline
def later_seat_may_ruff(table: Rows, place: int, slot: int) -> Lanes:
    """Return a mask: a seat still to play is known to be void in this suit, and may have a trump."""
    may_ruff = splat(0)
    for later in range(place + 1, SEATS):
        may_ruff |= (may_hold(table, later, slot) == 0) & (may_hold(table, later, TRUMP) != 0)
    return may_ruff


@inline
def winning_cards(table: Rows, rules: TrickRules, place: int, slot: int) -> Lanes:
    """Return the legal cards of a suit that would be winning the trick if played now."""
    legal = load(table, LEGAL + slot)
    if place == 0:
        return legal
    best_ruff = load(table, BEST_RUFF)
    by_following = above(load(table, BEST_LED)) & (best_ruff == 0)
    by_ruffing = above(best_ruff) if slot == TRUMP and rules.ruff != NO_TRUMPS else splat(0)
    return legal & where(load(table, LED) == slot, by_following, by_ruffing)


@inline
def winning_place(table: Rows, place: int) -> Lanes:
    """Return the place that is winning the trick, which before the lead is the leader's."""
    return load(table, WINNING_PLACE) if place else splat(0)


@inline
def partner_is_winning(table: Rows, rules: TrickRules, place: int) -> Lanes:
    return load(table, WINNING_PLACE) == place - ACROSS if rules.partners else splat(0)


@inline
def wants_no_tricks(table: Rows, rules: TrickRules, place: int) -> Lanes:
    """Return a mask of the deals in which another trick would hurt a seat.

    That is always so where the lowest score wins. Otherwise it is so for a nil that is still alive, and for a
    bid that is made but would be lost by overtricks.
    """
    if rules.low_wins:
        return splat(-1)
    bid, tricks = load(table, PLACE_BID + place), load(table, PLACE_TRICKS + place)
    limit = rules.overtrick_limit
    if limit:
        safe_overtricks = limit - NEAR_LIMIT if limit >= LOOSE_LIMIT else 0
        return (tricks >= bid + safe_overtricks) & (tricks < bid + limit)
    return tricks == bid if rules.exact_bids else (bid == NIL_BID) & (tricks == 0)

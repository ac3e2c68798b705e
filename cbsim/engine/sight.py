"""What a policy can work out from the table."""

from cbsim.cards import SEATS
from cbsim.engine.deals import NIL
from cbsim.engine.jit import inline
from cbsim.engine.lanes import Lanes, Rows, above, each, load, where
from cbsim.engine.rules import NO_TRUMPS, TRUMP, TrickRules
from cbsim.engine.table import BEST_LED, BEST_RUFF, CALL, CAN_HOLD, HELD, LED, LEGAL, TAKEN, UNPLAYED, WINNING


@inline
def winning_cards(table: Rows, rules: TrickRules, place: int, suit: int) -> Lanes:
    """The legal cards of a suit that would take the lead in the trick."""
    legal = load(table, LEGAL + suit)
    if place == 0:
        return legal
    best_ruff = load(table, BEST_RUFF)
    ruffing = above(best_ruff) if suit == TRUMP and rules.ruff != NO_TRUMPS else each(0)
    return legal & where(load(table, LED) == suit, above(load(table, BEST_LED)) & (best_ruff == 0), ruffing)


@inline
def unseen(table: Rows, suit: int) -> Lanes:
    """The cards of a suit that are neither played nor in the hand."""
    return load(table, UNPLAYED + suit) & ~load(table, HELD + suit)


@inline
def may_hold(table: Rows, place: int, suit: int) -> Lanes:
    """The cards of a suit that another place may hold, for all that the seat to play knows."""
    return load(table, CAN_HOLD + 4 * suit + place) & unseen(table, suit)


@inline
def threats(table: Rows, place: int, suit: int) -> Lanes:
    """The cards of a suit that the seats still to play may hold."""
    cards = each(0)
    for later in range(place + 1, SEATS):
        cards |= may_hold(table, later, suit)
    return cards


@inline
def wants_no_tricks(table: Rows, rules: TrickRules, place: int) -> Lanes:
    call, taken = load(table, CALL + place), load(table, TAKEN + place)
    if rules.low_wins:
        return each(-1)
    return taken == call if rules.exact else (call == NIL) & (taken == 0)


@inline
def partner_is_winning(table: Rows, rules: TrickRules, place: int) -> Lanes:
    return load(table, WINNING) == place - 2 if rules.partners else each(0)

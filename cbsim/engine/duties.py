"""Which cards are legal, and what a card shows about the hand that it came from."""

from cbsim.cards import SEATS
from cbsim.engine import deals
from cbsim.engine.deals import SUIT_SHIFT, WHOLE_SUIT, in_slot, pick
from cbsim.engine.jit import inline
from cbsim.engine.lanes import Lanes, Rows, above, each, load, prefer, store, where
from cbsim.engine.rules import (
    BEAT_NEVER,
    BEAT_UNLESS_TRUMPED,
    LEAD_BROKEN,
    LEAD_NOT_FIRST,
    RUFF_ALWAYS,
    RUFF_OPTIONAL,
    TRUMP,
    TrickRules,
)
from cbsim.engine.table import (
    BEST_LED,
    BEST_RUFF,
    BROKEN,
    CAN_HOLD,
    HELD,
    LED,
    LEGAL,
    UNPLAYED,
    close_trick,
    counters_in,
    points_of,
    put_down,
    take_from,
)


@inline
def must_beat(table: Rows, rules: TrickRules) -> Lanes:
    """The ranks of the suit led from which a seat must play if it can."""
    beating = above(load(table, BEST_LED))
    if rules.beat == BEAT_UNLESS_TRUMPED:
        beating &= load(table, BEST_RUFF) == 0
    return each(0) if rules.beat == BEAT_NEVER else beating


@inline
def must_ruff(table: Rows, rules: TrickRules) -> Lanes:
    """The trumps from which a void seat must play if it can."""
    return each(0) if rules.ruff >= RUFF_OPTIONAL else above(load(table, BEST_RUFF))


@inline
def trump_lead_barred(table: Rows, rules: TrickRules, turn: int) -> Lanes:
    if rules.trump_lead >= LEAD_BROKEN:
        return ~load(table, BROKEN)
    return each(-1 if rules.trump_lead == LEAD_NOT_FIRST and turn == 0 else 0)


@inline
def _may_lead(table: Rows, rules: TrickRules, turn: int) -> None:
    side_cards = each(0)
    for suit in range(1, 4):
        store(table, LEGAL + suit, load(table, HELD + suit))
        side_cards |= load(table, HELD + suit)
    barred = trump_lead_barred(table, rules, turn) & (side_cards != 0)
    store(table, LEGAL + TRUMP, load(table, HELD + TRUMP) & ~barred)


@inline
def _may_follow(table: Rows, rules: TrickRules) -> None:
    trumps = load(table, HELD + TRUMP)
    led = load(table, LED)
    followers = pick(table, HELD, led)
    follow = prefer(followers & must_beat(table, rules), followers)
    ruff = trumps & must_ruff(table, rules)
    if rules.ruff == RUFF_ALWAYS:
        ruff = prefer(ruff, trumps)
    free = (followers | ruff) == 0
    for suit in range(1, 4):
        store(table, LEGAL + suit, where(free, load(table, HELD + suit), follow & (led == suit)))
    store(table, LEGAL + TRUMP, where(followers == 0, prefer(ruff, trumps), follow & (led == TRUMP)))


@inline
def _keep_to_the_opening(table: Rows, rules: TrickRules, turn: int) -> None:
    harmless = each(0)
    for suit in range(4):
        harmless |= load(table, LEGAL + suit) & ~counters_in(rules, suit)
    for suit in range(4):
        allowed = ~counters_in(rules, suit) | (harmless == 0) if turn else in_slot(each(rules.opening), suit)
        store(table, LEGAL + suit, load(table, LEGAL + suit) & allowed)


@inline
def pick_up(hands: Rows, table: Rows, rules: TrickRules, turn: int) -> None:
    """Lay out the hand of the seat to play, and its legal cards."""
    for suit in range(4):
        store(table, HELD + suit, load(hands, 4 * suit + turn % SEATS))
    if turn % SEATS:
        _may_follow(table, rules)
    else:
        _may_lead(table, rules, turn)
    if rules.opening and turn < SEATS:
        _keep_to_the_opening(table, rules, turn)
    if rules.twins:  # two copies are one option
        for suit in range(4):
            store(table, LEGAL + suit, load(table, LEGAL + suit) & ~rules.twins)


@inline
def note_denials(table: Rows, rules: TrickRules, turn: int, suit: Lanes, card: Lanes) -> None:
    """Strike out every card that, if the seat held it, would have made this play illegal."""
    place = turn % SEATS
    if place == 0:
        only_trumps = trump_lead_barred(table, rules, turn) & (suit == TRUMP)
        for side in range(1, 4):
            row = CAN_HOLD + 4 * side + place
            store(table, row, load(table, row) & ~only_trumps)
        return
    led, beating, ruffing = load(table, LED), must_beat(table, rules), must_ruff(table, rules)
    followers = where(suit == led, beating & ((card & beating) == 0), -1)
    trumps = ruffing & ((card & ruffing & (suit == TRUMP)) == 0)
    if rules.ruff == RUFF_ALWAYS:
        trumps |= suit != TRUMP
    for other in range(4):
        denied = followers & (led == other)
        if other == TRUMP:
            denied |= trumps & (suit != led)
        if rules.opening and turn < SEATS:
            denied |= (points_of(rules, suit, card) != 0) & ~counters_in(rules, other)
        row = CAN_HOLD + 4 * other + place
        store(table, row, load(table, row) & ~denied)


@inline
def advance(deal: Rows, hands: Rows, table: Rows, rules: TrickRules, turn: int, remember: bool) -> None:
    """Play the card written down for this turn. Random play need not `remember` what cards show."""
    code = load(deal, deals.PLAYED + turn)
    suit, card = code >> SUIT_SHIFT, code & WHOLE_SUIT
    if remember:
        note_denials(table, rules, turn, suit, card)
        take_from(table, UNPLAYED, 1, rules, suit, card)
    put_down(hands, table, rules, turn % SEATS, suit, card)
    if turn % SEATS == SEATS - 1:
        close_trick(deal, hands, table, rules, remember)

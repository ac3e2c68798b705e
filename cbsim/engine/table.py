"""The table during play: what every seat can see, and the rules that change it.

Seats are held by their place in the trick, and rotate after each one so that the leader is place 0.
The hands are kept in rows of their own. A policy is given only the table, on which `pick_up` lays the
hand of the seat to play, so it has no way to see another.
"""

from cbsim.cards import SEATS
from cbsim.engine import deals
from cbsim.engine.deals import SUIT_SHIFT, WHOLE_SUIT, pick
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

SEAT = 0  # + place, as are the next three
TAKEN = 4
POLICY = 8
CALL = 12
CAN_HOLD = 16  # + 4 * suit + place: the ranks that its play has not denied
UNPLAYED = 32  # + suit
HELD = 36  # + suit: the hand of the seat to play
LEGAL = 40  # + suit: the cards that it may play
# LED lies between the two rows that each trick clears, or LLVM merges them into a slower memset.
BEST_LED = 44  # the best card so far of the suit led
LED = 45  # that suit
BEST_RUFF = 46  # the best trump played on another suit, if any
WINNING = 47  # the place that is winning the trick
TABLE_ROWS = 48
HAND_ROWS = 16  # the hands are indexed 4 * suit + place


@inline
def sit_down(deal: Rows, hands: Rows, table: Rows) -> None:
    for seat in range(SEATS):
        store(table, SEAT + seat, seat)
        store(table, TAKEN + seat, 0)
        store(table, POLICY + seat, load(deal, deals.POLICY + seat))
        store(table, CALL + seat, load(deal, deals.CALL + seat))
        for suit in range(4):
            store(hands, 4 * suit + seat, load(deal, deals.HAND + 4 * seat + suit))
            store(table, CAN_HOLD + 4 * suit + seat, WHOLE_SUIT)
    for suit in range(4):
        store(table, UNPLAYED + suit, WHOLE_SUIT)
        store(table, BEST_LED + suit, 0)
        store(deal, deals.WINNERS + suit, 0)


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
    return each(0) if rules.ruff == RUFF_OPTIONAL else above(load(table, BEST_RUFF))


@inline
def trump_lead_barred(table: Rows, rules: TrickRules, turn: int) -> Lanes:
    if rules.trump_lead == LEAD_BROKEN:
        return load(table, UNPLAYED + TRUMP) == WHOLE_SUIT
    return each(-1 if rules.trump_lead == LEAD_NOT_FIRST and turn == 0 else 0)


@inline
def pick_up(hands: Rows, table: Rows, rules: TrickRules, turn: int) -> None:
    """Lay out the hand of the seat to play, and its legal cards."""
    place = turn % SEATS
    for suit in range(4):
        store(table, HELD + suit, load(hands, 4 * suit + place))
    trumps = load(table, HELD + TRUMP)
    if place == 0:
        side_cards = each(0)
        for suit in range(1, 4):
            store(table, LEGAL + suit, load(table, HELD + suit))
            side_cards |= load(table, HELD + suit)
        store(
            table, LEGAL + TRUMP, where(trump_lead_barred(table, rules, turn) & (side_cards != 0), 0, trumps)
        )
        return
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
        row = CAN_HOLD + 4 * other + place
        store(table, row, load(table, row) & ~denied)


@inline
def put_down(hands: Rows, table: Rows, place: int, suit: Lanes, card: Lanes) -> None:
    for other in range(4):
        kept = ~(card & (suit == other))
        store(hands, 4 * other + place, load(hands, 4 * other + place) & kept)
        store(table, UNPLAYED + other, load(table, UNPLAYED + other) & kept)
    if place == 0:
        store(table, LED, suit)
    led, best_led, best_ruff = load(table, LED), load(table, BEST_LED), load(table, BEST_RUFF)
    tops_led = (suit == led) & (card > best_led)
    tops_ruff = (suit != led) & (suit == TRUMP) & (card > best_ruff)
    store(table, WINNING, where(tops_ruff | tops_led & (best_ruff == 0), place, load(table, WINNING)))
    store(table, BEST_LED, where(tops_led, card, best_led))
    store(table, BEST_RUFF, where(tops_ruff, card, best_ruff))


@inline
def rotate(rows: Rows, first: int, end: int, by: Lanes) -> None:
    """In each run of four rows, bring the one at index `by` to the front."""
    one, two = (by & 1) != 0, by > 1
    for row in range(first, end, 4):
        a, b, c, d = load(rows, row), load(rows, row + 1), load(rows, row + 2), load(rows, row + 3)
        a, b, c, d = where(one, b, a), where(one, c, b), where(one, d, c), where(one, a, d)
        store(rows, row, where(two, c, a))
        store(rows, row + 1, where(two, d, b))
        store(rows, row + 2, where(two, a, c))
        store(rows, row + 3, where(two, b, d))


@inline
def close_trick(deal: Rows, hands: Rows, table: Rows, remember: bool) -> None:
    """Give the trick to its winner, who moves to place 0."""
    ruff, winning = load(table, BEST_RUFF), load(table, WINNING)
    suit, card = where(ruff != 0, TRUMP, load(table, LED)), prefer(ruff, load(table, BEST_LED))
    for other in range(4):
        store(deal, deals.WINNERS + other, load(deal, deals.WINNERS + other) | card & (suit == other))
    rotate(hands, 0, HAND_ROWS, winning)
    rotate(table, SEAT, UNPLAYED if remember else CALL, winning)
    store(table, TAKEN, load(table, TAKEN) + 1)
    store(table, BEST_LED, 0)
    store(table, BEST_RUFF, 0)


@inline
def advance(deal: Rows, hands: Rows, table: Rows, rules: TrickRules, turn: int, remember: bool) -> None:
    """Play the card written down for this turn. Random play need not `remember` what cards show."""
    code = load(deal, deals.PLAYED + turn)
    suit, card = code >> SUIT_SHIFT, code & WHOLE_SUIT
    if remember:
        note_denials(table, rules, turn, suit, card)
    put_down(hands, table, turn % SEATS, suit, card)
    if turn % SEATS == SEATS - 1:
        close_trick(deal, hands, table, remember)


@inline
def winning_cards(table: Rows, place: int, suit: int) -> Lanes:
    """The legal cards of a suit that would take the lead in the trick."""
    legal = load(table, LEGAL + suit)
    if place == 0:
        return legal
    best_ruff = load(table, BEST_RUFF)
    ruffing = above(best_ruff) if suit == TRUMP else each(0)
    return legal & where(load(table, LED) == suit, above(load(table, BEST_LED)) & (best_ruff == 0), ruffing)


@inline
def unseen(table: Rows, suit: int) -> Lanes:
    """The cards of a suit that the other seats hold between them."""
    return load(table, UNPLAYED + suit) & ~load(table, HELD + suit)


@inline
def may_hold(table: Rows, place: int, suit: int) -> Lanes:
    """The cards of a suit that another place may hold, for all that the seat to play knows."""
    return load(table, CAN_HOLD + 4 * suit + place) & unseen(table, suit)

"""The table during play: what every seat can see, and the rules that change it.

Seats are held by their place in the trick, and rotate after each one so that the leader is place 0.
The hands are kept in rows of their own. A policy is given only the table, on which `pick_up` lays the
hand of the seat to play, so it has no way to see another.
"""

from cbsim.cards import DEALER, SEATS
from cbsim.engine import deals
from cbsim.engine.deals import SUIT_SHIFT, WHOLE_SUIT, take_out
from cbsim.engine.jit import inline
from cbsim.engine.lanes import Lanes, Rows, anywhere, each, load, prefer, store, where
from cbsim.engine.rules import (
    CARD_POINTS,
    LEAD_BROKEN,
    NO_TRUMPS,
    TRUMP,
    TrickRules,
)

POINTS = 0  # + place, as are the next five
SEAT = 4
TAKEN = 8
POLICY = 12
CALL = 16
GOAL = 20
CAN_HOLD = 24  # + 4 * suit + place: the ranks that its play has not denied
UNPLAYED = 40  # + suit
HELD = 44  # + suit: the hand of the seat to play
LEGAL = 48  # + suit: the cards that it may play
# LED lies between two rows that each trick clears, or LLVM merges them into a slower memset.
BEST_LED = 52  # the best card so far of the suit led
LED = 53  # that suit
BEST_RUFF = 54  # the best trump played on another suit, if any
WINNING = 55  # the place that is winning the trick
AT_STAKE = 56  # the points in the trick
BROKEN = 57  # a mask: trumps may be led
TABLE_ROWS = 58
HAND_ROWS = 16  # the hands are indexed 4 * suit + place


@inline
def sit_down(deal: Rows, hands: Rows, table: Rows) -> None:
    for seat in range(SEATS):
        store(table, SEAT + seat, seat)
        store(table, TAKEN + seat, 0)
        store(table, POINTS + seat, 0)
        store(table, POLICY + seat, load(deal, deals.POLICY + seat))
        store(table, CALL + seat, load(deal, deals.CALL + seat))
        store(table, GOAL + seat, load(deal, deals.GOAL + seat))
        for suit in range(4):
            shown = load(deal, deals.SHOWN) if suit == TRUMP and seat != DEALER else each(0)
            present = load(deal, deals.ABSENT) != seat + 1
            store(hands, 4 * suit + seat, load(deal, deals.HAND + 4 * seat + suit) & present)
            store(table, CAN_HOLD + 4 * suit + seat, WHOLE_SUIT & ~shown & present)
    for suit in range(4):
        store(table, UNPLAYED + suit, load(deal, deals.IN_PLAY + suit))
        store(deal, deals.WINNERS + suit, 0)
    for row in range(BEST_LED, TABLE_ROWS):
        store(table, row, 0)
    leader = load(deal, deals.LEADER)
    if anywhere(leader != 0):
        rotate(hands, 0, HAND_ROWS, leader)
        rotate(table, SEAT, UNPLAYED, leader)


@inline
def prize_in(rules: TrickRules, suit: int) -> int:
    return rules.prize & WHOLE_SUIT if rules.prize >> SUIT_SHIFT == suit else 0


@inline
def counters_in(rules: TrickRules, suit: int) -> int:
    """The cards of a suit that are worth any points."""
    return (rules.trump_counters if suit == TRUMP else rules.side_counters) | prize_in(rules, suit)


@inline
def points_of(rules: TrickRules, suit: Lanes, card: Lanes) -> Lanes:
    counts = (card & where(suit == TRUMP, rules.trump_counters, rules.side_counters)) != 0
    return where((suit << SUIT_SHIFT | card) == rules.prize, rules.prize_points, counts & 1)


@inline
def take_from(rows: Rows, first: int, step: int, rules: TrickRules, suit: Lanes, card: Lanes) -> None:
    for other in range(4):
        row = first + step * other
        store(rows, row, take_out(load(rows, row), card & (suit == other), rules.twins))


@inline
def put_down(hands: Rows, table: Rows, rules: TrickRules, place: int, suit: Lanes, card: Lanes) -> None:
    take_from(hands, place, SEATS, rules, suit, card)
    if place == 0:
        store(table, LED, suit)
    led, best_led, best_ruff = load(table, LED), load(table, BEST_LED), load(table, BEST_RUFF)
    tops_led = (suit == led) & (card > best_led)
    tops_ruff = (suit != led) & (suit == TRUMP) & (card > best_ruff) & -int(rules.ruff != NO_TRUMPS)
    store(table, WINNING, where(tops_ruff | tops_led & (best_ruff == 0), place, load(table, WINNING)))
    store(table, BEST_LED, where(tops_led, card, best_led))
    store(table, BEST_RUFF, where(tops_ruff, card, best_ruff))
    if rules.aim == CARD_POINTS:
        store(table, AT_STAKE, load(table, AT_STAKE) + points_of(rules, suit, card))
    if rules.trump_lead >= LEAD_BROKEN:
        breaks = (suit == TRUMP) & ((suit != led) | -int(rules.trump_lead == LEAD_BROKEN))
        if rules.prize_breaks:
            breaks |= (suit << SUIT_SHIFT | card) == rules.prize
        store(table, BROKEN, load(table, BROKEN) | breaks)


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
def close_trick(deal: Rows, hands: Rows, table: Rows, rules: TrickRules, remember: bool) -> None:
    """Give the trick to its winner, who moves to place 0."""
    ruff, winning = load(table, BEST_RUFF), load(table, WINNING)
    suit, card = where(ruff != 0, TRUMP, load(table, LED)), prefer(ruff, load(table, BEST_LED))
    rotate(hands, 0, HAND_ROWS, winning)
    rotate(table, POINTS if rules.aim == CARD_POINTS else SEAT, UNPLAYED if remember else POLICY, winning)
    card &= load(table, SEAT) == load(deal, deals.ME)
    for other in range(4):
        store(deal, deals.WINNERS + other, load(deal, deals.WINNERS + other) | card & (suit == other))
    store(table, POINTS, load(table, POINTS) + load(table, AT_STAKE))
    store(table, AT_STAKE, 0)
    store(table, TAKEN, load(table, TAKEN) + 1)
    store(table, BEST_LED, 0)
    store(table, BEST_RUFF, 0)

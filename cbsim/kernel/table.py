"""The state of the card play: what every seat can see, and how a card changes it.

The table's rows are indexed in two ways. A *slot* is a suit, numbered so that trumps are 0. A *place* is a
seat's position in the current trick, from 0 for the leader. After each trick the rows are rotated to put its
winner in place 0, so the same place is to play in all 32 deals, whoever won.

The hands are kept in a separate array, indexed 4 * slot + place. A policy is given only the table, on which
`load_legal_moves` puts the hand of the seat to play, so it has no way to see another.

A *counter* is a card that is worth points, and the *big counter* is Hearts' queen of spades. The *bonus
card* is one that is good to take, as Hearts' jack of diamonds can be.

To remember a new fact about the play, give it rows below, and update them in `make_move` in `legal_moves.py`.
Rows that go by place must come before UNPLAYED, so that they rotate, and need a starting value in `reset`.
Add any others just before TABLE_ROWS, where `reset` clears them. An ending has no cards to replay, so there
a row keeps its starting value unless `ending.py` sets it.
"""

from cbsim.kernel.hands import add_card, pick, remove_card, rotate
from cbsim.kernel.layout import (
    ABSENT,
    BAGS,
    BID,
    BONUS_TAKER,
    DEALER,
    DEALER_TRUMP,
    GOAL,
    HAND,
    IN_PLAY,
    LEADER,
    ME,
    PASSED,
    POINTS,
    POLICY,
    SEATS,
    TRICKS,
    WINNERS,
)
from cbsim.kernel.simd.jit import inline
from cbsim.kernel.simd.lanes import (
    Lanes,
    Rows,
    any_lane,
    load,
    mask_if,
    maximum,
    or_else,
    splat,
    store,
    store_where,
    where,
)
from cbsim.kernel.simd.tracing import traced
from cbsim.rules.cards import SUIT_SHIFT, WHOLE_SUIT
from cbsim.rules.ranking import TRUMP
from cbsim.rules.trick_rules import LEAD_BROKEN, NO_TRUMPS, TrickRules

# These rotate with the seats. `finish_trick` rotates one unbroken run of them, so those that it can skip are
# at the ends: the points, in a game with none, and everything from PLACE_POLICY on, in random play.
PLACE_POINTS = 0  # + place, as are the next seven
PLACE_SEAT = 4
PLACE_TRICKS = 8
PLACE_POLICY = 12
PLACE_BID = 16
PLACE_GOAL = 20
PLACE_BAGS = 24  # as `shifted_bags` gives them
PLACE_SUITS_LED = 28  # a bit for each slot that the seat has led
CAN_HOLD = 32  # + 4 * slot + place: the ranks that its play has not ruled out
# These do not rotate.
UNPLAYED = 48  # + slot
HELD = 52  # + slot: the hand of the seat to play
LEGAL = 56  # + slot: the cards that it may play
GIVEN = 60  # + slot: the cards that it passed
# Keep LED between the two rows that each trick clears, or LLVM merges those stores into a slower memset.
BEST_LED = 64  # the best card so far of the suit led
LED = 65  # that suit's slot
BEST_RUFF = 66  # the best trump played on another suit, if any
WINNING_PLACE = 67
TRICK_POINTS = 68  # in the trick so far
BROKEN = 69  # a mask: trumps may be led
BONUS_IN_TRICK = 70  # a mask: the bonus card has been played to this trick
COUNTED = 71  # how many times a strategy's choice at this turn counts, in the tally of its rules' firings
TABLE_ROWS = 72

PASSES = 16  # in the hands' rows, + 4 * slot + place: the cards that it passed
HANDS_ROWS = 32


@inline
def _rotate_hands(hands: Rows, rules: TrickRules, by: Lanes) -> None:
    rotate(hands, 0, PASSES, by)
    if rules.pass_distance:
        rotate(hands, PASSES, HANDS_ROWS, by)


@traced
def shifted_bags(deal: Rows, rules: TrickRules, seat: int) -> Lanes:
    """Return the bags that a seat carried in, shifted so that the penalty comes at ten under any rules.

    The networks were trained with a limit of ten.
    """
    return maximum(load(deal, BAGS + seat) + rules.bag_shift, 0)


@inline
def reset(deal: Rows, hands: Rows, table: Rows, rules: TrickRules) -> None:
    """Set the table and the hands for the opening lead."""
    for seat in range(SEATS):
        store(table, PLACE_SEAT + seat, seat)
        store(table, PLACE_TRICKS + seat, 0)
        store(table, PLACE_POINTS + seat, 0)
        store(table, PLACE_POLICY + seat, load(deal, POLICY + seat))
        store(table, PLACE_BID + seat, load(deal, BID + seat))
        store(table, PLACE_GOAL + seat, load(deal, GOAL + seat))
        store(table, PLACE_BAGS + seat, shifted_bags(deal, rules, seat))
        store(table, PLACE_SUITS_LED + seat, 0)
        for slot in range(4):
            dealers = load(deal, DEALER_TRUMP) if slot == TRUMP and seat != DEALER else splat(0)
            present = (load(deal, ABSENT) & (1 << seat)) == 0
            store(hands, 4 * slot + seat, load(deal, HAND + 4 * seat + slot) & present)
            store(table, CAN_HOLD + 4 * slot + seat, WHOLE_SUIT & ~dealers & present)
            if rules.pass_distance:
                takers_hand = load(deal, HAND + 4 * ((seat + rules.pass_distance) % SEATS) + slot)
                store(hands, PASSES + 4 * slot + seat, load(deal, PASSED + slot) & takers_hand)
    for slot in range(4):
        store(table, UNPLAYED + slot, load(deal, IN_PLAY + slot))
        store(table, GIVEN + slot, 0)
        store(deal, WINNERS + slot, 0)
    store(deal, BONUS_TAKER, 0)
    for row in range(BEST_LED, TABLE_ROWS):
        store(table, row, 0)
    leader = load(deal, LEADER)
    if any_lane(leader != 0):
        _rotate_hands(hands, rules, leader)
        rotate(table, PLACE_SEAT, UNPLAYED, leader)


@inline
def big_counter_in(rules: TrickRules, slot: int) -> int:
    """Return the big counter's bit if it is in this slot, and otherwise 0."""
    return (rules.big_counter & WHOLE_SUIT) if (rules.big_counter >> SUIT_SHIFT) == slot else 0


@inline
def counters_in(rules: TrickRules, slot: int) -> int:
    """Return the cards of a slot that are worth any points."""
    return (rules.trump_counters if slot == TRUMP else rules.side_counters) | big_counter_in(rules, slot)


@traced
def card_points(rules: TrickRules, slot: Lanes, card: Lanes) -> Lanes:
    """Return the points that a card is worth to whoever takes it."""
    is_counter = (card & where(slot == TRUMP, rules.trump_counters, rules.side_counters)) != 0
    is_big = ((slot << SUIT_SHIFT) | card) == rules.big_counter
    return where(is_big, rules.big_counter_points, is_counter & 1)


@inline
def remove_from_hand(
    rows: Rows, first: int, stride: int, rules: TrickRules, slot: Lanes, card: Lanes
) -> None:
    """Take a card out of four rows that start at `first` and lie `stride` apart."""
    for each_slot in range(4):
        row = first + stride * each_slot
        store(rows, row, remove_card(load(rows, row), card & (slot == each_slot), rules.second_copies))


@inline
def add_to_trick(hands: Rows, table: Rows, rules: TrickRules, place: int, slot: Lanes, card: Lanes) -> None:
    """Move a card from a place's hand to the trick."""
    remove_from_hand(hands, place, SEATS, rules, slot, card)
    if place == 0:
        store(table, LED, slot)
    led, best_led, best_ruff = load(table, LED), load(table, BEST_LED), load(table, BEST_RUFF)
    tops_led = (slot == led) & (card > best_led)
    tops_ruff = (slot != led) & (slot == TRUMP) & (card > best_ruff) & mask_if(rules.ruff != NO_TRUMPS)
    is_winning = tops_ruff | (tops_led & (best_ruff == 0))
    store_where(is_winning, table, WINNING_PLACE, place)
    store(table, BEST_LED, where(tops_led, card, best_led))
    store(table, BEST_RUFF, where(tops_ruff, card, best_ruff))
    if rules.has_points:
        store(table, TRICK_POINTS, load(table, TRICK_POINTS) + card_points(rules, slot, card))
    if rules.bonus_card:
        is_bonus = ((slot << SUIT_SHIFT) | card) == rules.bonus_card
        store(table, BONUS_IN_TRICK, load(table, BONUS_IN_TRICK) | is_bonus)
    if rules.trump_lead >= LEAD_BROKEN:
        breaks = (slot == TRUMP) & ((slot != led) | mask_if(rules.trump_lead == LEAD_BROKEN))
        if rules.big_counter_breaks:
            breaks |= ((slot << SUIT_SHIFT) | card) == rules.big_counter
        store(table, BROKEN, load(table, BROKEN) | breaks)


@inline
def finish_trick(deal: Rows, hands: Rows, table: Rows, rules: TrickRules, remember: bool) -> None:
    """Give the trick to its winner, who moves to place 0. `make_move` explains `remember`."""
    ruff, winner = load(table, BEST_RUFF), load(table, WINNING_PLACE)
    slot = where(ruff != 0, TRUMP, load(table, LED))
    card = or_else(ruff, load(table, BEST_LED))
    _rotate_hands(hands, rules, winner)
    rotate(
        table,
        PLACE_POINTS if rules.has_points else PLACE_SEAT,
        UNPLAYED if remember else PLACE_POLICY,
        winner,
    )
    card &= load(table, PLACE_SEAT) == load(deal, ME)
    for each_slot in range(4):
        winners = add_card(load(deal, WINNERS + each_slot), card & (slot == each_slot), rules.second_copies)
        store(deal, WINNERS + each_slot, winners)
    store(table, PLACE_POINTS, load(table, PLACE_POINTS) + load(table, TRICK_POINTS))
    store(table, TRICK_POINTS, 0)
    if rules.bonus_card:
        taker = (load(table, PLACE_SEAT) + 1) & load(table, BONUS_IN_TRICK)
        store(deal, BONUS_TAKER, load(deal, BONUS_TAKER) | taker)
        store(table, BONUS_IN_TRICK, 0)
    store(table, PLACE_TRICKS, load(table, PLACE_TRICKS) + 1)
    store(table, BEST_LED, 0)
    store(table, BEST_RUFF, 0)


@inline
def finish_play(deal: Rows, table: Rows, rules: TrickRules) -> None:
    """Copy each seat's tricks and points from the table to the deal, once the last trick is finished."""
    store(table, PLACE_POINTS, load(table, PLACE_POINTS) + rules.last_trick_points)
    for seat in range(SEATS):
        place = (seat - load(table, PLACE_SEAT)) & 3
        store(deal, TRICKS + seat, pick(table, PLACE_TRICKS, place))
        store(deal, POINTS + seat, pick(table, PLACE_POINTS, place))

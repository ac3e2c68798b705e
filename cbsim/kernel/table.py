"""The state of the card play: what every seat can see, and how a card changes it.

The table's rows are indexed in two ways. A *slot* is a suit, numbered so that trumps are 0. A *place* is a
seat's position in the current trick, from 0 for the leader. After each trick the rows are rotated to put its
winner in place 0, so the same place is to play in all 32 deals, whoever won.

The hands are kept in a separate array, indexed 4 * slot + place. A policy is given only the table, on which
`load_legal_moves` puts the hand of the seat to play, so it has no way to see another.

A *counter* is a card that is worth points, and the *big counter* is Hearts' queen of spades. The *bonus
card* is one that is good to take, as Hearts' jack of diamonds can be.

To remember a new fact about the play, give it rows below, and update them in `play_card` in `legal_moves.py`.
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
from cbsim.kernel.simd.tracing import by_register, traced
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
BEST_LED = 64  # the best card so far of the suit led
LED = 65  # that suit's slot
BEST_RUFF = 66  # the best trump played on another suit, if any
WINNING_PLACE = 67
TRICK_POINTS = 68  # in the trick so far
BROKEN = 69  # a mask: trumps may be led
BONUS_IN_TRICK = 70  # a mask: the bonus card has been played to this trick
COUNTED = 71  # how many times a strategy's choice at this turn counts, in the tally of its rules' firings
CARD = 72  # the code of the card that is being played
TABLE_ROWS = 73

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


@traced
def tricks_played(table: Rows) -> Lanes:
    return sum((load(table, PLACE_TRICKS + place) for place in range(SEATS)), splat(0))


@inline
def big_counter_in(rules: TrickRules, slot: int) -> int:
    """Return the big counter's bit if it is in this slot, and otherwise 0."""
    return (rules.big_counter & WHOLE_SUIT) if (rules.big_counter >> SUIT_SHIFT) == slot else 0


@inline
def counters_in(rules: TrickRules, slot: int) -> int:
    """Return the cards of a slot that are worth any points."""
    return (rules.trump_counters if slot == TRUMP else rules.side_counters) | big_counter_in(rules, slot)


@traced
def card_points(rules: TrickRules, code: Lanes) -> Lanes:
    """Return the points that a card is worth to whoever takes it."""
    counters = where((code >> SUIT_SHIFT) == TRUMP, rules.trump_counters, rules.side_counters)
    return where(code == rules.big_counter, rules.big_counter_points, ((code & counters) != 0) & 1)


def card_in_play(table: Rows) -> tuple[Lanes, Lanes]:
    """Return the slot and the bit of the card that is being played. Only traced code may call this."""
    return load(table, CARD) >> SUIT_SHIFT, load(table, CARD) & WHOLE_SUIT


@by_register
def _remove_only_copy(table: Rows, rows: Rows, first: int, stride: int) -> None:
    slot, card = card_in_play(table)
    for each in range(4):
        store(rows, first + stride * each, load(rows, first + stride * each) & ~(card & (slot == each)))


@by_register
def _remove_one_copy(table: Rows, rows: Rows, first: int, stride: int, second_copies: int) -> None:
    slot, card = card_in_play(table)
    left = remove_card(pick(rows, first, slot, stride), card, second_copies)
    for each in range(4):
        store_where(slot == each, rows, first + stride * each, left)


@inline
def take_card_from(table: Rows, rules: TrickRules, rows: Rows, first: int, stride: int) -> None:
    """Take the card that is being played out of four rows, which start at `first` and lie `stride` apart."""
    if rules.second_copies:
        _remove_one_copy(table, rows, first, stride, rules.second_copies)
    else:
        _remove_only_copy(table, rows, first, stride)


@by_register
def _lead(table: Rows) -> None:
    slot, card = card_in_play(table)
    store_where(card != 0, table, LED, slot)
    store(table, BEST_LED, load(table, BEST_LED) | card)


@by_register
def _follow(table: Rows, rules: TrickRules, place: int) -> None:
    slot, card = card_in_play(table)
    follows, best_led, best_ruff = slot == load(table, LED), load(table, BEST_LED), load(table, BEST_RUFF)
    of_suit_led, ruff = card & follows, card & ~follows & (slot == TRUMP) & (splat(rules.ruff) != NO_TRUMPS)
    is_winning = (ruff > best_ruff) | ((of_suit_led > best_led) & (best_ruff == 0))
    store_where(is_winning, table, WINNING_PLACE, place)
    store(table, BEST_LED, maximum(best_led, of_suit_led))
    store(table, BEST_RUFF, maximum(best_ruff, ruff))


@by_register
def _note_points(table: Rows, rules: TrickRules) -> None:
    store(table, TRICK_POINTS, load(table, TRICK_POINTS) + card_points(rules, load(table, CARD)))


@by_register
def _note_breaking(table: Rows, rules: TrickRules) -> None:
    slot, card = card_in_play(table)
    breaks = (slot == TRUMP) & ((slot != load(table, LED)) | (splat(rules.trump_lead) == LEAD_BROKEN))
    breaks |= (load(table, CARD) == rules.big_counter) & mask_if(rules.big_counter_breaks)
    store(table, BROKEN, load(table, BROKEN) | (breaks & (card != 0)))


@inline
def add_to_trick(hands: Rows, table: Rows, rules: TrickRules, place: int) -> None:
    """Move the card that is being played from a place's hand to the trick."""
    take_card_from(table, rules, hands, place, SEATS)
    if place:
        _follow(table, rules, place)
    else:
        _lead(table)
    if rules.has_points:
        _note_points(table, rules)
    if rules.bonus_card:
        store(table, BONUS_IN_TRICK, load(table, BONUS_IN_TRICK) | (load(table, CARD) == rules.bonus_card))
    if rules.trump_lead >= LEAD_BROKEN:
        _note_breaking(table, rules)


@by_register
def _give_trick(deal: Rows, table: Rows, rules: TrickRules) -> None:
    """Add the trick to those of the seat in place 0."""
    ruff = load(table, BEST_RUFF)
    slot = load(table, LED) & (ruff == 0)
    card = or_else(ruff, load(table, BEST_LED)) & (load(table, PLACE_SEAT) == load(deal, ME))
    for each in range(4):
        store(
            deal,
            WINNERS + each,
            add_card(load(deal, WINNERS + each), card & (slot == each), rules.second_copies),
        )
    store(table, PLACE_POINTS, load(table, PLACE_POINTS) + load(table, TRICK_POINTS))
    store(table, PLACE_TRICKS, load(table, PLACE_TRICKS) + 1)
    for row in TRICK_POINTS, BEST_LED, BEST_RUFF, WINNING_PLACE:
        store(table, row, 0)


@inline
def finish_trick(deal: Rows, hands: Rows, table: Rows, rules: TrickRules, remember: bool) -> None:
    """Give the trick to its winner, who moves to place 0. `play_card` explains `remember`."""
    winner = load(table, WINNING_PLACE)
    _rotate_hands(hands, rules, winner)
    rotate(
        table,
        PLACE_POINTS if rules.has_points else PLACE_SEAT,
        UNPLAYED if remember else PLACE_POLICY,
        winner,
    )
    _give_trick(deal, table, rules)
    if rules.bonus_card:
        taker = (load(table, PLACE_SEAT) + 1) & load(table, BONUS_IN_TRICK)
        store(deal, BONUS_TAKER, load(deal, BONUS_TAKER) | taker)
        store(table, BONUS_IN_TRICK, 0)


@inline
def finish_play(deal: Rows, table: Rows, rules: TrickRules) -> None:
    """Copy each seat's tricks and points from the table to the deal, once the last trick is finished."""
    for seat in range(SEATS):
        place = (seat - load(table, PLACE_SEAT)) & 3
        store(deal, TRICKS + seat, pick(table, PLACE_TRICKS, place))
        store(
            deal, POINTS + seat, pick(table, PLACE_POINTS, place) + ((place == 0) & rules.last_trick_points)
        )

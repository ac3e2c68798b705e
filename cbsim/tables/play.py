"""The compiled stage that plays each table's cards until it is an outside seat's turn.

The kernel moves all the lanes of a group through one turn together, but tables are each at their own. What a
turn does depends only on its place in the trick, and on whether that is the first trick. So there are eight
*kinds* of turn, which are numbered like the turns of the first two tricks. This takes each kind in order. The
lanes that are at another play no card, and have their state put back if the turn has ended a trick.
"""

from cbsim.kernel import layout as deal_rows
from cbsim.kernel import table as table_rows
from cbsim.kernel.buffers import clear_rows, copy_rows
from cbsim.kernel.hands import in_slot, pick
from cbsim.kernel.layout import SEATS
from cbsim.kernel.legal_moves import load_legal_moves, play_card
from cbsim.kernel.simd.jit import inline, stage
from cbsim.kernel.simd.lanes import (
    Lanes,
    Rows,
    any_lane,
    bit_at,
    load,
    mask_if,
    minimum,
    or_else,
    scratch,
    store,
    store_where,
    where,
)
from cbsim.kernel.simd.rng import Rng
from cbsim.kernel.simd.tracing import traced
from cbsim.kernel.table import (
    CARD,
    HANDS_ROWS,
    PLACE_POINTS,
    PLACE_SEAT,
    PLACE_TRICKS,
    TABLE_ROWS,
    finish_play,
    reset,
)
from cbsim.policy.candidates import WORK_ROWS
from cbsim.policy.choosing import CHOOSING_ROWS, DUE, TILE, choose_cards, load_styles
from cbsim.policy.lineup import Lineup
from cbsim.rules.actions import Decision
from cbsim.rules.cards import SUIT_SHIFT
from cbsim.rules.trick_rules import TrickRules
from cbsim.tables.actions import CardCodes
from cbsim.tables.cards import add_to_seat, allow_cards, code_of, unit_of
from cbsim.tables.layout import (
    ANSWER,
    DECISION,
    DECISIONS,
    EMPTY,
    IN_PLAY,
    LED,
    NOTHING,
    OUTSIDE,
    OVER,
    PHASE,
    PLAYED,
    PLAYED_BY,
    POINTS,
    SEAT,
    TRICK,
    TURN,
    VOIDS,
    WINNING,
    WINNING_CARD,
    WON,
)
from cbsim.tables.storage import Storage

_CARD_DECISION = DECISIONS.index(Decision.CARD)
_KINDS_OF_TURN = 2 * SEATS

# The rows in which the state of a group's play is kept while some of its lanes move.
_KEPT_BONUS_TAKER, _KEPT_HANDS = range(2)
_KEPT_TABLE = _KEPT_HANDS + HANDS_ROWS
_KEPT_ROWS = _KEPT_TABLE + TABLE_ROWS
# The rows that the stage has for each group: the legal cards of a seat that is asked, by slot; the code of
# the card that a seat has answered with; and the kind of turn that is next, or NOTHING.
_LEGAL, _ANSWER, _KIND, _OWN_ROWS = 0, 4, 5, 6


@inline
def _keep(deal: Rows, hands: Rows, table: Rows, kept: Rows) -> None:
    store(kept, _KEPT_BONUS_TAKER, load(deal, deal_rows.BONUS_TAKER))
    copy_rows(hands, kept[_KEPT_HANDS:], HANDS_ROWS)
    copy_rows(table, kept[_KEPT_TABLE:], TABLE_ROWS)


@inline
def _put_back(deal: Rows, hands: Rows, table: Rows, kept: Rows, lanes: Lanes) -> None:
    store_where(lanes, deal, deal_rows.BONUS_TAKER, load(kept, _KEPT_BONUS_TAKER))
    for row in range(HANDS_ROWS):
        store_where(lanes, hands, row, load(kept, _KEPT_HANDS + row))
    for row in range(TABLE_ROWS):
        store_where(lanes, table, row, load(kept, _KEPT_TABLE + row))


@traced
def _kind_of_turn(rows: Rows) -> Lanes:
    """Return the kind of turn at which each table is, or NOTHING if it cannot play on."""
    turn = load(rows, TURN)
    is_going = (load(rows, PHASE) == IN_PLAY) & (load(rows, DECISION) == NOTHING)
    return where(is_going, minimum(turn, SEATS + (turn & 3)), NOTHING)


@inline
def _ask_or_choose(storage: Storage, group: int, own: Rows, rules: TrickRules, kind: int) -> Lanes:
    """Pause the tables where this kind of turn is an outside seat's. Return those where it is a policy's."""
    deal, rows, table = storage.deals[group], storage.rows[group], storage.play[group]
    due = (load(own, _KIND) == kind) & (load(own, _ANSWER) == 0)
    if any_lane(due):
        load_legal_moves(storage.hands[group], table, rules, kind)
        asked = load(rows, OUTSIDE) & ~load(deal, deal_rows.ABSENT)
        stops = due & ((asked & bit_at(load(table, PLACE_SEAT + kind % SEATS))) != 0)
        store_where(stops, rows, DECISION, _CARD_DECISION)
        store_where(stops, own, _KIND, NOTHING)
        for slot in range(4):
            store_where(stops, own, _LEGAL + slot, load(table, table_rows.LEGAL + slot))
        due &= ~stops
    return due


@inline
def _note_card(deal: Rows, rows: Rows, table: Rows, cards: CardCodes, place: int, lanes: Lanes) -> None:
    """Write what the table sees of the card that is about to be played, in these lanes."""
    trump, code = load(deal, deal_rows.TRUMP_SUIT), load(table, CARD)
    unit = unit_of(cards, trump, code)
    add_to_seat(rows, PLAYED, load(table, PLACE_SEAT + place), unit)
    trick_ends = lanes & mask_if(place == SEATS - 1)
    for suit in range(4):
        store(rows, TRICK + suit, (load(rows, TRICK + suit) + in_slot(unit, suit)) & ~trick_ends)
    if place:
        led = load(table, table_rows.LED)
        void = bit_at(led ^ trump) & (unit != 0) & ((code >> SUIT_SHIFT) != led)
        for seat in range(SEATS):
            is_seat = load(table, PLACE_SEAT + place) == seat
            store(rows, VOIDS + seat, load(rows, VOIDS + seat) | (void & is_seat))
    left, turn = lanes, place
    while any_lane(left):  # the deals of a group began together, and so are at only a few different tricks
        here = left & (load(rows, TURN) == turn)
        if any_lane(here):
            store_where(here, deal, deal_rows.PLAYED + turn, code)
            store_where(here, rows, PLAYED_BY + turn, load(table, PLACE_SEAT + place))
        left, turn = left & ~here, turn + SEATS
    store(rows, TURN, load(rows, TURN) - lanes)


@inline
def _show_trick(deal: Rows, rows: Rows, table: Rows, cards: CardCodes, bonus: int, lanes: Lanes) -> None:
    """Write who is to play and how the tricks stand, in these lanes."""
    place, trump = load(rows, TURN) & 3, load(deal, deal_rows.TRUMP_SUIT)
    store_where(lanes, rows, SEAT, pick(table, PLACE_SEAT, place))
    led, is_led = load(table, table_rows.LED), place > 0
    best = or_else(load(table, table_rows.BEST_RUFF), load(table, table_rows.BEST_LED) | (led << SUIT_SHIFT))
    winning_card = unit_of(cards, trump, best & is_led & lanes)
    store_where(lanes, rows, LED, bit_at(led ^ trump) & is_led)
    for each in range(4):
        store_where(lanes, rows, WINNING_CARD + each, in_slot(winning_card, each))
    for seat in range(SEATS):
        its_place = (seat - load(table, PLACE_SEAT)) & 3
        store_where(lanes, rows, WON + seat, pick(table, PLACE_TRICKS, its_place))
        has_bonus = load(deal, deal_rows.BONUS_TAKER) == seat + 1
        store_where(lanes, rows, POINTS + seat, pick(table, PLACE_POINTS, its_place) + (has_bonus & bonus))
        is_winning = is_led & (its_place == load(table, table_rows.WINNING_PLACE))
        store_where(lanes, rows, WINNING + seat, is_winning & 1)


@inline
def _begin(
    storage: Storage, group: int, own: Rows, rules: TrickRules, lineup: Lineup, cards: CardCodes
) -> None:
    """Take in a group's answers, and set the table for the opening lead where that is next."""
    deal, rows, kept = storage.deals[group], storage.rows[group], scratch(_KEPT_ROWS)
    hands, table, kind = storage.hands[group], storage.play[group], _kind_of_turn(rows)
    has_answer = (kind != NOTHING) & (load(rows, ANSWER) != NOTHING)
    store(own, _KIND, kind)
    store(own, _ANSWER, 0)
    if any_lane(has_answer):
        code = code_of(cards, load(deal, deal_rows.TRUMP_SUIT), load(rows, ANSWER) & has_answer)
        store(own, _ANSWER, code & has_answer)
        store_where(has_answer, rows, ANSWER, NOTHING)
    if any_lane((kind == 0) & ~has_answer):
        _keep(deal, hands, table, kept)
        reset(deal, hands, table, rules)
        _put_back(deal, hands, table, kept, kind != 0)
        load_styles(deal, lineup, table)


@inline
def _play(
    storage: Storage, group: int, own: Rows, rules: TrickRules, remember: bool, cards: CardCodes, kind: int
) -> None:
    """Play the answer, or else the policy's card, at those of a group's tables that have this turn."""
    deal, rows, kept = storage.deals[group], storage.rows[group], scratch(_KEPT_ROWS)
    hands, table, due = storage.hands[group], storage.play[group], load(own, _KIND) == kind
    store(table, CARD, or_else(load(own, _ANSWER), load(table, CARD)) & due)
    store_where(due, own, _ANSWER, 0)
    _note_card(deal, rows, table, cards, kind % SEATS, due)
    some_wait = kind % SEATS == SEATS - 1 and any_lane(~due & (load(rows, PHASE) != EMPTY))
    if some_wait:
        _keep(deal, hands, table, kept)
    play_card(deal, hands, table, rules, kind, remember)
    if some_wait:
        _put_back(deal, hands, table, kept, ~due)
    store_where(due & (load(rows, TURN) == SEATS * rules.hand_size), rows, PHASE, OVER)
    store(own, _KIND, _kind_of_turn(rows))


@stage
def play_until_asked(
    storage: Storage, rules: TrickRules, lineup: Lineup, cards: CardCodes, bonus: int, rng: Rng
) -> bool:
    """Play each answer, and then the policies' cards up to an outside seat's. Return whether any is over.

    `bonus` is what the bonus card adds to a seat's points.
    """
    owns, was_going = scratch(TILE, _OWN_ROWS), scratch(TILE)
    packed, work, any_over = scratch(CHOOSING_ROWS), scratch(WORK_ROWS), False
    clear_rows(packed)
    clear_rows(work)
    for first in range(0, len(storage.deals), TILE):
        end, kind = min(first + TILE, len(storage.deals)), 0
        for group in range(first, end):
            _begin(storage, group, owns[group - first], rules, lineup, cards)
            store(was_going, group - first, load(owns[group - first], _KIND) != NOTHING)
        while kind < _KINDS_OF_TURN:
            low, high, any_moved = end, first, False  # the groups in which a policy is to choose
            for group in range(first, end):
                due = _ask_or_choose(storage, group, owns[group - first], rules, kind)
                store(storage.play[group], DUE, due)
                if any_lane(due):
                    low, high = min(low, group), group + 1
            if low < high:
                deals, tables = storage.deals[low:high], storage.play[low:high]
                choose_cards(deals, tables, rules, lineup, rng, kind % SEATS, packed, work)
            for group in range(first, end):
                if any_lane(load(owns[group - first], _KIND) == kind):
                    _play(storage, group, owns[group - first], rules, lineup.needs_inputs, cards, kind)
                    any_moved = True
            kind = SEATS if any_moved and kind == _KINDS_OF_TURN - 1 else kind + 1
        for group in range(first, end):
            deal, rows, table = storage.deals[group], storage.rows[group], storage.play[group]
            paused = load(was_going, group - first) & (load(rows, PHASE) == IN_PLAY)
            if any_lane(paused):
                _show_trick(deal, rows, table, cards, bonus, paused)
                allow_cards(
                    owns[group - first], _LEGAL, cards, load(deal, deal_rows.TRUMP_SUIT), paused, rows
                )
            if any_lane(load(rows, PHASE) == OVER):
                finish_play(deal, table, rules)
                any_over = True
    return any_over

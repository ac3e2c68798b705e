"""Choosing a card with dense networks, which only weights of format 1 and those trained from them have.

There is one network for each `place` in the trick, from 0 for the leader. It scores each `slot`, which is a
suit numbered so that trumps are 0. The `_encode` functions write the inputs that `card_inputs.py` names.
Users' weights were trained on these exact values, so they must never change.

Each feature set is the one before with more inputs added, for partners, for ducking and for card points. So
one compiled function serves them all, and tells from a network's size which inputs it has.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from cbsim.kernel.hands import pick
from cbsim.kernel.layout import ACROSS, NIL_BID, SEATS
from cbsim.kernel.simd.jit import inline
from cbsim.kernel.simd.lanes import (
    Lanes,
    Rows,
    above,
    load,
    lowest,
    mask_if,
    maximum,
    minimum,
    or_else,
    popcount,
    splat,
    store,
    up_to,
)
from cbsim.kernel.simd.tracing import traced
from cbsim.kernel.table import (
    BEST_LED,
    BEST_RUFF,
    HELD,
    LED,
    LEGAL,
    PLACE_BID,
    PLACE_GOAL,
    PLACE_POINTS,
    PLACE_TRICKS,
    TABLE_ROWS,
    TRICK_POINTS,
    big_counter_in,
    counters_in,
    tricks_played,
)
from cbsim.policy.candidates import (
    CANDIDATE,
    FIRST_SLOT,
    candidates_to_win,
    candidates_to_win_or_lose,
    choose_best,
    sections_to_score,
    write_candidates,
)
from cbsim.policy.choosers import CHOOSER_PROTOTYPE, Shapes
from cbsim.policy.deductions import (
    later_seat_may_ruff,
    may_hold,
    partner_is_winning,
    threats,
    unseen,
    wants_no_tricks,
    winning_cards,
    winning_place,
    without_top,
)
from cbsim.policy.dense.card_inputs import SeatInput, SuitInput
from cbsim.policy.dense.network import DenseFeatures, forward, inputs_through
from cbsim.policy.features import BIAS, YES, put
from cbsim.policy.network import HIDDEN, MOST_PAIRS, OUTPUTS, SEAT_INPUTS, SHAPE_SEAT_ROWS, SUIT_INPUTS, Words
from cbsim.rules.ranking import TRUMP
from cbsim.rules.trick_rules import TrickRules

NETWORKS = ("lead", "second", "third", "last")

# Work rows, each + place. They borrow the hidden units' rows, which are free until the inputs are written.
_OPEN_BID = HIDDEN
_NEED = _OPEN_BID + SEATS
_DUCKS = _NEED + SEATS

_TRICK_SCALE = 4  # what each trick that a seat still needs adds to its input


@dataclass(frozen=True, eq=False)
class DenseCardFeatures:
    """A `CardFeatures` for dense networks. Each set takes the inputs from the first up to a last one."""

    name: str
    last_of_seat: SeatInput
    last_of_suit: SuitInput

    @cached_property
    def networks(self) -> dict[str, DenseFeatures]:
        inputs = inputs_through(self.last_of_seat), inputs_through(self.last_of_suit)
        return dict.fromkeys(NETWORKS, DenseFeatures(self.name, *inputs))

    @property
    def rows_read(self) -> list[set[int]]:
        return [set(range(TABLE_ROWS))] * SEATS

    @property
    def ducking(self) -> bool:
        return self.last_of_seat >= SeatInput.OWN_DUCKS

    def network_numbers(self, places: NDArray[np.int64], sections: NDArray[np.int64]) -> NDArray[np.int64]:
        return places

    @property
    def chooser(self) -> int:
        return CHOOSER_PROTOTYPE.address(_choose_card)


SOLO_1 = DenseCardFeatures("solo-1", SeatInput.WINNER_BID, SuitInput.HELD_UNDER_ALL_UNSEEN)
PARTNERS_1 = DenseCardFeatures(
    "partners-1", SeatInput.THREATS_OVER_BEST_RUFF, SuitInput.HELD_UNDER_ALL_UNSEEN
)
DUCKING_1 = DenseCardFeatures("ducking-1", SeatInput.EXIT_CARDS, SuitInput.LOWEST_WINS)
POINTS_1 = DenseCardFeatures("points-1", SeatInput.BIG_COUNTER_UNSEEN, SuitInput.HOLDS_BIG_COUNTER)


def _choose_card(
    table: Rows, rules: TrickRules, words: Words, shapes: Shapes, work: Rows, place: int
) -> None:
    shape = shapes[place]
    slots = _encode_turn(table, rules, 2 * shape[SHAPE_SEAT_ROWS], work, place)
    forward(work, words, shape, slots)
    store(work, FIRST_SLOT, TRUMP)
    choose_best(work, 4)


@inline
def _encode_turn(table: Rows, rules: TrickRules, seat_inputs: int, work: Rows, place: int) -> int:
    """Write the candidates and inputs of the seat to play, and return a bit for each suit that has inputs.

    A suit is skipped unless some deal that is asked has a choice, and may play a card from it.
    """
    for_partners = seat_inputs > SeatInput.PARTNER_IS_WINNING.value
    for_ducking = seat_inputs > SeatInput.OWN_DUCKS.value
    for_points = seat_inputs > SeatInput.OWN_POINTS.value
    for slot in range(4):
        legal, winners = load(table, LEGAL + slot), winning_cards(table, rules, place, slot)
        if for_ducking:
            counters, big_counter = splat(counters_in(rules, slot)), splat(big_counter_in(rules, slot))
            cards = candidates_to_win_or_lose(legal, winners, unseen(table, slot), counters, big_counter, 0)
        else:
            cards = candidates_to_win(legal, winners, threats(table, place, slot), place == 0)
        write_candidates(work, slot, cards)
    slots = sections_to_score(work, 4)
    for slot in range(4):
        if (slots >> slot) & 1:
            _encode_suit(table, work, place, slot)
            if for_ducking:
                _encode_suit_for_ducking(table, rules, work, place, slot)
            if for_points:
                _encode_suit_for_points(table, rules, work, slot)
    if slots:
        tricks_left = rules.hand_size - tricks_played(table)
        _encode_needs(table, rules, work, place, tricks_left, for_points)
        _encode_hand_and_trick(table, work, place)
        if for_partners:
            _encode_seat_for_partners(table, rules, work, place)
        if for_ducking:
            _encode_seat_for_ducking(table, rules, work, place)
        if for_points:
            _encode_seat_for_points(table, rules, work, place)
    return slots


@traced
def _count_over(cards: Lanes, card: Lanes, limit: int) -> Lanes:
    """Count the cards that beat one card, up to a limit. With no card, return the limit."""
    higher = cards & -(card + card)
    return minimum(popcount(higher | (card == 0)), limit)


@traced
def _count_over_top(cards: Lanes, held: Lanes, limit: int) -> Lanes:
    """Count the cards that beat all of a holding, up to a limit. With no holding, return the limit."""
    higher = cards & ~up_to(held)
    return minimum(popcount(higher | (held == 0)), limit)


@traced
def _under_input(cards: Lanes, card: Lanes) -> Lanes:
    """Return the input for how many of the cards lie under one card, which is 0 with no card."""
    return (3 * minimum(popcount(cards & (card - 1)), 8)) & (card != 0)


@inline
def _points_input(rules: TrickRules, slot: int, card: Lanes) -> Lanes:
    """Return YES for a counter, and twice that for the big counter."""
    is_counter, is_big = (card & counters_in(rules, slot)) != 0, (card & big_counter_in(rules, slot)) != 0
    return (is_counter & YES) + (is_big & YES)


@inline
def _encode_suit(table: Rows, work: Rows, place: int, slot: int) -> None:
    row = SUIT_INPUTS + MOST_PAIRS * slot
    held, others, rivals = load(table, HELD + slot), unseen(table, slot), threats(table, place, slot)
    below_top = without_top(held)
    candidates = CANDIDATE + OUTPUTS * slot
    first, second, third = load(work, candidates + 1), load(work, candidates + 2), load(work, candidates + 3)
    over_first = _count_over(rivals, first, 5)
    put(work, row, SuitInput.LENGTH, 2 * popcount(held))
    put(work, row, SuitInput.UNSEEN, 2 * popcount(others))
    put(work, row, SuitInput.AT_MOST_ONE_CARD, (below_top == 0) & YES)
    put(work, row, SuitInput.MASTERS, 4 * popcount(held & ~up_to(others)))
    put(work, row, SuitInput.THREATS_OVER_CANDIDATE_1, 4 * over_first)
    put(work, row, SuitInput.CANDIDATE_1_IS_SAFE, (over_first == 0) & YES)
    put(work, row, SuitInput.THREATS_OVER_CANDIDATE_2, 3 * _count_over(rivals, second, 7))
    put(work, row, SuitInput.THREATS_OVER_CANDIDATE_3, 2 * _count_over(rivals, third, 10))
    put(work, row, SuitInput.UNSEEN_OVER_LOWEST, 2 * popcount(others & above(lowest(held))))
    put(work, row, SuitInput.HAS_CANDIDATE_1, (first != 0) & YES)
    put(work, row, SuitInput.UNSEEN_OVER_TOP, 4 * _count_over_top(others, held, 5))
    put(work, row, SuitInput.UNSEEN_OVER_SECOND, 3 * _count_over_top(others, below_top, 7))
    put(work, row, SuitInput.UNSEEN_OVER_THIRD, 3 * _count_over_top(others, without_top(below_top), 8))
    put(work, row, SuitInput.NONE_UNSEEN, (others == 0) & YES)

    left = may_hold(table, (place + 1) & 3, slot)
    across = may_hold(table, (place + 2) & 3, slot)
    right = may_hold(table, (place + 3) & 3, slot)
    over_top = ~up_to(held)
    put(work, row, SuitInput.LEFT_MAY_HOLD, 2 * popcount(left))
    put(work, row, SuitInput.LEFT_IS_VOID, (left == 0) & YES)
    put(work, row, SuitInput.ACROSS_MAY_HOLD, 2 * popcount(across))
    put(work, row, SuitInput.ACROSS_IS_VOID, (across == 0) & YES)
    put(work, row, SuitInput.RIGHT_MAY_HOLD, 2 * popcount(right))
    put(work, row, SuitInput.RIGHT_IS_VOID, (right == 0) & YES)
    put(work, row, SuitInput.LEFT_MAY_BEAT_TOP, ((left & over_top) != 0) & YES)
    put(work, row, SuitInput.ACROSS_MAY_BEAT_TOP, ((across & over_top) != 0) & YES)
    put(work, row, SuitInput.RIGHT_MAY_BEAT_TOP, ((right & over_top) != 0) & YES)
    put(work, row, SuitInput.LATER_SEAT_MAY_RUFF, later_seat_may_ruff(table, place, slot) & YES)
    put(work, row, SuitInput.IS_LED, (load(table, LED) == slot) & mask_if(place > 0) & YES)
    put(work, row, SuitInput.HELD_UNDER_ALL_UNSEEN, 6 * minimum(popcount(held & ~above(lowest(others))), 3))


@inline
def _encode_suit_for_ducking(table: Rows, rules: TrickRules, work: Rows, place: int, slot: int) -> None:
    row, candidates = SUIT_INPUTS + MOST_PAIRS * slot, CANDIDATE + OUTPUTS * slot
    low, others = lowest(load(table, HELD + slot)), unseen(table, slot)
    middle = or_else(load(work, candidates + 2), load(work, candidates + 3))
    winners = winning_cards(table, rules, place, slot)
    put(work, row, SuitInput.UNSEEN_UNDER_LOWEST, _under_input(others, low))
    put(work, row, SuitInput.UNSEEN_UNDER_MIDDLE_CANDIDATE, _under_input(others, middle))
    put(work, row, SuitInput.CAN_WIN, (winners != 0) & YES)
    put(work, row, SuitInput.LOWEST_WINS, ((winners & low) != 0) & YES)


@inline
def _encode_suit_for_points(table: Rows, rules: TrickRules, work: Rows, slot: int) -> None:
    row, candidates = SUIT_INPUTS + MOST_PAIRS * slot, CANDIDATE + OUTPUTS * slot
    held, big_counter = load(table, HELD + slot), big_counter_in(rules, slot)
    is_unseen = (unseen(table, slot) & big_counter) != 0
    put(work, row, SuitInput.CANDIDATE_1_POINTS, _points_input(rules, slot, load(work, candidates + 1)))
    put(work, row, SuitInput.CANDIDATE_2_POINTS, _points_input(rules, slot, load(work, candidates + 2)))
    put(work, row, SuitInput.CANDIDATE_3_POINTS, _points_input(rules, slot, load(work, candidates + 3)))
    put(work, row, SuitInput.CANDIDATE_0_POINTS, _points_input(rules, slot, load(work, candidates)))
    put(work, row, SuitInput.BIG_COUNTER_RISK, is_unseen & (8 + 8 * popcount(held & -big_counter)))
    put(work, row, SuitInput.HOLDS_BIG_COUNTER, ((held & big_counter) != 0) & YES)


@inline
def _encode_needs(
    table: Rows, rules: TrickRules, work: Rows, place: int, tricks_left: Lanes, in_points: bool
) -> None:
    if in_points:
        taken, within_reach, scale = PLACE_POINTS, 2 * tricks_left + 6, 1  # a trick has about two points
    else:
        taken, within_reach, scale = PLACE_TRICKS, tricks_left, _TRICK_SCALE
    for each_place in range(SEATS):
        bid = load(table, PLACE_BID + each_place)
        # What a nil takes does not count toward its side's goal.
        need = load(table, PLACE_GOAL + each_place) - (load(table, taken + each_place) & (bid != NIL_BID))
        if rules.partners:
            partner = each_place ^ ACROSS
            need -= load(table, taken + partner) & (load(table, PLACE_BID + partner) != NIL_BID)
        in_doubt = (need > 0) & (need <= within_reach)
        store(work, _OPEN_BID + each_place, (3 * bid) & in_doubt & (bid != NIL_BID))
        store(work, _NEED + each_place, (scale * need) & in_doubt)
    row, own_need = SEAT_INPUTS, load(work, _NEED + place)
    put(work, row, SeatInput.BIAS, BIAS)
    put(work, row, SeatInput.TRICKS_LEFT, 2 * tricks_left)
    put(work, row, SeatInput.NEEDS_NOTHING, (own_need == 0) & YES)
    put(work, row, SeatInput.NEEDS_ONE_TRICK, (own_need == _TRICK_SCALE) & YES)
    for turn in range(SEATS):  # own, left, across and right
        put(work, row, SeatInput.OWN_NEED + 2 * turn, load(work, _NEED + ((place + turn) & 3)))
        put(work, row, SeatInput.OWN_BID + 2 * turn, load(work, _OPEN_BID + ((place + turn) & 3)))


@inline
def _encode_hand_and_trick(table: Rows, work: Rows, place: int) -> None:
    row = SEAT_INPUTS
    trumps, their_trumps = load(table, HELD + TRUMP), unseen(table, TRUMP)
    put(work, row, SeatInput.TRUMPS, 3 * popcount(trumps))
    put(work, row, SeatInput.UNSEEN_TRUMPS, 2 * popcount(their_trumps))
    put(work, row, SeatInput.MASTER_TRUMPS, 5 * popcount(trumps & ~up_to(their_trumps)))
    put(work, row, SeatInput.NO_UNSEEN_TRUMPS, (their_trumps == 0) & YES)
    put(work, row, SeatInput.LEFT_MAY_HOLD_TRUMPS, 2 * popcount(may_hold(table, (place + 1) & 3, TRUMP)))
    put(work, row, SeatInput.ACROSS_MAY_HOLD_TRUMPS, 2 * popcount(may_hold(table, (place + 2) & 3, TRUMP)))
    put(work, row, SeatInput.RIGHT_MAY_HOLD_TRUMPS, 2 * popcount(may_hold(table, (place + 3) & 3, TRUMP)))
    put(work, row, SeatInput.UNSEEN_OVER_TOP_TRUMP, 4 * _count_over_top(their_trumps, trumps, 5))

    masters = top_two = ruffing_chances = splat(0)
    unseen_of_led = threats_over_led = later_void = splat(0)
    for slot in range(4):
        held, others = load(table, HELD + slot), unseen(table, slot)
        if slot != TRUMP:
            masters += popcount(held & ~up_to(others))
            top_two += popcount(held & ~up_to(without_top(others)))
            rounds_to_come = minimum(popcount(others) - 1, 3)
            ruffing_chances += maximum(rounds_to_come - popcount(held), 0)
        if place:
            is_led = load(table, LED) == slot
            unseen_of_led |= others & is_led
            threats_over_led |= threats(table, place, slot) & above(load(table, BEST_LED)) & is_led
            for later in range(place + 1, SEATS):
                later_void |= (may_hold(table, later, slot) == 0) & is_led
    winner = winning_place(table, place)
    put(work, row, SeatInput.SIDE_MASTERS, 4 * masters)
    put(work, row, SeatInput.SIDE_SECOND_BEST, 4 * (top_two - masters))
    put(work, row, SeatInput.RUFFING_CHANCES, 4 * ruffing_chances)
    over_second_trump = _count_over_top(their_trumps, without_top(trumps), 7)
    put(work, row, SeatInput.UNSEEN_OVER_SECOND_TRUMP, 3 * over_second_trump)
    put(work, row, SeatInput.UNSEEN_OF_SUIT_LED, 2 * popcount(unseen_of_led))
    put(work, row, SeatInput.THREATS_OVER_BEST_LED, 6 * minimum(popcount(threats_over_led), 3))
    put(work, row, SeatInput.LATER_SEAT_VOID_IN_SUIT_LED, later_void & YES)
    put(work, row, SeatInput.IS_RUFFED, (load(table, BEST_RUFF) != 0) & YES)
    put(work, row, SeatInput.WINNER_NEED, pick(work, _NEED, winner))
    put(work, row, SeatInput.WINNER_BID, pick(work, _OPEN_BID, winner))


@inline
def _encode_seat_for_partners(table: Rows, rules: TrickRules, work: Rows, place: int) -> None:
    over_ruff = _count_over(threats(table, place, TRUMP), load(table, BEST_RUFF), 5)
    put(work, SEAT_INPUTS, SeatInput.PARTNER_IS_WINNING, partner_is_winning(table, rules, place) & YES)
    put(work, SEAT_INPUTS, SeatInput.THREATS_OVER_BEST_RUFF, 4 * over_ruff)


@inline
def _encode_seat_for_ducking(table: Rows, rules: TrickRules, work: Rows, place: int) -> None:
    exits = splat(0)
    for slot in range(4):
        others = unseen(table, slot)
        exits += popcount(load(table, HELD + slot) & (lowest(others) - 1)) & (others != 0)
    for each_place in range(SEATS):
        if rules.low_wins:
            ducks = load(table, PLACE_POINTS + each_place) != 0
        else:
            ducks = wants_no_tricks(table, rules, each_place)
        store(work, _DUCKS + each_place, ducks & YES)
    for turn in range(SEATS):  # own, left, across and right
        put(work, SEAT_INPUTS, SeatInput.OWN_DUCKS + turn, load(work, _DUCKS + ((place + turn) & 3)))
    put(work, SEAT_INPUTS, SeatInput.WINNER_DUCKS, pick(work, _DUCKS, winning_place(table, place)))
    put(work, SEAT_INPUTS, SeatInput.EXIT_CARDS, 3 * exits)


@inline
def _encode_seat_for_points(table: Rows, rules: TrickRules, work: Rows, place: int) -> None:
    under_lowest = big_held = big_unseen = splat(0)
    for slot in range(4):
        held, others = load(table, HELD + slot), unseen(table, slot)
        under_lowest += _under_input(others, lowest(held))
        big_held |= held & big_counter_in(rules, slot)
        big_unseen |= others & big_counter_in(rules, slot)
    row, in_trick = SEAT_INPUTS, load(table, TRICK_POINTS)
    for turn in range(SEATS):  # own, left, across and right
        put(work, row, SeatInput.OWN_POINTS + turn, load(table, PLACE_POINTS + ((place + turn) & 3)))
    # The first few points in a trick matter most.
    put(work, row, SeatInput.POINTS_IN_TRICK, minimum(4 * in_trick, 16 + in_trick))
    put(work, row, SeatInput.UNSEEN_UNDER_LOWEST_CARDS, under_lowest >> 1)
    put(work, row, SeatInput.HOLDS_BIG_COUNTER, (big_held != 0) & YES)
    put(work, row, SeatInput.BIG_COUNTER_UNSEEN, (big_unseen != 0) & YES)

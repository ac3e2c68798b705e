"""Euchre's compiled stages.

The steps are the eight calls and the discard. A call's move is its index in `calls_of_round`: 0 passes, odd
numbers make trump with partner, and even ones go alone. The discard's move is a card's code as it is in the
play, with the bowers raised.
"""

from collections.abc import Sequence
from enum import IntEnum, auto

from cbsim.core.actions import HIDDEN_EXCHANGE, Action, Decision
from cbsim.core.cards import ACE, ACROSS, DEALER, JACK, SEATS, SUIT_SHIFT, WHOLE_SUIT
from cbsim.core.ranking import TRUMP
from cbsim.core.scoring import ATTEMPTED, MADE
from cbsim.core.state import State
from cbsim.engine.batch import RowValues
from cbsim.engine.buffers import Buffer
from cbsim.engine.hands import copy_dealt_hand, in_slot, set_trump, side_total, turned_card
from cbsim.engine.layout import (
    ABSENT,
    BID,
    DEALER_TRUMP,
    DISTRIBUTION_VALUE,
    EVENTS,
    GOAL,
    HAND,
    IN_PLAY,
    LEADER,
    MOVE,
    SCORE,
    SPARE,
    TRICKS,
    WINNERS,
)
from cbsim.games.euchre.rules import (
    EUCHRE_SCORE,
    EUCHRED_THEM,
    HAND_SIZE,
    LONE_MARCH_SCORE,
    MADE_SCORE,
    MARCH,
    MARCH_SCORE,
    MOST_CALLS,
    SAME_COLOUR,
    TRICKS_TO_MAKE,
    WAS_EUCHRED,
    EuchreRules,
    calls_of_round,
)
from cbsim.games.kernel import Kernel
from cbsim.policies.dense.chooser import PARTNERS_1
from cbsim.policies.dense.hand_inputs import step_features
from cbsim.policies.features import YES, put
from cbsim.policies.lookup import hand_values
from cbsim.policies.lookup.feature_sets import MAKERS_2
from cbsim.policies.lookup.hand_values import as_facts, hand_value_features, in_units
from cbsim.policies.network import ONE, OUTPUTS
from cbsim.policies.observation import (
    GIVABLE,
    GIVE_CANDIDATE,
    GIVE_CANDIDATES,
    OWN_HAND,
    SCORES_ZERO,
    SEAT_CONTEXT,
    SUIT_CONTEXT,
    VALUE,
    VALUES_PER_TRUMP,
    MoveScore,
    StepKind,
    begin_observation,
    write_give_candidates,
)
from cbsim.simd.jit import inline, stage
from cbsim.simd.lanes import Lanes, Rows, bit_number, load, popcount, splat, store, where
from cbsim.simd.tracing import traced

DISCARD_STEP = MOST_CALLS
SPARE_AS_DISCARD = -1  # the move for a discard that nobody saw: each world's spare card stands for it
ORDER_ALONE = 2  # its move

WHOLE_EUCHRE_SUIT = 0b111111 << 7
RIGHT_BOWER, LEFT_BOWER, ACE_OF_TRUMP, NINE_OF_TRUMP_BIT = 1 << 12, 1 << 11, 1 << 10, 6

# `basic` counts points for trumps and aces, and makes trump, or goes alone, with so many. They are a
# player's round figures: both bowers and a small trump just make it.
POINTS_TO_MAKE, POINTS_TO_GO_ALONE = 14, 21


class CallInput(IntEnum):
    IS_FIRST_SEAT = 0
    IS_SECOND_SEAT = auto()
    IS_THIRD_SEAT = auto()
    IS_DEALER = auto()
    JACK_IS_TURNED = auto()
    TURNED_RANK = auto()  # as a trump, from 0 for the nine
    TRUMP_IS_NEXT = auto()  # the other suit of the turned card's colour
    BASIC_POINTS = auto()


class CallSuitInput(IntEnum):
    IS_TRUMPS_COLOUR = 0
    IS_TURNED_SUIT = auto()


class DiscardInput(IntEnum):
    FIRST_SEAT_ORDERED = 0
    PARTNER_ORDERED = auto()
    THIRD_SEAT_ORDERED = auto()
    DEALER_ORDERED = auto()
    DEALER_IS_ALONE = auto()
    OPPONENT_IS_ALONE = auto()
    UNUSED = auto()  # inputs come in pairs
    BASIC_POINTS = auto()


class DiscardSuitInput(IntEnum):
    IS_TRUMPS_COLOUR = 0
    UNUSED = auto()


# For each trump suit tried, the two values are those of making it with partner and alone.
_CALL_LOOKUPS = (
    as_facts(
        CallInput.IS_FIRST_SEAT, CallInput.IS_SECOND_SEAT, CallInput.IS_THIRD_SEAT, CallInput.TRUMP_IS_NEXT
    ),
    in_units({CallInput.TURNED_RANK: 3}),
    in_units({CallInput.BASIC_POINTS: 2}),
)
_CALL_HOLDING = hand_values.top_four, hand_values.next_four, hand_values.length, hand_values.suit_facts
_CALL_FEATURES = (
    step_features("euchre-call-1", CallInput, CallSuitInput),
    hand_value_features("euchre-call-2", _CALL_LOOKUPS, _CALL_HOLDING, width=40),
)
# `basic` counts about one trick for a trump of four points, which is a value of 1.
_MAKING_TRUMP = tuple(MoveScore(value, per_trick=1) for value in range(3 * VALUES_PER_TRUMP))
ORDER_KIND = StepKind("order", _CALL_FEATURES, (SCORES_ZERO, *_MAKING_TRUMP[:VALUES_PER_TRUMP]))
NAME_KIND = StepKind(
    "name", _CALL_FEATURES, (SCORES_ZERO, *_MAKING_TRUMP), trumps_tried=3, best_may_be_barred=True
)
DISCARD_KIND = StepKind(
    "discard", (step_features("euchre-discard-1", DiscardInput, DiscardSuitInput, gives_card=True, width=12),)
)


class EuchreKernel(Kernel[EuchreRules]):
    card_features = (PARTNERS_1, MAKERS_2)
    step_kinds = (ORDER_KIND, NAME_KIND, DISCARD_KIND)
    steps = (ORDER_KIND,) * SEATS + (NAME_KIND,) * SEATS + (DISCARD_KIND,)

    def steps_of(self, state: State) -> tuple[int, ...]:
        return (DISCARD_STEP if state.phase is Decision.DISCARD else len(state.calls),)

    def encode(self, state: State, action: Action) -> RowValues:
        if action == HIDDEN_EXCHANGE:
            return {MOVE + DISCARD_STEP: SPARE_AS_DISCARD}
        if state.phase is Decision.DISCARD:
            return super().encode(state, action)
        return {MOVE + len(state.calls): calls_of_round(state).index(action)}

    def decode(self, state: State, moves: Sequence[int]) -> Action:
        if state.phase is Decision.DISCARD:
            return super().decode(state, moves)
        return calls_of_round(state)[moves[len(state.calls)]]

    def observe(
        self, deals: Buffer, observations: Buffer, step: int, trump_tried: int, needs_inputs: bool
    ) -> None:
        if step == DISCARD_STEP:
            _observe_discard(deals, observations, needs_inputs)
        else:
            _observe_call(deals, observations, step, trump_tried, self.rules.sticks_the_dealer, needs_inputs)

    def start_play(self, deals: Buffer) -> None:
        _start_play(deals)

    def score(self, deals: Buffer) -> None:
        _score(deals)


@traced
def _as_trumps(cards: Lanes) -> Lanes:
    """Return a suit's cards ordered as trumps: the jack on top, a gap for the left bower, and the rest."""
    ace_to_queen, ten_and_nine = cards & (0b111 << 10), cards & (0b11 << 7)
    return ((cards & JACK) << 3) | (ace_to_queen >> 2) | (ten_and_nine >> 1)


@traced
def _raise_bowers(rows: Rows, hand: int) -> None:
    same_colour = load(rows, hand + SAME_COLOUR)
    left_bower = (same_colour & JACK) << 2
    store(rows, hand + TRUMP, _as_trumps(load(rows, hand + TRUMP)) | left_bower)
    store(rows, hand + SAME_COLOUR, same_colour & ~JACK)


@traced
def _code_in_play(code: Lanes, trump: Lanes) -> Lanes:
    """Return a card's code in the play, from its code as dealt."""
    code ^= trump << SUIT_SHIFT
    is_left_bower = code == ((SAME_COLOUR << SUIT_SHIFT) | JACK)
    return where((code >> SUIT_SHIFT) == TRUMP, _as_trumps(code), where(is_left_bower, LEFT_BOWER, code))


@inline
def _making_call(deal: Rows, steps: int) -> tuple[Lanes, Lanes]:
    """Return the step, among the first so many, that made trump, and its move. The step is -1 if none did."""
    making_step, move = splat(-1), splat(0)
    for step in range(steps):
        makes = (making_step < 0) & (load(deal, MOVE + step) != 0)
        making_step = where(makes, step, making_step)
        move = where(makes, load(deal, MOVE + step), move)
    return making_step, move


@traced
def _dealer_picks_up(making_step: Lanes, move: Lanes) -> Lanes:
    dealer_sits_out = (making_step == (DEALER ^ ACROSS)) & (move == ORDER_ALONE)
    return (making_step >= 0) & (making_step < SEATS) & ~dealer_sits_out


@traced
def _resolve_discard(deal: Rows) -> Lanes:
    """Return the dealer's discard, or 0. One that nobody saw is written in as this world's spare card."""
    move = load(deal, MOVE + DISCARD_STEP)
    spare = _code_in_play(load(deal, SPARE), turned_card(deal) >> SUIT_SHIFT)
    discard = where(move == SPARE_AS_DISCARD, spare, move)
    store(deal, MOVE + DISCARD_STEP, discard)
    return discard


@inline
def _observe_five_cards(observation: Rows, deal: Rows, seat: int, trump: Lanes) -> None:
    """Write a seat's hand as it was dealt, with the bowers of this trump raised."""
    copy_dealt_hand(deal, seat, trump, observation, OWN_HAND)
    if seat != DEALER:
        _raise_bowers(observation, OWN_HAND)
        return
    # In a world drawn after the pick-up, the dealer holds the turned card. Swap it back for the discard.
    turned = turned_card(deal) ^ (trump << SUIT_SHIFT)
    has_picked_up = splat(0)
    for slot in range(4):
        held = load(observation, OWN_HAND + slot)
        has_picked_up |= (held & in_slot(turned, slot)) != 0
        store(observation, OWN_HAND + slot, held & ~in_slot(turned, slot))
    _raise_bowers(observation, OWN_HAND)
    discard = _resolve_discard(deal) & has_picked_up
    for slot in range(4):
        store(observation, OWN_HAND + slot, load(observation, OWN_HAND + slot) | in_slot(discard, slot))


@traced
def _add_turned_card(observation: Rows, deal: Rows) -> None:
    trumps = load(observation, OWN_HAND + TRUMP)
    store(observation, OWN_HAND + TRUMP, trumps | _as_trumps(turned_card(deal)))


@traced
def _basic_points(observation: Rows) -> Lanes:
    """Count 6 for the right bower, 5 for the left, 4 for the ace, 3 for other trumps, and 2 for side aces.

    With two trumps or more, a void adds 1.
    """
    trumps = load(observation, OWN_HAND + TRUMP)
    points = 3 * popcount(trumps)
    points += ((trumps & RIGHT_BOWER) != 0) & 3
    points += ((trumps & LEFT_BOWER) != 0) & 2
    points += ((trumps & ACE_OF_TRUMP) != 0) & 1
    for slot in range(1, 4):
        held = load(observation, OWN_HAND + slot)
        can_ruff = (held == 0) & (popcount(trumps) > 1)
        points += 2 * popcount(held & ACE) + (can_ruff & 1)
    return points


@traced
def _value_of_surplus(points: Lanes, needed: int) -> Lanes:
    """Return a value that is positive just where there are enough points."""
    return (2 * (points - needed) + 1) * (ONE // 8)


@stage
def _observe_call(
    deals: Buffer,
    observations: Buffer,
    step: int,
    trump_tried: int,
    sticks_the_dealer: bool,
    needs_inputs: bool,
) -> None:
    seat, first_round = step % SEATS, step < SEATS
    legal_moves = 0b111 if first_round else 0b1111111
    if sticks_the_dealer and step == MOST_CALLS - 1:
        legal_moves &= ~1
    turned_slot = 0 if first_round else trump_tried + 1  # where the turned suit lies, beside the trump tried
    for group in range(len(deals)):
        deal, observation = deals[group], observations[group]
        making_step, _ = _making_call(deal, step)
        begin_observation(observation, seat, (making_step < 0) & legal_moves)
        if not needs_inputs:
            continue
        turned = turned_card(deal)
        jack_is_turned = (turned & JACK) != 0
        _observe_five_cards(observation, deal, seat, (turned >> SUIT_SHIFT) ^ turned_slot)
        if first_round and seat == DEALER:
            _add_turned_card(observation, deal)
        points = _basic_points(observation)
        if first_round and seat != DEALER:
            for_the_dealer = where(jack_is_turned, 3, 2)
            points += for_the_dealer if seat == DEALER ^ ACROSS else -for_the_dealer
        value = _value_of_surplus(points, POINTS_TO_MAKE)
        store(observation, VALUE + VALUES_PER_TRUMP * trump_tried, value)
        store(
            observation,
            VALUE + VALUES_PER_TRUMP * trump_tried + 1,
            value + _value_of_surplus(points, POINTS_TO_GO_ALONE),
        )

        for each_seat in range(SEATS):
            put(observation, SEAT_CONTEXT, CallInput.IS_FIRST_SEAT + each_seat, YES * (seat == each_seat))
        put(observation, SEAT_CONTEXT, CallInput.JACK_IS_TURNED, jack_is_turned & YES)
        put(
            observation,
            SEAT_CONTEXT,
            CallInput.TURNED_RANK,
            3 * (bit_number(_as_trumps(turned)) - NINE_OF_TRUMP_BIT),
        )
        put(observation, SEAT_CONTEXT, CallInput.TRUMP_IS_NEXT, YES * (turned_slot == SAME_COLOUR))
        put(observation, SEAT_CONTEXT, CallInput.BASIC_POINTS, points + 3)  # they can be as low as -3
        for slot in range(4):
            put(observation, SUIT_CONTEXT + slot, CallSuitInput.IS_TRUMPS_COLOUR, YES * (slot == SAME_COLOUR))
            put(observation, SUIT_CONTEXT + slot, CallSuitInput.IS_TURNED_SUIT, YES * (slot == turned_slot))


@stage
def _observe_discard(deals: Buffer, observations: Buffer, needs_inputs: bool) -> None:
    for group in range(len(deals)):
        deal, observation = deals[group], observations[group]
        maker, move = _making_call(deal, SEATS)
        begin_observation(observation, DEALER, _dealer_picks_up(maker, move))
        _observe_five_cards(observation, deal, DEALER, turned_card(deal) >> SUIT_SHIFT)
        for slot in range(4):
            store(observation, GIVABLE + slot, load(observation, OWN_HAND + slot))
        if not needs_inputs:
            continue
        _add_turned_card(observation, deal)
        write_give_candidates(observation)
        for index in range(GIVE_CANDIDATES):  # `basic` throws a low side card, and likes to make a void
            slot = index // OUTPUTS
            card = load(observation, GIVE_CANDIDATE + index) & WHOLE_SUIT
            makes_void = (load(observation, OWN_HAND + slot) == card) & (card != ACE)
            value = (makes_void & 6) - bit_number(card) - 16 * (slot == TRUMP)
            store(observation, VALUE + index, value * (ONE // 2))

        alone = move == ORDER_ALONE
        for seat in range(SEATS):
            put(observation, SEAT_CONTEXT, DiscardInput.FIRST_SEAT_ORDERED + seat, (maker == seat) & YES)
        put(observation, SEAT_CONTEXT, DiscardInput.DEALER_IS_ALONE, alone & (maker == DEALER) & YES)
        put(observation, SEAT_CONTEXT, DiscardInput.OPPONENT_IS_ALONE, alone & (maker != DEALER) & YES)
        put(observation, SEAT_CONTEXT, DiscardInput.UNUSED, 0)
        put(observation, SEAT_CONTEXT, DiscardInput.BASIC_POINTS, _basic_points(observation))
        for slot in range(4):
            put(
                observation,
                SUIT_CONTEXT + slot,
                DiscardSuitInput.IS_TRUMPS_COLOUR,
                YES * (slot == SAME_COLOUR),
            )
            put(observation, SUIT_CONTEXT + slot, DiscardSuitInput.UNUSED, 0)


@stage
def _start_play(deals: Buffer) -> None:
    """Begin the play. A deal that is thrown in is played too, and `_score` ignores its tricks."""
    for group in range(len(deals)):
        deal = deals[group]
        making_step, move = _making_call(deal, MOST_CALLS)
        has_maker, maker = making_step >= 0, making_step & 3
        alone = has_maker & ((move & 1) == 0)
        turned_suit = turned_card(deal) >> SUIT_SHIFT
        named_suit = turned_suit ^ ((move + 1) >> 1)
        trump = where(making_step >= SEATS, named_suit, turned_suit)
        set_trump(deal, trump, WHOLE_EUCHRE_SUIT)
        _raise_bowers(deal, IN_PLAY)
        for seat in range(SEATS):
            _raise_bowers(deal, HAND + 4 * seat)
            store(deal, GOAL + seat, TRICKS_TO_MAKE)
            store(deal, BID + seat, where(alone, HAND_SIZE, TRICKS_TO_MAKE) & (maker == seat) & has_maker)

        picks_up = _dealer_picks_up(making_step, move)
        turned = _code_in_play(turned_card(deal), trump)
        discard = _resolve_discard(deal) & picks_up
        for slot in range(4):
            row = HAND + 4 * DEALER + slot
            store(deal, row, (load(deal, row) | in_slot(turned & picks_up, slot)) & ~in_slot(discard, slot))
            store(deal, IN_PLAY + slot, load(deal, IN_PLAY + slot) & ~in_slot(turned & ~picks_up, slot))
        absent = maker ^ ACROSS
        store(deal, DEALER_TRUMP, turned & picks_up)
        store(deal, ABSENT, (absent + 1) & alone)
        store(deal, LEADER, where(alone & (absent == 0), 1, 0))


@stage
def _score(deals: Buffer) -> None:
    for group in range(len(deals)):
        deal = deals[group]
        has_maker = (side_total(deal, BID, 0) | side_total(deal, BID, 1)) != 0
        for index in range(4):
            store(deal, TRICKS + index, load(deal, TRICKS + index) & has_maker)
            store(deal, WINNERS + index, load(deal, WINNERS + index) & has_maker)
        for seat in range(SEATS):
            bid, tricks = side_total(deal, BID, seat), side_total(deal, TRICKS, seat)
            are_makers, alone = bid != 0, bid == HAND_SIZE
            won, march = tricks >= TRICKS_TO_MAKE, tricks == HAND_SIZE
            makers_score = where(march, where(alone, LONE_MARCH_SCORE, MARCH_SCORE), MADE_SCORE)
            events = where(are_makers, ATTEMPTED | where(won, MADE, WAS_EUCHRED), won & EUCHRED_THEM)
            store(deal, SCORE + seat, where(are_makers, makers_score, EUCHRE_SCORE) & won)
            store(deal, EVENTS + seat, events | (march & MARCH))
            store(deal, DISTRIBUTION_VALUE + seat, tricks)

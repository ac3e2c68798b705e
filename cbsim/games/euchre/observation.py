"""What a policy sees when it calls or discards in Euchre, and `basic`'s rules of thumb for those choices.

`policy/observation.py` describes the rows that are written here. The hand is shown with the trump suit under
consideration in slot 0, and the other suits renumbered to match.
"""

from enum import IntEnum, auto

from cbsim.games.euchre.encoding import (
    ACE_OF_TRUMP,
    DEFEND_STEP,
    LEFT_BOWER,
    NINE_OF_TRUMP_BIT,
    ORDER_ALONE,
    RIGHT_BOWER,
    as_trumps,
    goes_alone,
    is_picked_up,
    raise_bowers,
    resolve_discard,
    step_that_made_trump,
    trump_made,
    was_dealt_suit,
)
from cbsim.games.euchre.rules import DEALERS_PARTNER, MOST_CALLS, SAME_COLOUR
from cbsim.kernel.buffers import Buffer
from cbsim.kernel.hands import copy_dealt_hand, in_slot, turned_card
from cbsim.kernel.layout import DEALER, MOVE, SEATS
from cbsim.kernel.simd.jit import inline, stage
from cbsim.kernel.simd.lanes import (
    Lanes,
    Rows,
    bit_number,
    load,
    or_else,
    popcount,
    scratch,
    splat,
    store,
    store_where,
    where,
)
from cbsim.kernel.simd.tracing import traced
from cbsim.policy.dense.hand_inputs import step_features
from cbsim.policy.features import YES, put
from cbsim.policy.lookup import hand_values
from cbsim.policy.lookup.hand_values import as_facts, hand_value_features, in_units
from cbsim.policy.network import ONE, OUTPUTS
from cbsim.policy.observation import (
    GIVABLE,
    GIVE_CANDIDATE,
    GIVE_CANDIDATES,
    LEGAL_MOVES,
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
from cbsim.rules.cards import ACE, JACK, SUIT_SHIFT, WHOLE_SUIT
from cbsim.rules.ranking import TRUMP

# `basic` counts points for trumps and aces, and needs this many to make trump or to go alone. They are rules
# of thumb: for example, both bowers and a small trump are just enough to make trump.
POINTS_TO_MAKE, POINTS_TO_GO_ALONE, POINTS_TO_DEFEND_ALONE = 14, 21, 18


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


class DefendInput(IntEnum):
    PLAYS_BEFORE_MAKER = len(CallInput)
    UNUSED = auto()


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
# Each trump suit tried has two values: for making it with partner, and alone. One trick adds about 1 to
# either, since `basic` counts four points for a trick, and four points make a value of 1.
_MAKING_TRUMP = tuple(MoveScore(value, per_trick=1) for value in range(3 * VALUES_PER_TRUMP))
ORDER_KIND = StepKind("order", _CALL_FEATURES, (SCORES_ZERO, *_MAKING_TRUMP[:VALUES_PER_TRUMP]))
NAME_KIND = StepKind(
    "name", _CALL_FEATURES, (SCORES_ZERO, *_MAKING_TRUMP), trumps_tried=3, best_may_be_barred=True
)
DISCARD_KIND = StepKind(
    "discard", (step_features("euchre-discard-1", DiscardInput, DiscardSuitInput, gives_card=True, width=12),)
)
_DEFEND_LOOKUPS = *_CALL_LOOKUPS, as_facts(DefendInput.PLAYS_BEFORE_MAKER)
DEFEND_KIND = StepKind(
    "defend",
    (hand_value_features("euchre-defend-2", _DEFEND_LOOKUPS, _CALL_HOLDING, width=16),),
    (SCORES_ZERO, _MAKING_TRUMP[0]),
    is_optional=True,
)


@stage
def bar_suits_not_held(deals: Buffer, observations: Buffer, step: int) -> None:
    """Leave only the calls of suits that the mover holds. A stuck dealer with none passes after all."""
    for group in range(len(deals)):
        deal, observation = deals[group], observations[group]
        turned_suit, allowed = turned_card(deal) >> SUIT_SHIFT, splat(1)
        for slot in range(1, 2 if step < SEATS else 4):
            suit = turned_suit if step < SEATS else turned_suit ^ slot
            allowed |= was_dealt_suit(deal, step % SEATS, suit) & (0b11 << (2 * slot - 1))
        legal = load(observation, LEGAL_MOVES)
        store(observation, LEGAL_MOVES, or_else(legal & allowed, (legal != 0) & 1))


@inline
def _observe_five_cards(observation: Rows, deal: Rows, seat: int, trump: Lanes) -> None:
    """Write a seat's hand as it was dealt, with the bowers of this trump raised."""
    copy_dealt_hand(deal, seat, trump, observation, OWN_HAND)
    if seat != DEALER:
        raise_bowers(observation, OWN_HAND)
        return
    # In a deal sampled after the pick-up, the dealer holds the turned card. Swap it back for the discard.
    turned = turned_card(deal) ^ (trump << SUIT_SHIFT)
    has_picked_up = splat(0)
    for slot in range(4):
        held = load(observation, OWN_HAND + slot)
        has_picked_up |= (held & in_slot(turned, slot)) != 0
        store(observation, OWN_HAND + slot, held & ~in_slot(turned, slot))
    raise_bowers(observation, OWN_HAND)
    discard = resolve_discard(deal) & has_picked_up
    for slot in range(4):
        store(observation, OWN_HAND + slot, load(observation, OWN_HAND + slot) | in_slot(discard, slot))


@traced
def _add_turned_card(observation: Rows, deal: Rows) -> None:
    trumps = load(observation, OWN_HAND + TRUMP)
    store(observation, OWN_HAND + TRUMP, trumps | as_trumps(turned_card(deal)))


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
    """Return a value that is positive if there are at least `needed` points, and negative if not."""
    return (2 * (points - needed) + 1) * (ONE // 8)


@traced
def _put_call_inputs(
    observation: Rows, seat: Lanes, turned: Lanes, turned_slot: Lanes, points: Lanes
) -> None:
    for each_seat in range(SEATS):
        put(observation, SEAT_CONTEXT, CallInput.IS_FIRST_SEAT + each_seat, (seat == each_seat) & YES)
    put(observation, SEAT_CONTEXT, CallInput.JACK_IS_TURNED, ((turned & JACK) != 0) & YES)
    rank = bit_number(as_trumps(turned)) - NINE_OF_TRUMP_BIT
    put(observation, SEAT_CONTEXT, CallInput.TURNED_RANK, 3 * rank)
    put(observation, SEAT_CONTEXT, CallInput.TRUMP_IS_NEXT, (turned_slot == SAME_COLOUR) & YES)
    put(observation, SEAT_CONTEXT, CallInput.BASIC_POINTS, points + 3)  # they can be as low as -3
    for slot in range(4):
        put(observation, SUIT_CONTEXT + slot, CallSuitInput.IS_TRUMPS_COLOUR, YES * (slot == SAME_COLOUR))
        put(observation, SUIT_CONTEXT + slot, CallSuitInput.IS_TURNED_SUIT, (turned_slot == slot) & YES)


@stage
def observe_call(
    deals: Buffer,
    observations: Buffer,
    step: int,
    trump_tried: int,
    legal_moves: int,
    needs_inputs: bool,
) -> None:
    """Describe one of the eight calls. In the second round, this runs for each suit that may be named."""
    seat, first_round = step % SEATS, step < SEATS
    turned_slot = 0 if first_round else trump_tried + 1  # where the turned suit lies, beside the trump tried
    for group in range(len(deals)):
        deal, observation = deals[group], observations[group]
        making_step, _ = step_that_made_trump(deal, step)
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
            points += for_the_dealer if seat == DEALERS_PARTNER else -for_the_dealer
        value = _value_of_surplus(points, POINTS_TO_MAKE)
        row = VALUE + VALUES_PER_TRUMP * trump_tried
        store(observation, row, value)
        store(observation, row + 1, value + _value_of_surplus(points, POINTS_TO_GO_ALONE))
        _put_call_inputs(observation, splat(seat), turned, splat(turned_slot), points)


@stage
def observe_defence(deals: Buffer, observations: Buffer, step: int) -> None:
    """Describe a defender's choice of whether to go alone against a lone maker."""
    is_second, hand = step > DEFEND_STEP, scratch(GIVABLE)
    for group in range(len(deals)):
        deal, observation = deals[group], observations[group]
        making_step, move = step_that_made_trump(deal, MOST_CALLS)
        mover, trump = (making_step + (3 if is_second else 1)) & 3, trump_made(deal, making_step, move)
        arises = goes_alone(making_step, move)
        if is_second:
            arises &= load(deal, MOVE + DEFEND_STEP) == 0
        begin_observation(observation, mover, arises & 0b11)
        for seat in range(SEATS):
            _observe_five_cards(hand, deal, seat, trump)
            for row in range(OWN_HAND, OWN_HAND + 4):
                store_where(mover == seat, observation, row, load(hand, row))
        turned = turned_card(deal)
        picked_up = as_trumps(turned) & (mover == DEALER) & (making_step < SEATS)
        store(observation, OWN_HAND + TRUMP, load(observation, OWN_HAND + TRUMP) | picked_up)
        points = _basic_points(observation)
        store(observation, VALUE, _value_of_surplus(points, POINTS_TO_DEFEND_ALONE))
        _put_call_inputs(observation, mover, turned, (turned >> SUIT_SHIFT) ^ trump, points)
        put(observation, SEAT_CONTEXT, DefendInput.PLAYS_BEFORE_MAKER, (mover < (making_step & 3)) & YES)
        put(observation, SEAT_CONTEXT, DefendInput.UNUSED, 0)


@stage
def observe_discard(
    deals: Buffer, observations: Buffer, may_discard_turned: bool, needs_inputs: bool
) -> None:
    """Describe the dealer's choice of discard, in the deals where the turned card is picked up."""
    for group in range(len(deals)):
        deal, observation = deals[group], observations[group]
        maker, move = step_that_made_trump(deal, SEATS)
        begin_observation(observation, DEALER, is_picked_up(maker, move))
        _observe_five_cards(observation, deal, DEALER, turned_card(deal) >> SUIT_SHIFT)
        if may_discard_turned:
            _add_turned_card(observation, deal)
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
            row = SUIT_CONTEXT + slot
            put(observation, row, DiscardSuitInput.IS_TRUMPS_COLOUR, YES * (slot == SAME_COLOUR))
            put(observation, row, DiscardSuitInput.UNUSED, 0)

"""Euchre's compiled stages.

The steps are the eight calls and the discard. A call's move is its index in `calls_of_round`: 0 passes, odd
numbers make trump with partner, and even ones go alone. The discard's move is a card's code as it is in the
play, with the bowers raised. Where a defender may go alone, two more steps follow, whose move is 1 for that.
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
from cbsim.engine.hands import copy_dealt_hand, in_slot, pick, set_trump, side_total, turned_card
from cbsim.engine.layout import (
    ABSENT,
    BID,
    DEALER_TRUMP,
    DEALT,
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
    TURNED,
    WEIGHT,
    WINNERS,
)
from cbsim.games.euchre.rules import (
    EUCHRE_SCORE,
    EUCHRED_THEM,
    HAND_SIZE,
    LONE_EUCHRE_SCORE,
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
    maker_of,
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
from cbsim.simd.jit import inline, stage
from cbsim.simd.lanes import (
    Lanes,
    Rows,
    bit_number,
    load,
    lowest,
    or_else,
    popcount,
    scratch,
    splat,
    store,
    where,
)
from cbsim.simd.tracing import traced

DISCARD_STEP = MOST_CALLS
DEFEND_STEP = DISCARD_STEP + 1  # that of the defender on the maker's left. Its partner's is next.
SPARE_AS_DISCARD = -1  # the move for a discard that nobody saw: each world's spare card stands for it
ORDER_ALONE = 2  # its move

WHOLE_EUCHRE_SUIT = 0b111111 << 7
RIGHT_BOWER, LEFT_BOWER, ACE_OF_TRUMP, NINE_OF_TRUMP_BIT = 1 << 12, 1 << 11, 1 << 10, 6

# `basic` counts points for trumps and aces, and makes trump, or goes alone, with so many. They are a
# player's round figures: both bowers and a small trump just make it.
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
_DEFEND_LOOKUPS = *_CALL_LOOKUPS, as_facts(DefendInput.PLAYS_BEFORE_MAKER)
DEFEND_KIND = StepKind(
    "defend",
    (hand_value_features("euchre-defend-2", _DEFEND_LOOKUPS, _CALL_HOLDING, width=16),),
    (SCORES_ZERO, _MAKING_TRUMP[0]),
    is_optional=True,
)


class EuchreKernel(Kernel[EuchreRules]):
    card_features = (PARTNERS_1, MAKERS_2)

    def __init__(self, rules: EuchreRules) -> None:
        super().__init__(rules)
        self.step_kinds = ORDER_KIND, NAME_KIND, DISCARD_KIND
        self.steps = (ORDER_KIND,) * SEATS + (NAME_KIND,) * SEATS + (DISCARD_KIND,)
        if rules.may_defend_alone:
            self.step_kinds += (DEFEND_KIND,)
            self.steps += DEFEND_KIND, DEFEND_KIND
            self.trained_on = "defend-alone", "standard"

    def steps_of(self, state: State) -> tuple[int, ...]:
        if state.phase is Decision.DISCARD:
            return (DISCARD_STEP,)
        if state.trump:
            return (DEFEND_STEP + (state.mover != (maker_of(state) + 1) % SEATS),)
        return (len(state.calls),)

    def encode(self, state: State, action: Action) -> RowValues:
        if action == HIDDEN_EXCHANGE:
            return {MOVE + DISCARD_STEP: SPARE_AS_DISCARD}
        if state.phase is Decision.DISCARD:
            return super().encode(state, action)
        return {MOVE + self.steps_of(state)[0]: calls_of_round(state).index(action)}

    def decode(self, state: State, moves: Sequence[int]) -> Action:
        if state.phase is Decision.DISCARD:
            return super().decode(state, moves)
        return calls_of_round(state)[moves[self.steps_of(state)[0]]]

    def reject(self, deals: Buffer) -> None:
        rules = self.rules
        is_from_position = bool(deals[0, TURNED, 0])  # a fresh deal has no calls to fit
        if is_from_position and (rules.needs_trump or rules.may_discard_turned):
            _reject(deals, rules.needs_trump)

    def observe(
        self, deals: Buffer, observations: Buffer, step: int, trump_tried: int, needs_inputs: bool
    ) -> None:
        rules = self.rules
        if step == DISCARD_STEP:
            _observe_discard(deals, observations, rules.may_discard_turned, needs_inputs)
        elif step >= DEFEND_STEP:
            _observe_defence(deals, observations, step)
        else:
            _observe_call(deals, observations, step, trump_tried, self._legal_calls(step), needs_inputs)
            if rules.needs_trump:
                _bar_suits_not_held(deals, observations, step)

    def _legal_calls(self, step: int) -> int:
        """Return a bit for each move that the house rules leave, whatever the hand."""
        if self.rules.canadian_loner and step == DEALER ^ ACROSS:
            return 0b101
        if self.rules.sticks_the_dealer and step == MOST_CALLS - 1:
            return 0b1111110
        return 0b111 if step < SEATS else 0b1111111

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
def _goes_alone(making_step: Lanes, move: Lanes) -> Lanes:
    return (making_step >= 0) & ((move & 1) == 0)


@traced
def _dealer_picks_up(making_step: Lanes, move: Lanes) -> Lanes:
    dealer_sits_out = (making_step == (DEALER ^ ACROSS)) & (move == ORDER_ALONE)
    return (making_step >= 0) & (making_step < SEATS) & ~dealer_sits_out


@traced
def _trump_made(deal: Rows, making_step: Lanes, move: Lanes) -> Lanes:
    turned_suit = turned_card(deal) >> SUIT_SHIFT
    return where(making_step >= SEATS, turned_suit ^ ((move + 1) >> 1), turned_suit)


@traced
def _discard(deal: Rows) -> Lanes:
    """Return the dealer's discard, or 0. One that nobody saw is this world's spare card."""
    move = load(deal, MOVE + DISCARD_STEP)
    spare = _code_in_play(load(deal, SPARE), turned_card(deal) >> SUIT_SHIFT)
    return where(move == SPARE_AS_DISCARD, spare, move)


@traced
def _resolve_discard(deal: Rows) -> Lanes:
    """Return the dealer's discard, and write it in as its step's move."""
    discard = _discard(deal)
    store(deal, MOVE + DISCARD_STEP, discard)
    return discard


@traced
def _dealer_holds_turned(deal: Rows) -> Lanes:
    """Return a mask, which can hold only in a world that is drawn after the pick-up."""
    turned = turned_card(deal)
    return (pick(deal, DEALT + 4 * DEALER, turned >> SUIT_SHIFT) & turned & WHOLE_SUIT) != 0


@inline
def _was_dealt_suit(deal: Rows, seat: int, suit: Lanes) -> Lanes:
    held = (pick(deal, DEALT + 4 * seat, suit) & ~in_slot(turned_card(deal), suit)) != 0
    if seat == DEALER:
        discarded_trump = (in_slot(_discard(deal), TRUMP) & ~LEFT_BOWER) != 0
        held |= discarded_trump & _dealer_holds_turned(deal)
    return held


@stage
def _reject(deals: Buffer, needs_trump: bool) -> None:
    """Reject a maker that had no trump, and a turned card that the dealer neither holds nor discarded."""
    for group in range(len(deals)):
        deal = deals[group]
        is_hidden = load(deal, MOVE + DISCARD_STEP) == SPARE_AS_DISCARD
        fits = ~is_hidden | _dealer_holds_turned(deal) | (load(deal, SPARE) == turned_card(deal))
        making_step, move = _making_call(deal, MOST_CALLS)
        for seat in range(SEATS if needs_trump else 0):
            is_maker = (making_step >= 0) & ((making_step & 3) == seat)
            fits &= ~is_maker | _was_dealt_suit(deal, seat, _trump_made(deal, making_step, move))
        store(deal, WEIGHT, load(deal, WEIGHT) & fits)


@stage
def _bar_suits_not_held(deals: Buffer, observations: Buffer, step: int) -> None:
    """Leave only the calls of suits that the mover holds. A stuck dealer with none passes after all."""
    for group in range(len(deals)):
        deal, observation = deals[group], observations[group]
        turned_suit, allowed = turned_card(deal) >> SUIT_SHIFT, splat(1)
        for slot in range(1, 2 if step < SEATS else 4):
            suit = turned_suit if step < SEATS else turned_suit ^ slot
            allowed |= _was_dealt_suit(deal, step % SEATS, suit) & (0b11 << (2 * slot - 1))
        legal = load(observation, LEGAL_MOVES)
        store(observation, LEGAL_MOVES, or_else(legal & allowed, (legal != 0) & 1))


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


@traced
def _put_call_inputs(
    observation: Rows, seat: Lanes, turned: Lanes, turned_slot: Lanes, points: Lanes
) -> None:
    for each_seat in range(SEATS):
        put(observation, SEAT_CONTEXT, CallInput.IS_FIRST_SEAT + each_seat, (seat == each_seat) & YES)
    put(observation, SEAT_CONTEXT, CallInput.JACK_IS_TURNED, ((turned & JACK) != 0) & YES)
    rank = bit_number(_as_trumps(turned)) - NINE_OF_TRUMP_BIT
    put(observation, SEAT_CONTEXT, CallInput.TURNED_RANK, 3 * rank)
    put(observation, SEAT_CONTEXT, CallInput.TRUMP_IS_NEXT, (turned_slot == SAME_COLOUR) & YES)
    put(observation, SEAT_CONTEXT, CallInput.BASIC_POINTS, points + 3)  # they can be as low as -3
    for slot in range(4):
        put(observation, SUIT_CONTEXT + slot, CallSuitInput.IS_TRUMPS_COLOUR, YES * (slot == SAME_COLOUR))
        put(observation, SUIT_CONTEXT + slot, CallSuitInput.IS_TURNED_SUIT, (turned_slot == slot) & YES)


@stage
def _observe_call(
    deals: Buffer,
    observations: Buffer,
    step: int,
    trump_tried: int,
    legal_moves: int,
    needs_inputs: bool,
) -> None:
    seat, first_round = step % SEATS, step < SEATS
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
        _put_call_inputs(observation, splat(seat), turned, splat(turned_slot), points)


@stage
def _observe_defence(deals: Buffer, observations: Buffer, step: int) -> None:
    is_second, hand = step > DEFEND_STEP, scratch(GIVABLE)
    for group in range(len(deals)):
        deal, observation = deals[group], observations[group]
        making_step, move = _making_call(deal, MOST_CALLS)
        mover, trump = (making_step + (3 if is_second else 1)) & 3, _trump_made(deal, making_step, move)
        arises = _goes_alone(making_step, move)
        if is_second:
            arises &= load(deal, MOVE + DEFEND_STEP) == 0
        begin_observation(observation, mover, arises & 0b11)
        for seat in range(SEATS):
            _observe_five_cards(hand, deal, seat, trump)
            for row in range(OWN_HAND, OWN_HAND + 4):
                store(observation, row, where(mover == seat, load(hand, row), load(observation, row)))
        turned = turned_card(deal)
        picked_up = _as_trumps(turned) & (mover == DEALER) & (making_step < SEATS)
        store(observation, OWN_HAND + TRUMP, load(observation, OWN_HAND + TRUMP) | picked_up)
        points = _basic_points(observation)
        store(observation, VALUE, _value_of_surplus(points, POINTS_TO_DEFEND_ALONE))
        _put_call_inputs(observation, mover, turned, (turned >> SUIT_SHIFT) ^ trump, points)
        put(observation, SEAT_CONTEXT, DefendInput.PLAYS_BEFORE_MAKER, (mover < (making_step & 3)) & YES)
        put(observation, SEAT_CONTEXT, DefendInput.UNUSED, 0)


@stage
def _observe_discard(
    deals: Buffer, observations: Buffer, may_discard_turned: bool, needs_inputs: bool
) -> None:
    for group in range(len(deals)):
        deal, observation = deals[group], observations[group]
        maker, move = _making_call(deal, SEATS)
        begin_observation(observation, DEALER, _dealer_picks_up(maker, move))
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
        alone, trump = _goes_alone(making_step, move), _trump_made(deal, making_step, move)
        set_trump(deal, trump, WHOLE_EUCHRE_SUIT)
        _raise_bowers(deal, IN_PLAY)
        for seat in range(SEATS):
            _raise_bowers(deal, HAND + 4 * seat)
            store(deal, GOAL + seat, TRICKS_TO_MAKE)
            store(deal, BID + seat, where(alone, HAND_SIZE, TRICKS_TO_MAKE) & (maker == seat) & has_maker)

        absent = (1 << (maker ^ ACROSS)) & alone
        absent |= (1 << ((maker + 3) & 3)) & (load(deal, MOVE + DEFEND_STEP) != 0)
        absent |= (1 << ((maker + 1) & 3)) & (load(deal, MOVE + DEFEND_STEP + 1) != 0)
        picks_up = has_maker & (making_step < SEATS) & (absent < (1 << DEALER))
        turned = _code_in_play(turned_card(deal), trump)
        # Where the discard is hidden, the dealer's hand is already as it was afterwards.
        taken = turned & picks_up & (load(deal, MOVE + DISCARD_STEP) != SPARE_AS_DISCARD)
        discard = _resolve_discard(deal) & picks_up
        for slot in range(4):
            row = HAND + 4 * DEALER + slot
            store(deal, row, (load(deal, row) | in_slot(taken, slot)) & ~in_slot(discard, slot))
            store(deal, IN_PLAY + slot, load(deal, IN_PLAY + slot) & ~in_slot(turned & ~picks_up, slot))
        store(deal, DEALER_TRUMP, turned & picks_up)
        store(deal, ABSENT, absent)
        store(deal, LEADER, bit_number(lowest(~absent)))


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
            defenders_score = where(popcount(load(deal, ABSENT)) > 1, LONE_EUCHRE_SCORE, EUCHRE_SCORE)
            store(deal, SCORE + seat, where(are_makers, makers_score, defenders_score) & won)
            store(deal, EVENTS + seat, events | (march & MARCH))
            store(deal, DISTRIBUTION_VALUE + seat, tricks)

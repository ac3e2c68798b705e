"""Euchre's compiled stages.

The steps are the eight calls and the discard. A call is 0 for a pass; otherwise it is odd with a partner
and even alone, and in the second round (call + 1) // 2 is what to XOR with the turned suit.
"""

from cbsim.cards import DEALER, SEATS
from cbsim.engine.deals import (
    ABSENT,
    ACE,
    CALL,
    CALLED,
    EVENTS,
    FIRST_EVENT,
    GOAL,
    HAND,
    HAUL,
    IN_PLAY,
    JACK,
    LEADER,
    MADE,
    MOVE,
    SCORE,
    SHOWN,
    SPARE,
    SUIT_SHIFT,
    TRICKS,
    WHOLE_SUIT,
    WINNERS,
    Deals,
    in_slot,
)
from cbsim.engine.jit import inline, kernel
from cbsim.engine.lanes import Lanes, Rows, count, each, load, store, where
from cbsim.engine.network import ONE, OUTPUTS, YES, put_pair
from cbsim.engine.rules import TRUMP
from cbsim.engine.slate import (
    CANDIDATE,
    CONTEXT,
    FREE,
    MARK,
    MOVER,
    OFFERED,
    OPINION,
    SEEN,
    lay_out,
    offer_cards,
    show_hand,
    turned_card,
)

HAND_SIZE, TO_MAKE = 5, 3
DISCARD = 2 * SEATS  # its step
FROM_THE_STOCK = -1  # as the discard: the spare card
NEXT = 3  # the slot of the other suit of trump's colour
SUIT = 0b111111 << 7
RIGHT_BOWER, LEFT_BOWER = 1 << 12, 1 << 11
MARCH, EUCHRED, EUCHRES = FIRST_EVENT, FIRST_EVENT << 1, FIRST_EVENT << 2

# `basic` counts points for trumps and aces, and makes trump or goes alone with so many.
ENOUGH, ENOUGH_ALONE = 14, 21


@inline
def _as_trumps(cards: Lanes) -> Lanes:
    """A suit's own cards, in the order that they take as trumps."""
    return (cards & JACK) << 3 | cards >> 2 & 0b111 << 8 | cards >> 1 & 0b11 << 6


@inline
def _raise_bowers(rows: Rows, hand: int) -> None:
    same_colour = load(rows, hand + NEXT)
    store(rows, hand + TRUMP, _as_trumps(load(rows, hand + TRUMP)) | (same_colour & JACK) << 2)
    store(rows, hand + NEXT, same_colour & ~JACK)


@inline
def _in_play_order(code: Lanes, trump: Lanes) -> Lanes:
    """A card's code, from the one that the sampler gave it."""
    code ^= trump << SUIT_SHIFT
    side = where(code == (NEXT << SUIT_SHIFT | JACK), LEFT_BOWER, code)
    return where(code >> SUIT_SHIFT == TRUMP, _as_trumps(code), side)


@inline
def _contract(deal: Rows, calls: int) -> tuple[Lanes, Lanes]:
    """Among the first so many calls, the step that made trump, or -1; and that call."""
    step, call = each(-1), each(0)
    for earlier in range(calls):
        made = (step < 0) & (load(deal, MOVE + earlier) != 0)
        step, call = where(made, earlier, step), where(made, load(deal, MOVE + earlier), call)
    return step, call


@inline
def _picked_up(step: Lanes, call: Lanes) -> Lanes:
    return (step >= 0) & (step < SEATS) & ~((step == DEALER - 2) & (call == 2))


@inline
def _discard(deal: Rows, up: Lanes) -> Lanes:
    """The card that the dealer has put down, if it has. One left to chance is written in now."""
    move = load(deal, MOVE + DISCARD)
    store(deal, MOVE + DISCARD, where(move == FROM_THE_STOCK, _in_play_order(load(deal, SPARE), up), move))
    return load(deal, MOVE + DISCARD)


@inline
def _show_five(slate: Rows, deal: Rows, seat: int, trump: Lanes) -> None:
    """The hand as it was dealt. A dealer's that was sampled after the pick-up is turned back."""
    show_hand(slate, deal, seat, trump)
    turned = turned_card(deal)
    up = turned >> SUIT_SHIFT
    for slot in range(4 if seat == DEALER else 0):
        held, taken = load(slate, SEEN + slot), in_slot(turned ^ trump << SUIT_SHIFT, slot)
        store(slate, SEEN + slot, held & ~taken)
    _raise_bowers(slate, SEEN)
    if seat == DEALER:
        short = each(HAND_SIZE)
        for slot in range(4):
            short -= count(load(slate, SEEN + slot))
        for slot in range(4):
            store(
                slate,
                SEEN + slot,
                load(slate, SEEN + slot) | in_slot(_discard(deal, up), slot) & (short != 0),
            )


@inline
def _points(slate: Rows) -> Lanes:
    trumps = load(slate, SEEN + TRUMP)
    points = (
        3 * count(trumps) + 2 * count(trumps & -LEFT_BOWER) + count(trumps & (RIGHT_BOWER | LEFT_BOWER >> 1))
    )
    for slot in range(1, 4):
        held = load(slate, SEEN + slot)
        points += 2 * count(held & ACE) + ((held == 0) & (count(trumps) > 1) & 1)
    return points


@kernel
def present_call(deals: Deals, slates: Deals, step: int, view: int, stuck: bool, thinking: bool) -> None:
    seat, first_round = step % SEATS, step < SEATS
    offered = 0b111 if first_round else 0b1111110 if stuck and seat == DEALER else 0b1111111
    shift = 0 if first_round else view + 1
    for group in range(len(deals)):
        deal, slate = deals[group], slates[group]
        store(slate, MOVER, seat)
        store(slate, OFFERED, (_contract(deal, step)[0] < 0) & offered)
        if not thinking:
            continue
        turned = turned_card(deal)
        _show_five(slate, deal, seat, turned >> SUIT_SHIFT ^ shift)
        up, bower = _as_trumps(turned & WHOLE_SUIT), (turned & JACK) != 0
        if first_round and seat == DEALER:
            store(slate, SEEN + TRUMP, load(slate, SEEN + TRUMP) | up)
        points = _points(slate)
        if first_round and seat != DEALER:
            points += (2 - bower) * (1 if seat % 2 else -1)
        keen = (2 * (points - ENOUGH) + 1) * (ONE // 8)
        store(slate, OPINION + 2 * view, keen)
        store(slate, OPINION + 2 * view + 1, keen + (2 * (points - ENOUGH_ALONE) + 1) * (ONE // 8))
        put_pair(slate, CONTEXT, YES * (seat == 0), YES * (seat == 1))
        put_pair(slate, CONTEXT + 1, YES * (seat == 2), YES * (seat == DEALER))
        put_pair(slate, CONTEXT + 2, bower & YES, 3 * (count(up - 1) - 6))
        put_pair(slate, CONTEXT + 3, YES * (shift == NEXT), points + 3)
        for slot in range(4):
            put_pair(slate, MARK + slot, YES * (slot == NEXT), YES * (slot == shift))


@kernel
def present_discard(deals: Deals, slates: Deals, thinking: bool) -> None:
    for group in range(len(deals)):
        deal, slate = deals[group], slates[group]
        (step, call), turned = _contract(deal, SEATS), turned_card(deal)
        store(slate, MOVER, DEALER)
        store(slate, OFFERED, _picked_up(step, call))
        _show_five(slate, deal, DEALER, turned >> SUIT_SHIFT)
        for slot in range(4):
            store(slate, FREE + slot, load(slate, SEEN + slot))
        if not thinking:
            continue
        store(slate, SEEN + TRUMP, load(slate, SEEN + TRUMP) | _as_trumps(turned & WHOLE_SUIT))
        offer_cards(slate)
        for index in range(4 * OUTPUTS):  # `basic` throws a low side card, and likes to make a void
            card, slot = load(slate, CANDIDATE + index) & WHOLE_SUIT, index // OUTPUTS
            void = (load(slate, SEEN + slot) == card) & (card != ACE) & 6
            store(slate, OPINION + index, (void - count(card - 1) - 16 * (slot == TRUMP)) * (ONE // 2))
        put_pair(slate, CONTEXT, (step == 0) & YES, (step == 1) & YES)
        put_pair(slate, CONTEXT + 1, (step == 2) & YES, (step == DEALER) & YES)
        put_pair(
            slate, CONTEXT + 2, (call == 2) & (step == DEALER) & YES, (call == 2) & (step != DEALER) & YES
        )
        put_pair(slate, CONTEXT + 3, 0, _points(slate))
        for slot in range(4):
            put_pair(slate, MARK + slot, YES * (slot == NEXT), 0)


@kernel
def arrange(deals: Deals) -> None:
    for group in range(len(deals)):
        deal = deals[group]
        (step, call), turned = _contract(deal, DISCARD), turned_card(deal)
        up, maker, alone = turned >> SUIT_SHIFT, step & 3, ((call & 1) == 0) & (step >= 0)
        trump, picked_up = up ^ (call + 1) >> 1 & (step >= SEATS), _picked_up(step, call)
        turned, discard = _in_play_order(turned, trump), _discard(deal, up) & picked_up
        lay_out(deal, trump, SUIT)
        _raise_bowers(deal, IN_PLAY)
        for seat in range(SEATS):
            _raise_bowers(deal, HAND + 4 * seat)
            store(deal, GOAL + seat, TO_MAKE)
            store(deal, CALL + seat, where(alone, HAND_SIZE, TO_MAKE) & (maker == seat) & (step >= 0))
        for slot in range(4):
            dealers, card = HAND + 4 * DEALER + slot, in_slot(turned, slot)
            store(deal, dealers, (load(deal, dealers) | card & picked_up) & ~in_slot(discard, slot))
            store(deal, IN_PLAY + slot, load(deal, IN_PLAY + slot) & ~(card & ~picked_up))
        store(deal, SHOWN, turned & picked_up)
        store(deal, ABSENT, (maker ^ 2) + 1 & alone)
        store(deal, LEADER, alone & (maker == 2) & 1)


@kernel
def settle(deals: Deals) -> None:
    for group in range(len(deals)):
        deal = deals[group]
        stands = (load(deal, CALL) | load(deal, CALL + 1) | load(deal, CALL + 2) | load(deal, CALL + 3)) != 0
        for row in range(SEATS):  # a deal that was thrown in was played with the rest, to no purpose
            store(deal, TRICKS + row, load(deal, TRICKS + row) & stands)
            store(deal, WINNERS + row, load(deal, WINNERS + row) & stands)
        for seat in range(SEATS):
            call = load(deal, CALL + seat) | load(deal, CALL + (seat ^ 2))
            tricks = load(deal, TRICKS + seat) + load(deal, TRICKS + (seat ^ 2))
            makers, won, march = call != 0, tricks >= TO_MAKE, tricks == HAND_SIZE
            earned = where(makers, where(march, where(call == HAND_SIZE, 4, 2), 1), 2)
            events = where(makers, CALLED | where(won, MADE, EUCHRED), won & EUCHRES)
            store(deal, SCORE + seat, earned & won)
            store(deal, EVENTS + seat, events | march & MARCH)
            store(deal, HAUL + seat, tricks)

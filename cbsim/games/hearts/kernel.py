"""Hearts' compiled stages. The steps are each seat's three cards in turn."""

from cbsim.cards import SEATS
from cbsim.engine.deals import (
    CALLED,
    EVENTS,
    FIRST_EVENT,
    HAND,
    HAUL,
    LEADER,
    MADE,
    MOVE,
    POINTS,
    QUEEN,
    SCORE,
    TOTAL,
    WHOLE_SUIT,
    Deals,
    in_slot,
)
from cbsim.engine.jit import inline, kernel
from cbsim.engine.lanes import Lanes, Rows, count, each, load, store, where
from cbsim.engine.network import ONE, OUTPUTS, YES, put_pair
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
)

HEARTS_SUIT = 1
SPADES, CLUBS = 1, 2  # their slots
PASSED, ALL_POINTS = 3, 26
MOON, OWN_MOON = FIRST_EVENT, FIRST_EVENT << 1


@inline
def _keenness(slate: Rows, slot: int, card: Lanes) -> Lanes:
    """`basic` passes high cards from short suits, and the top spades unless they are well guarded."""
    held = load(slate, SEEN + slot)
    keen = 2 * count(card - 1) - count(held)
    if slot == SPADES:
        keen += where((card >= QUEEN) & (count(held & QUEEN - 1) < 4), 12, -20)
    return keen * (ONE // 4)


@kernel
def present(deals: Deals, slates: Deals, step: int, onward: int, thinking: bool) -> None:
    seat, picked = step // PASSED, step % PASSED
    for group in range(len(deals)):
        deal, slate = deals[group], slates[group]
        store(slate, MOVER, seat)
        store(slate, OFFERED, 1)
        show_hand(slate, deal, seat, each(HEARTS_SUIT))
        for slot in range(4):
            held = load(slate, SEEN + slot)
            for earlier in range(step - picked, step):
                held &= ~in_slot(load(deal, MOVE + earlier), slot)
            store(slate, SEEN + slot, held)
            store(slate, FREE + slot, held)
        if thinking:
            offer_cards(slate)
            for index in range(4 * OUTPUTS):
                card = load(slate, CANDIDATE + index) & WHOLE_SUIT
                store(slate, OPINION + index, _keenness(slate, index // OUTPUTS, card))
            for slot in range(4):
                put_pair(slate, MARK + slot, YES * (slot == SPADES), YES * (slot == CLUBS))
            spades = load(slate, SEEN + SPADES)
            put_pair(slate, CONTEXT, YES * (onward == 1), YES * (onward == 3))
            put_pair(slate, CONTEXT + 1, YES * picked, 4 * count(spades & QUEEN - 1))
            put_pair(slate, CONTEXT + 2, ((spades & QUEEN) != 0) & YES, 8 * count(spades & -2 * QUEEN))


@kernel
def arrange(deals: Deals, onward: int) -> None:
    for group in range(len(deals)):
        deal = deals[group]
        lay_out(deal, each(HEARTS_SUIT), WHOLE_SUIT)
        for seat in range(SEATS if onward else 0):
            for slot in range(4):
                cards = each(0)
                for step in range(PASSED * seat, PASSED * (seat + 1)):
                    cards |= in_slot(load(deal, MOVE + step), slot)
                giver, taker = HAND + 4 * seat + slot, HAND + 4 * (seat + onward & 3) + slot
                store(deal, giver, load(deal, giver) & ~cards)
                store(deal, taker, load(deal, taker) | cards)
        leader = each(0)
        for seat in range(SEATS):
            leader |= ((load(deal, HAND + 4 * seat + CLUBS) & 1) != 0) & seat
        store(deal, LEADER, leader)


@kernel
def settle(deals: Deals, subtract: bool) -> None:
    for group in range(len(deals)):
        deal = deals[group]
        moon = subtracts = each(0)
        for seat in range(SEATS):
            shot = load(deal, POINTS + seat) == ALL_POINTS
            moon |= shot
            subtracts |= shot & (load(deal, TOTAL + seat) >= ALL_POINTS) & -int(subtract)
        for seat in range(SEATS):
            taken = load(deal, POINTS + seat)
            clean, shot = taken == (ALL_POINTS & moon), taken == ALL_POINTS
            store(deal, SCORE + seat, where(moon, (ALL_POINTS & ~subtracts) - taken, taken))
            store(deal, EVENTS + seat, CALLED | clean & MADE | moon & MOON | shot & OWN_MOON)
            store(deal, HAUL + seat, taken)

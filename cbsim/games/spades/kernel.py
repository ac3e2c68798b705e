"""Spades' compiled stages."""

from cbsim.cards import SEATS
from cbsim.engine.counting import counted_worth
from cbsim.engine.deals import (
    BAGS,
    CALL,
    CALLED,
    EVENTS,
    FIRST_EVENT,
    GOAL,
    HAUL,
    JACK,
    MADE,
    MOVE,
    NEXT_BAGS,
    NIL,
    SCORE,
    TRICKS,
    WHOLE_SUIT,
    Deals,
)
from cbsim.engine.jit import inline, kernel
from cbsim.engine.lanes import Lanes, Rows, count, each, load, most, store, where
from cbsim.engine.network import ONE, YES, put_pair
from cbsim.engine.rules import TRUMP
from cbsim.engine.slate import CONTEXT, MOVER, OFFERED, OPINION, SEEN, lay_out, show_calls, show_hand

SPADES = 0
NIL_STAKE, BAG_LIMIT, BAG_PENALTY = 100, 10, 100
PENALISED = FIRST_EVENT
SMALL = (1 << 6) - 1  # the two to the seven


@inline
def _dangers(slate: Rows) -> Lanes:
    """For a nil: high or long spades, and high cards with too few small ones to play under them."""
    spades = load(slate, SEEN + TRUMP)
    dangers = count(spades & -JACK) + most(count(spades) - 3, 0)
    for suit in range(1, 4):
        held = load(slate, SEEN + suit)
        dangers += most(count(held & -JACK) - (count(held & SMALL) >> 1), 0)
    return dangers


@kernel
def present(deals: Deals, slates: Deals, seat: int, offered: int, thinking: bool) -> None:
    for group in range(len(deals)):
        deal, slate = deals[group], slates[group]
        store(slate, MOVER, seat)
        store(slate, OFFERED, offered)
        if thinking:
            show_hand(slate, deal, seat, each(SPADES))
            worth, dangers = counted_worth(slate, SEEN), _dangers(slate)
            partner = load(deal, MOVE + seat - 2) if seat >= 2 else each(0)
            store(slate, OPINION, worth)
            store(slate, OPINION + 1, where((dangers == 0) & (partner != NIL), 2 * ONE, -2 * ONE))
            put_pair(slate, CONTEXT, YES * (seat == 0), most(worth >> 8, 0))
            show_calls(slate, deal, seat, CONTEXT + 1)
            put_pair(slate, CONTEXT + 4, 4 * dangers, (partner == NIL) & YES)


@kernel
def arrange(deals: Deals) -> None:
    for group in range(len(deals)):
        deal = deals[group]
        lay_out(deal, each(SPADES), WHOLE_SUIT)
        for seat in range(SEATS):
            own, partner = load(deal, MOVE + seat), load(deal, MOVE + (seat ^ 2))
            store(deal, CALL + seat, own)
            store(deal, GOAL + seat, (own & (own != NIL)) + (partner & (partner != NIL)))


@kernel
def settle(deals: Deals) -> None:
    for group in range(len(deals)):
        deal = deals[group]
        for seat in range(SEATS):
            bid, taken, in_nils, score = load(deal, GOAL + seat), each(0), each(0), each(0)
            for one in range(seat % 2, SEATS, 2):
                nil, tricks = load(deal, CALL + one) == NIL, load(deal, TRICKS + one)
                taken, in_nils = taken + tricks, in_nils + (tricks & nil)
                score += where(tricks == 0, NIL_STAKE, -NIL_STAKE) & nil
            over = taken - in_nils - bid
            bags = most(over, 0) + in_nils
            carried = load(deal, BAGS + seat) + bags
            penalties = -((carried >= BAG_LIMIT) + (carried >= 2 * BAG_LIMIT))
            score += where(over >= 0, 10 * bid, -10 * bid) + bags - BAG_PENALTY * penalties
            made = where(load(deal, CALL + seat) == NIL, load(deal, TRICKS + seat) == 0, over >= 0)
            store(deal, SCORE + seat, score)
            store(deal, EVENTS + seat, CALLED | made & MADE | (penalties != 0) & PENALISED)
            store(deal, HAUL + seat, taken)
            store(deal, NEXT_BAGS + seat, carried - BAG_LIMIT * penalties)

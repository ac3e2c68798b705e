"""Whist's compiled stages."""

from cbsim.cards import SEATS
from cbsim.engine.deals import (
    CALLED,
    EVENTS,
    GOAL,
    HAUL,
    MADE,
    SCORE,
    SHOWN,
    SUIT_SHIFT,
    TRICKS,
    WHOLE_SUIT,
    Deals,
)
from cbsim.engine.jit import kernel
from cbsim.engine.lanes import load, most, store
from cbsim.engine.slate import lay_out, turned_card

BOOK = 6


@kernel
def arrange(deals: Deals) -> None:
    for group in range(len(deals)):
        deal = deals[group]
        lay_out(deal, turned_card(deal) >> SUIT_SHIFT, WHOLE_SUIT)
        store(deal, SHOWN, turned_card(deal) & WHOLE_SUIT)
        for seat in range(SEATS):
            store(deal, GOAL + seat, BOOK + 1)


@kernel
def settle(deals: Deals) -> None:
    for group in range(len(deals)):
        deal = deals[group]
        for seat in range(SEATS):
            tricks = load(deal, TRICKS + seat) + load(deal, TRICKS + (seat ^ 2))
            store(deal, SCORE + seat, most(tricks - BOOK, 0))
            store(deal, EVENTS + seat, CALLED | (tricks > BOOK) & MADE)
            store(deal, HAUL + seat, tricks)

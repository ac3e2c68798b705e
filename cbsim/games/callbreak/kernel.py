"""Call Break's compiled stages. Scores are in tenths."""

from cbsim.cards import SEATS
from cbsim.engine.counting import counted_worth
from cbsim.engine.deals import (
    CALL,
    CALLED,
    DEALT,
    EVENTS,
    GOAL,
    JACK,
    MADE,
    MOVE,
    SCORE,
    TRICKS,
    WEIGHT,
    WHOLE_SUIT,
    Deals,
)
from cbsim.engine.jit import kernel
from cbsim.engine.lanes import each, load, most, store, where
from cbsim.engine.network import YES, put_pair
from cbsim.engine.slate import CONTEXT, MOVER, OFFERED, OPINION, SEEN, lay_out, show_calls, show_hand

SPADES = 0
BIG_CALL, BIG_CALL_SCORE = 8, 130


@kernel
def screen(deals: Deals, needs_honour: bool) -> None:
    for group in range(len(deals)):
        deal = deals[group]
        for seat in range(SEATS):
            hand, ranks = DEALT + 4 * seat, each(0)
            for suit in range(4):
                ranks |= load(deal, hand + suit)
            stands = (load(deal, hand + SPADES) != 0) & (ranks >= (JACK if needs_honour else 0))
            store(deal, WEIGHT, load(deal, WEIGHT) & stands)


@kernel
def present(deals: Deals, slates: Deals, seat: int, offered: int, thinking: bool) -> None:
    for group in range(len(deals)):
        deal, slate = deals[group], slates[group]
        store(slate, MOVER, seat)
        store(slate, OFFERED, offered)
        if thinking:
            show_hand(slate, deal, seat, each(SPADES))
            worth = counted_worth(slate, SEEN)
            store(slate, OPINION, worth)
            put_pair(slate, CONTEXT, YES * (seat == 0), most(worth >> 8, 0))
            show_calls(slate, deal, seat, CONTEXT + 1)


@kernel
def arrange(deals: Deals) -> None:
    for group in range(len(deals)):
        deal = deals[group]
        lay_out(deal, each(SPADES), WHOLE_SUIT)
        for seat in range(SEATS):
            store(deal, CALL + seat, load(deal, MOVE + seat))
            store(deal, GOAL + seat, load(deal, MOVE + seat))


@kernel
def settle(deals: Deals, overtrick: int, big_call_bonus: bool) -> None:
    for group in range(len(deals)):
        deal = deals[group]
        for seat in range(SEATS):
            call, tricks = load(deal, CALL + seat), load(deal, TRICKS + seat)
            earned = 10 * call + overtrick * (tricks - call)
            if big_call_bonus:
                earned = where(call >= BIG_CALL, BIG_CALL_SCORE, earned)
            store(deal, SCORE + seat, where(tricks >= call, earned, -10 * call))
            store(deal, EVENTS + seat, CALLED | (tricks >= call) & MADE)

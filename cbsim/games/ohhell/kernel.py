"""Oh Hell's compiled stages."""

from cbsim.cards import DEALER, SEATS
from cbsim.engine.deals import (
    ACE,
    CALL,
    CALLED,
    EVENTS,
    GOAL,
    IN_PLAY,
    JACK,
    KING,
    MADE,
    MOVE,
    SCORE,
    SUIT_SHIFT,
    TRICKS,
    WHOLE_SUIT,
    Deals,
)
from cbsim.engine.jit import inline, kernel
from cbsim.engine.lanes import Lanes, Rows, count, each, least, load, most, store, where
from cbsim.engine.network import ONE, YES, put_pair
from cbsim.engine.rules import TRUMP
from cbsim.engine.slate import (
    CONTEXT,
    MOVER,
    OFFERED,
    OPINION,
    SEEN,
    lay_out,
    show_calls,
    show_hand,
    turned_card,
)

BONUS = 10


@inline
def _counted(slate: Rows, size: int) -> Lanes:
    """A player's round figures, in twentieths of a trick. Side cards count for more in long hands."""
    trumps = load(slate, SEEN + TRUMP)
    twentieths = 11 * count(trumps) + 4 * count(trumps & -JACK) + 4 * count(trumps & -KING)
    for slot in range(1, 4):
        held = load(slate, SEEN + slot)
        twentieths += (((held & ACE) != 0) & 6 + size) + (((held & KING) != 0) & size)
    return twentieths * (ONE // 20)


@kernel
def present(deals: Deals, slates: Deals, seat: int, size: int, hook: bool, thinking: bool) -> None:
    for group in range(len(deals)):
        deal, slate = deals[group], slates[group]
        unbid, offered = each(size), each((2 << size) - 1)
        for earlier in range(seat):
            unbid -= load(deal, MOVE + earlier)
        if hook and seat == DEALER:
            offered &= ~((1 << most(unbid, 0)) & (unbid >= 0))
        store(slate, MOVER, seat)
        store(slate, OFFERED, offered)
        if thinking:
            turned = turned_card(deal)
            show_hand(slate, deal, seat, turned >> SUIT_SHIFT)
            # The trumps under the turned card each move up one.
            trumps = load(slate, SEEN + TRUMP)
            store(slate, SEEN + TRUMP, trumps + (trumps & (turned & WHOLE_SUIT) - 1))
            worth = _counted(slate, size)
            store(slate, OPINION, worth)
            put_pair(slate, CONTEXT, YES * (seat == 0), worth >> 8)
            show_calls(slate, deal, seat, CONTEXT + 1)
            put_pair(slate, CONTEXT + 4, 2 * size, 24 // size)
            put_pair(slate, CONTEXT + 5, 2 * most(unbid, 0), 6 * least(most(-unbid, 0), 4))
            put_pair(slate, CONTEXT + 6, 4 * max(6 - size, 0), (unbid <= 0) & YES)


@kernel
def arrange(deals: Deals) -> None:
    for group in range(len(deals)):
        deal = deals[group]
        lay_out(deal, turned_card(deal) >> SUIT_SHIFT, WHOLE_SUIT)
        store(deal, IN_PLAY + TRUMP, WHOLE_SUIT & ~turned_card(deal))
        for seat in range(SEATS):
            store(deal, CALL + seat, load(deal, MOVE + seat))
            store(deal, GOAL + seat, load(deal, MOVE + seat))


@kernel
def settle(deals: Deals, zero: int) -> None:
    for group in range(len(deals)):
        deal = deals[group]
        for seat in range(SEATS):
            tricks = load(deal, TRICKS + seat)
            exact = tricks == load(deal, CALL + seat)
            store(deal, SCORE + seat, tricks + (where(tricks == 0, zero, BONUS) & exact))
            store(deal, EVENTS + seat, CALLED | exact & MADE)

"""Whist's compiled stages."""

from cbsim.core.cards import SEATS, SUIT_SHIFT, WHOLE_SUIT
from cbsim.core.scoring import ATTEMPTED, MADE
from cbsim.engine.buffers import Buffer
from cbsim.engine.hands import set_trump, side_total, turned_card
from cbsim.engine.layout import DEALER_TRUMP, DISTRIBUTION_VALUE, EVENTS, GOAL, SCORE, TRICKS
from cbsim.games.kernel import Kernel
from cbsim.games.whist.rules import BOOK, WhistRules
from cbsim.policies.dense.chooser import PARTNERS_1
from cbsim.policies.lookup.feature_sets import PARTNERS_2
from cbsim.simd.jit import stage
from cbsim.simd.lanes import maximum, store


class WhistKernel(Kernel[WhistRules]):
    card_features = (PARTNERS_1, PARTNERS_2)

    def start_play(self, deals: Buffer) -> None:
        _start_play(deals)

    def score(self, deals: Buffer) -> None:
        _score(deals)


@stage
def _start_play(deals: Buffer) -> None:
    for group in range(len(deals)):
        deal = deals[group]
        set_trump(deal, turned_card(deal) >> SUIT_SHIFT, WHOLE_SUIT)
        store(deal, DEALER_TRUMP, turned_card(deal) & WHOLE_SUIT)
        for seat in range(SEATS):
            store(deal, GOAL + seat, BOOK + 1)


@stage
def _score(deals: Buffer) -> None:
    for group in range(len(deals)):
        deal = deals[group]
        for seat in range(SEATS):
            tricks = side_total(deal, TRICKS, seat)
            store(deal, SCORE + seat, maximum(tricks - BOOK, 0))
            store(deal, EVENTS + seat, ATTEMPTED | ((tricks > BOOK) & MADE))
            store(deal, DISTRIBUTION_VALUE + seat, tricks)

"""Whist's compiled code: setting trumps, and scoring. `rules.py` is its plain twin."""

from cbsim.games.kernel import Kernel, TrainedOn
from cbsim.games.whist.rules import BOOK, FOR_FOUR_HONOURS, FOR_THREE_HONOURS, WhistRules
from cbsim.kernel.buffers import Buffer
from cbsim.kernel.hands import set_trump, side_total, turned_card
from cbsim.kernel.layout import (
    ACROSS,
    DEALER_TRUMP,
    DISTRIBUTION_VALUE,
    EVENTS,
    GAME_ROWS,
    GOAL,
    HAND,
    SCORE,
    SEATS,
    TOTAL,
    TRICKS,
)
from cbsim.kernel.simd.jit import stage
from cbsim.kernel.simd.lanes import load, mask_if, maximum, popcount, store
from cbsim.policy.dense.chooser import PARTNERS_1
from cbsim.policy.lookup.feature_sets import PARTNERS_2
from cbsim.policy.lookup.lean_sets import PARTNERS_LEAN
from cbsim.rules.cards import JACK, NO_SUIT, SUIT_SHIFT, SUITS, WHOLE_SUIT
from cbsim.rules.ranking import TRUMP
from cbsim.rules.scoring import ATTEMPTED, MADE

HONOURS_GONE = GAME_ROWS  # + seat: the honours that it played before an ending began


class WhistKernel(Kernel[WhistRules]):
    card_features = (PARTNERS_1, PARTNERS_LEAN, PARTNERS_2)

    def __init__(self, rules: WhistRules) -> None:
        super().__init__(rules)
        if rules.fixed_trump == NO_SUIT:
            self.trained_on = TrainedOn("no-trumps")

    def start_play(self, deals: Buffer) -> None:
        trump = self.rules.fixed_trump
        _start_play(deals, 0 if trump is None or trump == NO_SUIT else SUITS.index(trump))

    def score(self, deals: Buffer) -> None:
        _score(deals, self.rules.scores_honours, self.rules.match.target - 1)


@stage
def _start_play(deals: Buffer, fixed_suit: int) -> None:
    """Set trumps to the turned card's suit, or to `fixed_suit` if the rules turn no card.

    Whichever of the two is not in use must be 0, since they are combined with a bitwise or.
    """
    for group in range(len(deals)):
        deal = deals[group]
        set_trump(deal, (turned_card(deal) >> SUIT_SHIFT) | fixed_suit, WHOLE_SUIT)
        store(deal, DEALER_TRUMP, turned_card(deal) & WHOLE_SUIT)
        for seat in range(SEATS):
            store(deal, GOAL + seat, BOOK + 1)


@stage
def _score(deals: Buffer, scores_honours: bool, one_short: int) -> None:
    """Score the odd tricks and any honours. A side at `one_short` of the target cannot count honours."""
    for group in range(len(deals)):
        deal = deals[group]
        for seat in range(SEATS):
            tricks = side_total(deal, TRICKS, seat)
            trumps = load(deal, HAND + 4 * seat + TRUMP) | load(deal, HAND + 4 * (seat ^ ACROSS) + TRUMP)
            honours = popcount(trumps & -JACK) + side_total(deal, HONOURS_GONE, seat)
            honours &= mask_if(scores_honours) & (load(deal, TOTAL + seat) != one_short)
            for_honours = ((honours == 3) & FOR_THREE_HONOURS) | ((honours == 4) & FOR_FOUR_HONOURS)
            store(deal, SCORE + seat, maximum(tricks - BOOK, 0) + for_honours)
            store(deal, EVENTS + seat, ATTEMPTED | ((tricks > BOOK) & MADE))
            store(deal, DISTRIBUTION_VALUE + seat, tricks)

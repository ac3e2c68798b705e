"""After the play: scores, in tenths."""

from cbsim.cards import SEATS
from cbsim.engine.deals import CALL, MADE, SCORE, TRICKS, Deals
from cbsim.engine.jit import kernel
from cbsim.engine.lanes import load, store, where

BIG_CALL, BIG_CALL_SCORE = 8, 130


@kernel
def score(deals: Deals, overtrick: int, big_call_bonus: bool) -> None:
    for group in range(len(deals)):
        deal = deals[group]
        for seat in range(SEATS):
            call, tricks = load(deal, CALL + seat), load(deal, TRICKS + seat)
            earned = 10 * call + overtrick * (tricks - call)
            if big_call_bonus:
                earned = where(call >= BIG_CALL, BIG_CALL_SCORE, earned)
            store(deal, SCORE + seat, where(tricks >= call, earned, -10 * call))
            store(deal, MADE + seat, (tricks >= call) & 1)

"""Pinochle's auction, in plain Python. `auction_kernel.py` is its compiled twin."""

from typing import NamedTuple

from cbsim.rules.actions import PASS, Action, bid_of
from cbsim.rules.seating import Seating

SEATING = Seating(4, partners=True)
HIGHEST_BID = 250  # at a scale of 1


class Auction(NamedTuple):
    """The auction at one moment. `PinochleRules.auction` builds it from the calls so far."""

    next_bid: int  # the lowest that may be made
    scale: int = 1  # bids go in steps of this
    high_bid: int = 0
    holder: int = SEATING.dealer  # of the high bid; the dealer takes it at the minimum if nobody bids
    passed: frozenset[int] = frozenset()  # the seats that are out
    turn: int = 0

    @property
    def over(self) -> bool:
        return len(self.passed) == SEATING.size - 1

    @property
    def contract(self) -> int:
        return self.high_bid or self.next_bid

    @property
    def legal_calls(self) -> tuple[Action, ...]:
        return PASS, *map(bid_of, range(self.next_bid, self.scale * HIGHEST_BID + 1, self.scale))

    def after(self, call: Action) -> "Auction":
        if self.over:  # the only call that can follow the auction is a concession
            return self
        if call == PASS:
            auction = self._replace(passed=self.passed | {self.turn})
        else:
            auction = self._replace(next_bid=call.amount + self.scale, high_bid=call.amount, holder=self.turn)
        in_turn = SEATING.starting_with(SEATING.after(self.turn))
        return auction._replace(turn=next(seat for seat in in_turn if seat not in auction.passed))

"""Pinochle's auction, by the plain rules."""

from typing import NamedTuple

from cbsim.rules.actions import PASS, Action, bid_of
from cbsim.rules.cards import DEALER, SEATS

HIGHEST_BID = 250  # at a scale of 1


class Auction(NamedTuple):
    next_bid: int  # the lowest that may be made
    scale: int = 1  # bids go in steps of this
    high_bid: int = 0
    holder: int = DEALER  # of the high bid; the dealer takes it at the minimum if nobody bids
    passed: frozenset[int] = frozenset()  # the seats that are out
    turn: int = 0

    @property
    def over(self) -> bool:
        return len(self.passed) == SEATS - 1

    @property
    def contract(self) -> int:
        return self.high_bid or self.next_bid

    @property
    def legal_calls(self) -> tuple[Action, ...]:
        return PASS, *map(bid_of, range(self.next_bid, self.scale * HIGHEST_BID + 1, self.scale))

    def after(self, call: Action) -> "Auction":
        if self.over:  # so this is the declarer conceding
            return self
        if call == PASS:
            auction = self._replace(passed=self.passed | {self.turn})
        else:
            auction = self._replace(next_bid=call.amount + self.scale, high_bid=call.amount, holder=self.turn)
        in_turn = ((self.turn + later) % SEATS for later in range(1, SEATS + 1))
        return auction._replace(turn=next(seat for seat in in_turn if seat not in auction.passed))

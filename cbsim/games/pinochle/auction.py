"""The auction, by the plain rules."""

from collections.abc import Sequence
from typing import NamedTuple

from cbsim.cards import DEALER, SEATS
from cbsim.games.pinochle.kernel import HIGHEST_BID


class Auction(NamedTuple):
    least: int  # the lowest bid that may be made next
    bid: int = 0
    holder: int = DEALER  # who takes it at the minimum if nobody bids
    passed: frozenset[int] = frozenset()
    turn: int = 0

    @property
    def over(self) -> bool:
        return len(self.passed) == SEATS - 1

    @property
    def contract(self) -> int:
        return self.bid or self.least

    @property
    def options(self) -> tuple[str, ...]:
        return ("pass", *map(str, range(self.least, HIGHEST_BID + 1)))

    def after(self, call: str) -> "Auction":
        if call == "pass":
            auction = self._replace(passed=self.passed | {self.turn})
        else:
            auction = self._replace(least=int(call) + 1, bid=int(call), holder=self.turn)
        waiting = (seat % SEATS for seat in range(self.turn + 1, self.turn + SEATS + 1))
        return auction._replace(turn=next(seat for seat in waiting if seat not in auction.passed))


def auction_after(calls: Sequence[str], minimum: int) -> Auction:
    auction = Auction(minimum)
    for call in calls:
        auction = auction.after(call)
    return auction

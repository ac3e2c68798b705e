"""The phases of a game with one round of bids: one for each seat, in turn order."""

from collections.abc import Sequence
from typing import Any, TypeVar

from cbsim.games.bidding.kernel import BiddingKernel
from cbsim.games.phases import ActionSpace, CallPhase, Phase, Phases
from cbsim.kernel.layout import NIL_BID, SEATS
from cbsim.rules.actions import NIL, Action, bid_of

BIDS_BY_MOVE = (*map(bid_of, range(NIL_BID)), NIL)  # the bid that each of the kernel's moves stands for

BiddingKernelT = TypeVar("BiddingKernelT", bound=BiddingKernel[Any])


class BiddingPhases(Phases[BiddingKernelT]):
    def calls(self) -> Sequence[Action]:
        bids: Sequence[Action] = self.kernel.rules.bids
        return bids

    def in_order(self, space: ActionSpace) -> Sequence[Phase]:
        decision = self.kernel.rules.spec.first_decision
        return [CallPhase(decision, seat, space, BIDS_BY_MOVE) for seat in range(SEATS)]

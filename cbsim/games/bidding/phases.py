"""One round of bids, turn by turn."""

from collections.abc import Sequence
from typing import Any, TypeVar

from cbsim.games.bidding.kernel import BiddingKernel
from cbsim.games.tables.actions import ActionSpace
from cbsim.games.tables.phases import CallPhase, Phase, Phases
from cbsim.kernel.layout import NIL_BID
from cbsim.rules.actions import NIL, Action, bid_of
from cbsim.rules.cards import SEATS

BIDS_BY_MOVE = (*map(bid_of, range(NIL_BID)), NIL)

BiddingKernelT = TypeVar("BiddingKernelT", bound=BiddingKernel[Any])


class BiddingPhases(Phases[BiddingKernelT]):
    def calls(self) -> Sequence[Action]:
        bids: Sequence[Action] = self.kernel.rules.bids
        return bids

    def in_order(self, space: ActionSpace) -> Sequence[Phase]:
        decision = self.kernel.rules.spec.first_decision
        return [CallPhase(decision, seat, space, BIDS_BY_MOVE) for seat in range(SEATS)]

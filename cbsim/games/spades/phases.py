"""Spades' turns before the play. A seat that is far behind first says whether it bids blind."""

from collections.abc import Sequence

import numpy as np

from cbsim.games.bidding.phases import BIDS_BY_MOVE, BiddingPhases
from cbsim.games.phases import ActionSpace, CallPhase, Mask, Phase, StepPhase, Tables, Values
from cbsim.games.spades.kernel import BID_BLIND, BLIND, BLIND_CHOICE, LOOKED, SpadesKernel
from cbsim.games.spades.rules import BLIND_DEFICIT
from cbsim.kernel.layout import MOVE, NIL_BID, SEATS, TOTAL
from cbsim.rules.actions import BLIND_NIL, LOOK, Action, Decision


class _BlindPhase(StepPhase):
    """A seat chooses between blind nil and looking at its cards. The kernel makes this part of its bid."""

    def movers(self, tables: Tables) -> tuple[Values, Mask]:
        totals = tables.deals[:, TOTAL : TOTAL + SEATS].astype(np.int32)
        return super().movers(tables)[0], totals.max(axis=1) - totals[:, self.step] >= BLIND_DEFICIT

    def policy_actions(self, tables: Tables, lanes: Mask) -> Values:
        return np.asarray(tables.space.ids([LOOK, BLIND_NIL])[-tables.deals[:, BLIND + self.step]])

    def allow(self, tables: Tables, lanes: Mask) -> None:
        tables.allow_calls(lanes, np.array([call in (LOOK, BLIND_NIL) for call in tables.space.calls]))

    def take(self, tables: Tables, lanes: Mask, actions: Values) -> None:
        is_blind = actions == tables.space.id_of[BLIND_NIL]
        choices = np.where(is_blind, BID_BLIND, LOOKED)
        np.copyto(tables.deals[:, BLIND_CHOICE + self.step], choices, where=lanes)
        np.copyto(tables.deals[:, MOVE + self.step], NIL_BID, where=lanes & is_blind)


class _BidAfterLooking(CallPhase):
    """A seat's ordinary bid, which is skipped if it has bid blind."""

    def movers(self, tables: Tables) -> tuple[Values, Mask]:
        return super().movers(tables)[0], tables.deals[:, BLIND_CHOICE + self.step] != BID_BLIND


class SpadesPhases(BiddingPhases[SpadesKernel]):
    def calls(self) -> Sequence[Action]:
        bids = super().calls()
        return [*bids, LOOK, BLIND_NIL] if self.kernel.rules.match.has_blind_bids else bids

    def in_order(self, space: ActionSpace) -> Sequence[Phase]:
        if not self.kernel.rules.match.has_blind_bids:
            return super().in_order(space)
        phases: list[Phase] = []
        for seat in range(SEATS):
            phases += (
                _BlindPhase(Decision.BLIND, seat),
                _BidAfterLooking(Decision.BID, seat, space, BIDS_BY_MOVE),
            )
        return phases

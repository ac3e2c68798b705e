"""What a Spades position implies."""

from collections.abc import Sequence

from cbsim.errors import InputError
from cbsim.games.bidding.inference import BiddingInference
from cbsim.games.inference import PlayoutPlan
from cbsim.games.spades.rules import BLIND_DEFICIT, SpadesRules
from cbsim.phrases import phrase
from cbsim.rules.actions import BLIND_NIL, LOOK, Action, Decision
from cbsim.rules.house_rules import rule_setting
from cbsim.rules.position import Position
from cbsim.rules.rules import State


class SpadesInference(BiddingInference[SpadesRules]):
    def filled_in(self, position: Position) -> tuple[Position, Sequence[str]]:
        if (
            self.rules.match.has_blind_bids
            and str(BLIND_NIL) in position.calls
            and not position.standing.in_match
        ):
            raise InputError(
                f"a blind nil is for a side {BLIND_DEFICIT} or more behind, so give the scores too.", "scores"
            )
        return position, ()

    def actions_after_calls(self, position: Position, state: State) -> Sequence[Action]:
        """A user who could bid blind, but names some of their cards, has already looked at them."""
        is_my_turn = state.decision is Decision.BLIND and position.seat in (None, state.mover)
        return [LOOK] if is_my_turn and len(position.hand) else []

    def plan(self, position: Position, state: State, usual: PlayoutPlan) -> PlayoutPlan:
        plan = super().plan(position, state, usual)
        bids_after_partner = position.me > min(self.seating.side_of(position.me))
        if self.rules.least_bid and bids_after_partner and not state.calls:
            sentence = phrase(
                "Partner's bid is not given, so each bid is raised wherever {} calls for more.",
                rule_setting("min-bid"),
            )
            plan = plan._replace(assumed=(sentence,))
        if position.me in state.face_down and position.me not in plan.continuation:
            return plan._replace(continuation=(position.me, *plan.continuation))  # to bid after a look
        return plan

    def observed_steps(self, state: State) -> tuple[int, ...]:
        return () if state.decision is Decision.BLIND else super().observed_steps(state)

    def actions_for_quick_search(
        self, state: State, legal: Sequence[Action], favourite: Action, for_match: bool
    ) -> Sequence[Action]:
        if state.decision is Decision.BLIND:
            return legal if for_match else [LOOK, favourite]
        return super().actions_for_quick_search(state, legal, favourite, for_match)

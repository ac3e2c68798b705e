"""What a Spades position implies."""

from collections.abc import Sequence
from dataclasses import replace

from cbsim.core.actions import BLIND_NIL, LOOK, Action, Decision
from cbsim.core.card_play import CardPlay
from cbsim.core.cards import ACROSS, SEATS
from cbsim.core.history import outline_of_play, seat_in_play
from cbsim.core.match import Standing
from cbsim.core.position import Position
from cbsim.core.state import State
from cbsim.errors import InputError
from cbsim.games.bidding.inference import BiddingInference
from cbsim.games.inference import Constraints, PlayoutPlan
from cbsim.games.spades.house_rules import BLIND_DEFICIT
from cbsim.games.spades.rules import SpadesRules


class SpadesInference(BiddingInference[SpadesRules]):
    def standing(self, position: Position) -> Standing:
        standing = position.standing
        if not self.rules.has_blind_bids:
            return standing
        if str(BLIND_NIL) in position.calls and not standing.in_match:
            raise InputError(
                f"a blind nil is for a side {BLIND_DEFICIT} or more behind, so give the scores too."
            )
        if position.seat is not None or len(position.calls) < SEATS:
            return standing.by_seat(len(position.calls) if position.seat is None else position.seat)
        start = CardPlay(self.rules.trick_rules, self.rules.ranking(self.rules.spec.suit_in_slot_0))
        return standing.by_seat(seat_in_play(position, outline_of_play(start, position.played)))

    def actions_after_calls(self, position: Position, state: State) -> Sequence[Action]:
        is_my_turn = state.decision is Decision.BLIND and position.seat in (None, state.mover)
        return [LOOK] if is_my_turn and len(position.hand) else []

    def state_asked(self, position: Position, state: State) -> State:
        """A seat that names any of its cards has looked at them."""
        looked = {position.me} if len(position.hand) else set()
        return replace(state, mover=position.me, face_down=state.face_down - looked)

    def constraints(self, position: Position, state: State) -> Constraints:
        bids_after_partner = self.rules.trick_rules.partners and position.me >= ACROSS
        if self.rules.least_bid and bids_after_partner and not state.calls:
            raise InputError("with min-bid, your choices depend on your partner's bid. Give the bids so far.")
        return Constraints()

    def plan(self, position: Position, state: State, usual: PlayoutPlan) -> PlayoutPlan:
        plan = super().plan(position, state, usual)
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

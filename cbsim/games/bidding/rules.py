"""One round of bids, from the first seat to the dealer. The first seat then leads."""

from dataclasses import replace
from typing import TypeVar

from cbsim.core.actions import Action
from cbsim.core.cards import SEATS, suit_of
from cbsim.core.rules import Rules
from cbsim.core.state import State


class BiddingRules(Rules):
    """Trump is the suit of the turned card, or spades in a game that turns none."""

    bids: tuple[Action, ...]  # from the lowest

    def begin(self, state: State) -> State:
        return replace(
            state, phase=self.spec.first_decision, trump=suit_of(state.turned) if state.turned else "S"
        )

    def legal_actions(self, state: State) -> tuple[Action, ...]:
        return super().legal_actions(state) if state.play else self.bids

    def apply(self, state: State, action: Action) -> State:
        if state.play:
            return super().apply(state, action)
        state = replace(state, calls=(*state.calls, action), mover=state.mover + 1)
        assert state.trump
        return state.start_play(state.trump) if state.mover == SEATS else state


BiddingRulesT = TypeVar("BiddingRulesT", bound=BiddingRules)

"""The plain rules of an auction with one round of bids, from the first seat to the dealer.

The first seat then leads. Call Break, Spades and Oh Hell build on this.
"""

from dataclasses import replace
from typing import TypeVar

from cbsim.rules.actions import Action
from cbsim.rules.cards import suit_of
from cbsim.rules.rules import Rules, State
from cbsim.rules.trick_rules import NO_TRUMPS


class BiddingRules(Rules):
    """Trump is the suit of the turned card, or spades in a deal that has trumps and turns none."""

    bids: tuple[Action, ...]  # every legal bid, from the lowest; a subclass sets it

    def begin(self, state: State) -> State:
        trump = suit_of(state.turned) if state.turned else "S"
        return replace(
            state, phase=self.spec.first_decision, trump=None if self.trick_rules.ruff == NO_TRUMPS else trump
        )

    def legal_actions(self, state: State) -> tuple[Action, ...]:
        return super().legal_actions(state) if state.play or not state.phase else self.bids

    def apply(self, state: State, action: Action) -> State:
        if state.play:
            return super().apply(state, action)
        state = replace(state, calls=(*state.calls, action), mover=state.mover + 1)
        return self.end_auction(state) if state.mover == self.seating.size else state

    def end_auction(self, state: State) -> State:
        """Return the state that follows the last bid."""
        return state.start_play(state.trump)


BiddingRulesT = TypeVar("BiddingRulesT", bound=BiddingRules)

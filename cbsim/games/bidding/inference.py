"""What a position implies in a game with one round of bids."""

from collections.abc import Sequence

from cbsim.games.bidding.rules import BiddingRulesT
from cbsim.games.inference import Inference, PlayoutPlan
from cbsim.kernel.layout import FORCED_MOVE
from cbsim.rules.actions import Action
from cbsim.rules.position import Position
from cbsim.rules.rules import State


class BiddingInference(Inference[BiddingRulesT]):
    def asking_seat(self, position: Position, state: State) -> int | None:
        """If no bids are given, any seat may ask. Each world then simulates the bids before its own."""
        if state.calls:
            return state.to_move
        return position.seat if self.tries_every_seat else position.me

    def plan(self, position: Position, state: State, usual: PlayoutPlan) -> PlayoutPlan:
        """If no bids are given and the asking seat may not be first, simulate the first seat's bid too."""
        continuation = usual.continuation
        if not state.play and position.seat != state.to_move:
            continuation = self.kernel.steps_of(state) + continuation
        return usual._replace(known_rows={**usual.known_rows, FORCED_MOVE: 0}, continuation=continuation)

    def actions_for_quick_search(
        self, state: State, legal: Sequence[Action], favourite: Action, for_match: bool
    ) -> Sequence[Action]:
        """Try only bids within one of the favourite, unless winning the match may need a gamble."""
        return [bid for bid in legal if for_match or abs(bid.amount - favourite.amount) <= 1]

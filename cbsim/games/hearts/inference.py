"""What a Hearts position implies. Once the play has begun, worlds are drawn as they are after the pass."""

from collections.abc import Sequence
from dataclasses import replace

from cbsim.core.actions import HIDDEN_EXCHANGE, Action, give_cards
from cbsim.core.cards import SEATS, hands_with
from cbsim.core.position import Position
from cbsim.core.state import State
from cbsim.engine.batch import RowValues
from cbsim.errors import InputError
from cbsim.games.hearts.rules import OPENING_LEAD, PASS_SIZE, HeartsRules
from cbsim.games.inference import Constraints, Inference, PlayoutPlan, check_pass_size
from cbsim.words import listed


class HeartsInference(Inference[HeartsRules]):
    def actions_after_calls(self, position: Position, state: State) -> Sequence[Action]:
        if not self.rules.pass_distance:
            if position.passed or position.received:
                raise InputError("no cards are passed when the direction is none.")
            return ()
        check_pass_size(position, PASS_SIZE)
        all_have_passed = (
            position.played or position.passed or position.received or position.leader is not None
        )
        return [HIDDEN_EXCHANGE] * (SEATS if all_have_passed else position.me)

    def asking_seat(self, position: Position, state: State) -> int | None:
        return position.seat  # all pass at once

    def constraints(self, position: Position, state: State) -> Constraints:
        play, me, hand = state.play, position.me, position.hand.cards
        if not play:
            return Constraints()
        if kept := [card for card in position.passed if card in hand]:
            raise InputError(f"you passed {listed(kept)}, so give your hand as it was after the pass.")
        if not play.cards and (play.opening_leader == me) != (OPENING_LEAD in hand):
            raise InputError(
                f"seat 1 is the one that holds {OPENING_LEAD} and opens with it. "
                "Give the cards played so far."
            )
        if play.cards and play.cards[0] != OPENING_LEAD:
            raise InputError(f"the first trick opens with {OPENING_LEAD}, not {play.cards[0]}.")
        taker = (me + self.rules.pass_distance) % SEATS
        return Constraints(hands_with(me, position.received, hands_with(taker, position.passed)))

    def plan(self, position: Position, state: State, usual: PlayoutPlan) -> PlayoutPlan:
        """No seat sees another's pass before choosing its own, so all our actions share the other passes."""
        if state.play:
            return usual._replace(known_rows={**usual.known_rows, **self._passes_seen(position, state)})
        ours = self.kernel.steps_of(state)
        theirs = tuple(step for step in range(len(self.kernel.steps)) if step not in ours)
        return PlayoutPlan(usual.known_rows, shared=theirs)

    def _passes_seen(self, position: Position, state: State) -> RowValues:
        """Return the moves of our own pass and of the one to us, which their givers remember.

        The cards already lie with their takers, so making the moves again changes no hand.
        """
        giver = (position.me - self.rules.pass_distance) % SEATS
        rows: dict[int, int] = {}
        for seat, cards in (position.me, position.passed), (giver, position.received):
            rows |= self.kernel.encode(replace(state, mover=seat), give_cards(cards))
        return rows

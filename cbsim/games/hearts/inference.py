"""What a Hearts position implies. Once the play has begun, worlds are drawn as they are after the pass."""

from collections.abc import Iterator, Sequence

from cbsim.core.actions import HIDDEN_EXCHANGE, Action
from cbsim.core.cards import SEATS, hands_with
from cbsim.core.position import Position
from cbsim.core.state import State
from cbsim.engine.exchanges import Exchange, known_card_rows
from cbsim.errors import InputError
from cbsim.games.hearts.rules import BONUS_CARD, OPENING_LEAD, PASS_SIZE, HeartsRules
from cbsim.games.inference import Constraints, Inference, PlayoutPlan, check_pass_size, exchange_in
from cbsim.words import listed


class HeartsInference(Inference[HeartsRules]):
    def actions_after_calls(self, position: Position, state: State) -> Sequence[Action]:
        if not self.rules.pass_distance:
            if position.passed or position.received:
                raise InputError("no cards are passed when the direction is none.")
            return ()
        check_pass_size(position, PASS_SIZE)
        all_have_passed = (
            position.play_has_begun or position.passed or position.received or position.leader is not None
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
        if (
            play.trick_number == 1
            and not play.cards
            and (play.opening_leader == me) != (OPENING_LEAD in hand)
        ):
            raise InputError(
                f"seat 1 is the one that holds {OPENING_LEAD} and opens with it. "
                "Give the cards played so far."
            )
        if play.cards and not play.earlier_tricks and play.cards[0] != OPENING_LEAD:
            raise InputError(f"the first trick opens with {OPENING_LEAD}, not {play.cards[0]}.")
        taker = (me + self.rules.pass_distance) % SEATS
        return Constraints(hands_with(me, position.received, hands_with(taker, position.passed)))

    def plan(self, position: Position, state: State, usual: PlayoutPlan) -> PlayoutPlan:
        """No seat sees another's pass before choosing its own, so all our actions share the other passes."""
        if state.play:
            exchanges = tuple(self._passes(position, state))
            # Givers remember their passes. Making one again changes no hand in which it has been made.
            known_rows = {**usual.known_rows, **known_card_rows(exchanges)}
            return PlayoutPlan(known_rows, exchanges=exchanges, assumed=self._about_bonus(position))
        ours = self.kernel.steps_of(state)
        theirs = tuple(step for step in range(len(self.kernel.steps)) if step not in ours)
        return PlayoutPlan(usual.known_rows, shared=theirs)

    def _about_bonus(self, position: Position) -> tuple[str, ...]:
        live = (*position.hand.cards, *position.unseen, *position.trick)
        if position.is_ending and self.rules.trick_rules.bonus_card and BONUS_CARD not in live:
            return (f"{BONUS_CARD} has gone, and is left out of the points and of this deal's scores.",)
        return ()

    def _passes(self, position: Position, state: State) -> Iterator[Exchange]:
        distance = self.rules.pass_distance
        if not distance:
            return
        seen = {position.me: position.passed, (position.me - distance) % SEATS: position.received}
        for giver in range(SEATS):
            yield exchange_in(
                self.kernel, state, position, giver, (giver + distance) % SEATS, seen.get(giver, ())
            )

"""What a Hearts position implies. Once the play has begun, worlds are drawn as they are after the pass."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from cbsim.errors import InputError
from cbsim.games.hearts.kernel import EARLIER_BONUS_TAKER
from cbsim.games.hearts.rules import OPENING_LEAD, PASS_SIZE, HeartsRules
from cbsim.games.inference import Constraints, Inference, PlayoutPlan, check_pass_size, exchange_in
from cbsim.kernel.exchanges import Exchange, known_card_rows
from cbsim.rules.actions import HIDDEN_EXCHANGE, Action
from cbsim.rules.position import Position
from cbsim.rules.rules import State
from cbsim.rules.totals import round_shown_by
from cbsim.words import listed


class HeartsInference(Inference[HeartsRules]):
    def filled_in(self, position: Position) -> tuple[Position, Sequence[str]]:
        """If the direction of the pass is not given, work it out from the totals."""
        match, totals = self.rules.match, position.standing.totals
        if position.direction or not any(totals) or len(match.setups) == 1:
            return position, ()
        has_pass = bool(position.passed or position.received or not position.play_has_begun)
        if round := round_shown_by(self.rules, totals, has_pass):
            position = replace(position, direction=match.setup_of(round)["direction"])
            guess = f"By the scores this is deal {round}, which sets the pass. If not, give the direction."
        else:
            guess = "The scores do not show which deal this is, so the pass is the first's. If not, give it."
        return position, () if position.is_ending else [guess]

    def actions_after_calls(self, position: Position, state: State) -> Sequence[Action]:
        if not self.rules.pass_distance:
            if position.passed or position.received:
                raise InputError("no cards are passed when the direction is none.", "direction")
            return ()
        check_pass_size(position, PASS_SIZE)
        all_have_passed = (
            position.play_has_begun or position.passed or position.received or position.leader is not None
        )
        return [HIDDEN_EXCHANGE] * (self.seating.size if all_have_passed else position.me)

    def asking_seat(self, position: Position, state: State) -> int | None:
        return position.seat  # all pass at once, so it is every seat's turn

    def constraints(self, position: Position, state: State) -> Constraints:
        play, me, hand = state.play, position.me, position.hand.cards
        if not play:
            return super().constraints(position, state)
        if kept := [card for card in position.passed if card in hand]:
            raise InputError(
                f"you passed {listed(kept)}, so give your hand as it was after the pass.", "hand"
            )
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
            raise InputError(f"the first trick opens with {OPENING_LEAD}, not {play.cards[0]}.", "played")
        taker = self.seating.after(me, self.rules.pass_distance)
        return Constraints(self.seating.hands({taker: position.passed, me: position.received}))

    def plan(self, position: Position, state: State, usual: PlayoutPlan) -> PlayoutPlan:
        """No seat sees another's pass before choosing its own, so all our actions share the other passes."""
        if state.play:
            exchanges = tuple(self._passes(position, state))
            # Write the known passes as moves, since policies remember what they gave. The hands already
            # reflect those passes, so nothing changes when the kernel makes them again.
            known_rows = {**usual.known_rows, **known_card_rows(exchanges)}
            if takers := [seat for seat, cards in enumerate(position.gone) if cards]:
                known_rows[EARLIER_BONUS_TAKER] = takers[0] + 1
            return PlayoutPlan(known_rows, exchanges=exchanges)
        ours = self.kernel.steps_of(state)
        theirs = tuple(step for step in range(len(self.kernel.steps)) if step not in ours)
        return PlayoutPlan(usual.known_rows, shared=theirs)

    def _passes(self, position: Position, state: State) -> Iterator[Exchange]:
        distance = self.rules.pass_distance
        if not distance:
            return
        seen = {position.me: position.passed, self.seating.after(position.me, -distance): position.received}
        for giver in self.seating.seats:
            yield exchange_in(
                self.kernel, state, position, giver, self.seating.after(giver, distance), seen.get(giver, ())
            )

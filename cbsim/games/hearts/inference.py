"""What a Hearts position implies. Once the play has begun, worlds are drawn as they are after the pass."""

from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement

from cbsim.errors import InputError
from cbsim.games.hearts.kernel import EARLIER_BONUS_TAKER
from cbsim.games.hearts.rules import ALL_POINTS, BONUS, OPENING_LEAD, PASS_SIZE, HeartsRules
from cbsim.games.inference import Constraints, Inference, PlayoutPlan, check_pass_size, exchange_in
from cbsim.kernel.exchanges import Exchange, known_card_rows
from cbsim.rules.actions import HIDDEN_EXCHANGE, Action
from cbsim.rules.cards import SEATS, hands_with
from cbsim.rules.match import Setup
from cbsim.rules.position import Position
from cbsim.rules.state import State
from cbsim.words import listed

MOST_MOONS = 2  # that are tried when the totals are used to count the deals so far


class HeartsInference(Inference[HeartsRules]):
    def setup(self, position: Position) -> Setup:
        round = self._round_by_scores(position)
        return position.public_parts if round is None else self.rules.match.setup_of(round)

    def _direction_is_open(self, position: Position) -> bool:
        is_under_way = any(position.standing.totals)
        return is_under_way and not position.direction and len(self.rules.match.setups) > 1

    def _round_by_scores(self, position: Position) -> int | None:
        """Return which deal of the match this is by the totals, if no direction of the pass is given.

        Every deal adds the same points, except for a moon. So this takes the count with the fewest moons
        that fits, and that has a pass if the position does.
        """
        rules, totals = self.rules, position.standing.totals
        if not self._direction_is_open(position):
            return None
        has_pass = position.passed or position.received or not position.play_has_begun
        rounds = (deals + 1 for deals in self._deals_played(totals))
        return next(
            (each for each in rounds if not has_pass or rules.match.setup_of(each)["direction"] != "none"),
            None,
        )

    def _deals_played(self, totals: Sequence[int]) -> Iterator[int]:
        """Yield each number of deals that could have brought these totals, from the likeliest."""
        bonus = BONUS if self.rules.trick_rules.bonus_card else 0
        usual, added, subtracted = (points - bonus for points in (ALL_POINTS, 3 * ALL_POINTS, -ALL_POINTS))
        # Only a moon leaves three seats with all the points each.
        if sum(totals) == added and sum(total in (ALL_POINTS, usual) for total in totals) == SEATS - 1:
            yield 1
        by_moon = [added] if sorted(totals)[1] >= usual else []
        by_moon += [subtracted] if self.rules.moon_subtracts else []
        for moons in range(MOST_MOONS + 1):
            for points in combinations_with_replacement(by_moon, moons):
                others, left_over = divmod(sum(totals) - sum(points), usual)
                if others >= 0 and not left_over:
                    yield others + moons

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
        assumed = self._about_direction(position)
        if state.play:
            exchanges = tuple(self._passes(position, state))
            # Givers remember their passes. Making one again changes no hand in which it has been made.
            known_rows = {**usual.known_rows, **known_card_rows(exchanges)}
            if takers := [seat for seat, cards in enumerate(position.gone) if cards]:
                known_rows[EARLIER_BONUS_TAKER] = takers[0] + 1
            return PlayoutPlan(known_rows, exchanges=exchanges, assumed=assumed)
        ours = self.kernel.steps_of(state)
        theirs = tuple(step for step in range(len(self.kernel.steps)) if step not in ours)
        return PlayoutPlan(usual.known_rows, shared=theirs, assumed=assumed)

    def _about_direction(self, position: Position) -> tuple[str, ...]:
        if position.is_ending or not self._direction_is_open(position):
            return ()
        round = self._round_by_scores(position)
        if round is None:
            return (
                "The scores do not show which deal this is, so the pass is the first's. If not, give it.",
            )
        return (f"By the scores this is deal {round}, which sets the pass. If not, give the direction.",)

    def _passes(self, position: Position, state: State) -> Iterator[Exchange]:
        distance = self.rules.pass_distance
        if not distance:
            return
        seen = {position.me: position.passed, (position.me - distance) % SEATS: position.received}
        for giver in range(SEATS):
            yield exchange_in(
                self.kernel, state, position, giver, (giver + distance) % SEATS, seen.get(giver, ())
            )

"""`Simulator`: runs a batch of deals through a game's compiled stages, with a policy in each seat.

Every simulated deal goes this way: the *steps* before the card play (bids, passes and so on), then the play,
and then scoring. The `read_` methods go the other way, and say how likely the policies were to make moves
that are already known.
"""

import copy
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from cbsim.games.game import Game
from cbsim.games.inference import ActionGaps
from cbsim.games.shipped_weights import policy_for_deal
from cbsim.kernel.batch import DealBatch, RowValues
from cbsim.kernel.buffers import Buffer
from cbsim.kernel.ending import WHOLE_DEAL, Ending
from cbsim.kernel.interpreter import NO_RESULTS, run_program
from cbsim.kernel.layout import LEADER, SEATS, STYLE
from cbsim.kernel.simd.llvm import LANES
from cbsim.kernel.simd.rng import Rng, rng_stream
from cbsim.kernel.small_cards import SmallCards, name_small_cards
from cbsim.policy.lineup import line_up
from cbsim.policy.moon import decide_shooters
from cbsim.policy.observation import OVERRULED, WANTED, new_observations
from cbsim.policy.overrides import NO_OVERRIDE, Override
from cbsim.policy.play import play_turns
from cbsim.policy.policy import Policy
from cbsim.policy.reading import NoiseFloor, SeatChances, read_played_cards, read_step
from cbsim.policy.steps import Scorer, make_step_moves, scorer_for, write_action_gaps, write_network_values
from cbsim.rules.actions import Action, play_card
from cbsim.rules.card_play import CardPlay
from cbsim.rules.rules import State
from cbsim.rules.trick_rules import TrickRules
from cbsim.strategies.firings import FiringCounts, Ruled
from cbsim.strategies.programs import programs_for

_NO_RNG = rng_stream()  # for stages that will draw nothing


class Simulator:
    """Plays batches of one game with fixed policies. Unless it counts firings, threads may share it."""

    def __init__(self, game: Game, policies: Sequence[Policy], firings: FiringCounts | None = None) -> None:
        """`firings`, which must have been made for these policies, counts how often their rules fire."""
        self.game, self._policies, self._firings = game, policies, firings
        policies = [policy_for_deal(game, policy) for policy in policies]
        self._programs = None
        if any(policy.strategies for policy in policies):
            self._programs = programs_for(game.vocabulary, Ruled.of(policies), counts_firings=bool(firings))
        # `indices` has each policy's index in the lineup, for `DealBatch.set_policies`.
        self.lineup, self.indices = line_up(
            policies,
            needs_basic=bool(game.rules.trick_rules.overtrick_limit),
            card_programs=self._programs.for_cards if self._programs else None,
            firings=firings.results if firings else NO_RESULTS,
        )

    @property
    def counts_firings(self) -> bool:
        return bool(self._firings and self._programs)

    def __deepcopy__(self, memo: dict[int, object]) -> "Simulator":
        return self  # it never changes, so a copy of an `Env` can share it

    def for_deal(self, game: Game) -> "Simulator":
        """Return a simulator with the same policies, for this game as it is in another deal."""
        if self._programs or game.kernel.trained_on != self.game.kernel.trained_on:
            return Simulator(game, self._policies, self._firings)
        other = copy.copy(self)
        other.game = game
        return other

    def play_out(self, batch: DealBatch, rng: Rng, steps: Iterable[int] | None = None) -> None:
        """Make all the choices before the card play, or just these steps. Then play and score the deals."""
        self.take_steps(batch, rng, range(len(self.game.kernel.steps)) if steps is None else steps)
        self.game.kernel.start_play(batch.rows)
        self.play_cards(batch, rng)

    def take_steps(self, batch: DealBatch, rng: Rng, steps: Iterable[int]) -> None:
        self._take_steps(batch, rng, steps, noisy=True)

    def take_best_moves(self, batch: DealBatch, steps: Iterable[int]) -> None:
        """Take steps as `take_steps` does, but without any style's noise. No mover may be `random`."""
        self._take_steps(batch, _NO_RNG, steps, noisy=False)

    def _take_steps(self, batch: DealBatch, rng: Rng, steps: Iterable[int], noisy: bool) -> None:
        for step, observations, scorer in self._observe(batch, steps):
            make_step_moves(batch.rows, observations, self.lineup, scorer, rng, step, noisy)
            if (
                self._programs
                and not scorer.gives_card
                and (rules := self._programs.for_step(step)) is not None
            ):
                run_program(rules, batch.rows, observations, self.lineup.firings)

    def read_steps(
        self,
        batch: DealBatch,
        steps: Sequence[int],
        floor: NoiseFloor,
        chances: SeatChances,
        rng: Rng | None = None,
    ) -> None:
        """Multiply into `chances` how likely each mover was to make the move that these steps already hold.

        With `rng`, the steps are the cards of one pass, and their order does not count: see `read_step`.
        """
        for step, observations, scorer in self._observe(batch, steps, reads=True):
            end, bits = (step + 1, _NO_RNG) if rng is None else (steps[-1] + 1, rng)
            read_step(batch.rows, observations, self.lineup, floor, scorer, step, end, bits, chances)

    def read_cards(
        self, batch: DealBatch, play: CardPlay, seats: Iterable[int], floor: NoiseFloor, chances: SeatChances
    ) -> None:
        """Multiply into `chances` how likely these seats were to play their cards, after `resume_play`."""
        seat_bits = sum(1 << seat for seat in seats)
        read_played_cards(batch.rows, play.rules, self.lineup, floor, len(play.codes), seat_bits, chances)

    def action_gaps(self, batch: DealBatch, steps: Iterable[int]) -> Iterator[ActionGaps]:
        """For each step, yield how far the move that it holds scores below the mover's best other one."""
        for step, observations, scorer in self._observe(batch, steps, reads=True):
            gaps = np.empty((len(batch.rows), LANES), np.int16)
            write_action_gaps(batch.rows, observations, self.lineup, scorer, step, gaps)
            yield gaps.reshape(-1)

    def _observe(
        self, batch: DealBatch, steps: Iterable[int], reads: bool = False
    ) -> Iterator[tuple[int, Buffer, Scorer]]:
        """Yield each step in turn, with observations in which each mover has valued its moves.

        Set `reads` if the deals already hold the moves, and those are to be judged.
        """
        observations, programs = None, self._programs
        for step in steps:
            if observations is None:
                observations = new_observations(len(batch.rows))
                self.decide_shooters(batch, in_play=False)
            kind = self.game.kernel.steps[step]
            if programs and kind.gives_card:
                observations[:, WANTED:OVERRULED] = 0
                if (rules := programs.for_step(step)) is not None:
                    # The rules need the hand, and the candidates that the policy values depend on the rules.
                    self.game.kernel.observe(batch.rows, observations, step, 0, True)
                    run_program(rules, batch.rows, observations, self.lineup.firings)
            for trump_tried in range(kind.trumps_tried if self.lineup.needs_inputs else 1):
                self.observe(batch, observations, step, trump_tried)
            if programs and reads and (rules := programs.for_reading(step)) is not None:
                run_program(rules, batch.rows, observations)
            yield step, observations, scorer_for(kind)

    def observe(self, batch: DealBatch, observations: Buffer, step: int, trump_tried: int) -> None:
        """Write what each mover sees at a step, and how its policy values the hand for one trump suit."""
        kernel, lineup = self.game.kernel, self.lineup
        kernel.observe(batch.rows, observations, step, trump_tried, lineup.needs_inputs)
        if len(lineup.words):
            kind = kernel.steps[step]
            write_network_values(
                batch.rows, observations, lineup, kernel.step_kinds.index(kind), trump_tried, kind.gives_card
            )

    def decide_shooters(self, batch: DealBatch, in_play: bool, is_ending: bool = False) -> None:
        """In a game with a moon, let strangers decide whether to go for it."""
        if self.lineup.shooter:
            decide_shooters(batch.rows, self.game.rules.trick_rules, self.lineup, in_play, is_ending)

    def play_between(self, batch: DealBatch, rng: Rng, written: int, until: int) -> None:
        """Replay the first `written` cards of deals whose play is started, and play on up to turn `until`."""
        self._play_turns(batch, self.game.rules.trick_rules, rng, written, until)

    def _play_turns(
        self,
        batch: DealBatch,
        rules: TrickRules,
        rng: Rng,
        written: int,
        until: int,
        ending: Ending = WHOLE_DEAL,
        override: Override = NO_OVERRIDE,
    ) -> None:
        self.decide_shooters(batch, True, ending.is_given)
        play_turns(batch.rows, rules, self.lineup, rng, ending, written, until, override)

    def play_for_tricks(self, batch: DealBatch, rng: Rng, turns: int) -> None:
        """Play the first `turns` cards, with `basic` trying to win every trick, whatever it has bid."""
        rules = self.game.rules.trick_rules._replace(ducking=False, overtrick_limit=0)
        self._play_turns(batch, rules, rng, 0, turns)

    def play_cards(
        self,
        batch: DealBatch,
        rng: Rng,
        written: int = 0,
        ending: Ending = WHOLE_DEAL,
        override: Override = NO_OVERRIDE,
    ) -> None:
        """Play out and score deals whose play is started, with their first `written` cards already chosen."""
        rules = self.game.rules.trick_rules
        self._play_turns(batch, rules, rng, written, SEATS * rules.hand_size, ending, override)
        self.game.kernel.score(batch.rows)

    def resume_play(self, batch: DealBatch, play: CardPlay) -> int:
        """Start the play of every deal, and write the cards played so far. Return the turn that is next."""
        codes = play.codes
        self.game.kernel.start_play(batch.rows)
        batch.write({LEADER: play.opening_leader})  # an ending's leader cannot be worked out from its hands
        batch.set_played(codes)
        return len(codes)

    def name_small_cards(self, batch: DealBatch, small: SmallCards) -> NDArray[np.float64]:
        """Turn each x in the play into a real card, after `resume_play`. Return each deal's weight."""
        weights = np.empty(len(batch.rows) * LANES)
        name_small_cards(batch.rows, self.game.rules.trick_rules, small, weights)
        return weights

    def choices(
        self, state: State, known_rows: RowValues, rng: Rng, style_rng: Rng, times: int
    ) -> list[Action]:
        """Return what the first policy does in this state, on each of `times` tries.

        `known_rows` has the calls and exchanges so far. `style_rng` picks its style, and `rng` its errors.
        The other seats' hands need contain only the cards that they have played.
        """
        batch = DealBatch.empty(times)
        batch.set_dealt(state.dealt, self.game.rules.pack)
        batch.write(known_rows)
        if self.lineup.has_styles:
            batch.write({STYLE + state.to_move: int(style_rng[0, 0])})
            batch.draw_luck(rng)
        return self.choices_in(batch, dict.fromkeys(range(times), state), rng)

    def choices_in(self, batch: DealBatch, states: Mapping[int, State], rng: Rng) -> list[Action]:
        """Return what the seat to move does in some deals of a batch, given each one's state by its index.

        They must all be at the same step or, in the play, have had the same cards played.
        """
        kernel, state = self.game.kernel, next(iter(states.values()))
        if not state.play:
            self.take_steps(batch, rng, kernel.steps_of(state))
            return [kernel.decode(each, batch.deal(index).moves) for index, each in states.items()]
        turn = self.resume_play(batch, state.play)
        self.play_between(batch, rng, turn, turn + 1)
        codes = batch.played[:, turn].tolist()
        return [
            play_card(each.play.ranking.card[codes[index]]) for index, each in states.items() if each.play
        ]

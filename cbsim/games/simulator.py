"""The one path by which deals go through the compiled stages: steps, play and scoring."""

import copy
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from cbsim.games.game import Game
from cbsim.games.inference import ActionGaps
from cbsim.games.shipped_weights import policy_for_deal
from cbsim.kernel.batch import DealBatch, RowValues
from cbsim.kernel.buffers import Buffer, new_buffer
from cbsim.kernel.ending import WHOLE_DEAL, Ending
from cbsim.kernel.layout import LEADER, SEATS, STYLE
from cbsim.kernel.simd.llvm import LANES
from cbsim.kernel.simd.rng import Rng, rng_stream
from cbsim.kernel.small_cards import SmallCards, name_small_cards
from cbsim.policy.lineup import line_up
from cbsim.policy.observation import OBSERVATION_ROWS
from cbsim.policy.play import play_turns
from cbsim.policy.policy import Policy
from cbsim.policy.reading import Blur, SeatChances, read_played_cards, read_step
from cbsim.policy.steps import Scorer, make_step_moves, scorer_for, write_action_gaps, write_network_values
from cbsim.rules.actions import Action, play_card
from cbsim.rules.card_play import CardPlay
from cbsim.rules.state import State

_NO_RNG = rng_stream()  # for stages that will draw nothing


class Simulator:
    """Plays batches of one game with a lineup of policies. It keeps no state, so threads may share it."""

    def __init__(self, game: Game, policies: Sequence[Policy]) -> None:
        self.game, self._policies = game, policies
        # `indices` has each policy's index in the lineup, for `DealBatch.set_policies`.
        self.lineup, self.indices = line_up(
            [policy_for_deal(game, policy) for policy in policies],
            needs_basic=bool(game.rules.trick_rules.overtrick_limit),
        )

    def __deepcopy__(self, memo: dict[int, object]) -> "Simulator":
        return self

    def for_deal(self, game: Game) -> "Simulator":
        """Return a simulator with the same policies, for this game as it is in another deal."""
        if game.kernel.trained_on != self.game.kernel.trained_on:
            return Simulator(game, self._policies)
        other = copy.copy(self)
        other.game = game
        return other

    def play_out(self, batch: DealBatch, rng: Rng, steps: Iterable[int] | None = None) -> None:
        """Take these steps, or all, and then play and score the deals."""
        self.take_steps(batch, rng, range(len(self.game.kernel.steps)) if steps is None else steps)
        self.game.kernel.start_play(batch.rows)
        self.play_cards(batch, rng)

    def take_steps(self, batch: DealBatch, rng: Rng, steps: Iterable[int]) -> None:
        for step, observations, scorer in self._observe(batch, steps):
            make_step_moves(batch.rows, observations, self.lineup, scorer, rng, step, True)

    def take_best_moves(self, batch: DealBatch, steps: Iterable[int]) -> None:
        """Take steps without any style's noise. None may be a `random` seat's."""
        for step, observations, scorer in self._observe(batch, steps):
            make_step_moves(batch.rows, observations, self.lineup, scorer, _NO_RNG, step, False)

    def read_steps(
        self, batch: DealBatch, steps: Iterable[int], blur: Blur, chances: SeatChances, rng: Rng | None = None
    ) -> None:
        """Multiply in the chances of steps whose moves are written, or with `rng` are cards that it draws."""
        draws, rng = rng is not None, _NO_RNG if rng is None else rng
        for step, observations, scorer in self._observe(batch, steps):
            read_step(batch.rows, observations, self.lineup, blur, scorer, step, draws, rng, chances)

    def read_cards(
        self, batch: DealBatch, play: CardPlay, seats: Iterable[int], blur: Blur, chances: SeatChances
    ) -> None:
        """Multiply in the chances of the cards that these seats played, in deals whose play is resumed."""
        seat_bits = sum(1 << seat for seat in seats)
        read_played_cards(batch.rows, play.rules, self.lineup, blur, len(play.codes), seat_bits, chances)

    def action_gaps(self, batch: DealBatch, steps: Iterable[int]) -> Iterator[ActionGaps]:
        """Yield the gaps of steps whose moves are already written."""
        for step, observations, scorer in self._observe(batch, steps):
            gaps = np.empty((len(batch.rows), LANES), np.int16)
            write_action_gaps(batch.rows, observations, self.lineup, scorer, step, gaps)
            yield gaps.reshape(-1)

    def _observe(self, batch: DealBatch, steps: Iterable[int]) -> Iterator[tuple[int, Buffer, Scorer]]:
        """Yield each step in turn, with observations in which each mover has valued its moves."""
        observations = None
        for step in steps:
            if observations is None:
                observations = new_buffer(len(batch.rows), OBSERVATION_ROWS)
            kind = self.game.kernel.steps[step]
            for trump_tried in range(kind.trumps_tried if self.lineup.needs_inputs else 1):
                self.observe(batch, observations, step, trump_tried)
            yield step, observations, scorer_for(kind)

    def observe(self, batch: DealBatch, observations: Buffer, step: int, trump_tried: int) -> None:
        """Write each mover's observation of a step, with its policy's values for one trump suit."""
        kernel, lineup = self.game.kernel, self.lineup
        kernel.observe(batch.rows, observations, step, trump_tried, lineup.needs_inputs)
        if len(lineup.words):
            kind = kernel.steps[step]
            write_network_values(
                batch.rows, observations, lineup, kernel.step_kinds.index(kind), trump_tried, kind.gives_card
            )

    def play_for_tricks(self, batch: DealBatch, rng: Rng, turns: int) -> None:
        """Play the first so many turns, with `basic` out to win every trick whatever it has bid."""
        rules = self.game.rules.trick_rules._replace(ducking=False, overtrick_limit=0)
        play_turns(batch.rows, rules, self.lineup, rng, WHOLE_DEAL, 0, turns)

    def play_cards(self, batch: DealBatch, rng: Rng, written: int = 0, ending: Ending = WHOLE_DEAL) -> None:
        """Finish and score deals whose play is started, and in which so many turns are already written."""
        rules = self.game.rules.trick_rules
        play_turns(batch.rows, rules, self.lineup, rng, ending, written, SEATS * rules.hand_size)
        self.game.kernel.score(batch.rows)

    def resume_play(self, batch: DealBatch, play: CardPlay) -> int:
        """Start the play of every deal, and write the cards played so far. Return the turn that is next."""
        codes = play.codes
        self.game.kernel.start_play(batch.rows)
        batch.write({LEADER: play.opening_leader})  # which in an ending the hands do not show
        batch.set_played(codes)
        return len(codes)

    def name_small_cards(self, batch: DealBatch, small: SmallCards) -> NDArray[np.float64]:
        """Give each x its card in every deal whose play is resumed, and return the weights that follow."""
        weights = np.empty(len(batch.rows) * LANES)
        name_small_cards(batch.rows, self.game.rules.trick_rules, small, weights)
        return weights

    def choices(
        self, state: State, known_rows: RowValues, rng: Rng, style_rng: Rng, times: int
    ) -> list[Action]:
        """Return what the lineup's first policy does in so many tries. `style_rng` picks its style.

        The other seats' hands need contain only the cards that they have played.
        """
        kernel = self.game.kernel
        batch = DealBatch.empty(times)
        batch.set_dealt(state.dealt, self.game.rules.pack)
        batch.write(known_rows)
        if self.lineup.has_styles:
            batch.write({STYLE + state.to_move: int(style_rng[0, 0])})
            batch.draw_luck(rng)
        if not state.play:
            self.take_steps(batch, rng, kernel.steps_of(state))
            return [kernel.decode(state, batch.deal(index).moves) for index in range(times)]
        turn = self.resume_play(batch, state.play)
        play_turns(batch.rows, state.play.rules, self.lineup, rng, WHOLE_DEAL, turn, turn + 1)
        return [play_card(state.play.ranking.card[code]) for code in batch.played[:, turn].tolist()]

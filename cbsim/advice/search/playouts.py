"""Playing actions out, a block of worlds at a time. This is where the search calls the kernel.

A playout is one action followed to the end of the deal in one world. All the actions are played in the same
worlds with the same random numbers, so that luck cancels out of the differences between them.
"""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from cbsim.advice.search.objective import default_objective, read_objective
from cbsim.advice.search.settings import Settings
from cbsim.advice.search.sums import WorldSums
from cbsim.advice.worlds.likelihood import Floats
from cbsim.advice.worlds.sampler import WorldSampler
from cbsim.games.match_odds import match_odds
from cbsim.games.named_policies import read_table
from cbsim.games.redeals import write_redeal_scores
from cbsim.games.simulator import Simulator
from cbsim.kernel.batch import DealBatch, next_card_rows, whole_groups
from cbsim.kernel.holders import NO_HOLDERS, count_holders
from cbsim.kernel.simd.rng import Rng, rng_stream
from cbsim.kernel.tally import Measure, Tally
from cbsim.kernel.win_chance import match_outlook
from cbsim.plumbing.parallel import BLOCK_SIZE, Block
from cbsim.policy.overrides import NO_OVERRIDE, Override
from cbsim.positions.question import Question
from cbsim.strategies.firings import FiringCounts


class PlayoutRunner:
    """Samples worlds for one question, and plays its actions out in them."""

    def __init__(self, question: Question, settings: Settings, override: Override = NO_OVERRIDE) -> None:
        game, position, state = question.game, question.position, question.state
        self.question = question
        self.seed = settings.seed
        self.override = override  # our plan: where our later cards depart from the policy
        self.objective = read_objective(
            game.rules,
            settings.objective or default_objective(game.rules, question.decision),
            settings.margin_price,
        )
        self.policies = read_table(game, settings.me, settings.opponents)
        self.sampler = WorldSampler(question, self.policies, settings.seed)
        self._counts_holders = settings.in_full
        self._measures_win = settings.in_full or Measure.WIN in self.objective.factors
        standing = position.standing
        # Odds for the rest of the match can take a simulation to calibrate, so fetch them only if needed.
        needs_odds = self._measures_win and standing.round != standing.rounds
        odds = match_odds(game) if needs_odds else game.rules.match.odds
        self._outlook = match_outlook(game.rules, odds, standing, position.me)
        # Each action, as the values that it writes into a batch's rows.
        self._encoded = [
            next_card_rows(state.play, action.card) if state.play else game.kernel.encode(state, action)
            for action, *_ in question.equivalent_actions
        ]

    def run(self, indices: Sequence[int], block: Block) -> WorldSums:
        """Play out some actions, given by their indices in `equivalent_actions`, in one block of worlds."""
        worlds = self.sampler.worlds(block)
        tally, holders = self.play_out(indices, worlds.batch, block)
        return WorldSums.of(
            worlds, self.objective.values(tally.measures), tally.measures, tally.counts, holders
        )

    def play_out(
        self,
        indices: Sequence[int],
        batch: DealBatch,
        block: Block,
        keep: Callable[[DealBatch], None] | None = None,
        override: Override | None = None,
    ) -> tuple[Tally, NDArray[np.int64]]:
        """Return the tally of the actions' results in these worlds, and the count of who holds each card.

        `keep` is called with each action's finished deals in turn. It must copy what it wants, since the
        memory is used again. `override` takes the place of our plan, so `NO_OVERRIDE` leaves it all to the
        policy.
        """
        game, plan, play = self.question.game, self.question.plan, self.question.state.play
        simulator = self.sampler.simulator
        rng = rng_stream(self.seed, "play", block.number)
        if game.rules.may_be_redealt(self.question.state):
            write_redeal_scores(simulator, batch, rng)
        turn = self._reach_question(batch, rng)
        holders = count_holders(batch, bool(play), plan.small_cards) if self._counts_holders else NO_HOLDERS
        tally = Tally(game.rules, self._outlook, len(indices), batch, self._measures_win)
        # Each call into the kernel has a fixed cost, so for a small block we play several actions side by
        # side in one batch. That would give each action different random numbers if the policy `random` is
        # at the table, so then we play them one at a time.
        at_once = 1 if simulator.lineup.has_random else max(BLOCK_SIZE // whole_groups(batch.size), 1)
        copies = batch.repeated(min(at_once, len(indices)))
        for first in range(0, len(indices), at_once):
            actions = [self._encoded[index] for index in indices[first : first + at_once]]
            together = copies.first(len(actions) * whole_groups(batch.size))
            parts = together.parts(len(actions))
            for part, action in zip(parts, actions, strict=True):
                part.write(action)
            if play:
                simulator.play_cards(together, rng.copy(), turn + 1, plan.ending, override or self.override)
            else:
                simulator.play_out(together, rng.copy(), plan.continuation)
            for column, part in enumerate(parts, first):
                tally.record(column, part)
                if keep:
                    keep(part)
        return tally, holders

    def play_on(
        self, batch: DealBatch, block: Block, index: int | None, firings: FiringCounts | None = None
    ) -> None:
        """Finish these worlds after the action with this index or, for None, after our policy's own choice.

        `firings` counts how often the rules of any strategies fire.
        """
        game, plan, state = self.question.game, self.question.plan, self.question.state
        simulator = Simulator(game, self.policies, firings) if firings else self.sampler.simulator
        rng = rng_stream(self.seed, "play", block.number)
        if game.rules.may_be_redealt(state):
            write_redeal_scores(self.sampler.simulator, batch, rng)
        turn, steps = self._reach_question(batch, rng, simulator), plan.continuation
        if index is not None:
            batch.write(self._encoded[index])
        elif not state.play:
            steps = *(step for step in game.kernel.steps_of(state) if step not in plan.shared + steps), *steps
        if state.play:
            simulator.play_cards(batch, rng, turn + (index is not None), plan.ending, self.override)
        else:
            simulator.play_out(batch, rng, steps)

    def _reach_question(self, batch: DealBatch, rng: Rng, simulator: Simulator | None = None) -> int:
        """Bring the worlds up to the moment of the question, and return its turn in the play.

        That much is the same for every action.
        """
        simulator, plan, play = (
            simulator or self.sampler.simulator,
            self.question.plan,
            self.question.state.play,
        )
        simulator.take_steps(batch, rng, plan.shared)
        turn = simulator.resume_play(batch, play) if play else 0
        if plan.small_cards:
            simulator.name_small_cards(batch, plan.small_cards)
        return turn

    def side_by_side(self, worlds: DealBatch, rng: Rng) -> DealBatch:
        """Return one batch that has a copy of the worlds for each action, with that action just taken."""
        self._reach_question(worlds, rng)
        copies = worlds.repeated(len(self._encoded))
        for part, action in zip(copies.parts(len(self._encoded)), self._encoded, strict=True):
            part.write(action)
        return copies

    def values_from(self, batch: DealBatch, rng: Rng, turn: int, override: Override) -> Floats:
        """Play the cards from this turn on, and return each deal's value."""
        self.sampler.simulator.play_cards(batch, rng, turn, self.question.plan.ending, override)
        return self.values_of(batch)

    def values_of(self, batch: DealBatch) -> Floats:
        """Return what each finished deal is worth by the objective."""
        tally = Tally(
            self.question.game.rules, self._outlook, 1, batch, Measure.WIN in self.objective.factors
        )
        tally.record(0, batch)
        return np.asarray(self.objective.values(tally.measures)[0])

"""Playing actions out in the same worlds, a block at a time."""

from collections.abc import Sequence

import numpy as np

from cbsim.engine.tally import Tally
from cbsim.engine.win_chance import match_outlook
from cbsim.games.named_policies import read_policy
from cbsim.inference.question import Question
from cbsim.inference.sampler import WorldSampler
from cbsim.parallel import Block
from cbsim.search.objective import read_objective
from cbsim.search.settings import Settings
from cbsim.search.sums import WorldSums
from cbsim.simd.rng import rng_stream


class PlayoutRunner:
    def __init__(self, question: Question, settings: Settings) -> None:
        game, position, state = question.game, question.position, question.state
        self.question = question
        self.seed = settings.seed
        self.objective = read_objective(game.rules, settings.objective or None, settings.margin_price)
        self.me = read_policy(game, settings.me)
        self.opponents = read_policy(game, settings.opponents)
        self.sampler = WorldSampler(question, self.me, self.opponents, settings.seed)
        self._outlook = match_outlook(game.rules, position.standing, position.me)
        self._actions = [equals[0] for equals in question.equivalent_actions]
        self._encoded = [] if state.play else [game.kernel.encode(state, action) for action in self._actions]

    def run(self, indices: Sequence[int], block: Block) -> WorldSums:
        """Play out some actions, given by their indices in `equivalent_actions`, in one block of worlds."""
        game, plan, play = self.question.game, self.question.plan, self.question.state.play
        simulator, batch = self.sampler.simulator, self.sampler.worlds(block)
        rng = rng_stream(self.seed, "play", block.number)
        simulator.take_steps(batch, rng, plan.shared)
        turn = simulator.resume_play(batch, play) if play else 0
        tally = Tally(game.rules, self._outlook, len(indices), batch)
        for column, index in enumerate(indices):
            # Each action gets a copy of the random numbers, so that luck cancels in their differences.
            if play:
                simulator.play_out_after(batch, rng.copy(), play, turn, self._actions[index].card)
            else:
                batch.write(self._encoded[index])
                simulator.play_out(batch, rng.copy(), plan.continuation)
            tally.record(column)
        weights = batch.weights.astype(np.float64)
        return WorldSums.of(weights, self.objective.values(tally.measures), tally.measures, tally.counts)

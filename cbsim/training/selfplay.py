"""Batches of training data from self-play."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbsim.core.cards import SEATS
from cbsim.core.rules import Rules
from cbsim.core.scoring import signed_points
from cbsim.engine.batch import DealBatch
from cbsim.games.examples import Examples, card_examples, deal_for_training, step_examples
from cbsim.games.game import Game
from cbsim.games.named_policies import CARD_NETWORKS
from cbsim.games.simulator import Simulator
from cbsim.policies.lineup import BASIC, LEARNED, Habits, Policy
from cbsim.policies.observation import StepKind
from cbsim.policies.weights import Weights
from cbsim.simd.rng import rng_stream

TRAINING_DEALS = 1024
# When learning to play cards, at least some seats are casual players and some bids are off by one, so that
# the network meets the positions that people make as well as its own.
LEAST_CASUAL_SHARE, ODD_BID_SHARE = 0.1, 0.1


class TrainingBatch(NamedTuple):
    inputs: NDArray[np.uint8]  # as in `Examples`
    legal: NDArray[np.bool_]  # [position, move]
    returns: NDArray[np.float32]  # [position, move]: how its playout went, in stakes


class SelfPlay:
    """Deals for one gradient. Their `name` seeds them, so they are the same whenever they are played."""

    def __init__(self, game: Game, weights: Weights, casual_share: float, *name: int) -> None:
        self._game = game
        self._weights = weights
        self._casual_share = casual_share
        self._rng = rng_stream("train", *name)
        self._generator = np.random.default_rng(name)
        odd_bidders = [Policy("odd", LEARNED, weights, Habits(offset)) for offset in (-1, 1)]
        self._simulator = Simulator(
            game, [Policy("learner", LEARNED, weights), Policy("casual", BASIC), *odd_bidders]
        )

    def _deal(self, casual_share: float, odd_share: float = 0) -> tuple[Simulator, DealBatch]:
        """Deal from a random round of a match."""
        game = self._game.for_round(1 + int(self._generator.integers(4 * self._game.rules.match.length)))
        odd_share *= 1 - casual_share
        shares = [1 - casual_share - odd_share, casual_share, odd_share / 2, odd_share / 2]
        return self._simulator.for_deal(game), deal_for_training(
            game, TRAINING_DEALS, self._rng, self._generator, shares
        )

    def card_batches(self, first_trick: int, stride: int) -> list[TrainingBatch]:
        """Return a batch for each place in the trick, from every so many tricks, valued by margin."""
        odd_share = ODD_BID_SHARE if self._game.spec.bids_tricks else 0
        simulator, deals = self._deal(max(self._casual_share, LEAST_CASUAL_SHARE), odd_share)
        simulator.play_out(deals, self._rng)
        rules = simulator.game.rules
        last_trick = rules.trick_rules.hand_size - 1
        # The last trick offers no choice. In a very short deal, it stands in to give a batch that is empty.
        tricks = range(first_trick, last_trick, stride) or [min(first_trick, last_trick)]
        batches = []
        for place, network in enumerate(CARD_NETWORKS):
            features = self._weights.features[network]
            examples = [
                card_examples(simulator, deals, SEATS * trick + place, features, self._rng)
                for trick in tricks
            ]
            batches.append(_training_batch(rules, examples, "margin"))
        return batches

    def step_batch(self, kind: StepKind) -> TrainingBatch:
        """Return a batch from every step of one kind, valued by the game's own objective."""
        steps: list[int] = []
        while not steps:  # not every round has every kind
            simulator, deals = self._deal(self._casual_share)
            steps = [step for step, its_kind in enumerate(simulator.game.kernel.steps) if its_kind == kind]
        simulator.take_steps(deals, self._rng, range(steps[-1]))

        def sample(lanes: NDArray[np.intp]) -> NDArray[np.intp]:
            return self._generator.permutation(lanes)[: TRAINING_DEALS // len(steps)]

        rules, features = simulator.game.rules, self._weights.features[kind.name]
        examples = [step_examples(simulator, deals, step, features, self._rng, sample) for step in steps]
        return _training_batch(rules, examples, rules.scoring.objective)


def _training_batch(rules: Rules, examples: Sequence[Examples], objective: str) -> TrainingBatch:
    legal = np.concatenate([each.legal for each in examples])
    returns = np.zeros(legal.shape, np.float32)
    returns[legal] = np.concatenate([_returns(rules, each.playouts, objective) for each in examples])
    return TrainingBatch(np.concatenate([each.inputs for each in examples]), legal, returns)


def _returns(rules: Rules, playouts: DealBatch, objective: str) -> NDArray[np.float64]:
    points = signed_points(playouts.scores, rules.trick_rules, rules.scoring.unit, objective)
    return playouts.of_asking_seat(points / rules.scoring.stake)

"""Runs a stored network of each kind on random hands. `test_cpus.py` compares the outputs between CPUs."""

import numpy as np

from cbsim.games.named_policies import read_policy
from cbsim.games.registry import load_game
from cbsim.kernel.simd.jit import stage
from cbsim.kernel.simd.llvm import LANES
from cbsim.policy.choosers import call_evaluator
from cbsim.policy.network import NETWORK_ROWS, SEAT_SUMS, SUIT_OUTPUT
from cbsim.policy.observation import OBSERVATION_ROWS, OWN_HAND


@stage
def _evaluate(evaluator, observation, words, shape, work):
    call_evaluator(evaluator, observation, words, shape, work)


def call_outputs(policy):
    """Return the outputs of the network with which a Call Break policy calls."""
    weights = read_policy(load_game(), policy).weights
    features = weights.features.steps["call"]
    observation, work = (np.zeros((rows, LANES), np.int16) for rows in (OBSERVATION_ROWS, NETWORK_ROWS))
    observation[OWN_HAND : OWN_HAND + 4] = np.random.default_rng(0).integers(0, 1 << 13, (4, LANES))
    shape = np.array([0, *features.kernel_shape(weights.networks["call"].width)], np.int64)
    _evaluate(features.evaluator, observation, weights.words["call"], shape, work)
    return work[SUIT_OUTPUT:SEAT_SUMS].tolist()

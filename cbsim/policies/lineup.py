"""Policies, and the lineup that hands several of them to compiled code."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbsim.core.cards import SEATS
from cbsim.policies.network import SHAPE_ENCODER, SHAPE_SIZE, Words
from cbsim.policies.weights import Weights
from cbsim.simd.jit import inline
from cbsim.simd.lanes import Lanes, splat, where

# What makes a policy's choices. In a lineup, its nth set of weights is LEARNED + n.
RANDOM, BASIC, LEARNED = range(3)

# The columns of a lineup's settings: what chooses, and then the fields of `Habits`.
CHOOSER, HABIT_OFFSET, HABIT_CALL, HABIT_ACES, HABIT_LONG, HABIT_MADE = range(6)
LEAD_FIRST, LEAD_LAST = 1, 2  # the values of a habit of leading


class Habits(NamedTuple):
    """Ways of departing from a policy, named as users write them. Zero is no departure."""

    offset: int = 0  # bid so many more
    call: int = 0  # always bid this
    aces: int = 0  # when to lead a side ace
    long: int = 0  # when to lead the longest side suit
    made: int = 0  # lead the lowest side card once the bid is made


NO_HABITS = Habits()


@dataclass(frozen=True)
class Policy:
    name: str
    chooser: int
    weights: Weights | None = None
    habits: Habits = NO_HABITS


class Lineup(NamedTuple):
    settings: NDArray[np.int64]  # [policy, column]
    shapes: NDArray[np.int64]  # [set of weights, network, part of its shape]
    words: Words  # every network's weights
    # Those of the card networks. A tuple's length is compiled in, so the usual single one costs no loop.
    encoders: tuple[int, ...]

    @property
    def all_random(self) -> bool:
        return bool((self.settings[:, CHOOSER] == RANDOM).all())


def line_up(policies: Sequence[Policy]) -> tuple[Lineup, list[int]]:
    """Return the lineup of the distinct policies, and the index in it of each one given."""
    distinct = list(dict.fromkeys(policies))
    all_weights = list(dict.fromkeys(policy.weights for policy in distinct if policy.weights))
    settings = [
        (LEARNED + all_weights.index(policy.weights) if policy.weights else policy.chooser, *policy.habits)
        for policy in distinct
    ]
    networks_each = len(all_weights[0].networks) if all_weights else 0
    shapes = np.zeros((len(all_weights), networks_each, SHAPE_SIZE), np.int64)
    words = [np.zeros(0, np.int32)]
    start = 0
    for n, weights in enumerate(all_weights):
        for index, (name, network) in enumerate(weights.networks.items()):
            features = weights.features[name]
            shapes[n, index] = (
                start,
                network.width,
                len(features.seat) // 2,
                len(features.suit) // 2,
                features.encoder,
            )
            words.append(weights.words[index])
            start += len(weights.words[index])
    encoders = sorted(set(shapes[:, :SEATS, SHAPE_ENCODER].ravel().tolist())) or [0]
    lineup = Lineup(np.array(settings, np.int64), shapes, np.concatenate(words), tuple(encoders))
    return lineup, [distinct.index(policy) for policy in policies]


@inline
def any_policy_needs_inputs(lineup: Lineup) -> bool:
    """Return whether any policy is more than `random` with no habits, whose settings are all zero."""
    found = False
    for policy in range(len(lineup.settings)):
        for column in range(len(lineup.settings[policy])):
            found |= lineup.settings[policy, column] != 0
    return found


@inline
def policy_setting(lineup: Lineup, policy: Lanes, column: int) -> Lanes:
    """Return one setting of each lane's policy."""
    value = splat(lineup.settings[0, column])
    for index in range(1, len(lineup.settings)):
        value = where(policy == index, lineup.settings[index, column], value)
    return value

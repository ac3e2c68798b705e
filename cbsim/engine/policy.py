"""Kernel policies, and the lineup that hands a table of them to compiled code."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbsim.engine.jit import inline
from cbsim.engine.lanes import Lanes, each, where
from cbsim.engine.network import Words
from cbsim.engine.weights import Weights

# Who chooses: one of the two baselines, or a lineup's nth set of weights as LEARNED + n.
RANDOM, BASIC, LEARNED = range(3)

# The columns of a lineup's settings: the chooser, then the habits.
CHOOSER, OFFSET, FIXED_CALL, ACES, LONG_SUIT, LOW_WHEN_MADE = range(6)
FIRST, LAST = 1, 2


class Habits(NamedTuple):
    """Ways of departing from a policy. Zero is no departure."""

    offset: int = 0
    call: int = 0
    aces: int = 0
    long: int = 0
    made: int = 0


@dataclass(frozen=True)
class Policy:
    name: str
    chooser: int
    weights: Weights | None = None
    habits: Habits = Habits()  # noqa: RUF009 (immutable)


class Lineup(NamedTuple):
    settings: NDArray[np.int64]  # [policy, column]
    networks: NDArray[np.int64]  # [set of weights, network, part of its shape]
    words: Words


def line_up(policies: Sequence[Policy]) -> tuple[Lineup, list[int]]:
    """The lineup of the distinct policies, and the index in it of each one given."""
    distinct = list(dict.fromkeys(policies))
    learned = list(dict.fromkeys(policy.weights for policy in distinct if policy.weights))
    settings = [(LEARNED + learned.index(p.weights) if p.weights else p.chooser, *p.habits) for p in distinct]
    words = [part for weights in learned for part in weights.words]
    networks = [network for weights in learned for network in weights.networks.values()]
    shapes = [
        (start, network.width, network.seat.shape[1] // 2, network.suit.shape[1] // 2)
        for start, network in zip(accumulate(map(len, words), initial=0), networks, strict=False)
    ]
    lineup = Lineup(
        np.array(settings, np.int64),
        np.array(shapes, np.int64).reshape(len(learned), len(networks) // max(len(learned), 1), 4),
        np.concatenate([np.zeros(0, np.int32), *words]),
    )
    return lineup, [distinct.index(policy) for policy in policies]


@inline
def thinks(lineup: Lineup) -> bool:
    """Whether any of its policies does more than draw lots."""
    found = False
    for policy in range(len(lineup.settings)):
        for column in range(len(lineup.settings[policy])):
            found |= lineup.settings[policy, column] != 0  # RANDOM, and no habits
    return found


@inline
def setting(lineup: Lineup, policy: Lanes, column: int) -> Lanes:
    """One setting of each lane's policy."""
    value = each(lineup.settings[0, column])
    for index in range(1, len(lineup.settings)):
        value = where(policy == index, lineup.settings[index, column], value)
    return value

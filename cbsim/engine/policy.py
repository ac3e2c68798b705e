"""Kernel policies, and the lineup that hands a table of them to compiled code."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbsim.engine.jit import inline
from cbsim.engine.lanes import Lanes, each, where

RANDOM, BASIC = range(2)

# The columns of a lineup's settings.
KIND = 0


@dataclass(frozen=True)
class Policy:
    name: str
    kind: int


class Lineup(NamedTuple):
    settings: NDArray[np.int64]  # [policy, column]


def line_up(policies: Sequence[Policy]) -> tuple[Lineup, list[int]]:
    """The lineup of the distinct policies, and the index in it of each one given."""
    distinct = list(dict.fromkeys(policies))
    settings = np.array([[policy.kind] for policy in distinct], np.int64)
    return Lineup(settings), [distinct.index(policy) for policy in policies]


@inline
def setting(lineup: Lineup, policy: Lanes, column: int) -> Lanes:
    """One setting of each lane's policy."""
    value = each(lineup.settings[0, column])
    for index in range(1, len(lineup.settings)):
        value = where(policy == index, lineup.settings[index, column], value)
    return value

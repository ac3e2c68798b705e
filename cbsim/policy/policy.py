"""`Policy`: one simulated player, made up of a way of choosing, any habits and any styles."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbsim.kernel.simd.jit import inline
from cbsim.kernel.simd.lanes import Lanes, splat, where
from cbsim.policy.style import Style
from cbsim.policy.weights import Weights

# A policy's "chooser": what makes its choices. In a `Lineup`, the nth set of weights is LEARNED + n.
RANDOM, BASIC, LEARNED = range(3)

Settings = NDArray[np.int64]  # [policy, column], for compiled code
# The columns: what chooses, and then the fields of `Habits`.
CHOOSER, HABIT_OFFSET, HABIT_CALL, HABIT_ACES, HABIT_LONG, HABIT_MADE = range(6)
LEAD_FIRST, LEAD_LAST = 1, 2  # the values of a habit of leading


class Habits(NamedTuple):
    """Ways of departing from a policy, named as users write them. Zero is no departure."""

    offset: int = 0  # add this to every bid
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
    styles: tuple[Style, ...] = ()  # it takes one at random in each deal; with none, it makes no errors
    is_shipped: bool = False  # it uses cbsim's own weights, which are picked to suit each deal's rules


@inline
def policy_setting(settings: Settings, policy: Lanes, column: int) -> Lanes:
    """Return one setting of each lane's policy."""
    value = splat(settings[0, column])
    for index in range(1, len(settings)):
        value = where(policy == index, settings[index, column], value)
    return value

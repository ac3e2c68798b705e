"""The outcomes that differ between two actions, and how much of the gain each accounts for."""

from typing import NamedTuple

import numpy as np

from cbsim.explanation.comparison import Comparison
from cbsim.explanation.outcomes import Kind, Outcome

CLEAR_CHANGE = 3  # standard errors. Some twenty outcomes are looked at, so two would often be chance.


class Change(NamedTuple):
    first: float  # the outcome's mean after the first action
    second: float
    is_clear: bool
    # The difference, times the gain that goes with one more of the outcome, deal by deal. So it is positive
    # where the change speaks for the first action, whether the game rewards the outcome or punishes it.
    worth: float

    @property
    def difference(self) -> float:
        return self.first - self.second


class Case(NamedTuple):
    """The deals in which a bid of tricks is made, or not, after each action."""

    made: tuple[bool, bool]
    share: float
    gain: float


def changes_in(comparison: Comparison) -> dict[Outcome, Change]:
    changes = {}
    for outcome, first in comparison.outcomes[0].items():
        second = comparison.outcomes[1][outcome]
        difference = (first - second).astype(np.float64)
        mean, stderr = comparison.mean(difference)
        spread = comparison.share(difference * difference)
        changes[outcome] = Change(
            comparison.share(first),
            comparison.share(second),
            is_clear=abs(mean) > CLEAR_CHANGE * stderr,
            worth=mean * comparison.share(difference * comparison.gains) / spread if spread else 0.0,
        )
    return changes


def cases_of_bids(comparison: Comparison) -> list[Case]:
    first, second = (outcomes[Outcome(Kind.MADE)] for outcomes in comparison.outcomes)
    cases = []
    for made in (True, True), (True, False), (False, True), (False, False):
        among = (first == made[0]) & (second == made[1])
        cases.append(Case(made, comparison.share(among), comparison.mean(comparison.gains, among).mean))
    return cases

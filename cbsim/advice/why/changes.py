"""The outcomes that differ between two actions, and how much of the gain each accounts for."""

from typing import NamedTuple

import numpy as np

from cbsim.advice.why.comparison import Comparison
from cbsim.advice.why.outcomes import Kind, Outcome
from cbsim.rules.scoring import Scoring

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


class BidResult(NamedTuple):
    """The mean score of a bid of tricks, in points. It is None for what never happened."""

    if_made: float | None
    if_failed: float | None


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


def bid_results(comparison: Comparison, scoring: Scoring) -> list[BidResult]:
    results = []
    for outcomes in comparison.outcomes:
        scores, made = outcomes[Outcome(Kind.SCORE)] / scoring.unit, outcomes[Outcome(Kind.MADE)] != 0
        stands = np.ones_like(made)
        if scoring.redeal_event:
            stands = outcomes[Outcome(Kind.EVENT, scoring.number_of(scoring.redeal_event))] == 0
        results.append(
            BidResult(
                *(
                    comparison.mean(scores, deals).mean if deals.any() else None
                    for deals in (made & stands, ~made & stands)
                )
            )
        )
    return results

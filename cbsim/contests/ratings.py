"""The statistics of a ladder: ratings from a round robin, and a sequential test of two players.

Each pair of players shares a table, in alternate seats. A player's **lead** is how much more it scores a deal
than the other, signed so that more is better. Its **rating** is its mean lead over the whole field, counting
its lead over itself as 0. That is the least-squares fit: of all ratings that add up to zero, these have the
differences that are closest to the leads.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbsim.contests.outcomes import Outcomes
from cbsim.contests.result import FEW_MATCHES
from cbsim.plumbing.statistics import Estimate, sequential_z, student_t
from cbsim.rules.match import WHOLE_WIN
from cbsim.rules.rules import Rules
from cbsim.rules.scoring import score_sign

REPLAYS = 2  # of each deal for each pair: once as seated, and once with the seats swapped
# Two similar players may differ in so few deals that a short run shows no variance at all. So a test allows
# for one more deal that swings by the rules' largest prize plus this many stakes. A stake is about what one
# card is worth in points, and this many are about the cost of a missed bid.
UNSEEN_SWING = 10

Pair = tuple[int, int]


@dataclass(frozen=True)
class Rating:
    """A player's rating in points a deal, its interval, and its share of the matches, as in the JSON."""

    name: str
    rating: float
    stderr: float
    low: float
    high: float
    win: float


@dataclass(frozen=True)
class Lead:
    """How one player did at a table with another. The fields are JSON keys."""

    player: str
    opponent: str
    lead: float
    stderr: float
    low: float
    high: float
    win: float


class SequentialTest(NamedTuple):
    """Decides from the interval so far whether one player beats another, so that a run can stop early."""

    tolerance: float  # a lead smaller than this, in points a deal, does not matter

    def verdict(self, lead: Lead, matches: int) -> str:
        """Return whether the first player is better, worse or level, or else "unclear"."""
        if matches < FEW_MATCHES:
            return "unclear"
        if lead.low > 0 or lead.high < 0:
            return "better" if lead.low > 0 else "worse"
        return "level" if max(-lead.low, lead.high) < self.tolerance else "unclear"


class LadderSums:
    """Sums over matches that every pair has played. A match, with all its replays, is one sample.

    Every pair meets the same deals, so a player's leads over different opponents are correlated. The sums of
    their products are kept, to give the covariances.
    """

    def __init__(self, rules: Rules, players: int, confidence: float, is_sequential: bool) -> None:
        self._rules, self._players = rules, players
        self._confidence, self._is_sequential = confidence, is_sequential
        self.matches = 0
        # [player, column]. The columns are its points ahead of each opponent, and then its deals with each.
        self._totals = np.zeros((players, 2 * players))
        self._products = np.zeros((players, 2 * players, 2 * players))
        self._wins = np.zeros((players, players))

    def add(self, by_pair: Mapping[Pair, Outcomes]) -> None:
        """Add each pair's outcomes of the same matches. A pair's first player is 0 and 2 in its outcomes."""
        players, rules = self._players, self._rules
        matches = next(iter(by_pair.values())).played.shape[1]
        samples, wins = np.zeros((players, matches, 2 * players)), np.zeros((players, players))
        seats_each = rules.seating.size // 2
        signs = score_sign(rules.trick_rules) * np.tile([1, -1], seats_each)
        for (first, second), outcomes in by_pair.items():
            scores = outcomes.scores.sum(axis=(0, 2), dtype=np.int64)
            ahead = scores @ signs / (seats_each * rules.scoring.unit)
            samples[first, :, second], samples[second, :, first] = ahead, -ahead
            deals = outcomes.played[..., 0].sum(axis=(0, 2))
            samples[first, :, players + second] = samples[second, :, players + first] = deals
            shares = outcomes.wins.sum(axis=(0, 1, 2)) / (WHOLE_WIN * REPLAYS * len(rules.seating.side_of(0)))
            wins[first, second], wins[second, first] = shares[::2].sum(), shares[1::2].sum()
        products = np.einsum("pma,pmb->pab", samples, samples, optimize=True)
        self._totals, self._products = self._totals + samples.sum(axis=1), self._products + products
        self._wins, self.matches = self._wins + wins, self.matches + matches

    @property
    def deals(self) -> int:
        """The deals that a pair played, on average, since matches to a target differ in length."""
        pairs = self._players * (self._players - 1)
        return round(float(self._totals[:, self._players :].sum()) / pairs / REPLAYS)

    def _mean_lead(self, player: int, weights: NDArray[np.float64]) -> Estimate:
        """Return a weighted sum of a player's leads over each opponent.

        A lead is total points over total deals, and both are random, so the error comes by the delta method.
        """
        points, deals = self._totals[player].reshape(2, -1)
        deals = np.maximum(deals, 1)  # it plays none against itself
        slopes = np.concatenate([weights / deals, -weights * points / deals**2])
        variance = max(float(slopes @ self._products[player] @ slopes), 0.0)
        if self._is_sequential:
            scoring = self._rules.scoring
            swing = UNSEEN_SWING * scoring.stake + scoring.largest_prize
            variance += float(swing * (weights / deals).max()) ** 2
        stderr = math.sqrt(variance * self.matches / (self.matches - 1)) if self.matches > 1 else math.inf
        return Estimate(float(weights @ (points / deals)), stderr)

    def _with_interval(self, estimate: Estimate) -> tuple[float, float, float, float]:
        """Return an estimate's mean and standard error, and the low and high ends of its interval."""
        alpha = 1 - self._confidence
        z = (sequential_z if self._is_sequential else student_t)(self.matches, alpha)
        radius = z * estimate.stderr if math.isfinite(z) else math.inf
        return *estimate, estimate.mean - radius, estimate.mean + radius

    def rating(self, player: int, name: str) -> Rating:
        weights = (np.arange(self._players) != player) / self._players
        win = self._wins[player].sum() / (self._players - 1) / self.matches
        return Rating(name, *self._with_interval(self._mean_lead(player, weights)), float(win))

    def lead(self, pair: Pair, names: tuple[str, ...]) -> Lead:
        first, second = pair
        estimate = self._mean_lead(first, np.eye(self._players)[second])
        return Lead(
            names[first],
            names[second],
            *self._with_interval(estimate),
            float(self._wins[pair] / self.matches),
        )

"""Ratings from a round robin, and the sequential test of one player against another.

Each pair shares a table, two of each in turn. A player's **lead** is what it scores a deal more than the
other, signed so that more is better. Its rating is its mean lead over the field, with itself counted as 0.
Those are the ratings that add up to nothing and whose differences fit the leads best.
"""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbsim.contests.arena_figures import FEW_MATCHES
from cbsim.games.game import Game
from cbsim.games.scoresheet import Outcomes
from cbsim.plumbing.statistics import Estimate, sequential_z, student_t, without_infinities
from cbsim.rules.match import WHOLE_WIN
from cbsim.rules.rules import Rules
from cbsim.rules.scoring import score_sign

if TYPE_CHECKING:
    import pandas as pd

LADDER_FORMAT = 1
REPLAYS = 2  # of each deal for each pair
# Two players may differ only now and then, and a short run can then have no spread at all. So a test allows
# for one more deal with a swing of the rules' largest prize and so many stakes, about what a miss costs.
UNSEEN_SWING = 10

Pair = tuple[int, int]


@dataclass(frozen=True)
class Rating:
    """A player's rating in points a deal, and as `win` its share of the matches. The fields are JSON keys."""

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
    tolerance: float  # a lead smaller than this, in points a deal, does not matter

    def verdict(self, lead: Lead, matches: int) -> str:
        """Return whether the first player is better, worse or level, or else "unclear"."""
        if matches < FEW_MATCHES:
            return "unclear"
        if lead.low > 0 or lead.high < 0:
            return "better" if lead.low > 0 else "worse"
        return "level" if max(-lead.low, lead.high) < self.tolerance else "unclear"


@dataclass(frozen=True, repr=False)
class LadderFigures:
    """The results of a ladder: a `Rating` for each player from the best down, and a `Lead` for each pair."""

    _game: Game
    players: tuple[Rating, ...]
    pairs: tuple[Lead, ...]
    verdict: str | None  # of a test
    tolerance: float | None
    confidence: float  # of every interval
    deals: int  # each was played twice by each pair
    matches: int
    seed: int
    warnings: list[str]

    @property
    def table(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(map(asdict, self.players))

    def to_dict(self) -> dict[str, Any]:
        return {
            "format": LADDER_FORMAT,
            "game": self._game.spec.name,
            "rules": dict(self._game.rules.house.values),
            "seed": self.seed,
            "deals": self.deals,
            "matches": self.matches,
            "confidence": self.confidence,
            "players": [without_infinities(asdict(player)) for player in self.players],
            "pairs": [without_infinities(asdict(pair)) for pair in self.pairs],
            "verdict": self.verdict,
            "tolerance": self.tolerance,
            "warnings": self.warnings,
        }


class LadderSums:
    """Sums over matches that every pair has played. A match, with all its replays, is one sample.

    Every pair meets the same deals, so a player's leads are not independent, and their products are kept.
    """

    def __init__(self, rules: Rules, players: int, confidence: float, is_sequential: bool) -> None:
        self._rules, self._players = rules, players
        self._confidence, self._is_sequential = confidence, is_sequential
        self.matches = 0
        # [player, column]. The columns are its points ahead of each opponent, and then the deals played.
        self._totals = np.zeros((players, 2 * players))
        self._products = np.zeros((players, 2 * players, 2 * players))
        self._wins = np.zeros((players, players))

    def add(self, by_pair: Mapping[Pair, Outcomes]) -> None:
        """Add the same matches of every pair, whose first player is players 0 and 2 of its outcomes."""
        players, rules = self._players, self._rules
        matches = next(iter(by_pair.values())).played.shape[1]
        samples, wins = np.zeros((players, matches, 2 * players)), np.zeros((players, players))
        for (first, second), outcomes in by_pair.items():
            scores = outcomes.scores.sum(axis=(0, 2), dtype=np.int64)
            ahead = (
                scores @ np.array([1, -1, 1, -1]) * score_sign(rules.trick_rules) / (2 * rules.scoring.unit)
            )
            samples[first, :, second], samples[second, :, first] = ahead, -ahead
            deals = outcomes.played[..., 0].sum(axis=(0, 2))
            samples[first, :, players + second] = samples[second, :, players + first] = deals
            shares = outcomes.wins.sum(axis=(0, 1, 2)) / (
                WHOLE_WIN * REPLAYS * (1 + rules.trick_rules.partners)
            )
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
        """Return the sum of a player's leads, each times its weight. A lead is a ratio of two totals."""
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

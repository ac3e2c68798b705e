"""The histograms of what the best action leads to: tricks taken, and any count of the game's own."""

import math
from typing import NamedTuple

from cbsim.advice.search.evaluation import Evaluation
from cbsim.phrases import phrase
from cbsim.present.wording import suit_symbol
from cbsim.rules.actions import Action

RARE_CHANCE = 0.005  # values rarer than this are left off the ends
MOST_BARS = 14


class Histogram(NamedTuple):
    title: str
    mean: float
    chances: list[float]  # the chance of each value, counting from 0
    step: int = 1  # the gap between values that can occur, such as 10 where points come in tens

    def heading(self, best: Action) -> str:
        return phrase("{} after {}: {} on average", self.title, best, f"{self.mean:.1f}")

    def bars(self) -> dict[str, float]:
        """Return each bar's chance by its label. Values are grouped in ranges if there are too many."""
        for width in (self.step * steps for steps in (1, 2, 3, 5, 10, 20, 50)):
            bins = [
                math.fsum(self.chances[start : start + width]) for start in range(0, len(self.chances), width)
            ]
            common = [index for index, chance in enumerate(bins) if chance >= min(RARE_CHANCE, max(bins))]
            if common[-1] - common[0] < MOST_BARS:
                break
        bars = {}
        for index in range(common[0], common[-1] + 1):
            low, high = width * index, min(width * (index + 1) - self.step, len(self.chances) - 1)
            bars[f"{low}-{high}" if high > low else str(low)] = bins[index]
        return bars


def histograms_of(evaluation: Evaluation) -> list[Histogram]:
    """Return a histogram of tricks, one of the game's own count (such as Hearts' points), or both.

    Tricks are left out where the game has its own count and nobody bids a number of tricks.
    """
    game, best = evaluation.game, evaluation.of_best
    distribution = game.rules.scoring.distribution
    histograms = []
    if game.spec.bids_tricks or not distribution:
        histograms.append(Histogram("Tricks", best.mean_tricks, best.tricks))
    if distribution:
        mean, chances = best.extras[f"mean_{distribution.key}"], best.extras[distribution.key]
        histograms.append(
            Histogram(game.text.distribution_title, mean, chances, game.rules.scoring.point_value)
        )
    return histograms


def tricks_by_suit(evaluation: Evaluation) -> str:
    """Return the tricks that each suit takes after the best action."""
    figures = "  ".join(
        f"{suit_symbol(suit)} {tricks:.1f}" for suit, tricks in evaluation.of_best.suit_tricks.items()
    )
    to_come = " to come" if evaluation.question.position.is_ending else ""
    return f"Your tricks{to_come} by suit: {figures}"

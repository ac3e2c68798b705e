"""The distributions that advice shows for its best option."""

from typing import NamedTuple

from cbsim.advice.answer import Advice

RARE = 0.005  # counts rarer than this are left off the ends
MOST_BARS = 14


class Spread(NamedTuple):
    title: str
    mean: float
    chances: list[float]  # of each count from 0

    def common(self) -> dict[str, float]:
        """By count, or by range where there would be too many."""
        chances = self.chances
        for step in 1, 2, 3, 5, 10, 20, 50:
            bins = [sum(chances[start : start + step]) for start in range(0, len(chances), step)]
            first, *_, last = [n for n, chance in enumerate(bins) if chance >= min(RARE, max(bins))] * 2
            if last - first < MOST_BARS:
                break
        ends = {n: min(step * (n + 1), len(chances)) - 1 for n in range(first, last + 1)}
        return {f"{step * n}-{end}" if end > step * n else str(end): bins[n] for n, end in ends.items()}


def spreads_of(advice: Advice) -> list[Spread]:
    game, best = advice._question.game, advice.options[0]
    spreads = [Spread("Tricks", best.mean_tricks, best.tricks)] if game.trick_calls or not game.haul else []
    if haul := game.haul:
        spreads.append(Spread(haul.title, best.extras[f"mean_{haul.key}"], best.extras[haul.key]))
    return spreads

"""Fits the spread that turns a deficit in a match into odds of winning it, from `strong` self-play."""

import numpy as np

from cbsim.games.policies import read_policy
from cbsim.games.registry import load_game
from cbsim.studies.duplicate import SCORE, Duplicate

MATCHES, ROUNDS = 20_000, 5


def chances(totals, spread):
    odds = np.exp((totals - totals.max(axis=1, keepdims=True)) / spread)
    return odds / odds.sum(axis=1, keepdims=True)


def main():
    game = load_game(rule=[f"rounds={ROUNDS}"])
    duplicate, policies = Duplicate(game, ["strong"] * 4, 300), [read_policy(game, "strong")] * 4
    blocks = [duplicate.in_kernel(policies, False, block)[0][SCORE, 0] for block in duplicate.blocks(MATCHES)]
    totals = np.concatenate(blocks).cumsum(axis=1)
    first = totals[:, -1] == totals[:, -1].max(axis=1, keepdims=True)
    won, spreads = first / first.sum(axis=1, keepdims=True), np.arange(0.5, 5, 0.02)
    for to_come in range(1, ROUNDS):
        so_far = totals[:, -1 - to_come] / game.unit
        spread = max(spreads, key=lambda spread: (won * np.log(chances(so_far, spread))).sum())
        used = game.match_odds(to_come)
        spread_used = 1 / np.log(used[0] / used[game.unit])
        predicted = chances(so_far, spread_used)
        tenths = (10 * predicted).astype(int)
        worst = max(
            abs((won - predicted)[tenths == tenth].mean())
            for tenth in range(10)
            if (tenths == tenth).sum() > 500
        )
        print(
            f"{to_come} to come: best spread {spread:.2f}; in use {spread_used:.2f}, "
            f"out by up to {worst:.1%} in a tenth"
        )


if __name__ == "__main__":
    main()

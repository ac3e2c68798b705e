"""Fits the `Odds` that turn a match's totals into chances, from `strong` self-play. It takes games' names."""

import sys

import numpy as np
from scipy.optimize import minimize

from cbsim.games.match import Odds
from cbsim.games.policies import read_policy
from cbsim.games.registry import GAMES, load_game
from cbsim.studies.duplicate import BAGS, PLAYED, SCORE, WON, Duplicate

DEALS = 60_000


def standings(game):
    """After each round but a match's last: leads, bags, who deals next, how far to go, and who won."""
    duplicate, policies, found = Duplicate(game, (), 300), [read_policy(game, "strong")] * 4, []
    for block in duplicate.blocks(duplicate.matches_for(DEALS)):
        outcomes = duplicate.in_kernel(policies, False, block)[0][:, 0]
        match, round = np.nonzero(outcomes[PLAYED, :, 1:, 0])
        totals, won = (
            outcomes[SCORE].cumsum(axis=1)[match, round] / game.unit,
            outcomes[WON].sum(axis=1)[match],
        )
        to_go = game.match.target - totals.max(axis=1) if game.match.target else game.match.length - 1 - round
        leads, deals_next = (
            -totals if game.trick_rules.low_wins else totals,
            (round[:, None] - np.arange(4)) % 2 == 0,
        )
        found.append(
            (leads, outcomes[BAGS, match, round], deals_next, to_go.clip(1), won / won.sum(axis=1)[:, None])
        )
    return [np.concatenate(part) for part in zip(*found, strict=True)]


def chances(odds, leads, bags, deals_next, to_go):
    spread = np.sqrt(abs(odds.floor) + abs(odds.growth) * to_go)[:, None]
    strength = (leads - odds.bag * bags + odds.deal * deals_next) / spread
    relative = np.exp((strength - strength.max(axis=1, keepdims=True)).clip(-30))
    return relative / relative.sum(axis=1, keepdims=True)


def report(name):
    game = load_game(name, "rounds=5" if name == "callbreak" else None)
    *known, won = standings(game)
    used = np.array([1, 1, "bags" in game.flags, game.trick_rules.partners])
    scale = used * [game.stake**2, game.stake, game.stake, game.stake]
    fit = minimize(
        lambda x: -(won * np.log(chances(Odds(*x * scale), *known))).sum(axis=1).mean(), [1, 1, 0, 0]
    )
    sides = 1 + game.trick_rules.partners
    predicted = chances(game.match.odds, *known)
    tenths, drift = (10 * sides * predicted).astype(int), sides * (won - predicted)
    worst = max(abs(drift[tenths == tenth].mean()) for tenth in range(10) if (tenths == tenth).sum() > 2000)
    best = ", ".join(f"{value:z.3g}" for value in np.where([1, 1, 0, 0], abs(fit.x), fit.x) * scale)
    length = len(won) / Duplicate(game, (), 0).matches_for(DEALS) + 1
    print(
        f"{name}: best Odds({best}); {length:.1f} rounds a match; those in use are out by up to "
        f"{worst:.1%} in a tenth"
    )


if __name__ == "__main__":
    for name in sys.argv[1:] or GAMES:
        report(name)

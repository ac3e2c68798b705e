"""Fits the `MatchOdds` that turn a match's totals into chances, from `strong` self-play.

Its arguments are games' names, each with any rules, as in "hearts jack=on".
"""

import sys

import numpy as np
from scipy.optimize import minimize

from cbsim.contests.duplicate import Duplicate
from cbsim.games.match_odds import match_odds
from cbsim.games.named_policies import read_policy
from cbsim.games.registry import GAMES, load_game
from cbsim.rules.match import MatchOdds
from cbsim.rules.scoring import score_sign

DEALS = 60_000
# Beside each game's usual rules: those that change how far a deal can move the scores.
MORE_RULES = [
    *(
        f"callbreak {rules}"
        for rules in ("miss=shortfall", "overtrick-limit=2", "min-total=10", "app", "call-bridge")
    ),
    *(
        f"spades {rules}"
        for rules in (
            "app",
            "nil partners=off",
            "partners=off",
            "nil",
            "app nil-value=50",
            "bag-limit=5 bag-penalty=50",
        )
    ),
    *("hearts jack=on", "whist honours=on", "whist trump=rotating", "euchre defend-alone=on"),
    *(f"ohhell {rules}" for rules in ("app", "scoring=exact", "scoring=penalty")),
    *(f"pinochle {rules}" for rules in ("app", "pass-cards=0", "marriage=on", "scale=10")),
]


def standings(game):
    """After each round but a match's last: leads, bags, who deals next, how far to go, and who won."""
    rules, duplicate, found = game.rules, Duplicate(game, 300), []
    for block in duplicate.blocks(duplicate.matches_for(DEALS)):
        every_replay, _ = duplicate.in_kernel([read_policy(game, "strong")] * 4, block)
        outcomes = every_replay.map(lambda by_replay: by_replay[0])
        match, round = np.nonzero(outcomes.played[:, 1:, 0])
        totals = outcomes.scores.cumsum(axis=1)[match, round] / rules.scoring.unit
        won = outcomes.wins.sum(axis=1)[match]
        to_go = (
            rules.match.target - totals.max(axis=1) if rules.match.target else rules.match.length - 1 - round
        )
        leads = score_sign(rules.trick_rules) * totals
        deals_next = (round[:, None] - np.arange(4)) % 2 == 0
        found.append(
            (leads, outcomes.bags[match, round], deals_next, to_go.clip(1), won / won.sum(axis=1)[:, None])
        )
    return [np.concatenate(part) for part in zip(*found, strict=True)]


def chances(odds, leads, bags, deals_next, to_go):
    spread = np.sqrt(abs(odds.floor) + abs(odds.growth) * to_go)[:, None]
    strength = (leads - odds.bag * bags + odds.deal * deals_next) / spread
    relative = np.exp((strength - strength.max(axis=1, keepdims=True)).clip(-30))
    return relative / relative.sum(axis=1, keepdims=True)


def report(written):
    name, _, rules = written.partition(" ")
    game = load_game(name, rules or None, ["rounds=5"] * (name == "callbreak"))
    *known, won = standings(game)
    used = np.array([1, 1, game.rules.scoring.has_bags, game.rules.trick_rules.partners])
    stake = game.rules.scoring.stake
    scale = used * [stake**2, stake, stake, stake]
    fit = minimize(
        lambda x: -(won * np.log(chances(MatchOdds(*x * scale), *known))).sum(axis=1).mean(), [1, 1, 0, 0]
    )
    sides = 1 + game.rules.trick_rules.partners
    predicted = chances(match_odds(game), *known)
    tenths, drift = (10 * sides * predicted).astype(int), sides * (won - predicted)
    worst = max(abs(drift[tenths == tenth].mean()) for tenth in range(10) if (tenths == tenth).sum() > 2000)
    best = ", ".join(f"{value:z.3g}" for value in np.where([1, 1, 0, 0], abs(fit.x), fit.x) * scale)
    length = len(won) / Duplicate(game, 0).matches_for(DEALS) + 1
    print(
        f"{written}: best MatchOdds({best}); {length:.1f} rounds a match; those in use are out by up to "
        f"{worst:.1%} in a tenth"
    )


if __name__ == "__main__":
    for written in sys.argv[1:] or [*GAMES, *MORE_RULES]:
        report(written)

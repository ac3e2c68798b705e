import click
import numpy as np
from scipy.optimize import minimize
from shared import flags

from cbsim.contests.duplicate import Duplicate
from cbsim.games.game import Game
from cbsim.games.match_odds import match_odds
from cbsim.games.named_policies import read_policy
from cbsim.games.registry import GAMES, load_game
from cbsim.rules.match import MatchOdds
from cbsim.rules.scoring import score_sign

FEWEST_IN_A_BAND = 2000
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


def standings(game: Game, deals: int) -> list[np.ndarray]:
    """Return five arrays, with a row for each round after which a match went on.

    They hold each player's lead, its bags, whether its side deals next, how far the match has to go, and its
    share of the eventual win.
    """
    rules, duplicate, found = game.rules, Duplicate(game, 300), []
    for block in duplicate.blocks(duplicate.matches_for(deals)):
        every_replay = duplicate.in_kernel([read_policy(game, "strong")] * 4, block).outcomes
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


def chances(
    odds: MatchOdds, leads: np.ndarray, bags: np.ndarray, deals_next: np.ndarray, to_go: np.ndarray
) -> np.ndarray:
    spread = np.sqrt(abs(odds.floor) + abs(odds.growth) * to_go)[:, None]
    strength = (leads - odds.bag * bags + odds.deal * deals_next) / spread
    relative = np.exp((strength - strength.max(axis=1, keepdims=True)).clip(-30))
    return relative / relative.sum(axis=1, keepdims=True)


def report(written: str, deals: int) -> None:
    name, _, rules = written.partition(" ")
    game = load_game(name, rules or None, ["rounds=5"] * (name == "callbreak"))
    *known, won = standings(game, deals)
    used = np.array([1, 1, game.rules.scoring.has_bags, game.rules.trick_rules.partners])
    stake = game.rules.scoring.stake
    scale = used * [stake**2, stake, stake, stake]
    fit = minimize(
        lambda x: -(won * np.log(chances(MatchOdds(*x * scale), *known))).sum(axis=1).mean(), [1, 1, 0, 0]
    )
    sides = 1 + game.rules.trick_rules.partners
    predicted = chances(match_odds(game), *known)
    tenths, drift = (10 * sides * predicted).astype(int), sides * (won - predicted)
    sizes = np.bincount(tenths.ravel())[:10]
    bands = np.flatnonzero(sizes >= min(FEWEST_IN_A_BAND, sizes.max()))
    worst = max(abs(drift[tenths == band].mean()) for band in bands)
    best = ", ".join(f"{value:z.3g}" for value in np.where([1, 1, 0, 0], abs(fit.x), fit.x) * scale)
    length = len(won) / Duplicate(game, 0).matches_for(deals) + 1
    print(
        f"{written}: best MatchOdds({best}); {length:.1f} rounds a match; those in use are out by up to "
        f"{worst:.1%} in one of ten bands"
    )


@click.command()
@click.argument("games", nargs=-1)
@flags.size("deals", 60_000, "Deals of self-play for each game.")
def main(games: tuple[str, ...], deals: int) -> None:
    """Fit the `MatchOdds` that turn a match's totals into chances of winning, from `strong`'s self-play.

    Each of GAMES is a game's name with any rules, as in "hearts jack=on".
    """
    for written in games or [*GAMES, *MORE_RULES]:
        report(written, deals)


if __name__ == "__main__":
    main()

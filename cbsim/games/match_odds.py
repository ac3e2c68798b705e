"""What a lead in a match is worth under any house rules.

A game's `MatchOdds` are fitted under its usual rules. Other rules make the scores swing more or less, and
bring the target nearer or further. So this plays a sample of deals under both, and scales the odds by how
they differ.
"""

import functools
from typing import NamedTuple

import numpy as np

from cbsim.games.dealer import draw_fresh_deals
from cbsim.games.game import Game
from cbsim.games.named_policies import read_policy
from cbsim.games.redeals import are_redealt
from cbsim.games.registry import load_game
from cbsim.games.shipped_weights import DEFAULT_POLICY
from cbsim.games.simulator import Simulator
from cbsim.kernel.simd.rng import rng_stream
from cbsim.rules.match import MatchOdds

SAMPLE_DEALS = 8192  # enough to measure a variance to about 2%
MOST_SETUPS = 32  # a match with more kinds of round than this has only some of them sampled
# Under some rules scores hardly move, or they fall. A match must still end, so scores are taken to swing and
# to rise by at least this share of the usual amount.
LEAST_RATIO = 0.2


class _Scores(NamedTuple):
    mean: float
    variance: float  # of one seat's lead over an opponent


def match_odds(game: Game) -> MatchOdds:
    """Return the game's fitted odds, scaled to suit its house rules."""
    rules, odds = game.rules, game.rules.match.odds
    changes = tuple(
        (rule.name, rules.house[rule.name])
        for rule in game.spec.rulebook.house_rules
        if not rule.ends_match and rules.house[rule.name] != rule.default
    )
    if not changes:
        return odds
    here, usual = _self_play(game.spec.name, changes), _self_play(game.spec.name, ())
    # `swing` is how much more the scores vary than usual, and `pace` how much faster they near the target.
    swing = max(here.variance / usual.variance, LEAST_RATIO**2)
    pace = max(here.mean / usual.mean, LEAST_RATIO) if rules.match.target else 1
    return odds._replace(floor=odds.floor * swing, growth=odds.growth * swing / pace)


@functools.lru_cache(maxsize=64)
def _self_play(name: str, changes: tuple[tuple[str, str], ...]) -> _Scores:
    """Return how `strong` scores under these changes of rule. Each bag counts as what it will cost."""
    game = load_game(name, dict(changes))
    setups, rng = game.rules.match.setups or ({},), rng_stream("match odds")
    simulator, by_setup = Simulator(game, [read_policy(game, DEFAULT_POLICY)]), []
    for each in map(game.for_deal, setups[:: len(setups) // MOST_SETUPS + 1]):
        batch = draw_fresh_deals(each, SAMPLE_DEALS // min(len(setups), MOST_SETUPS), rng)
        simulator.for_deal(each).play_out(batch, rng)
        net = np.rint(batch.scores - game.rules.match.odds.bag * batch.next_bags).astype(np.int64)
        by_setup.append(net[~are_redealt(each.rules, batch)])
    scores = np.concatenate(by_setup)
    leads, size = scores - np.roll(scores, 1, axis=1), max(scores.size, 1)
    return _Scores(int(scores.sum()) / size, int((leads**2).sum()) / size)  # whole sums, alike on any CPU

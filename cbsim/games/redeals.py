"""Deals that are dealt again because the calls add up to too little, under Call Break's `min-total`."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from cbsim.errors import InputError, Setting
from cbsim.games.dealer import draw_fresh_deals
from cbsim.games.simulator import Simulator
from cbsim.kernel.batch import DealBatch
from cbsim.kernel.simd.rng import Rng
from cbsim.phrases import phrase
from cbsim.rules.rules import Rules

MOST_REDEALS = 500  # in a row, after which the players are taken never to call enough


def redeal_counts(rules: Rules) -> Iterator[int]:
    """Yield 0, 1, 2 and so on for each try at a deal, and raise an error in place of going on for ever."""
    yield from range(MOST_REDEALS)
    raise InputError(
        f"under the rules {rules.house}, these players' calls had {MOST_REDEALS} deals in a row dealt again. "
        + phrase("Lower {}, or seat bolder players, such as good:bold=1.", Setting("rules.min-total"))
    )


def are_redealt(rules: Rules, batch: DealBatch) -> NDArray[np.bool_]:
    """Return which of some finished deals do not count."""
    return np.asarray((batch.events[:, 0] & rules.scoring.redeal_event) != 0)


def write_redeal_scores(simulator: Simulator, batch: DealBatch, rng: Rng) -> None:
    """Give each deal what it scores if it is dealt again: the scores of a new deal at the same table.

    Those vary as a real redeal's would, which matters to the chance of winning a match.
    """
    game = simulator.game
    if not game.rules.scoring.redeal_event:
        return
    scores, policies = np.zeros_like(batch.scores), batch.policies
    waiting = np.arange(batch.size)
    for _ in redeal_counts(game.rules):
        fresh = draw_fresh_deals(game, len(waiting), rng)
        fresh.set_policies_by_deal(policies[waiting])
        simulator.play_out(fresh, rng)
        scores[waiting] = fresh.scores
        waiting = waiting[are_redealt(game.rules, fresh)]
        if not len(waiting):
            break
    batch.set_redeal_scores(scores)

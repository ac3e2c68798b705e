"""Par: the score that a faultless player would average at the table of a recorded deal."""

import functools
import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from cbsim.advice.search.settings import Settings
from cbsim.errors import InputError
from cbsim.formats.records import Record
from cbsim.games.dealer import draw_fresh_deals
from cbsim.games.game import Game
from cbsim.games.named_policies import MIXED, policy_file, read_policy, read_table
from cbsim.games.redeals import write_redeal_scores
from cbsim.games.shipped_weights import DEFAULT_POLICY
from cbsim.games.simulator import Simulator
from cbsim.kernel.simd.rng import rng_stream
from cbsim.policy.policy import Policy
from cbsim.reviews.profile import StyleFitter
from cbsim.rules.cards import SEATS, ZEROS
from cbsim.rules.match import Standing
from cbsim.rules.scoring import signed_points

PAR_DEALS = 8192  # each is played from all four seats
PARS_KEPT = 64  # so that a run of deals that are alike, at one table, is played out only once


class Pars:
    def __init__(self, settings: Settings, objective: str) -> None:
        self._settings, self._objective = settings, objective
        self._found: dict[object, float] = {}

    def of(self, record: Record, seats: Collection[int]) -> dict[int, float]:
        """Return par for each of these seats, beside the other three players and from the deal's standing."""
        game, standing = record.game, record.state.standing
        policy_at = functools.cache(lambda seat: _policy_of(record, seat))
        pars = {}
        for seat in seats:
            if self._settings.opponents:
                others = read_table(game, DEFAULT_POLICY, self._settings.opponents)[1:]
            else:
                others = [policy_at((seat + turn) % SEATS) for turn in range(1, SEATS)]
            totals = standing.totals_from(seat) if game.rules.scoring.reads_totals else ZEROS
            from_me = Standing(totals, bags=standing.bags_from(seat))
            key = str(game), game.rules.trick_rules, tuple(others), from_me
            if key not in self._found:
                if len(self._found) == PARS_KEPT:
                    self._found.clear()
                self._found[key] = self.against(game, others, from_me)
            pars[seat] = self._found[key]
        return pars

    def against(self, game: Game, others: Sequence[Policy], from_me: Standing) -> float:
        """Return par beside three others. They and the standing are in turn order from the player."""
        seed, rules = self._settings.seed, game.rules
        simulator = Simulator(game, [read_policy(game, DEFAULT_POLICY), *others])
        batch, results = draw_fresh_deals(game, PAR_DEALS, rng_stream(seed, "par")), []
        for me in range(SEATS):
            batch.set_policies([simulator.indices[(seat - me) % SEATS] for seat in range(SEATS)])
            batch.set_totals(np.roll([from_me.totals], me))
            batch.set_bags(np.roll([from_me.bags], me))
            write_redeal_scores(simulator, batch, rng_stream(seed, "redeal", me))
            simulator.play_out(batch, rng_stream(seed, "par", me))
            results.append(
                signed_points(batch.scores, rules.trick_rules, rules.scoring.unit, self._objective)[:, me]
            )
        # Luck has a player's own clear losses added back, so par must have those of `strong`.
        return float(np.mean(results)) + rules.scoring.strong_loses * rules.trick_rules.hand_size


def _policy_of(record: Record, seat: int) -> Policy:
    """Return the built-in player that a seat is named for, or else one that plays as the seat did."""
    game, name = record.game, re.sub(r" #\d$", "", record.players[seat])
    if name.partition(":")[0] == "search":
        return read_policy(game, DEFAULT_POLICY)
    with suppress(InputError):
        if policy_file(name) is None:  # a name in a file must never open another
            return read_policy(game, name)
    stranger, fitter = read_policy(game, MIXED), StyleFitter()
    fitter.add(record, seat)
    return replace(stranger, styles=fitter.styles(game)) if fitter.deals else stranger

"""Par: what an average deal brings a player at a table."""

import re
from collections.abc import Hashable
from contextlib import suppress

import numpy as np

from cbsim.core.cards import SEATS
from cbsim.core.scoring import signed_points
from cbsim.errors import InputError
from cbsim.formats.records import Record
from cbsim.games.dealer import draw_fresh_deals
from cbsim.games.game import Game
from cbsim.games.named_policies import MIXED, opponent_names, policy_file, read_policy, read_table
from cbsim.games.redeals import write_redeal_scores
from cbsim.games.shipped_weights import DEFAULT_POLICY
from cbsim.games.simulator import Simulator
from cbsim.search.settings import Settings
from cbsim.simd.rng import rng_stream

PAR_DEALS = 8192  # each is played from all four seats


class Pars:
    """Plays out each kind of deal, at each table, once."""

    def __init__(self, settings: Settings, objective: str) -> None:
        self._settings, self._objective = settings, objective
        self._found: dict[Hashable, float] = {}

    def of(self, record: Record, seat: int) -> float:
        """Return what an average deal like this brings with no mistakes, against these opponents."""
        game, given = record.game, self._settings.opponents
        names = (record.players[(seat + turn) % SEATS] for turn in range(1, SEATS))
        opponents = tuple(opponent_names(given) if given else (_policy_of(game, name) for name in names))
        key = str(game), game.rules.trick_rules, opponents
        if key not in self._found:
            self._found[key] = self.against(game, opponents)
        return self._found[key]

    def against(self, game: Game, opponents: tuple[str, ...]) -> float:
        seed, rules = self._settings.seed, game.rules
        simulator = Simulator(game, read_table(game, DEFAULT_POLICY, opponents))
        batch, results = draw_fresh_deals(game, PAR_DEALS, rng_stream(seed, "par")), []
        for me in range(SEATS):
            batch.set_policies([simulator.indices[(seat - me) % SEATS] for seat in range(SEATS)])
            write_redeal_scores(simulator, batch, rng_stream(seed, "redeal", me))
            simulator.play_out(batch, rng_stream(seed, "par", me))
            results.append(
                signed_points(batch.scores, rules.trick_rules, rules.scoring.unit, self._objective)[:, me]
            )
        # Luck has a player's own clear losses added back, so par must have those of `strong`.
        return float(np.mean(results)) + rules.scoring.strong_loses * rules.trick_rules.hand_size


def _policy_of(game: Game, player: str) -> str:
    """Return the built-in policy that a record's player is named for. Anyone else is a stranger."""
    name = re.sub(r" #\d$", "", player)
    if name.partition(":")[0] == "search":
        return DEFAULT_POLICY
    with suppress(InputError):
        if policy_file(name) is None:  # a name in a file must never open another
            return read_policy(game, name).name
    return MIXED

import numpy as np
import pytest

from cbsim.games.dealer import draw_fresh_deals
from cbsim.games.named_policies import read_policy
from cbsim.games.simulator import Simulator
from cbsim.kernel.simd.llvm import LANES
from cbsim.kernel.simd.rng import rng_stream
from cbsim.policy.choosing import TILE
from tests.helpers import STORED, loaded

GROUPS = TILE + 3


def check_packing_changes_no_card(game, names):
    """A batch of one group is never packed, so this also shows that a chooser is given all that it reads."""
    simulator = Simulator(game, [read_policy(game, name) for name in names])
    together = draw_fresh_deals(game, GROUPS * LANES, rng_stream(1))
    together.set_policies_by_deal(np.random.default_rng(0).choice(simulator.indices, (together.size, 4)))
    apart = together.copy()
    for batch in together, *apart.parts(GROUPS):
        simulator.play_out(batch, rng_stream(2))
    turns = 4 * game.rules.trick_rules.hand_size
    np.testing.assert_array_equal(together.played[:, :turns], apart.played[:, :turns])


def test_a_deal_is_played_alike_whichever_others_share_its_lanes(variant):
    check_packing_changes_no_card(loaded(variant), ["strong", "mixed", "basic"])


@pytest.mark.parametrize("file", ["weights-1-hearts.npz", "weights-2-hearts.npz"])
def test_so_it_is_beside_a_users_own_weights(file):
    check_packing_changes_no_card(
        loaded({"game": "hearts", "rules": "standard"}), ["strong", str(STORED / file)]
    )

import contextlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cbsim import InputError
from cbsim.games.named_policies import read_policy
from cbsim.games.registry import load_game
from cbsim.games.shipped_weights import shipped_weights_path
from cbsim.games.simulator import Simulator
from cbsim.kernel.layout import MOVE
from cbsim.kernel.simd.rng import rng_stream
from cbsim.policy.array_files import load_arrays, packed_arrays
from cbsim.policy.lookup.feature_sets import SOLO_2
from cbsim.policy.weights import named_layers
from tests.helpers import played_deals, turns_of

GAME = load_game()
HEADER = {"kind": "weights", "format": 1, "game": "callbreak"}


def test_shipped_weights_are_small(name):
    assert (
        sum(path.stat().st_size for path in shipped_weights_path(load_game(name)).parent.iterdir()) < 200_000
    )


@pytest.mark.parametrize(
    ("header", "arrays", "cause"),
    [
        ({"format": 3}, {}, "Upgrade cbsim"),
        ({"game": "hearts"}, {}, "weights for hearts"),
        ({"kind": "checkpoint"}, {}, "not a cbsim weights file"),
        ({"features": {"lead": "solo-9"}}, {}, "feature set 'solo-9' for its lead network.*Upgrade cbsim"),
        ({"features": "solo-1"}, {}, "does not name its feature sets"),
        ({}, {"lead.suit": np.zeros((2, 2, 24), np.int8)}, "lead network has the wrong shape"),
        ({}, {"lead.suit": np.array([print], object)}, "not a cbsim weights file"),
    ],
)
def test_wrong_weights_are_refused(tmp_path, header, arrays, cause):
    (tmp_path / "w.npz").write_bytes(
        packed_arrays(
            HEADER | header,
            named_layers(read_policy(GAME, "strong-1").weights.networks) | arrays,
        )
    )
    with pytest.raises(InputError, match=cause):
        read_policy(GAME, tmp_path / "w.npz")


def test_the_header_names_each_networks_feature_set(tmp_path):
    (tmp_path / "w.npz").write_bytes(read_policy(GAME, "strong").weights.to_bytes())
    header, _ = load_arrays(tmp_path / "w.npz", "weights", 2)
    assert header["features"] == dict.fromkeys(SOLO_2.networks, "solo-2") | {"call": "callbreak-call-2"}


def test_networks_with_old_and_new_feature_sets_sit_at_one_table():
    """Each network must get its own inputs, although they share their work rows."""
    game, names = GAME, ["strong-1", "strong", "strong", "strong-1"]
    alone = [Simulator(game, [read_policy(game, name)]) for name in names]
    batch = played_deals(game, names, 32)
    for index in range(6):
        turns = turns_of(game, batch, index)[:-1]
        calls = {MOVE + seat: call.amount for seat, call in enumerate(turns[-1].state.calls)}
        for state, action in turns:
            assert alone[state.to_move].choices(state, calls, rng_stream(0), rng_stream(1), 1)[0] == action


@given(st.floats(0, 1, exclude_max=True), st.binary(max_size=4), st.booleans())
def test_damaged_weights_are_refused_or_unharmed(tmp_path, where, junk, cut):
    data = shipped_weights_path(GAME).read_bytes()
    at = int(where * len(data))
    (tmp_path / "w.npz").write_bytes(data[:at] + junk + (b"" if cut else data[at + len(junk) :]))
    with contextlib.suppress(InputError):
        assert (
            read_policy(GAME, tmp_path / "w.npz").weights.digest == read_policy(GAME, "strong").weights.digest
        )

import contextlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cbsim import InputError
from cbsim.engine.weights import named_layers, save_arrays
from cbsim.games.policies import read_policy
from cbsim.games.registry import load_game

GAME = load_game()
HEADER = {"kind": "weights", "format": 1, "game": "callbreak"}


def test_shipped_weights_are_small(name):
    assert sum(path.stat().st_size for path in load_game(name).shipped_weights.parent.iterdir()) < 200_000


@pytest.mark.parametrize(
    ("header", "arrays", "cause"),
    [
        ({"format": 2}, {}, "Upgrade cbsim"),
        ({"game": "hearts"}, {}, "weights for hearts"),
        ({"kind": "checkpoint"}, {}, "not a cbsim weights file"),
        ({}, {"lead.suit": np.zeros((2, 2, 24), np.int8)}, "lead network has the wrong shape"),
        ({}, {"lead.suit": np.array([print], object)}, "not a cbsim weights file"),
    ],
)
def test_wrong_weights_are_refused(tmp_path, header, arrays, cause):
    save_arrays(
        tmp_path / "w.npz",
        HEADER | header,
        named_layers(read_policy(GAME, "strong").weights.networks) | arrays,
    )
    with pytest.raises(InputError, match=cause):
        read_policy(GAME, tmp_path / "w.npz")


@given(st.floats(0, 1, exclude_max=True), st.binary(max_size=4), st.booleans())
def test_damaged_weights_are_refused_or_unharmed(tmp_path, where, junk, cut):
    data = GAME.shipped_weights.read_bytes()
    at = int(where * len(data))
    (tmp_path / "w.npz").write_bytes(data[:at] + junk + (b"" if cut else data[at + len(junk) :]))
    with contextlib.suppress(InputError):
        assert (
            read_policy(GAME, tmp_path / "w.npz").weights.digest == read_policy(GAME, "strong").weights.digest
        )

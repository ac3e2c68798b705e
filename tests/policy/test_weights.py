import json

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import cbsim
from cbsim import InputError
from cbsim.games.named_policies import read_policy
from cbsim.games.registry import GAMES, load_game
from cbsim.games.shipped_weights import shipped_weights_path
from cbsim.games.simulator import Simulator
from cbsim.kernel.layout import MOVE
from cbsim.kernel.simd.rng import rng_stream
from cbsim.policy.array_files import load_arrays, packed_arrays
from cbsim.policy.lookup.feature_sets import SOLO_2
from cbsim.policy.weights import named_layers
from cbsim.studies.bench import bench
from tests.games.rule_mixes import mixed_games
from tests.helpers import STORED, played_deals, turns_of

GAME = load_game()
DENSE = str(STORED / "weights-1.npz")
HEADER = {"kind": "weights", "format": 1, "game": "callbreak"}


def test_shipped_weights_are_small_and_each_file_is_used_under_some_rules(name):
    files = set(shipped_weights_path(load_game(name)).parent.iterdir())
    assert sum(path.stat().st_size for path in files) < 200_000
    games = mixed_games(name, together=2)
    used = ((game, each) for game in games for each in (None, game.kernel.trained_on.shooter))
    assert {shipped_weights_path(game, each) for game, each in used} == files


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
            named_layers(read_policy(GAME, DENSE).weights.networks) | arrays,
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
    game, names = GAME, [DENSE, "strong", "strong", DENSE]
    alone = [Simulator(game, [read_policy(game, name)]) for name in names]
    batch = played_deals(game, names, 32)
    for index in range(6):
        turns = turns_of(game, batch, index)[:-1]
        calls = {MOVE + seat: call.amount for seat, call in enumerate(turns[-1].state.calls)}
        for state, action in turns:
            assert alone[state.to_move].choices(state, calls, rng_stream(0), rng_stream(1), 1)[0] == action


@given(st.floats(0, 1, exclude_max=True), st.binary(max_size=4), st.booleans())
@example(0.5, b"", False)
def test_damaged_weights_are_refused_or_unharmed(tmp_path, where, junk, cut):
    data = shipped_weights_path(GAME).read_bytes()
    at = int(where * len(data))
    changed = data[:at] + junk + (b"" if cut else data[at + len(junk) :])
    (tmp_path / "w.npz").write_bytes(changed)
    try:
        digest = read_policy(GAME, tmp_path / "w.npz").weights.digest
    except InputError:
        assert changed != data
    else:
        assert digest == read_policy(GAME, "strong").weights.digest


def test_weights_of_format_1_play_as_they_did():
    weights = str(STORED / "weights-1.npz")
    assert read_policy(load_game(), weights).weights.training["width"] == 4
    assert cbsim.arena([weights, "basic", "basic", "basic"], deals=500).players[0].mean_tricks == 2.961


def test_weights_of_format_1_for_a_game_with_several_models_play_as_they_did():
    players = [str(STORED / "weights-1-euchre.npz"), "basic"] * 2
    assert cbsim.arena(players, game="euchre", deals=500).players[0].mean_tricks == 1.178639846743295


@pytest.mark.parametrize(
    ("game", "file", "checksum"),
    [
        ("callbreak", "weights-1.npz", "8b8a27db"),
        ("spades", "weights-1-spades.npz", "f95b2ef7"),
        ("hearts", "weights-1-hearts.npz", "009fecae"),
        ("whist", "weights-1-whist.npz", "9dc7b159"),
        ("ohhell", "weights-1-ohhell.npz", "83e5164e"),
        ("euchre", "weights-1-euchre.npz", "cc7f1d5f"),
        ("pinochle", "weights-1-pinochle.npz", "e9d37fca"),
    ],
)
def test_every_games_weights_of_format_1_play_the_same_cards(game, file, checksum):
    policy = str(STORED / file)
    assert bench(load_game(game), [policy], 2000, 1, 1)[policy].checksum == checksum


@pytest.mark.parametrize("name", GAMES)
def test_every_games_weights_of_format_2_play_the_same_cards(name):
    checksums = json.loads((STORED / "weights-2-checksums.json").read_text())
    policy = str(STORED / f"weights-2-{name}.npz")
    assert bench(load_game(name), [policy], 2000, 1, 1)[policy].checksum == checksums[name]

"""Files written by earlier versions still open. Add to `stored`, and never rewrite what is there."""

import json
import shutil
from pathlib import Path

import msgspec
import numpy as np
import pytest

import cbsim
from cbsim.formats.deal_files import DealFile
from cbsim.games.named_policies import read_policy
from cbsim.games.registry import GAMES, load_game
from cbsim.studies.bench import bench
from cbsim.web.address import Address
from cbsim.web.screens import analyse, play

STORED = Path(__file__).parent / "stored"


@pytest.mark.parametrize("path", sorted(STORED.glob("records-1*.jsonl")), ids=lambda path: path.stem)
def test_records_of_format_1(path):
    records = dict(DealFile(path))
    for record, stored in zip(records.values(), map(json.loads, path.read_text().splitlines()), strict=True):
        written = json.loads(record.line())
        assert written.pop("rules").items() >= stored.pop("rules").items()  # it may name rules added since
        assert written == stored


def test_weights_of_format_1_play_as_they_did():
    weights = str(STORED / "weights-1.npz")
    assert read_policy(load_game(), weights).weights.training["width"] == 4
    assert cbsim.arena([weights, "random", "random", "random"], deals=500).players[0].mean_tricks == 3.5855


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


def test_a_checkpoint_of_format_1_resumes_to_the_weights_of_an_unbroken_run(cli, tmp_path):
    out = tmp_path / "weights.npz"
    shutil.copy(STORED / "checkpoint-1.npz.checkpoint", tmp_path / "weights.npz.checkpoint")
    status, report, _ = cli("train", "--steps", 6, "--width", 4, "--deals", 100, "--out", out, "--json")
    assert status == 0 and json.loads(report)["resumed_at"] == 4
    resumed, unbroken = np.load(out), np.load(STORED / "checkpoint-1-finished.npz")
    for layer in set(unbroken) - {"header"}:
        # Training uses floating point, so another CPU may round a weight the other way.
        assert abs(resumed[layer].astype(int) - unbroken[layer]).max() <= 1


@pytest.mark.parametrize("name", GAMES)
def test_every_games_weights_of_format_2_play_the_same_cards(name):
    checksums = json.loads((STORED / "weights-2-checksums.json").read_text())
    policy = str(STORED / f"weights-2-{name}.npz")
    assert bench(load_game(name), [policy], 2000, 1, 1)[policy].checksum == checksums[name]


@pytest.mark.parametrize(
    ("stored", "flags"),
    [("checkpoint-1-from-strong", ["--start", "strong"]), ("checkpoint-2", ["--width", 4])],
)
def test_a_checkpoint_resumes_under_the_command_that_wrote_it(cli, tmp_path, stored, flags):
    """The first began from weights that cbsim does not ship, so it must resume from its own arrays."""
    out = tmp_path / "weights.npz"
    checkpoint = shutil.copy(STORED / f"{stored}.npz.checkpoint", tmp_path / "weights.npz.checkpoint")
    before = dict(np.load(checkpoint))
    status, report, _ = cli(
        "train", "--game", "whist", "--steps", 6, *flags, "--deals", 100, "--out", out, "--json"
    )
    assert status == 0 and json.loads(report)["resumed_at"] == 4
    assert np.corrcoef(np.load(out)["second.suit"].ravel(), before["second.suit"].ravel())[0, 1] > 0.98


def test_a_profile_of_format_1_plays_the_same_cards():
    policy = str(STORED / "profile-1.json")
    styles = read_policy(load_game(), policy).styles
    assert (len(styles), styles[0]) == (64, (0.5, 0.5, 0.05, 0.5, 0.08, 0, 0))
    assert bench(load_game(), [policy], 2000, 1, 1)[policy].checksum == "88e684dc"


@pytest.mark.parametrize("line", (STORED / "page-matches-1.jsonl").read_text().splitlines(), ids=range(7))
def test_the_pages_matches_and_addresses_of_format_1_open_on_the_same_cards(line):
    stored, told = json.loads(line), []
    play.play(msgspec.convert({"match": stored["match"]}, play.Body), told.append)
    analyse.analyse(analyse.Body(Address(**stored["address"]), advise=False), told.append)
    frame, board = told[0]["frame"], told[1]["board"]
    assert list(map(list, frame["sheet"]["rows"])) == stored["sheet"]
    assert frame["table"]["hand"] == board["table"]["hand"] == stored["hand"] and board["my_turn"]

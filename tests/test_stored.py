"""Files written by earlier versions still open. Add to `stored`, and never rewrite what is there."""

import json
import shutil
from pathlib import Path

import msgspec
import numpy as np
import pandas as pd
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
    assert [json.loads(record.line()) for record in records.values()] == list(
        map(json.loads, path.read_text().splitlines())
    )


def test_weights_of_format_1_play_as_they_did():
    weights = str(STORED / "weights-1.npz")
    assert read_policy(load_game(), weights).weights.training["width"] == 4
    assert cbsim.arena([weights, "random", "random", "random"], deals=500).players[0].mean_tricks == 3.5855


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("name", ["experiment-1", "experiment-1-defaults"])
def test_a_finished_experiment_of_an_earlier_version_is_returned_and_left_as_it_is(cli, tmp_path, name):
    """The second leaves its opponents to the default, which was `strong` in version 0.1.0."""
    folder, spec = shutil.copytree(STORED / name, tmp_path / "results"), STORED / f"{name}.toml"
    (folder / "report.md").write_text("My conclusions")
    before = contents(folder)
    with pytest.warns(UserWarning, match="an earlier version, cbsim 0.1.0"):
        tables = cbsim.experiment(spec, out=folder)
    for table in json.loads((folder / "tables.json").read_text()):
        pd.testing.assert_frame_equal(tables[table["name"]], pd.DataFrame(table["columns"]).fillna(np.nan))
    status, out, err = cli("experiment", spec, "--out", folder)
    assert status == 0 and "Wrote" not in out and "--force to run it again" in err
    for flag, cause in ("--seed", "seed"), ("--deals", "studies"):
        assert f"differ in their {cause}" in cli("experiment", spec, "--out", folder, flag, 2)[2]
    assert contents(folder) == before

    assert cli("experiment", spec, "--out", folder, "--force")[0] == 0
    assert f"cbsim {cbsim.__version__}" in (folder / "report.md").read_text()
    assert (folder / "report.edited.md").read_text() == "My conclusions"


def test_a_finished_experiment_opens_even_if_this_version_would_refuse_its_spec(tmp_path, monkeypatch):
    def refuse(*_):
        raise cbsim.InputError("say who took the jack.")

    monkeypatch.setattr("cbsim.studies.experiments.run.read_spec", refuse)
    spec = STORED / "experiment-1-defaults.toml"
    folder = shutil.copytree(spec.with_suffix(""), tmp_path / "results")
    with pytest.warns(UserWarning, match="left as it is"):
        assert list(cbsim.experiment(spec, out=folder)) == ["arena", "hands", "claims"]
    with pytest.raises(cbsim.InputError, match="who took the jack"):
        cbsim.experiment(STORED / "experiment-1.toml", out=folder)


def test_an_experiment_folder_of_a_newer_format_is_left_alone(tmp_path):
    folder = shutil.copytree(STORED / "experiment-1", tmp_path / "results")
    (folder / "manifest.json").write_text('{"format": 2}')
    with pytest.raises(cbsim.InputError, match="Upgrade cbsim"):
        cbsim.experiment(STORED / "experiment-1.toml", out=folder)
    assert (folder / "manifest.json").read_text() == '{"format": 2}'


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


def test_an_unfinished_experiment_of_an_earlier_version_is_redone(cli, tmp_path):
    folder = shutil.copytree(STORED / "experiment-1-unfinished", tmp_path / "results")
    (folder / ".parts/notes.txt").write_text("mine")
    run = "experiment", STORED / "experiment-1-unfinished.toml", "--out"
    status, _, err = cli(*run, folder)
    assert status == 0 and "4 finished jobs" in err and "redone: they were made by an earlier version" in err
    cli(*run, tmp_path / "unbroken")
    assert (folder / "tables.json").read_bytes() == (tmp_path / "unbroken/tables.json").read_bytes()
    assert [path.name for path in (folder / ".parts").iterdir()] == ["notes.txt"]


@pytest.mark.parametrize(
    ("stored", "command"), [("batch-1", ["batch", "in.csv"]), ("dataset-1", ["dataset", "--positions", 1])]
)
def test_the_answers_in_an_earlier_versions_checkpoint_are_made_again(
    cli, tmp_path, monkeypatch, stored, command
):
    monkeypatch.chdir(tmp_path)
    Path("in.csv").write_text("AH ...\n")
    shutil.copy(STORED / f"{stored}.checkpoint", "o.jsonl.checkpoint")
    status, _, err = cli(*command, "--deals", 32, "--out", "o.jsonl")
    assert status == 0 and "made by another version of cbsim, so they are being made again" in err
    assert Path("o.jsonl").read_text() == cli(*command, "--deals", 32, "--format", "jsonl", "--out", "-")[1]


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
    """The first was written when `strong` was what is now `strong-1`, and the default width was 24."""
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
    assert bench(load_game(), [policy], 2000, 1, 1)[policy].checksum == "26a7b102"


@pytest.mark.parametrize("line", (STORED / "page-matches-1.jsonl").read_text().splitlines(), ids=range(7))
def test_the_pages_matches_and_addresses_of_format_1_open_on_the_same_cards(line):
    stored, told = json.loads(line), []
    play.play(msgspec.convert({"match": stored["match"]}, play.Body), told.append)
    analyse.analyse(analyse.Body(Address(**stored["address"]), advise=False), told.append)
    frame, board = told[0]["frame"], told[1]["board"]
    assert list(map(list, frame["sheet"]["rows"])) == stored["sheet"]
    assert frame["table"]["hand"] == board["table"]["hand"] == stored["hand"] and board["my_turn"]

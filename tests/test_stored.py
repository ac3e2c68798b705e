"""Files written by earlier versions still open. Add to `stored`, and never rewrite what is there."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import cbsim
from cbsim.games.policies import read_policy
from cbsim.games.registry import load_game
from cbsim.studies.review.files import read_deals_played

STORED = Path(__file__).parent / "stored"


@pytest.mark.parametrize("path", sorted(STORED.glob("records-1*.jsonl")), ids=lambda path: path.stem)
def test_records_of_format_1(path):
    records = read_deals_played(path, None, None, ())
    assert [json.loads(record.line()) for record in records.values()] == list(
        map(json.loads, path.read_text().splitlines())
    )


def test_weights_of_format_1_play_as_they_did():
    weights = str(STORED / "weights-1.npz")
    assert read_policy(load_game(), weights).weights.training["width"] == 4
    assert cbsim.arena([weights, "random", "random", "random"], deals=500).players[0].mean_tricks == 3.5855


def test_an_experiment_folder_of_format_1(tmp_path, monkeypatch):
    monkeypatch.setattr("cbsim.studies.experiment.folder.__version__", "99")
    folder = shutil.copytree(STORED / "experiment-1", tmp_path / "results")
    tables = cbsim.experiment(
        STORED / "experiment-1.toml", out=folder, progress=lambda *_: pytest.fail("run again")
    )
    assert tables["results"].margin.tolist() == pytest.approx(
        pd.read_csv(STORED / "experiment-1/results.csv").margin.tolist(), abs=1e-5
    )
    assert json.loads((folder / "manifest.json").read_text())["package_version"] == "0.1.0"


def test_an_experiment_folder_of_a_newer_format_is_left_alone(tmp_path):
    folder = shutil.copytree(STORED / "experiment-1", tmp_path / "results")
    (folder / "manifest.json").write_text('{"format": 2}')
    with pytest.raises(cbsim.InputError, match="Upgrade cbsim"):
        cbsim.experiment(STORED / "experiment-1.toml", out=folder)
    assert (folder / "manifest.json").read_text() == '{"format": 2}'


def test_weights_of_format_1_for_a_game_with_several_models_play_as_they_did():
    players = [str(STORED / "weights-1-euchre.npz"), "basic"] * 2
    assert cbsim.arena(players, game="euchre", deals=500).players[0].mean_tricks == 1.178639846743295

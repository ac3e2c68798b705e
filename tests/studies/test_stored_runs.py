"""The experiment folders and checkpoints that earlier versions stored still open, as docs/saving.md says."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import cbsim
from cbsim.runs.digests import package_digests
from tests.helpers import STORED


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("cbsim.studies.kinds.sections._MOST_ROWS_CHARTED", 0)  # drawing takes most of a run


def copy_of(name):
    """Return a copy of a stored experiment's spec, with its folder beside it."""
    shutil.copytree(STORED / name, "spec")
    return Path(shutil.copy(STORED / f"{name}.toml", "spec.toml"))


def contents():
    return {path: path.read_bytes() for path in Path("spec").rglob("*") if path.is_file()}


@pytest.mark.parametrize("name", ["experiment-1", "experiment-1-defaults"])
def test_a_finished_experiment_of_an_earlier_version_is_returned_and_left_as_it_is(cli, name):
    """The first has no digests of its files. The second relies on 0.1.0's default opponents, `strong`."""
    spec = copy_of(name)
    Path("spec/report.md").write_text("My conclusions")
    before = contents()
    with pytest.warns(UserWarning, match="an earlier version, cbsim 0.1.0"):
        tables = cbsim.experiment(spec)
    for table in json.loads(Path("spec/tables.json").read_text()):
        pd.testing.assert_frame_equal(tables[table["name"]], pd.DataFrame(table["columns"]).fillna(np.nan))
    status, out, err = cli("experiment", spec)
    assert status == 0 and "Wrote" not in out and "--force to run it again" in err
    for flag, cause in ("--seed", "seed"), ("--deals", "studies"):
        assert f"differ in their {cause}" in cli("experiment", spec, flag, 2)[2]
    assert contents() == before

    assert cli("experiment", spec, "--force")[0] == 0
    assert f"cbsim {cbsim.__version__}" in Path("spec/report.md").read_text()
    assert Path("spec/report.edited.md").read_text() == "My conclusions"


def test_a_finished_experiment_that_seats_a_removed_player_opens_but_cannot_be_run_again():
    spec = copy_of("experiment-1-strong-1")
    before, written = contents(), spec.read_text()
    spec.write_text(f'title = "A new title"\n{written}')
    with pytest.warns(UserWarning, match="left as it is"):
        assert cbsim.experiment(spec)["results"].player.tolist() == ["strong-1", "basic"]
    for flags, text in (
        ({"force": True}, written),
        ({"seed": 2}, written),
        ({}, f"seed = 2\n{written}"),
        ({}, f"seats = 1\n{written}"),
    ):
        spec.write_text(text)
        with pytest.raises(cbsim.InputError, match="strong-1 has been removed"):
            cbsim.experiment(spec, **flags)
    assert contents() == before


def test_an_earlier_versions_folder_is_known_by_its_studies_however_the_spec_spells_them():
    spec = copy_of("experiment-1-strong-1")
    manifest = Path("spec/manifest.json")
    manifest.write_text(manifest.read_text().replace("strong-1", "strong"))
    spec.write_text('players = ["strong", "basic"]\nopponents = ["basic"]\nrules = "standard"\ndeals = "100"')
    with pytest.warns(UserWarning, match="left as it is"):
        cbsim.experiment(spec)
    spec.write_text(spec.read_text().replace('"standard"', '"miss=shortfall"'))
    with pytest.raises(cbsim.InputError, match="differ in their studies"):
        cbsim.experiment(spec)


def test_an_earlier_versions_results_are_refused_if_a_players_file_has_changed(monkeypatch):
    profile = Path(shutil.copy(STORED / "profile-1.json", "mine.json"))
    Path("spec.toml").write_text('players = "mine.json"\ndeals = 10')
    cbsim.experiment("spec.toml")
    monkeypatch.setitem(package_digests(), "code", "another")
    for change in profile.read_text().replace("0.5", "0.4"), "no profile at all":
        profile.write_text(change)
        with pytest.raises(cbsim.InputError, match=r"from before mine\.json was changed"):
            cbsim.experiment("spec.toml")


@pytest.mark.parametrize(
    ("file", "other"), [("weights-1.npz", "weights-2-callbreak.npz"), ("profile-1.json", None)]
)
def test_a_changed_player_is_also_noticed_in_a_manifest_that_lists_no_players_files(file, other):
    shutil.copy(STORED / file, file)
    Path("spec.toml").write_text(f'players = "{file}"\nopponents = "basic"\ndeals = 10')
    cbsim.experiment("spec.toml")
    manifest = json.loads(Path("spec/manifest.json").read_text())
    del manifest["code"], manifest["player_files"]  # as in version 0.1.0
    Path("spec/manifest.json").write_text(json.dumps(manifest))
    with pytest.warns(UserWarning, match="left as it is"):
        cbsim.experiment("spec.toml")
    Path(file).write_bytes(
        (STORED / other).read_bytes() if other else Path(file).read_bytes().replace(b"0.5", b"0.4")
    )
    with pytest.raises(cbsim.InputError, match=f"from before {file} was changed"):
        cbsim.experiment("spec.toml")


def test_an_experiment_folder_of_a_newer_format_is_left_alone():
    spec = copy_of("experiment-1")
    Path("spec/manifest.json").write_text('{"format": 2}')
    with pytest.raises(cbsim.InputError, match="Upgrade cbsim"):
        cbsim.experiment(spec)
    assert Path("spec/manifest.json").read_text() == '{"format": 2}'


@pytest.mark.parametrize(
    ("name", "told"),
    [
        (
            "experiment-1-unfinished",
            "4 finished jobs in spec will be redone: the work was done by an earlier version",
        ),
        (
            "experiment-1-checkpoints",
            "results.checkpoint will be redone: the work was done by another version",
        ),
    ],
)
def test_an_unfinished_experiment_of_an_earlier_version_is_redone(cli, monkeypatch, name, told):
    monkeypatch.setattr("cbsim.studies.kinds.sections.rendered", lambda figure, kind: b"")
    spec = copy_of(name)
    Path("spec/.parts/notes.txt").write_text("mine")
    status, _, err = cli("experiment", spec)
    assert status == 0 and told in err
    cli("experiment", spec, "--out", "unbroken")
    assert Path("spec/tables.json").read_bytes() == Path("unbroken/tables.json").read_bytes()
    assert [path.name for path in Path("spec/.parts").iterdir()] == ["notes.txt"]


@pytest.mark.parametrize(
    ("stored", "command"), [("batch-1", ["batch", "in.csv"]), ("dataset-1", ["dataset", "--positions", 1])]
)
def test_the_answers_in_an_earlier_versions_checkpoint_are_made_again(cli, stored, command):
    Path("in.csv").write_text("AH ...\n")
    shutil.copy(STORED / f"{stored}.checkpoint", "o.jsonl.checkpoint")
    status, _, err = cli(*command, "--deals", 32, "--out", "o.jsonl")
    assert status == 0 and "will be redone: the work was done by another version of cbsim" in err
    assert Path("o.jsonl").read_text() == cli(*command, "--deals", 32, "--format", "jsonl", "--out", "-")[1]

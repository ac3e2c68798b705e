"""Every command's output: the name `-`, and two runs that want one name."""

import contextlib
import io
import json
from pathlib import Path

import pandas as pd
import pytest
from PIL import Image

import cbsim
from cbsim.cli import run
from cbsim.plumbing.locks import reserved
from tests.helpers import STORED

RECORDS = STORED / "records-1.jsonl"
PLAYER = json.loads(RECORDS.read_text().splitlines()[0])["players"][0]
QUICK = "--deals", 10, "--me", "basic", "--opponents", "basic"
COMMANDS = {
    "batch": ("batch", "in.csv", *QUICK, "--out", "o.csv"),
    "dataset": ("dataset", "--positions", 2, *QUICK, "--out", "o.jsonl"),
    "arena": ("arena", *["basic"] * 4, "--deals", 5, "--save", "o.jsonl"),
    "profile": ("profile", RECORDS, "--player", PLAYER, "--out", "o.json"),
    "chart": ("chart", "AH ...", *QUICK, "--out", "o.png"),
    "advise": ("advise", "AH ...", *QUICK, "--plot", "o.png"),
    "train": ("train", "--steps", 1, "--width", 8, "--deals", 10, "--out", "o.npz"),
    "experiment": ("experiment", "in.toml", "--out", "o"),
    "play": ("play", "--save", "o.jsonl"),
    "follow": ("follow", "--save", "o.jsonl"),
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "cbsim.toml").write_text('format = 1\nrules = "app"')
    monkeypatch.setattr("cbsim.cli.usual.config_path", lambda: tmp_path / "cbsim.toml")
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    Path("in.csv").write_text("AH ...\nKH ...\n")
    Path("in.toml").write_text('players = "basic"\nopponents = "basic"\ndeals = 5')


def outputs():
    return sorted(path.name for path in Path().iterdir() if path.stem != "in")


@pytest.mark.parametrize("name", ["batch", "dataset", "arena", "profile", "chart", "advise"])
def test_a_dash_prints_just_what_a_file_would_hold(capsysbinary, name):
    *command, file = map(str, COMMANDS[name])
    assert run([*command, "-"]) == 0 and not outputs()
    printed, aside = capsysbinary.readouterr()
    assert run([*command, file]) == 0
    assert printed == Path(file).read_bytes() and b"cbsim.toml" in aside
    if file.endswith("png"):
        Image.open(io.BytesIO(printed)).verify()


def test_parquet_can_be_piped(capsysbinary):
    assert run([*map(str, COMMANDS["dataset"][:-1]), "-", "--format", "parquet"]) == 0
    assert len(pd.read_parquet(io.BytesIO(capsysbinary.readouterr().out))) == 2


@pytest.mark.parametrize("name", ["train", "experiment", "play", "follow"])
def test_what_is_saved_again_and_again_refuses_a_dash(cli, name):
    status, out, err = cli(*COMMANDS[name][:-1], "-")
    assert (status, out) == (2, "") and "standard output" in err and not outputs()


@pytest.mark.parametrize("name", ["arena", "profile", "chart", "advise"])
def test_json_and_a_dash_do_not_share_standard_output(cli, name):
    status, out, err = cli(*COMMANDS[name][:-1], "-", "--json")
    assert (status, out) == (2, "") and "cannot both" in err


@pytest.mark.parametrize("name", ["batch", "dataset", "arena", "profile", "chart", "train", "experiment"])
def test_a_second_run_to_one_name_is_refused_even_with_force(cli, monkeypatch, name):
    second_runs = []

    def start_another(done, total):
        if not second_runs:
            second_runs.append(None)
            second_runs[0] = cli(*COMMANDS[name], "--force")

    monkeypatch.setattr("cbsim.cli.shared.progress_bar", lambda label: contextlib.nullcontext(start_another))
    assert cli(*COMMANDS[name])[0] == 0 and outputs() == [COMMANDS[name][-1]]
    ((status, _, err),) = second_runs
    assert status == 2 and "another run is writing" in err


def test_an_arena_that_has_yet_to_save_a_deal_already_has_its_name():
    class Bot:
        def act(self, view):
            with pytest.raises(cbsim.InputError, match="another run is writing"):
                cbsim.arena(["basic"] * 4, deals=5, save="o.jsonl")
            return view.options[0]

    cbsim.arena([Bot(), *["basic"] * 3], game="ohhell", rule="hands=1", deals=1, save="o.jsonl")
    assert all("Bot" in json.loads(line)["players"] for line in Path("o.jsonl").read_text().splitlines())


def test_two_games_at_once_take_different_usual_names(cli, typing):
    typing("3")
    with reserved(Path("cbsim-1.jsonl")):
        status, out, _ = cli("play", "--seed", 1, "--seat", 1, "--opponents", "basic")
    assert status == 0 and "cbsim review cbsim-1-2.jsonl" in out


def test_a_workbook_is_never_printed_on_a_terminal(cli, tmp_path, monkeypatch):
    (tmp_path / "hands").write_text("AH ...\n")
    monkeypatch.setattr("cbsim.runs.row_file.is_terminal", lambda out: True)
    command = "batch", tmp_path / "hands", "--deals", 32, "--out", "-", "--format"
    status, out, err = cli(*command, "xlsx")
    assert (status, out) == (2, "") and "terminal" in err
    assert cli(*command, "csv")[1].startswith("hand,")

"""Commands stopped by a signal, a full disk or a locked file keep their work, and say how to go on."""

import contextlib
import json
import os
import re
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import pandas as pd
import pytest

from cbsim.cli import main
from cbsim.formats.deals.files import DealFile
from cbsim.formats.hands.files import read_hand_table
from cbsim.formats.table_writers import TABLE_FORMATS
from cbsim.plumbing.signals import STOP_SIGNALS
from tests.helpers import STORED

HANDS = "hand,chosen\n" + "".join(
    f"{rank}S AH KH ...,{number % 3 + 1}\n" for number, rank in enumerate("AKQJT98765432")
)
BATCH = "batch", "in.csv", "--deals", 100, "--me", "basic", "--opponents", "basic"
ARENA = "arena", "basic", "basic", "basic", "basic", "--deals", 5, "--save", "deals.jsonl"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("cbsim.studies.batch.run.MOST_ROWS_AT_ONCE", 1)  # so that a stop can follow any row
    (tmp_path / "in.csv").write_text(HANDS)
    return tmp_path


def names_in(folder):
    return sorted(path.name for path in folder.iterdir() if path.name != "in.csv")


def rows_in(path):
    with path.open("rb") as file:
        return [row.cells for row in read_hand_table(file).rows]


@pytest.mark.parametrize("number", STOP_SIGNALS, ids=lambda number: number.name)
def test_any_signal_leaves_a_batchs_rows_in_plain_sight(folder, capsys, monkeypatch, number):
    if signal.getsignal(number) is signal.SIG_IGN:
        pytest.skip("these tests are being run with that signal ignored")
    progress = contextlib.nullcontext(lambda done, total: done == 3 and signal.raise_signal(number))
    monkeypatch.setattr("cbsim.cli.shared.progress_bar", lambda label: progress)
    monkeypatch.setattr(sys, "argv", ["cbsim", *map(str, BATCH), "--out", "o.csv"])
    monkeypatch.setattr(os, "_exit", sys.exit)
    with contextlib.ExitStack() as restoring, pytest.raises(SystemExit) as ended:
        for each in STOP_SIGNALS:
            restoring.callback(signal.signal, each, signal.getsignal(each))
        main()
    assert ended.value.code == 128 + number
    assert "is in o.partial.csv. Repeat the command to go on" in capsys.readouterr().err
    assert (
        names_in(folder) == ["o.csv.checkpoint", "o.partial.csv"] and len(pd.read_csv("o.partial.csv")) == 3
    )


KILLED_AT_ROW_3 = """
import contextlib, os
from cbsim.cli import main, shared
from cbsim.studies.batch import run
run.MOST_ROWS_AT_ONCE = 1
shared.progress_bar = lambda label: contextlib.nullcontext(lambda done, total: done == 3 and os._exit(9))
main()
"""


def test_even_a_batch_that_is_killed_goes_on(cli, folder):
    killed = subprocess.run([sys.executable, "-c", KILLED_AT_ROW_3, *map(str, BATCH), "--out", "o.csv"])
    assert killed.returncode == 9 and len(pd.read_csv("o.partial.csv")) == 3
    assert "13 rows, 3 of them from the last run" in cli(*BATCH, "--out", "o.csv")[1]
    assert names_in(folder) == ["o.csv"]


def test_a_batch_with_a_random_seed_says_which_to_go_on_with(cli, ctrl_c_at):
    ctrl_c_at(2)
    seed = re.search(
        r"Repeat the command with --seed (\d+)", cli(*BATCH, "--seed", "random", "-o", "o.csv")[2]
    )[1]
    assert "2 of them from the last run" in cli(*BATCH, "--seed", seed, "-o", "o.csv")[1]


@pytest.mark.parametrize(
    "command",
    [BATCH[:4], ("dataset", "--positions", 3, "--deals", 32), ("experiment", "in.toml")],
    ids=lambda each: each[0],
)
def test_a_players_file_that_changes_stops_the_run_and_then_its_work_is_redone(cli, monkeypatch, command):
    monkeypatch.setattr("cbsim.studies.datasets.run.POSITIONS_IN_A_JOB", 1)
    monkeypatch.setattr("cbsim.studies.kinds.sections._MOST_ROWS_CHARTED", 0)
    profile = (STORED / "profile-1.json").read_text()
    Path("mine.json").write_text(profile)
    Path("in.toml").write_text('opponents = "mine.json"\nrules = ["standard", "overtrick=0"]\ndeals = 100')
    run = partial(
        cli, *command, *(() if "experiment" in command else ("--opponents", "mine.json")), "--threads", 1
    )

    def results(name):
        return Path(name, "tables.json").read_bytes() if Path(name).is_dir() else Path(name).read_bytes()

    with monkeypatch.context() as patch:
        edit = contextlib.nullcontext(lambda *_: Path("mine.json").write_text(profile.replace("0.5", "0.4")))
        patch.setattr("cbsim.cli.shared.progress_bar", lambda label: edit)
        status, _, err = run("--out", "o")
    assert status == 2 and "mine.json was changed during the run" in err
    status, _, err = run("--out", "o")
    assert status == 0 and "will be redone: mine.json has changed" in err
    assert run("--out", "unbroken")[0] == 0 and results("o") == results("unbroken")


@pytest.mark.parametrize("kind", TABLE_FORMATS)
def test_a_stopped_batch_goes_on_to_the_results_of_an_unbroken_one(cli, folder, ctrl_c_at, kind):
    unbroken = cli(*BATCH, "--out", f"whole.{kind}")[1]
    ctrl_c_at(5)
    status, _, err = cli(*BATCH, "--out", f"o.{kind}")
    assert status == 130 and "stopped after 5 rows" in err
    assert rows_in(folder / f"o.partial.{kind}") == rows_in(folder / f"whole.{kind}")[:5]
    summary = cli(*BATCH, "--out", f"o.{kind}")[1]
    assert summary.startswith(unbroken.replace("13 rows", "13 rows, 5 of them from the last run"))
    assert (
        (folder / f"o.partial.{kind}").exists()
        == ("is from an earlier run" in summary)
        == (kind in ("xlsx", "parquet"))
    )
    assert rows_in(folder / f"o.{kind}") == rows_in(folder / f"whole.{kind}")
    assert f"o.{kind}.checkpoint" not in names_in(folder)


@pytest.mark.parametrize(
    ("change", "flags", "kept"), [("QS AH", (), ", 2 of them"), ("", ("--seed", 2), ";")]
)
def test_a_saved_answer_is_used_only_for_the_same_question(cli, folder, ctrl_c_at, change, flags, kept):
    ctrl_c_at(5)
    cli(*BATCH, "--out", "o.csv")
    (folder / "in.csv").write_text(HANDS.replace(change, "QS AD") if change else HANDS)
    assert f"13 rows{kept}" in cli(*BATCH, *flags, "--out", "o.csv")[1]
    assert (folder / "o.csv").read_text() == cli(*BATCH, *flags)[1]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no modes")
def test_the_checkpoint_of_a_private_file_is_private_too(cli, ctrl_c_at):
    Path("o.csv").touch(0o600)
    ctrl_c_at(2)
    cli(*BATCH, "--out", "o.csv")
    assert Path("o.csv.checkpoint").stat().st_mode & 0o777 == 0o600


def test_a_stopped_batch_never_replaces_its_input(cli, folder, ctrl_c_at):
    ctrl_c_at(1)
    status, _, err = cli(*BATCH, "--out", "in.csv", "--force")
    assert status == 130 and "stopped after 1 row" in err
    assert (folder / "in.csv").read_text() == HANDS and len(pd.read_csv("in.partial.csv")) == 1
    assert cli(*BATCH, "--out", "in.csv", "--force")[0] == 0 and len(pd.read_csv("in.csv").best) == 13


@pytest.mark.parametrize("kind", TABLE_FORMATS)
@pytest.mark.parametrize("room", [1500, 3000])
def test_a_batch_that_fills_the_disk_keeps_its_answers_and_no_damaged_file(
    cli, folder, room_on_disk, kind, room
):
    room_on_disk(room)
    status, _, err = cli(*BATCH, "--out", f"o.{kind}")
    assert status == 1 and "No space left on device" in err and "Repeat the command" in err
    for draft in folder.glob("*.partial.*"):
        assert all(row["best"] for row in rows_in(draft))
    room_on_disk()
    assert "of them from the last run" in cli(*BATCH, "--out", f"o.{kind}")[1]
    assert len(rows_in(folder / f"o.{kind}")) == 13


def test_the_rows_before_a_break_in_the_input_are_answered(cli, folder):
    (folder / "in.csv").write_text("AH\n" * 1000 + "AH ...\n" + "x" * 1_000_001)
    status, _, err = cli(*BATCH, "--deals", 1, "--threads", 2, "--out", "o.csv")
    assert (
        status == 2
        and "line 1002 is longer" in err
        and pd.read_csv("o.partial.csv").best.last_valid_index() == 1000
    )


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ((*BATCH, "--force", "--out"), "o.csv"),
        ((*ARENA[:-2], "--force", "--save"), "o.jsonl"),
        (("chart", "AH ...", "--deals", 10, "--force", "--out"), "o.svg"),
        (("advise", "AH ...", "--deals", 10, "--force", "--plot"), "o.png"),
        (("train", "--steps", 1, "--width", 8, "--deals", 10, "--force", "--out"), "o.npz"),
    ],
    ids=lambda value: value[0] if isinstance(value, tuple) else "",
)
def test_every_command_keeps_results_that_a_locked_file_shuts_out(cli, folder, locked, command, name):
    (folder / name).write_text("old")
    locked.add(name)
    status, _, err = cli(*command, name)
    kept = folder / name.replace(".", ".partial.")
    assert status == 1 and f"The results are whole in {kept.name}" in err
    assert (folder / name).read_text() == "old" and kept.stat().st_size > 500


def test_an_arena_that_fills_the_disk_leaves_whole_deals(cli, folder, room_on_disk):
    room_on_disk(3000)
    status, _, err = cli(*ARENA)
    assert status == 1 and "No space left on device. What was finished is in deals.jsonl" in err
    file = DealFile(folder / "deals.jsonl")
    assert len(list(file)) == (folder / "deals.jsonl").read_text().count("\n") > 2 and not file.notes.warnings


def test_an_arena_that_is_stopped_leaves_the_records_that_it_was_to_replace(cli, folder, ctrl_c_at):
    (folder / "deals.jsonl").write_text("old")
    ctrl_c_at(1)
    status, out, err = cli(*ARENA, "--force", "--json")
    assert status == 130 and json.loads(out)["deals"] == 5 and "is in deals.partial.jsonl" in err
    assert (folder / "deals.jsonl").read_text() == "old" and len(
        dict(DealFile(folder / "deals.partial.jsonl"))
    ) == 20


def test_a_game_goes_on_when_it_cannot_be_saved(cli, folder, typing, locked, room_on_disk):
    play = "play", "--seed", 1, "--seat", 1, "--opponents", "basic", "--save", "my game.jsonl"
    room_on_disk(0)
    typing("3")
    status, out, err = cli(*play)
    assert status == 0 and "Your card" in out and "Saved" not in out and err.count("cannot save") == 1
    room_on_disk()
    locked.add("my game.jsonl")
    typing("3")
    status, out, err = cli(*play)
    assert status == 0 and err.count("Warning") == 1 and "game.partial.jsonl" in out
    assert names_in(folder) == ["my game.partial.jsonl"]
    assert len(json.loads((folder / "my game.partial.jsonl").read_text())["calls"]) == 4

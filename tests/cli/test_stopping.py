"""Commands stopped by a signal, a full disk or a locked file keep their work, and say how to go on."""

import json
import signal
import subprocess
import sys

import pandas as pd
import pytest

from cbsim.formats.deal_files import DealFile
from cbsim.formats.hand_files import read_hand_table
from cbsim.formats.table_writers import TABLE_FORMATS
from cbsim.plumbing.signals import STOP_SIGNALS

HANDS = "hand,chosen\n" + "".join(
    f"{rank}S AH KH ...,{number % 3 + 1}\n" for number, rank in enumerate("AKQJT98765432")
)
BATCH = "batch", "in.csv", "--deals", "4k", "--me", "basic", "--opponents", "basic"
ARENA = "arena", "basic", "basic", "basic", "basic", "--deals", 5, "--save", "deals.jsonl"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.csv").write_text(HANDS)
    return tmp_path


def names_in(folder):
    return sorted(path.name for path in folder.iterdir() if path.name != "in.csv")


def rows_in(path):
    with path.open("rb") as file:
        return [row.cells for row in read_hand_table(file).rows]


def stopped_by(action):
    """Run the batch in a process of its own, which does this once it has three rows."""
    script = f"""
import contextlib, os, signal
from cbsim.cli import main, shared
shared.progress_bar = lambda label: contextlib.nullcontext(lambda done, total: done == 3 and {action})
main()
"""
    return subprocess.run(
        [sys.executable, "-c", script, *BATCH, "--out", "o.csv"], capture_output=True, text=True
    )


@pytest.mark.parametrize("number", STOP_SIGNALS, ids=lambda number: number.name)
def test_any_signal_leaves_a_batchs_rows_in_plain_sight(folder, number):
    if signal.getsignal(number) is signal.SIG_IGN:
        pytest.skip("these tests are being run with that signal ignored")
    done = stopped_by(f"signal.raise_signal({number.value})")
    assert done.returncode == 128 + number and "Traceback" not in done.stderr
    assert "is in o.partial.csv. Repeat the command to go on" in done.stderr
    assert (
        names_in(folder) == ["o.csv.checkpoint", "o.partial.csv"] and len(pd.read_csv("o.partial.csv")) == 3
    )


def test_even_a_batch_that_is_killed_goes_on(cli, folder):
    assert stopped_by("os._exit(9)").returncode == 9 and len(pd.read_csv("o.partial.csv")) == 3
    assert "13 rows, 3 of them from the last run" in cli(*BATCH, "--out", "o.csv")[1]
    assert names_in(folder) == ["o.csv"]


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
    for partial in folder.glob("*.partial.*"):
        assert all(row["best"] for row in rows_in(partial))
    room_on_disk()
    assert "of them from the last run" in cli(*BATCH, "--out", f"o.{kind}")[1]
    assert len(rows_in(folder / f"o.{kind}")) == 13


def test_the_rows_before_a_break_in_the_input_are_answered(cli, folder):
    (folder / "in.csv").write_text("AH ...\n" * 1001 + "x" * 1_000_001)
    status, _, err = cli(*BATCH, "--deals", 1, "--threads", 2, "--out", "o.csv")
    assert status == 2 and "line 1002 is longer" in err and len(pd.read_csv("o.partial.csv")) == 1001


def test_a_file_in_the_way_of_a_checkpoint_is_left_alone(cli, folder):
    for text, cause in (
        ("mine", "is not a checkpoint"),
        ('{"kind": "batch checkpoint", "format": 2}', "Upgrade"),
    ):
        (folder / "o.csv.checkpoint").write_text(text)
        assert cause in cli(*BATCH, "--out", "o.csv")[2] and (folder / "o.csv.checkpoint").read_text() == text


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

"""A run that goes on under other code, weights or bots redoes what differs, and says so."""

import contextlib
import json
import shutil
from pathlib import Path

import pytest

from cbsim.runs.digests import package_digests

STORED = Path(__file__).parents[1] / "stored"
SPEC = """
opponents = "basic"
deals = 15

[[study]]
name = "plain"
players = "basic"

[[study]]
name = "mine"
players = "{}"
"""
BOT = """
from pathlib import Path
{top}

class Bot:
    def act(self, view):
        {inside}
        return str(CALL) if view.decision == "call" else view.options[0]
"""
# Each way for a bot to come by its call: the lines at its top and in `act`, and the file with the 2 in it.
BOTS = {
    "own file": ("CALL = 2", "", "bot.py", None),
    "import": ("from helper import CALL", "", "helper.py", "CALL = 2"),
    "late import": ("", "from parts.calls import CALL", "parts/calls.py", "CALL = 2"),
    "data": ("CALL = Path(__file__).with_name('call.txt').read_text()", "", "call.txt", "2"),
    "late data": ("", "CALL = Path('shared/call.txt').read_text()", "../shared/call.txt", "2"),
}
QUICK = "--deals", 32, "--me", "basic", "--opponents", "mine.npz", "--threads", 1, "--out"
COMMANDS = {
    "experiment": ("experiment", "spec.toml", "--threads", 1, "--out"),
    "batch": ("batch", "in.csv", "--format", "jsonl", *QUICK),
    "dataset": ("dataset", "--positions", 6, *QUICK),
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("cbsim.studies.kinds.arena._DEALS_IN_AN_OUTSIDE_JOB", 5)
    monkeypatch.setattr("cbsim.studies.batch.run.MOST_ROWS_AT_ONCE", 1)
    monkeypatch.setattr("cbsim.studies.datasets.run.POSITIONS_IN_A_JOB", 2)
    Path("in.csv").write_text("AH ...\nKH ...\nQH ...\n")
    Path("spec.toml").write_text(SPEC.format("mine.npz") + 'rules = ["standard", "bhoos"]')
    shutil.copy(STORED / "weights-2-callbreak.npz", "mine.npz")


def write_bot(way):
    """Write a bot that always calls 2, and return a function that makes that a 4."""
    top, inside, name, text = BOTS[way]
    file = Path("bots", name)
    Path("bots").mkdir()
    file.parent.mkdir(exist_ok=True)
    Path("bots/bot.py").write_text(BOT.format(top=top, inside=inside))
    if text:
        file.write_text(text)
    Path("spec.toml").write_text(SPEC.format("bots/bot.py:Bot"))
    return lambda: file.write_text(file.read_text().replace("2", "4"))


def change_weights():
    shutil.copy(STORED / "weights-1.npz", "mine.npz")


def mean_call():
    return json.loads(Path("o/tables.json").read_text())[1]["columns"]["mean_call"]


def results(name):
    return Path(name, "tables.json").read_bytes() if Path(name).is_dir() else Path(name).read_bytes()


def at_step(monkeypatch, step, act):
    progress = contextlib.nullcontext(lambda done, total: done == step and act())
    monkeypatch.setattr("cbsim.cli.shared.progress_bar", lambda label: progress)


@pytest.mark.parametrize(("way", "flags"), [*((way, ()) for way in BOTS), ("import", ("--force",))])
def test_a_changed_bots_jobs_are_redone_and_the_others_are_kept(cli, ctrl_c_at, way, flags):
    edit = write_bot(way)
    ctrl_c_at(3)
    assert cli(*COMMANDS["experiment"], "o")[0] == 130
    edit()
    status, _, err = cli(*COMMANDS["experiment"], "o", *flags)
    assert status == 0 and mean_call() == [4]
    assert (
        "2 finished jobs in o/.parts/mine.checkpoint will be redone" in err
        and f"{Path(BOTS[way][2]).name} has changed" in err
    )


def test_finished_results_are_not_passed_off_as_those_of_a_bot_whose_data_has_changed(cli):
    edit = write_bot("late data")
    cli(*COMMANDS["experiment"], "o")
    edit()
    status, _, err = cli(*COMMANDS["experiment"], "o")
    assert status == 2 and "from before shared/call.txt was changed" in err and mean_call() == [2]


@pytest.mark.parametrize("way", ["own file", "import", "late data"])
def test_a_bot_that_is_edited_during_the_run_stops_it(cli, monkeypatch, way):
    with monkeypatch.context() as patch:
        at_step(patch, 2, write_bot(way))
        status, _, err = cli(*COMMANDS["experiment"], "o")
    assert status == 2 and "was changed during the run" in err
    assert cli(*COMMANDS["experiment"], "o")[0] == 0 and mean_call() == [4]


def test_a_bots_own_log_is_no_change_to_it(cli, ctrl_c_at):
    write_bot("own file")
    log = "log = Path('log.txt'); log.write_text((log.read_text() if log.exists() else '') + '.')"
    Path("bots/bot.py").write_text(BOT.format(top="CALL = 2", inside=log))
    ctrl_c_at(3)
    assert cli(*COMMANDS["experiment"], "o")[0] == 130
    assert cli(*COMMANDS["experiment"], "o")[::2] == (0, "")


def test_a_model_that_compiled_code_would_open_is_known_by_its_name(cli, ctrl_c_at):
    write_bot("own file")
    Path("bots/bot.py").write_text(BOT.format(top="CALL, MODEL = 2, 'net.onnx'", inside=""))
    Path("bots/net.onnx").write_text("one")
    ctrl_c_at(2)
    cli(*COMMANDS["experiment"], "o")
    Path("bots/net.onnx").write_text("two")
    assert "bots/net.onnx has changed" in cli(*COMMANDS["experiment"], "o")[2]


@pytest.mark.parametrize("name", COMMANDS)
@pytest.mark.parametrize("flags", [(), ("--force",)])
def test_other_weights_give_the_results_of_an_unbroken_run(cli, ctrl_c_at, name, flags):
    ctrl_c_at(2)
    assert cli(*COMMANDS[name], "o")[0] == 130
    change_weights()
    status, _, err = cli(*COMMANDS[name], "o", *flags)
    assert status == 0 and "mine.npz has changed" in err
    assert cli(*COMMANDS[name], "unbroken")[0] == 0 and results("o") == results("unbroken")


def test_jobs_are_redone_if_a_game_from_outside_the_package_has_other_weights(cli, ctrl_c_at, monkeypatch):
    Path("spec.toml").write_text(SPEC.format("strong") + 'rules = ["standard", "bhoos"]')
    ctrl_c_at(2)
    cli(*COMMANDS["experiment"], "o")
    monkeypatch.setattr("cbsim.policy.weights.Weights.digest", property(lambda weights: "another"))
    assert "mine.checkpoint will be redone" in cli(*COMMANDS["experiment"], "o")[2]


@pytest.mark.parametrize("name", COMMANDS)
def test_weights_that_change_during_the_run_stop_it(cli, monkeypatch, name):
    at_step(monkeypatch, 2, change_weights)
    status, _, err = cli(*COMMANDS[name], "o")
    assert status == 2 and "mine.npz was changed during the run" in err


@pytest.mark.parametrize("name", COMMANDS)
@pytest.mark.parametrize("part", ["code", "weights"])
def test_nothing_is_kept_across_an_upgrade(cli, ctrl_c_at, monkeypatch, name, part):
    ctrl_c_at(2)
    assert cli(*COMMANDS[name], "o")[0] == 130
    monkeypatch.setitem(package_digests(), part, "another")
    steps = []
    at_step(monkeypatch, 1, lambda: steps.append(1))
    status, out, err = cli(*COMMANDS[name], "o")
    assert status == 0 and "version of cbsim" in err and steps and "last run" not in out

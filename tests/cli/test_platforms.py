"""What differs on Windows and in shells, simulated wherever the tests are run."""

import errno
import os
import shlex
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from click.shell_completion import ShellComplete

from cbsim.advice.show import command
from cbsim.cli import cbsim, shared
from tests.helpers import process


def test_a_name_that_the_terminal_cannot_show_fails_no_command(tmp_path):
    done = process(
        "chart", "AH ...", "--deals", 10, "--out", tmp_path / "ताश♠.png", PYTHONIOENCODING="cp1252"
    )
    assert done.returncode == 0 and r"\u0924" in done.stdout and (tmp_path / "ताश♠.png").exists()


def test_a_suggested_command_is_quoted_for_the_shell_at_hand(monkeypatch):
    path = Path("my game.jsonl")
    for platform, typed in ("nt", '"my game.jsonl"'), ("posix", "'my game.jsonl'"):
        monkeypatch.setattr(command, "os", SimpleNamespace(name=platform))
        assert command.as_argument(path) == typed


@pytest.mark.parametrize(("platform", "status"), [("nt", 0), ("posix", 1)])
def test_on_windows_a_reader_that_leaves_is_an_invalid_argument(cli, monkeypatch, platform, status):
    def print_json(result):
        raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(shared, "print_json", print_json)
    monkeypatch.setattr("cbsim.cli.os", SimpleNamespace(name=platform, environ=os.environ))
    monkeypatch.setattr("cbsim.cli._discard_output", lambda: None)
    assert cli("rules", "--json")[0] == status


def test_a_path_with_backslashes_is_taken_for_a_file(cli):
    assert "cannot read" in cli("advise", "AH ...", "--me", r"C:\bots\mine")[2]


def completions(line):
    *words, typed = shlex.split(line + "|")
    items = ShellComplete(cbsim, {}, "cbsim", "").get_completions(words, typed[:-1])
    return [item.value if item.type == "plain" else item.type for item in items]


@pytest.mark.parametrize(
    "line",
    [
        *(f"{command} " for command in ("batch", "review", "profile", "experiment")),
        *(f"{command} --out " for command in ("batch", "profile", "experiment", "chart", "train")),
        "advise --plot ",
        "arena --save ",
        "play --save ",
        "train --start ./",
        "advise --opponents north.",
        "arena mybot",
    ],
)
def test_a_shell_completes_file_names(line):
    assert completions(line) == ["file"]


def test_a_shell_completes_players():
    assert completions("advise --opponents cas") == ["casual"]


WITHOUT_JIT = """
import numba, cbsim
from cbsim.kernel.simd.jit import stage
least = stage(lambda one, other: min(one, other))
played = cbsim.arena(["strong"] * 4, deals=5)
print(least(2, 1), len(least.signatures), numba.config.DISABLE_JIT, played.deals)
"""


def test_kernels_are_compiled_where_numbas_jit_is_disabled_for_the_users_own_code(tmp_path):
    (tmp_path / "mine.py").write_text(
        f"{WITHOUT_JIT}# {tmp_path} keeps this stage out of an earlier run's cache"
    )
    done = subprocess.run(
        [sys.executable, tmp_path / "mine.py"],
        env=os.environ | {"NUMBA_DISABLE_JIT": "1"},
        capture_output=True,
    )
    assert done.stdout.split() == [b"1", b"1", b"1", b"5"], done.stderr

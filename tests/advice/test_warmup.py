import contextlib
import json
import os
import subprocess
import sys

import pytest

from cbsim.advice.warmup import helpers
from cbsim.advice.warmup.helpers import Rehearsal, compiling_ahead, sharing_compiles
from cbsim.games.registry import GAMES, load_game
from cbsim.kernel.simd import cache
from tests.helpers import HAND

# Prints the compiled functions that real advice needs, and that no rehearsal did.
UNREHEARSED = """
import sys, cbsim
from cbsim.advice.warmup import rehearsals
from cbsim.games.registry import load_game
from cbsim.kernel.simd import cache
needed, load = set(), cache._load
cache._load = lambda path: needed.add(path.name) or load(path)
for name in sys.argv[1:]:
    for part in rehearsals._PARTS.values():
        part(load_game(name))
    assert needed
    needed.clear()
    env = cbsim.Env(name, 1, "good")
    env.reset()
    for step in range(8):
        if step in (0, 4, 7):
            cbsim.advise(env.view(0), deals=64).to_dict()
        env.step(env.random_actions())
    print(*(each for each in needed if not any(word in each for word in ("tables.", "meld_cards"))))
"""


@pytest.fixture
def started(monkeypatch, tmp_path):
    """Allow two helpers, keep the receipts apart from the real ones, and list the helpers that start."""
    monkeypatch.setattr(helpers, "MOST_HELPERS", 2)
    monkeypatch.setattr(cache, "receipt", lambda work: tmp_path / "receipts" / str(hash(work)))
    processes, start = [], subprocess.Popen

    def noted(*args, **keywords):
        processes.append(start(*args, **keywords))
        return processes[-1]

    monkeypatch.setattr(subprocess, "Popen", noted)
    return processes


def test_the_rehearsals_compile_all_that_advice_on_calls_and_cards_needs():
    printed = subprocess.check_output([sys.executable, "-c", UNREHEARSED, *GAMES], text=True)
    assert printed.split() == []


def test_helpers_end_with_the_work_that_started_them_even_if_it_fails(started):
    with contextlib.suppress(KeyboardInterrupt), compiling_ahead(load_game(), 8):
        assert len(started) == 2
        raise KeyboardInterrupt
    assert all(each.returncode is not None for each in started)


def test_a_helper_ends_by_itself_if_its_parent_is_killed(tmp_path):
    work = [[Rehearsal(name, {}, "cards") for name in GAMES], False]
    command = [sys.executable, "-m", "cbsim.advice.warmup.rehearsals", json.dumps(work)]
    # A killed parent's end of the pipe is closed.
    subprocess.run(command, input=b"", env=os.environ | {"CBSIM_CACHE": str(tmp_path)}, check=True)
    assert not list(tmp_path.glob("*/done-*"))


def test_a_helper_compiles_into_the_cache_and_leaves_a_receipt(tmp_path):
    work = [[Rehearsal("whist", {}, "dealing")], True]
    command = [sys.executable, "-m", "cbsim.advice.warmup.rehearsals", json.dumps(work)]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, env=os.environ | {"CBSIM_CACHE": str(tmp_path)}
    ) as helper:
        assert helper.wait() == 0
    assert list(tmp_path.glob("*/done-*")) and list(tmp_path.glob("*/*deal_cards*"))


def test_nothing_is_started_once_the_work_is_done(started, tmp_path):
    with compiling_ahead(load_game(), 1):
        to_do, _ = json.loads(started.pop().args[-1])
    for each in to_do:
        Rehearsal(*each).receipt.touch()
    with compiling_ahead(load_game(), 1):
        assert not started


def test_nothing_is_started_if_the_cache_cannot_be_written(started, tmp_path):
    (tmp_path / "receipts").write_text("a file, where the folder should be")
    with compiling_ahead(load_game(), 2):
        assert not started


@pytest.mark.parametrize(("cores", "expected"), [(1, 0), (2, 1), (64, 2)])
def test_other_cores_help_only_when_something_has_to_be_compiled(started, cores, expected):
    with sharing_compiles(load_game, lambda: cores):
        assert not started
        for listener in 2 * cache.on_compile[-1:]:
            listener()
        assert len(started) == expected


def test_rules_that_do_not_fit_the_guessed_game_do_not_stop_a_compile(started):
    with sharing_compiles(lambda: load_game("callbreak", None, "jack=on"), lambda: 2):
        cache.on_compile[-1]()
    assert not started


def test_a_command_that_compiles_nothing_starts_no_helper(started, cli):
    for _ in range(2):  # the first may compile
        started.clear()
        assert cli("advise", HAND, "--deals", 1)[0] == 0
    assert not started

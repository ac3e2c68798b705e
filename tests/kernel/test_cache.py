import importlib.util
import os
import shutil
import subprocess
import sys
import threading
from concurrent import futures
from pathlib import Path

import grimp
import numba
import pytest

import cbsim
from cbsim.kernel.simd import cache
from cbsim.kernel.simd.cache import PACKAGE, SHARED_SOURCES
from cbsim.kernel.simd.jit import stage

# One small kernel, so that each compile is quick.
SCRIPT = """
from cbsim.kernel.batch import DealBatch
from cbsim.kernel.layout import BID, TRICKS
from cbsim.games.registry import load_game
from cbsim.kernel.simd import cache
cache.on_compile.append(lambda: print("compiled"))
batch = DealBatch.empty(1)
batch.write({BID: 4, TRICKS: 6})
load_game().kernel.score(batch.rows)
print(batch.scores[0, 0])
"""


def score_with(cache_folder, package_folder):
    command, environment = [sys.executable, "-c", SCRIPT], os.environ | {"CBSIM_CACHE": str(cache_folder)}
    return subprocess.check_output(command, cwd=package_folder, env=environment, text=True).split()


def doubled(number):
    return 2 * number


@pytest.fixture
def compiles(tmp_path, monkeypatch):
    """Give the test an empty cache, and return a list that gains an item for each compile."""
    announced = []
    monkeypatch.setenv("CBSIM_CACHE", str(tmp_path))
    monkeypatch.setattr(cache, "_folder", cache._folder.__wrapped__)
    monkeypatch.setattr(cache, "on_compile", [lambda: announced.append(True)])
    return announced


def test_a_damaged_cache_costs_a_recompile(compiles, tmp_path):
    assert [stage(doubled)(21) for _ in range(2)] == [42, 42] and len(compiles) == 1
    (file,) = (path for path in tmp_path.glob("*/*") if path.suffix != ".lock")
    sound = file.read_bytes()
    middle = len(sound) // 2
    for damaged in sound[:middle], sound[:middle] + bytes([sound[middle] ^ 1]) + sound[middle + 1 :]:
        file.write_bytes(damaged)
        compiles.clear()
        assert [stage(doubled)(21) for _ in range(2)] == [42, 42] and len(compiles) == 1


def test_an_edit_to_any_code_that_a_stage_reaches_costs_a_recompile(tmp_path):
    package = shutil.copytree(Path(cbsim.__file__).parent, tmp_path / "cbsim")

    def score_after(file, line):
        with (package / file).open("a", encoding="utf-8") as source:
            source.write(f"{line}\n")
        return score_with(tmp_path / "cache", tmp_path)

    assert score_with(tmp_path / "cache", tmp_path) == ["compiled", "42"]
    assert score_after("games/callbreak/rules.py", "TENTHS = 20") == ["compiled", "82"]
    assert score_after("rules/scoring.py", "# an edit") == ["compiled", "82"]
    assert score_after("games/hearts/rules.py", "# an edit that Call Break cannot reach") == ["82"]


def test_the_hash_covers_what_stages_import_and_no_more():
    graph, reached = grimp.build_graph("cbsim", cache_dir=None, exclude_type_checking_imports=True), set()
    with_stages = [path for path in PACKAGE.rglob("*.py") if "\n@stage\n" in path.read_text("utf-8")]
    assert len(with_stages) > 10
    for path in with_stages:
        module = ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts)
        files = {Path(importlib.util.find_spec(each).origin) for each in graph.find_upstream_modules(module)}
        reached |= {file for file in files if file.parent != path.parent}  # its own folder is hashed apart
    hashed = {path for pattern in SHARED_SOURCES for path in PACKAGE.glob(pattern)}
    assert reached - hashed == set(), "add these to SHARED_SOURCES"
    unused = [pattern for pattern in SHARED_SOURCES if reached.isdisjoint(PACKAGE.glob(pattern))]
    assert unused == [], "remove these from SHARED_SOURCES"


def test_a_cache_that_cannot_be_written_costs_a_recompile(compiles, tmp_path, monkeypatch):
    (tmp_path / "file").touch()  # not even root can make a folder inside a file
    monkeypatch.setenv("CBSIM_CACHE", str(tmp_path / "file" / "cache"))
    assert [stage(doubled)(21) for _ in range(2)] == [42, 42] and len(compiles) == 2


@pytest.mark.parametrize(("patience", "compilers"), [(600, ["first"]), (0, ["second", "first"])])
def test_a_second_run_waits_for_the_firsts_compile_but_not_for_ever(
    compiles, monkeypatch, patience, compilers
):
    """Two threads stand for two processes, since the lock on a file keeps either apart."""
    monkeypatch.setattr(cache, "LONGEST_WAIT_SECONDS", patience)
    signature, finished, second_has_missed = (numba.int64,), [], threading.Event()
    compiled = stage(doubled)._compiler.compile(signature, None)

    def compile_second(_):
        finished.append("second")
        return compiled

    def compile_first(_):
        cache.on_compile.append(second_has_missed.set)
        second.append(pool.submit(cache.StageCache(doubled, compile_second).load_overload, signature))
        second_has_missed.wait()
        futures.wait(second, timeout=0.2 if patience else None)
        finished.append("first")
        return compiled

    with futures.ThreadPoolExecutor(1) as pool:
        second = []
        cache.StageCache(doubled, compile_first).load_overload(signature)
    assert second[0].result().entry_point(21) == 42 and finished == compilers

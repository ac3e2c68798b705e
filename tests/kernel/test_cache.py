import importlib.util
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import grimp

import cbsim
from cbsim.kernel.simd.cache import PACKAGE, SHARED_SOURCES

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


def start(cache, folder=None):
    environment = os.environ | {"CBSIM_CACHE": str(cache)}
    return subprocess.Popen(
        [sys.executable, "-c", SCRIPT], cwd=folder, env=environment, stdout=subprocess.PIPE, text=True
    )


def score_with(cache, folder=None):
    return start(cache, folder).communicate()[0].split()


def test_a_damaged_cache_costs_a_recompile(tmp_path):
    assert score_with(tmp_path) == ["compiled", "42"]
    assert score_with(tmp_path) == ["42"]
    (file,) = tmp_path.glob("*/*")
    sound = file.read_bytes()
    middle = len(sound) // 2
    for damaged in sound[:middle], sound[:middle] + bytes([sound[middle] ^ 1]) + sound[middle + 1 :]:
        file.write_bytes(damaged)
        assert score_with(tmp_path) == ["compiled", "42"]
    assert score_with(tmp_path) == ["42"]


def test_an_edit_to_any_code_that_a_stage_reaches_costs_a_recompile(tmp_path):
    package = shutil.copytree(Path(cbsim.__file__).parent, tmp_path / "cbsim")

    def score_after(file, old, new):
        (package / file).write_text((package / file).read_text("utf-8").replace(old, new), "utf-8")
        return score_with(tmp_path / "cache", tmp_path)

    assert score_with(tmp_path / "cache", tmp_path) == ["compiled", "42"]
    assert score_after("games/callbreak/rules.py", "TENTHS = 10", "TENTHS = 20") == ["compiled", "82"]
    assert score_after("rules/scoring.py", "# A seat's", "#  A seat's") == ["compiled", "82"]
    assert score_after("games/hearts/rules.py", "HAND_SIZE = 13", "HAND_SIZE = 0 + 13") == ["82"]


def test_the_hash_covers_every_module_that_a_module_with_stages_imports():
    graph = grimp.build_graph("cbsim", cache_dir=None, exclude_type_checking_imports=True)
    hashed = {path for pattern in SHARED_SOURCES for path in PACKAGE.glob(pattern)}
    with_stages = [path for path in PACKAGE.rglob("*.py") if "\n@stage\n" in path.read_text("utf-8")]
    assert len(with_stages) > 10
    for path in with_stages:
        module = ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts)
        for reached in graph.find_upstream_modules(module):
            file = Path(importlib.util.find_spec(reached).origin)
            assert file in hashed or file.parent == path.parent, f"{module} reaches {reached}"


def test_a_cache_that_cannot_be_written_costs_a_recompile(tmp_path):
    (tmp_path / "file").touch()  # not even root can make a folder inside a file
    assert score_with(tmp_path / "file" / "cache") == ["compiled", "42"]


def test_two_first_runs_at_once_both_answer(tmp_path):
    runs = [start(tmp_path), start(tmp_path)]
    assert [run.communicate()[0].split()[-1] for run in runs] == ["42", "42"]
    assert score_with(tmp_path) == ["42"]


def test_a_generic_cpu_with_bounds_checks_plays_the_same_deals(tmp_path):
    """Every game's kernels, with every index checked, vector loads and stores included."""

    def answers(**environment):
        command = [sys.executable, "-m", "tests.kernel.every_kernel"]
        run = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)
        assert run.returncode == 0, run.stderr
        return json.loads(run.stdout)

    checked = answers(NUMBA_CPU_NAME="generic", NUMBA_BOUNDSCHECK="1", CBSIM_CACHE=str(tmp_path))
    assert checked.pop("catches a stray vector")
    assert checked == answers()

import json
import os
import subprocess
import sys

# One small kernel, so that each compile is quick.
SCRIPT = """
from cbsim.engine import cache, deals
from cbsim.games.registry import load_game
cache.on_compile.append(lambda: print("compiled"))
buffer = deals.new_deals(1)
buffer[0, deals.CALL], buffer[0, deals.TRICKS] = 4, 6
load_game().settle(buffer)
print(buffer[0, deals.SCORE, 0])
"""


def start(cache):
    environment = os.environ | {"CBSIM_CACHE": str(cache)}
    return subprocess.Popen(
        [sys.executable, "-c", SCRIPT], env=environment, stdout=subprocess.PIPE, text=True
    )


def score_with(cache):
    return start(cache).communicate()[0].split()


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
        command = [sys.executable, "-m", "tests.engine.every_kernel"]
        run = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)
        assert run.returncode == 0, run.stderr
        return json.loads(run.stdout)

    checked = answers(NUMBA_CPU_NAME="generic", NUMBA_BOUNDSCHECK="1", CBSIM_CACHE=str(tmp_path))
    assert checked.pop("catches a stray vector")
    assert checked == answers()

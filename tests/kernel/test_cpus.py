"""Every kind of CPU gives the same results, and no compiled code reads or writes out of bounds.

numba picks its CPU once, so each is tried in a process of its own.
"""

import json
import os
import platform
import re
import subprocess
import sys
from pathlib import Path

import pytest

from cbsim.games.registry import load_game
from cbsim.kernel.simd.cache import PACKAGE
from cbsim.kernel.simd.llvm import cpu_has
from tests.helpers import STORED
from tests.kernel.every_kernel import answers, checksums
from tests.kernel.primitives import check_primitives

# For each kind of x86, the feature by which cbsim picks its instructions, and LLVM's name for one such CPU.
X86_CPUS = {"ssse3": "core2", "avx2": "haswell", "avx512bw": "skylake-avx512"}


def run(script, **environment):
    """Run some Python, and return the JSON that it prints."""
    command, root = [sys.executable, "-c", script], Path(__file__).parents[2]
    done = subprocess.run(command, env=os.environ | environment, cwd=root, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def run_on_x86(feature, script):
    if not cpu_has(feature):
        pytest.skip(f"this {platform.machine()} CPU cannot run {feature}")
    # Naming the CPU is not enough, since numba would still add this machine's own features.
    return run(script, NUMBA_CPU_NAME=X86_CPUS[feature], NUMBA_CPU_FEATURES=f"+{feature}")


def test_the_primitives_are_right_on_this_cpu():
    check_primitives()


@pytest.mark.parametrize("feature", X86_CPUS)
def test_the_primitives_are_right_on_each_kind_of_x86(feature):
    script = f"""
import json
from cbsim.kernel.simd.llvm import cpu_has
from tests.kernel.primitives import check_primitives
check_primitives()
print(json.dumps(list(filter(cpu_has, {[*X86_CPUS, "avx512bitalg"]}))))
"""
    assert run_on_x86(feature, script) == [feature]


def test_avx2_plays_the_same_deals():
    """Most users have AVX2 and no more, so it also plays whole deals, with both kinds of network."""
    policies = ["random", "basic", "strong", "casual", str(STORED / "weights-1.npz")]
    script = f"""
import json
from cbsim.games.registry import load_game
from tests.kernel.every_kernel import checksums
print(json.dumps(checksums(load_game(), {policies})))
"""
    assert run_on_x86("avx2", script) == checksums(load_game(), policies)


GENERIC_SCRIPT = """
import json, numpy, pytest
from cbsim.kernel.simd import cache, jit
from cbsim.kernel.simd.lanes import store
from tests.kernel.every_kernel import answers
from tests.kernel.primitives import check_primitives
with pytest.raises(IndexError):
    jit.stage(lambda rows: store(rows, 1, 0))(numpy.zeros((2, 32), numpy.int16)[:1])
check_primitives()
used, load = set(), cache._load
cache._load = lambda path: used.add(path.name.partition("-")[0]) or load(path)
print(json.dumps([answers(), list(used)]))
"""


def every_stage():
    for path in PACKAGE.rglob("*.py"):
        module = ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts)
        for name in re.findall(r"^@stage\ndef (\w+)", path.read_text("utf-8"), re.MULTILINE):
            yield f"{module}.{name}"


def test_every_stage_gives_the_same_answers_on_a_generic_cpu_and_stays_in_bounds():
    """Vector loads and stores are checked too. Optimising less makes this quicker to compile."""
    found, used = run(GENERIC_SCRIPT, NUMBA_CPU_NAME="generic", NUMBA_BOUNDSCHECK="1", NUMBA_OPT="1")
    assert found == json.loads(json.dumps(answers()))
    assert set(every_stage()) - set(used) == set(), "every_kernel.py must run these too"

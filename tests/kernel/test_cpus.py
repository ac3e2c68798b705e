"""Every kind of CPU gives the same results, and no compiled code reads or writes out of bounds.

numba picks its CPU once, so each is tried in a process of its own. Only a few primitives, and the packing of
weights for them, differ between CPUs. So those are checked on every kind, and the whole kernel, which is slow
to compile, on just one other than this machine's.
"""

import json
import os
import platform
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from cbsim.kernel.simd.cache import PACKAGE
from cbsim.kernel.simd.llvm import cpu_has
from tests.helpers import STORED
from tests.kernel.every_kernel import answers
from tests.kernel.networks import call_outputs
from tests.kernel.primitives import check_primitives

# For each kind of x86, the feature by which cbsim picks its instructions, and LLVM's name for one such CPU.
X86_CPUS = {"ssse3": "core2", "avx2": "haswell", "avx512bw": "skylake-avx512"}
GENERIC = "generic"  # has none of those, and so takes the portable code
# Most users have AVX2 and no more. Where this machine is one of those, every other test covers it.
FOR_EVERY_STAGE = "avx2" if cpu_has("avx512bw") else GENERIC

# Each script is run after this, which checks the primitives and that the CPU is the one that was asked for.
FIRST = """
import json
from cbsim.kernel.simd.llvm import cpu_has
from tests.kernel.primitives import check_primitives
assert [each for each in {features} if cpu_has(each)] == {wanted}
check_primitives()
"""


def run_on(cpu, script, **environment):
    """Run some Python that is compiled for a kind of CPU, and return what it prints."""
    if cpu != GENERIC and not cpu_has(cpu):
        pytest.skip(f"this {platform.machine()} CPU cannot run {cpu}")
    wanted = [] if cpu == GENERIC else [cpu]
    # Naming the CPU is not enough, since numba would still add this machine's own features.
    environment |= {
        "NUMBA_CPU_NAME": X86_CPUS.get(cpu, GENERIC),
        "NUMBA_CPU_FEATURES": f"+{cpu}" if wanted else "",
    }
    first = FIRST.format(features=[*X86_CPUS, "avx512bitalg"], wanted=wanted)
    command, root = [sys.executable, "-c", first + script], Path(__file__).parents[2]
    done = subprocess.run(command, env=os.environ | environment, cwd=root, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


EVERY_STAGE = """
import numpy, pytest
from cbsim.kernel.simd import cache, jit
from cbsim.kernel.simd.lanes import store
from tests.kernel.every_kernel import answers
with pytest.raises(IndexError):
    jit.stage(lambda rows: store(rows, 1, 0))(numpy.zeros((2, 32), numpy.int16)[:1])
used, load = set(), cache._load
cache._load = lambda path: used.add(path.name.partition("-")[0]) or load(path)
print(json.dumps([answers(), list(used)]))
"""


def every_stage():
    for path in PACKAGE.rglob("*.py"):
        module = ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts)
        for name in re.findall(r"^@stage\ndef (\w+)", path.read_text("utf-8"), re.MULTILINE):
            yield f"{module}.{name}"


def test_every_stage_gives_the_same_answers_on_another_cpu_and_stays_in_bounds():
    """Vector loads and stores are checked too. Optimising less makes this quicker to compile."""
    found, used = json.loads(run_on(FOR_EVERY_STAGE, EVERY_STAGE, NUMBA_BOUNDSCHECK="1", NUMBA_OPT="1"))
    assert found == json.loads(json.dumps(answers()))
    assert set(every_stage()) - set(used) == set(), "every_kernel.py must run these too"


def test_the_primitives_are_right_on_this_cpu():
    check_primitives()


@pytest.mark.parametrize("cpu", [cpu for cpu in X86_CPUS if cpu != FOR_EVERY_STAGE])
def test_the_primitives_are_right_on_each_kind_of_x86(cpu):
    assert run_on(cpu, "print('checked')").strip() == "checked"


def test_a_cpu_that_cannot_multiply_pairs_gets_the_same_from_both_kinds_of_network():
    """It has its weights packed in another way, as ARM does."""
    policies = ["strong", str(STORED / "weights-1.npz")]
    script = f"from tests.kernel.networks import call_outputs; print(list(map(call_outputs, {policies})))"
    here = list(map(call_outputs, policies))
    assert json.loads(run_on(GENERIC, script)) == here and all(map(np.any, here))

import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from cbsim.kernel.simd.jit import stage
from cbsim.kernel.simd.lanes import Rows, store
from cbsim.kernel.simd.tracing import traced
from tests.helpers import HAND, STORED

# Asks for advice three times, and prints the files of compiled code that each was the first to need.
SCRIPT = f"""
import cbsim
from cbsim.kernel.simd import cache
needed, load = set(), cache._load
cache._load = lambda path: needed.add(path.name) or load(path)
dense = {str(STORED / "weights-1.npz")!r}
for table in {{}}, {{"opponents": dense}}, {{"me": "basic", "opponents": "random"}}:
    cbsim.advise("{HAND}", deals=1, **table)
    print(*needed)
    needed.clear()
"""


def test_a_first_run_compiles_only_the_players_at_its_table():
    run = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True, check=True)
    first, with_dense_networks, with_simple_players = run.stdout.splitlines()
    assert "lookup.chooser" in first and not re.search("dense|habits|hearts|gradient", first)
    assert not set(first) & set('<>:"|?*')  # which Windows allows in no name, and so would never cache
    assert with_dense_networks and all("dense" in name for name in with_dense_networks.split())
    assert not with_simple_players


@traced
def branching(rows: Rows, row: int) -> None:
    if row == 1:
        store(rows, row, 0)


def test_a_traced_function_that_branches_is_refused_rather_than_miscompiled():
    with pytest.raises(TypeError, match="cannot branch"):
        stage(lambda rows, row: branching(rows, row))(np.zeros((2, 32), np.int16), 1)


def test_on_arm_the_networks_loops_do_little_but_their_work():
    script = Path(__file__).parents[2] / "benches/arm.py"
    report = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True).stdout
    (dense, multiplies), (lookup, lookups) = re.findall(r"(\d+) instructions.*?(\d+) (?:mla|tbl)", report)
    assert int(dense) < 1.4 * int(multiplies) and int(lookup) < 2.7 * int(lookups)

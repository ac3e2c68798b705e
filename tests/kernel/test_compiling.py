import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from cbsim.kernel.simd.jit import stage
from cbsim.kernel.simd.lanes import Rows, store
from cbsim.kernel.simd.tracing import traced
from tests.helpers import COMMAND, HAND


def test_a_first_run_compiles_only_the_players_at_its_table(tmp_path):
    def compiled_for(*flags):
        before = set(tmp_path.glob("*/*"))
        environment = os.environ | {"CBSIM_CACHE": str(tmp_path)}
        subprocess.run(
            [*COMMAND, "advise", HAND, "--deals", "1", *flags],
            env=environment,
            check=True,
            capture_output=True,
        )
        return " ".join(sorted(path.name for path in set(tmp_path.glob("*/*")) - before))

    first = compiled_for()
    assert "lookup.chooser" in first and not re.search("dense|habits|hearts|gradient", first)
    assert not set(first) & set('<>:"|?*')  # which Windows allows in no name, and so would never cache
    assert all("dense" in name for name in compiled_for("--opponents", "strong-1").split() or [""])
    assert not compiled_for("--me", "basic", "--opponents", "random")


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

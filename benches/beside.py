"""This checkout beside an earlier commit, in whole processes: `python benches/beside.py COMMIT [PAIRS]`.

Each ratio is this checkout's CPU time over the commit's. The two runs of a pair share one core at the same
time, so that a swing in the machine's speed falls on both alike. It needs Linux.
"""

import math
import os
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parent.parent
HAND = "Q9753.A4.KQ7.642"


def commands():
    yield "start-up", f"advise {HAND} --deals 1"
    yield "a first call", f"advise {HAND}"
    for page in sorted(ROOT.glob("docs/games/*.md")):
        for example in re.findall(r"^\$ cbsim (advise .*)", page.read_text("utf-8"), re.MULTILINE)[:1]:
            yield page.stem, example


def ratio(sides, command):
    """Run a command from both sources at once, each with its own compile cache."""
    arguments = [sys.executable, "-m", "cbsim", *shlex.split(command), "--threads", "1"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    runs = [
        subprocess.Popen(arguments, cwd=source, env=os.environ | {"CBSIM_CACHE": str(cache)}, **quiet)
        for source, cache in sides
    ]
    seconds = []
    for run in runs:
        _, status, usage = os.wait4(run.pid, 0)
        if status:
            raise SystemExit(f"cbsim {command} failed")
        seconds.append(usage.ru_utime + usage.ru_stime)
    return seconds[0] / seconds[1]


def main(commit, pairs="3"):
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", commit, "cbsim"], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        sides = (ROOT, Path(folder, "ours")), (folder, Path(folder, "theirs"))
        for name, command in commands():
            first = ratio(sides, f"{command} --deals 1")
            ratios = [ratio(sides, command) for _ in range(int(pairs))]
            error = statistics.stdev(ratios) / math.sqrt(len(ratios))
            print(f"{name}: {statistics.mean(ratios):.3f} ± {error:.3f}; compiling, {first:.2f}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])

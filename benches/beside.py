"""This checkout beside an earlier commit, in whole processes: `python benches/beside.py COMMIT [PAIRS]`.

Each ratio is this checkout's time over the commit's, from pairs of runs whose order alternates.
"""

import math
import os
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).parent.parent
HAND = "Q9753.A4.KQ7.642"


def commands():
    yield "start-up", f"advise {HAND} --deals 1"
    yield "a first call", f"advise {HAND}"
    for page in sorted(ROOT.glob("docs/games/*.md")):
        for example in re.findall(r"^\$ cbsim (advise .*)", page.read_text("utf-8"), re.MULTILINE)[:1]:
            yield page.stem, example


def seconds(source, cache, command):
    environment = os.environ | {"CBSIM_CACHE": str(cache)}
    arguments = [sys.executable, "-m", "cbsim", *shlex.split(command)]
    started = time.perf_counter()
    subprocess.run(arguments, cwd=source, env=environment, check=True, capture_output=True)
    return time.perf_counter() - started


def main(commit, pairs="10"):
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", commit, "cbsim"], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        ours, theirs = (ROOT, Path(folder, "ours")), (folder, Path(folder, "theirs"))
        for name, command in commands():
            first = seconds(*ours, command) / seconds(*theirs, command)
            logs = []
            for pair in range(int(pairs) * (4 if name == "start-up" else 1)):
                order = (theirs, ours) if pair % 2 else (ours, theirs)
                taken = {side: seconds(*side, command) for side in order}
                logs.append(math.log(taken[ours] / taken[theirs]))
            error = statistics.stdev(logs) / math.sqrt(len(logs))
            ratio = math.exp(statistics.mean(logs))
            print(f"{name}: {ratio:.3f} ± {error:.3f}; the first run, compiling, {first:.2f}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])

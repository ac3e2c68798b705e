"""This checkout beside a commit: `python benches/beside.py COMMIT [kernel] [bot] [first-run] [advice]`.

Every figure is a ratio between runs of the two that share a core or take turns on it, so that a swing in the
machine's speed falls on both alike. It needs Linux.
"""

import os
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from speed import PAIRS, whole_process

from cbsim.games.registry import GAMES

ROOT = Path(__file__).parent.parent
HAND = "Q9753.A4.KQ7.642"
CBSIM = [sys.executable, "-P", "-m", "cbsim"]
# Answers each line of input with `strong`'s deals a second, by a command that every version has.
BENCH_SERVER = """
import contextlib, io, json, sys
from cbsim.cli import run
for game in sys.stdin:
    with contextlib.redirect_stdout(io.StringIO()) as output:
        run(["bench", "--game", game.strip(), "--deals", "131072", "--threads", "1", "--json"])
    print(json.loads(output.getvalue())["deals_per_second"]["strong"], flush=True)
"""
# The same for a class among three `strong`. The second has `act_many`, which earlier versions do not call.
BOT_SERVER = """
import sys, time, cbsim
class act:
    def act(self, view):
        return view.options[0]
class act_many(act):
    def act_many(self, views):
        return [view.options[0] for view in views]
for line in sys.stdin:
    method, game = line.split()
    many = method == "act_many" and hasattr(cbsim, "Env")
    started = time.perf_counter()
    players = [globals()[method](), "strong", "strong", "strong"]
    deals = cbsim.arena(players, game=game, deals=1000 if many else 40, threads=1).deals
    print(4 * deals / (time.perf_counter() - started), flush=True)
"""


def summary(ratios):
    return f"{statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"


def kernel(sides):
    deals_a_second(sides, BENCH_SERVER, GAMES)


def bot(sides):
    deals_a_second(sides, BOT_SERVER, [*(f"act {game}" for game in GAMES), "act_many callbreak"])


def deals_a_second(sides, server_code, requests):
    """Print how many times as many deals a second are played here, in pairs of runs that take turns."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    servers = [
        subprocess.Popen([sys.executable, "-Pc", server_code], env=os.environ | side, **pipes)
        for side in sides
    ]

    def rate(server, game):
        print(game, file=server.stdin, flush=True)
        return float(server.stdout.readline())

    for game in requests:
        pairs = [[rate(server, game) for server in servers] for _ in range(PAIRS + 1)][1:]  # one compiles
        ours, theirs = map(statistics.median, zip(*pairs, strict=True))
        print(
            f"{game}: {ours:,.0f} deals/s beside {theirs:,.0f}: {summary([a / b for a, b in pairs])} times",
            flush=True,
        )
    for server in servers:
        server.communicate()


def first_run(sides):
    """Print the wall time of default advice on an empty compile cache, over the commit's."""

    def cold(side):
        with tempfile.TemporaryDirectory() as cache:
            return whole_process([*CBSIM, "advise", HAND], **side | {"CBSIM_CACHE": cache})

    pairs = [[cold(side) for side in sides] for _ in range(3)]
    (seconds, peak), (their_seconds, their_peak) = pairs[-1]
    ratios = [ours[0] / theirs[0] for ours, theirs in pairs]
    print(
        f"first run: {seconds:.1f} s and {peak:.0f} MB "
        f"beside {their_seconds:.1f} s and {their_peak:.0f} MB: {summary(ratios)}"
    )


def advice(sides):
    """Print the CPU time of each game's first example in the manual, over the commit's. They share a core."""

    def ratio(command):
        arguments, quiet = [*CBSIM, *shlex.split(command), "--threads", "1"], subprocess.DEVNULL
        runs = [
            subprocess.Popen(arguments, env=os.environ | side, stdout=quiet, stderr=quiet) for side in sides
        ]
        for run in runs:
            os.sched_setaffinity(run.pid, [min(os.sched_getaffinity(0))])
        ended = [os.wait4(run.pid, 0) for run in runs]
        if any(status for _, status, _ in ended):
            raise SystemExit(f"cbsim {command} failed")
        ours, theirs = (usage.ru_utime + usage.ru_stime for _, _, usage in ended)
        return ours / theirs

    commands = {"start-up": f"advise {HAND} --deals 1"}
    for page in sorted(ROOT.glob("docs/games/*.md")):
        commands[page.stem] = re.findall(r"^\$ cbsim (advise .*)", page.read_text("utf-8"), re.MULTILINE)[0]
    for name, command in commands.items():
        ratio(f"{command} --deals 1")  # compiles
        print(f"{name}: {summary([ratio(command) for _ in range(3)])}", flush=True)


def main(commit, *parts):
    measures = {"kernel": kernel, "bot": bot, "first-run": first_run, "advice": advice}
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", commit, "cbsim"], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        sides = [{"PYTHONPATH": str(ROOT)}, {"PYTHONPATH": folder, "CBSIM_CACHE": str(Path(folder, "cache"))}]
        for part in parts or measures:
            measures[part](sides)


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Call Break's kernel beside OpenSpiel, and the costs of a whole process. Needs the `bench` extra, on Linux.

Run `python benches/speed.py` on a quiet machine. Each ratio is the median of interleaved pairs.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pyspiel

from cbsim.games.named_policies import BUILT_IN_POLICIES
from cbsim.games.registry import load_game
from cbsim.studies.bench import bench

ADVISE = [sys.executable, "-m", "cbsim", "advise", "AH 4H KD QD 7D QS 9S 7S 5S 3S 6C 4C 2C"]
DEALS = {"random": 1_310_720, "basic": 655_360, "strong": 65_536}
ONE_CACHED_FUNCTION = "import numba\n@numba.njit(cache=True)\ndef add(x):\n    return x + 1\nadd(1)\n"
PAIRS = 9
PEERS = {
    "callbreak": ("spades", {}),
    "spades": ("spades", {}),
    "hearts": ("hearts", {"qs_breaks_hearts": False}),
    "whist": ("bridge", {"use_double_dummy_result": False, "dealer": 3}),
    "ohhell": ("oh_hell", {"players": 4, "num_tricks_fixed": 12}),
    "euchre": ("euchre", {"stick_the_dealer": False}),
}
ONE_CLUB = 55, 52, 52, 52


def openspiel_rate(name="callbreak", playouts=20_000):
    """C++ random playouts a second, with the cards already dealt."""
    game, rng = pyspiel.load_game(*PEERS[name]), np.random.default_rng(0)
    state = game.new_initial_state()
    while state.is_chance_node():
        outcomes = state.chance_outcomes()
        passing_left = name == "hearts" and not state.history()
        state.apply_action(outcomes[1 if passing_left else rng.integers(len(outcomes))][0])
    for call in ONE_CLUB if name == "whist" else ():
        state.apply_action(call)
    searches = 10
    evaluator = pyspiel.RandomRolloutEvaluator(playouts // searches, 0)
    bot = pyspiel.MCTSBot(game, evaluator, 2.0, searches, 100, False, 0, False)
    started = time.perf_counter()
    bot.step(state)
    return playouts / (time.perf_counter() - started)


def our_rate(policy, threads, name="callbreak", deals_a_thread=None):
    deals = (deals_a_thread or DEALS[policy]) * threads
    return bench(load_game(name), [policy], deals, 1, threads)[policy].deals_per_second


def whole_process(command, **environment):
    """Its seconds, and its peak memory in MB."""
    # A child starts with its parent's high-water mark, so a small go-between launches it.
    launcher = (
        "import resource, subprocess, sys, time; started = time.perf_counter();"
        "subprocess.run(sys.argv[1:], check=True, capture_output=True);"
        "print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)"
    )
    output = subprocess.check_output([sys.executable, "-c", launcher, *command], env=os.environ | environment)
    return tuple(map(float, output.split()))


def main():
    median = statistics.median
    for policy in BUILT_IN_POLICIES:
        runs = [(openspiel_rate(), our_rate(policy, 1), our_rate(policy, 2)) for _ in range(PAIRS)]
        theirs, ours, _ = map(median, zip(*runs, strict=True))
        print(
            f"{policy}: {ours:,.0f} deals/s beside OpenSpiel's {theirs:,.0f}: "
            f"{median(one / spiel for spiel, one, _ in runs):.1f} times; "
            f"two threads {median(two / one for _, one, two in runs):.2f} times one"
        )
    with tempfile.TemporaryDirectory() as folder:
        seconds, peak = whole_process([*ADVISE, "--deals", "1k"], CBSIM_CACHE=folder)
        print(f"first run, compiling: {seconds:.1f} s, {peak:.0f} MB")
        script = Path(folder, "baseline.py")
        script.write_text(ONE_CACHED_FUNCTION)
        commands = [*ADVISE, "--deals", "1k"], [sys.executable, str(script)]
        pairs = [[whole_process(command)[0] for command in commands] for _ in range(PAIRS + 1)][1:]
        print(
            f"warm advise --deals 1k: {median(ours for ours, _ in pairs):.2f} s, "
            f"{median(ours / theirs for ours, theirs in pairs):.2f} times one cached numba function"
        )
    print("default advise: {:.1f} s, {:.0f} MB".format(*whole_process(ADVISE)))
    for deals in ("100k", "1M"):
        print(f"advise --deals {deals}: {whole_process([*ADVISE, '--deals', deals])[1]:.0f} MB")


if __name__ == "__main__":
    main()

"""Measuring speed and memory. Whole processes are measured on Linux only."""

import os
import statistics
import subprocess
import sys
from collections.abc import Callable, Sequence

from cbsim.games.registry import load_game
from cbsim.studies.bench import bench

CBSIM = [sys.executable, "-P", "-m", "cbsim"]
HAND = "Q9753.A4.KQ7.642"

# A child process starts with its parent's peak memory, so this small program launches it and reports on it.
_LAUNCHER = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, capture_output=True)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


def whole_process(command: Sequence[str], **environment: str) -> tuple[float, float]:
    """Run a command, and return the seconds that it took and its peak memory in MB."""
    output = subprocess.check_output(
        [sys.executable, "-c", _LAUNCHER, *command], env=os.environ | environment
    )
    seconds, peak = map(float, output.split())
    return seconds, peak


def kernel_rate(game: str, policy: str, deals: int, threads: int = 1) -> float:
    """Return how many whole deals a second the kernel plays, with this policy at every seat."""
    return bench(load_game(game), [policy], deals, 1, threads)[policy].deals_per_second


def median_and_range(ratios: Sequence[float]) -> str:
    return f"{statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"


def side_by_side(ours: Callable[[], float], theirs: Callable[[], float], pairs: int) -> str:
    """Measure two rates in turn, so that a swing in the machine's speed falls on both, and compare them."""
    rates = [(ours(), theirs()) for _ in range(pairs)]
    our_median, their_median = map(statistics.median, zip(*rates, strict=True))
    return (
        f"{our_median:,.0f} beside {their_median:,.0f}: {median_and_range([a / b for a, b in rates])} times"
    )

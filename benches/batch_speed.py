"""A whole `cbsim batch` process beside the bare kernel: `python benches/batch_speed.py [HANDS]`."""

import random
import statistics
import sys
import tempfile
from pathlib import Path

from speed import our_rate, whole_process

from cbsim.rules.cards import FULL_PACK
from cbsim.rules.numbers import read_threads

DEALS, CALLS = 1000, 8
RUNS, KERNEL_DEALS = 5, 2**21


def main(hands=10_000):
    rng, threads = random.Random(1), read_threads(None)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "hands.txt")
        for number in hands // 20, hands:
            path.write_text(
                "".join(" ".join(rng.sample(list(FULL_PACK.bit), 13)) + "\n" for _ in range(number))
            )
            command = [sys.executable, "-m", "cbsim", "batch", str(path), "--deals", str(DEALS)]
            command += ["--opponents", "strong"]  # as in the kernel that it stands beside
            before, shares = our_rate("strong", threads, deals_a_thread=KERNEL_DEALS), []
            for _ in range(RUNS):
                seconds, peak = whole_process(command)
                after = our_rate("strong", threads, deals_a_thread=KERNEL_DEALS)
                shares.append(number * DEALS * CALLS / seconds / statistics.mean([before, after]))
                before = after
            print(
                f"{number:,} hands on {threads} threads: {seconds:.0f} s, {peak:.0f} MB, "
                f"{statistics.median(shares):.0%} of the kernel's speed "
                f"({min(shares):.0%} to {max(shares):.0%})"
            )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

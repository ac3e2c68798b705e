"""A whole `cbsim batch` process beside the bare kernel: `python benches/batch_speed.py [HANDS]`."""

import random
import sys
import tempfile
from pathlib import Path

from speed import our_rate, whole_process

from cbsim.core.cards import FULL_PACK
from cbsim.core.numbers import read_threads

DEALS, CALLS = 1000, 8


def main(hands=10_000):
    rng, threads = random.Random(1), read_threads(None)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "hands.txt")
        for number in hands // 20, hands:
            path.write_text(
                "".join(" ".join(rng.sample(list(FULL_PACK.bit), 13)) + "\n" for _ in range(number))
            )
            rates = [our_rate("strong", threads) for _ in range(3)]
            seconds, peak = whole_process(
                [sys.executable, "-m", "cbsim", "batch", str(path), "--deals", str(DEALS)]
            )
            kernel = sum(rates + [our_rate("strong", threads) for _ in range(3)]) / 6
            share = number * DEALS * CALLS / seconds / kernel
            print(
                f"{number:,} hands on {threads} threads: {seconds:.0f} s, {peak:.0f} MB, "
                f"{share:.0%} of the kernel's speed"
            )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

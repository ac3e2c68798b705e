import random
import statistics
import tempfile
from pathlib import Path

import click
from shared import flags
from shared.timing import CBSIM, kernel_rate, median_and_range, whole_process

from cbsim.rules.cards import FULL_PACK
from cbsim.rules.numbers import read_threads

DEALS, CALLS = 1000, 8  # each hand is played out so many times for each of Call Break's calls


@click.command()
@flags.size("hands", 3000, "Hands in the file.")
@flags.size("runs", 5, "How many times the batch is timed.")
def main(hands: int, runs: int) -> None:
    """Time a whole `cbsim batch` process, as a share of the speed of the bare kernel on every core."""
    rng, threads, playouts = random.Random(1), read_threads(None), hands * DEALS * CALLS

    def bare_rate() -> float:
        return kernel_rate("callbreak", "strong", playouts // 5, threads)

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "hands.txt")
        path.write_text("".join(" ".join(rng.sample(list(FULL_PACK.bit), 13)) + "\n" for _ in range(hands)))
        command = [*CBSIM, "batch", str(path), "--deals", str(DEALS), "--opponents", "strong"]
        before, shares = bare_rate(), []
        for _ in range(runs):
            seconds, peak = whole_process(command)
            after = bare_rate()
            shares.append(playouts / seconds / statistics.mean([before, after]))
            before = after
    print(
        f"{hands:,} hands on {threads} threads: {seconds:.0f} s, {peak:.0f} MB, "
        f"{median_and_range(shares)} of the kernel's speed"
    )


if __name__ == "__main__":
    main()

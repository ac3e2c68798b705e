import statistics
import tempfile

import click
from shared import flags
from shared.timing import CBSIM, HAND, whole_process


@click.command()
@flags.parts("first-run", "advice", "memory")
@flags.size("runs", 5, "How many times default advice is timed.")
@click.option("--deals", help="Ask with this many deals, in place of the default effort.")
def main(parts: tuple[str, ...], runs: int, deals: str | None) -> None:
    """Measure the time and the peak memory of a whole `cbsim advise` process, as a user meets them."""
    advise = [*CBSIM, "advise", HAND, *(["--deals", deals] if deals else [])]
    if "first-run" in parts:
        with tempfile.TemporaryDirectory() as empty:
            print("first run: {:.1f} s, {:.0f} MB".format(*whole_process(advise, CBSIM_CACHE=empty)))
    whole_process([*advise, "--deals", "1"])  # compiles
    if "advice" in parts:
        seconds, peak = map(
            statistics.median, zip(*(whole_process(advise) for _ in range(runs)), strict=True)
        )
        print(f"advice: {seconds:.1f} s, {peak:.0f} MB")
    if "memory" in parts:
        for many in "100k", "1M":
            print(f"--deals {many}: {whole_process([*advise, '--deals', many])[1]:.0f} MB")


if __name__ == "__main__":
    main()

import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import click
import pandas as pd
from shared import flags
from shared.deals import PROFILE_DEALS, our_call, our_seat, profile_files, read_records, records_among

from cbsim.advice.search.evaluation import evaluate
from cbsim.advice.search.settings import Settings
from cbsim.formats.deals.records import Record
from cbsim.positions.question import narrowed

OVERCALLS = range(4)


def predictions(records: Sequence[Record], opponents: object) -> Iterator[tuple[float, bool]]:
    """Yield the chance that advice gives each of our calls, and whether the call was made."""
    for seed, record in enumerate(records):
        question, call = our_call(record)
        settings = Settings(opponents=opponents, deals=512, seed=seed, in_full=False)
        yield evaluate(narrowed(question, [call]), settings).of_best.make, record.scores[our_seat(record)] > 0


@click.command()
@click.argument("opponent")
@click.option("--rules", default="standard")
@flags.size("deals", 500, "Duplicate deals for each of the four overcalls.")
@flags.size("profile-deals", PROFILE_DEALS, "Deals that the profiles are fitted to, and are then left out.")
def main(opponent: str, rules: str, deals: int, profile_deals: int) -> None:
    """Is a Call Break call that advice gives a 70% chance really made 70% of the time?

    One seat plays `strong` among three of OPPONENT, which is any arena player, or a .jsonl file of such
    deals. It overcalls by 0 to 3 on purpose, so that there are calls with every chance. Advice is asked in
    three ways: by default, assuming `strong` opponents, and with a profile of each opponent.
    """
    if opponent.endswith(".jsonl"):
        records = read_records(Path(opponent))
    else:
        runs = (records_among(opponent, by, rules=rules, deals=deals, seed=100 + by) for by in OVERCALLS)
        records = [record for run in runs for record in run]
    with tempfile.TemporaryDirectory() as folder:
        profiles = profile_files(records[:profile_deals], Path(folder))
        for label, opponents in {"default": None, "strong": "strong", "profiles": profiles}.items():
            rows = predictions(records[profile_deals:], opponents)
            calls = 100 * pd.DataFrame(rows, columns=["predicted", "made"]).astype(float)
            drift = calls.made - calls.predicted
            bands = drift.groupby((calls.predicted // 10).clip(upper=9)).agg(["mean", "sem"])
            worst = bands.loc[bands["mean"].abs().idxmax()]
            print(
                f"{label:9} {len(calls):,} calls: overall drift {drift.mean():+.1f} ± {drift.sem():.1f}, "
                f"worst band {worst['mean']:+.0f} ± {worst['sem']:.0f}",
                flush=True,
            )


if __name__ == "__main__":
    main()

"""Does a call that advice gives a 70% chance get made 70% of the time?

    python benches/calibration.py strong        (or basic, or any other arena player)

One seat plays `strong` among three of the given player. It overcalls by 0 to 3 on purpose, so that every
tenth has calls in it. Advice assumes `strong` opponents whoever they really are.
"""

import argparse
import json
import tempfile
from pathlib import Path

import pandas as pd

import cbsim


def predictions(opponent, rules, deals, offset):
    me = f"strong:offset={offset}"
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "deals.jsonl")
        cbsim.arena([me, *[opponent] * 3], rules=rules, deals=deals, seed=100 + offset, save=path)
        records = [json.loads(line) for line in path.read_text().splitlines()]
    for seed, record in enumerate(records):
        seat, calls = record["players"].index(me), record["calls"]
        advice = cbsim.advise(
            record["hands"][seat],
            seat=seat + 1,
            calls=calls[:seat],
            only=[calls[seat]],
            rules=rules,
            deals=512,
            seed=seed,
            threads=1,
        )
        yield advice.options[0].make, record["scores"][seat] > 0


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("opponent")
    parser.add_argument("--rules", default="standard")
    parser.add_argument("--deals", type=int, default=2500, help="for each of the four overcalls")
    args = parser.parse_args()
    rows = [row for offset in range(4) for row in predictions(args.opponent, args.rules, args.deals, offset)]
    calls = 100 * pd.DataFrame(rows, columns=["predicted", "made"]).astype(float)
    calls["drift"] = calls.made - calls.predicted
    tenths = calls.groupby((calls.predicted // 10).clip(upper=9).astype(int).rename("tenth"))
    print(tenths.mean().assign(stderr=tenths.drift.sem(), calls=tenths.size()).round(1))
    print(f"overall drift {calls.drift.mean():+.2f} ± {calls.drift.sem():.2f} points")


if __name__ == "__main__":
    main()

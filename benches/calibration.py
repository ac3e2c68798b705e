"""Does a call that advice gives a 70% chance get made 70% of the time?

    python benches/calibration.py strong        (or basic, any other arena player, or a file of such deals)

One seat plays `strong` among three of the given player. It overcalls by 0 to 3 on purpose, so that every
tenth has calls in it. Advice is asked three ways: by default, for `strong` opponents, and with a profile of
each opponent from 50 deals, which are then left out.
"""

import argparse
import json
import tempfile
from pathlib import Path

import pandas as pd

import cbsim
from cbsim.advice.search.evaluate import evaluate
from cbsim.advice.search.settings import Settings
from cbsim.formats.deal_files import DealFile
from cbsim.positions.question import narrowed, question_of
from cbsim.reviews.learn_profile import fit_profile
from cbsim.rules.actions import names_of
from cbsim.rules.cards import Hand
from cbsim.rules.position import Position

PROFILE_DEALS = 50


def played(opponent, rules, deals, folder):
    for offset in range(4):
        path = folder / f"{offset}.jsonl"
        cbsim.arena(
            [f"strong:offset={offset}", *[opponent] * 3],
            rules=rules,
            deals=deals,
            seed=100 + offset,
            save=path,
        )
        yield from dict(DealFile(path)).values()


def our_seat(record):
    return next(seat for seat, name in enumerate(record.players) if name.startswith("strong:offset"))


def profiles(records, folder):
    """Return the files of the three opponents' profiles, in turn order after us."""
    first, paths = records[0], []
    for turn in 1, 2, 3:
        paths.append(folder / f"{turn}.json")
        profile = fit_profile(records, first.players[(our_seat(first) + turn) % 4])
        paths[-1].write_text(json.dumps(profile.to_dict()))
    return list(map(str, paths))


def predictions(records, opponents):
    for seed, record in enumerate(records):
        seat, calls = our_seat(record), record.state.calls
        position = Position(Hand(record.state.dealt[seat]), seat, names_of(calls[:seat]))
        question = narrowed(question_of(record.game, position), [calls[seat]])
        advice = evaluate(question, Settings(opponents=opponents, deals=512, seed=seed, in_full=False))
        yield advice.of_best.make, record.scores[seat] > 0


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("opponent")
    parser.add_argument("--rules", default="standard")
    parser.add_argument("--deals", type=int, default=500, help="for each of the four overcalls")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if args.opponent.endswith(".jsonl"):
            records = list(dict(DealFile(Path(args.opponent))).values())
        else:
            records = list(played(args.opponent, args.rules, args.deals, folder))
        assumed = {"default": None, "strong": "strong", "profiles": profiles(records[:PROFILE_DEALS], folder)}
        for label, opponents in assumed.items():
            rows = predictions(records[PROFILE_DEALS:], opponents)
            calls = 100 * pd.DataFrame(rows, columns=["predicted", "made"]).astype(float)
            drift = calls.made - calls.predicted
            tenths = drift.groupby((calls.predicted // 10).clip(upper=9)).agg(["mean", "sem"])
            worst = tenths.loc[tenths["mean"].abs().idxmax()]
            print(
                f"{label:9} {len(calls):,} calls: overall drift {drift.mean():+.1f} ± {drift.sem():.1f}, "
                f"worst tenth {worst['mean']:+.0f} ± {worst['sem']:.0f}",
                flush=True,
            )


if __name__ == "__main__":
    main()

"""What does the advised call lose when the table is not the one assumed?

    python benches/tables.py [TABLE...]

The hands and the earlier calls come from deals of one `strong` among three of the real table. A call's loss
is measured by advice that knows that table, in other worlds than those that chose the call. Noise can only
add to it. Profiles are from 50 other deals, and a new set is fitted for every 100 hands.
"""

import argparse
import tempfile
from pathlib import Path

import pandas as pd
from calibration import PROFILE_DEALS, our_seat, profiles

import cbsim
from cbsim.advice.search.evaluate import evaluate
from cbsim.advice.search.settings import Settings
from cbsim.formats.deal_files import DealFile
from cbsim.policy.levels import LEVELS
from cbsim.positions.question import narrowed, question_of
from cbsim.rules.actions import names_of
from cbsim.rules.cards import Hand
from cbsim.rules.position import Position

TABLES = [
    "strong",
    "basic",
    *(f"{level}{bold}" for level in LEVELS for bold in ("", ":bold=0.5")),
    "strong:bold=0.5",
]
HANDS_FOR_A_SET = 100


def deals_at(table, rules, number, seed, folder):
    """Return so many different deals, in which our seat goes round."""
    path = folder / f"{seed}.jsonl"
    cbsim.arena(["strong:offset=0", *[table] * 3], rules=rules, deals=number, seed=seed, save=path)
    replays = {}
    for record in dict(DealFile(path)).values():
        replays.setdefault(record.state.dealt, []).append(record)
    return [four[index % 4] for index, four in enumerate(replays.values())]


def losses(table, rules, hands, deals, folder):
    for number, record in enumerate(deals_at(table, rules, hands, 0, folder)):
        if number % HANDS_FOR_A_SET == 0:
            fitted = profiles(deals_at(table, rules, PROFILE_DEALS, number + 1, folder), folder)
        seat, calls = our_seat(record), record.state.calls
        question = question_of(
            record.game, Position(Hand(record.state.dealt[seat]), seat, names_of(calls[:seat]))
        )
        near = narrowed(
            question, [call for call in question.actions if -1 <= call.amount - calls[seat].amount <= 2]
        )
        truth, *answers = (
            evaluate(
                near,
                Settings(opponents=opponents, playouts=4 * deals, seed=4 * number + index, in_full=False),
            )
            for index, opponents in enumerate([table, None, "strong", fitted])
        )
        yield [truth.statistics[answer.best].loss for answer in answers]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", default=TABLES)
    parser.add_argument("--rules", default="standard")
    parser.add_argument("--hands", type=int, default=600)
    parser.add_argument("--deals", type=int, default=4000, help="for each call, on average")
    args = parser.parse_args()
    for table in args.tables:
        with tempfile.TemporaryDirectory() as folder:
            rows = losses(table, args.rules, args.hands, args.deals, Path(folder))
            lost = pd.DataFrame(rows, columns=["default", "strong", "profiles"])
        print(
            f"{table:18}",
            *(f"  {name} {lost[name].mean():.3f} ± {lost[name].sem():.3f}" for name in lost),
            flush=True,
        )


if __name__ == "__main__":
    main()

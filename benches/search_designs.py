"""What would make `search` stronger? `python benches/search_designs.py TABLE`

At every turn of `strong` among three of TABLE, each design makes its own choice. Advice that knows the table
then values that beside `strong`'s. The gains add up to about the design's lead over `strong` in a deal, with
far less noise than playing it would have.
"""

import argparse
import tempfile
from pathlib import Path

import pandas as pd
from calibration import our_seat
from tables import deals_at

from cbsim.advice.search.evaluate import evaluate
from cbsim.advice.search.settings import Settings
from cbsim.formats.turns import known_turns
from cbsim.players import search
from cbsim.positions.question import narrowed, question_of
from cbsim.rules.actions import action_named
from cbsim.rules.view import position_of, view_of

PLAYOUTS = 28_000  # about what `serve` has time for
JUDGING_DEALS = 16_384


def designs(table):
    """Return each one's opponents, playouts, and lead to overrule."""
    usual = search.LEAD_TO_OVERRULE
    return {
        "usual": ("mixed", PLAYOUTS, usual),
        "assumes strong": ("strong", PLAYOUTS, usual),
        "knows the table": (table, PLAYOUTS, usual),
        "always overrules": ("mixed", PLAYOUTS, 0),
        "four times the time": ("mixed", 4 * PLAYOUTS, usual),
    }


def gains(record, by_name, table, seed):
    for state, played in known_turns(record):
        if state.to_move != our_seat(record):
            continue
        view, chosen = view_of(state), {}
        for name, (opponents, playouts, search.LEAD_TO_OVERRULE) in by_name.items():
            option = search.SearchPlayer(name, seed, "margin", opponents, playouts).act(view)
            chosen[name] = action_named(option, state.legal_actions())
        if set(chosen.values()) == {played}:
            continue
        question = question_of(record.game, position_of(record.game.rules, view))
        settings = Settings(opponents=table, objective="margin", deals=JUDGING_DEALS, in_full=False)
        judged = evaluate(narrowed(question, {played, *chosen.values()}), settings).statistics
        for name, action in chosen.items():
            yield seed, name, view.decision, judged[played].loss - judged[action].loss


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table")
    parser.add_argument("--deals", type=int, default=150)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        records = deals_at(args.table, "bhoos", args.deals, 0, Path(folder))
    by_name = designs(args.table)
    rows = [row for seed, each in enumerate(records, 1) for row in gains(each, by_name, args.table, seed)]
    found = pd.DataFrame(rows, columns=["deal", "design", "decision", "gain"])
    by_deal = found.pivot_table("gain", "deal", "design", "sum").reindex(range(1, len(records) + 1)).fillna(0)
    in_calls = found[found.decision == "call"].groupby("design").gain.sum() / len(records)
    for name in by_name:
        gain, beside = by_deal[name], by_deal[name] - by_deal["usual"]
        print(
            f"{name:20} {gain.mean():+.3f} ± {gain.sem():.3f}, of which {in_calls.get(name, 0):+.3f} in "
            f"calls; beside the usual, {beside.mean():+.3f} ± {beside.sem():.3f}"
        )


if __name__ == "__main__":
    main()

"""How reviews treat a table of one kind of player: what it loses, how often it is accused, and its luck.

python benches/reviews.py PLAYER [--deals N] [--games callbreak,hearts]
"""

import argparse
import random
import tempfile
from pathlib import Path

import pandas as pd

import cbsim
from cbsim.experiments.judging import GRADES
from cbsim.games.registry import GAMES, load_game


def fresh_deals(game, player, deals, path):
    """Write so many different deals that four such players have played."""
    length = load_game(game).rules.match.length
    # The arena plays each match four times. A kernel policy is quick, so it can spare the repeats.
    wanted = -(-deals // 4) if player == "search" else max(20 * deals, length)
    cbsim.arena([player] * 4, game=game, deals=wanted, save=path, force=True, seed=7)
    lines = path.read_text().splitlines(keepends=True)
    path.write_text("".join(random.Random(1).sample(lines, min(deals, len(lines)))))


def with_error(values, digits=2, sign=""):
    return f"{values.mean():{sign}.{digits}f} ± {values.sem():.{digits}f}"


def row_for(game, player, deals, path):
    fresh_deals(game, player, deals, path)
    review = cbsim.review(path, game=game)
    table, players = review.table, review.players
    by_deal = table.assign(lost=table["loss"] * table["clear"]).groupby("deal")["lost"].sum() / 4
    row = {"game": game, "choices": len(table), "lost a deal": with_error(by_deal)}
    for grade, least in GRADES.items():
        accused = table["grade"].map(GRADES).ge(least)
        row[f"{grade} or worse, %"] = with_error(100 * accused, 1)
    if player != "search":
        # The mean result comes from far more deals than can be reviewed, since its noise would hide a bias.
        many = cbsim.arena([player] * 4, game=game, deals=200_000).table
        is_margin = review.to_dict()["objective"] == "margin"
        result = 0 if is_margin else many["mean_score"].mean()
        par = players["par"].sum() / players["finished_deals"].sum()
        row["mean luck over par"] = with_error(result + by_deal - par, sign="+")
        row["mean luck"] = f"{result + by_deal.mean():+.2f}"
    return row


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("player")
    parser.add_argument("--deals", type=int, default=40)
    parser.add_argument("--games", default=",".join(GAMES))
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "deals.jsonl"
        rows = [row_for(game, arguments.player, arguments.deals, path) for game in arguments.games.split(",")]
    print(pd.DataFrame(rows).to_string(index=False))


if __name__ == "__main__":
    main()

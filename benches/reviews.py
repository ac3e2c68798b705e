import random
import statistics
import tempfile
from pathlib import Path

import click
import pandas as pd
from shared import flags

import cbsim
from cbsim.advice.search.settings import Settings
from cbsim.games.named_policies import read_policy
from cbsim.games.registry import load_game
from cbsim.plumbing.statistics import interval_of_losses
from cbsim.reviews.judging import EVERY_LEVEL, GRADES
from cbsim.reviews.par import Pars
from cbsim.rules.match import Standing


def write_deals(game: str, player: str, deals: int, path: Path) -> None:
    """Write so many deals. Four equal players would repeat each one, so theirs are picked from many more."""
    table, wanted = (
        ([player, *["strong"] * 3], deals // 4) if player == "search" else ([player] * 4, 50 * deals)
    )
    cbsim.arena(table, game=game, deals=wanted, save=path, force=True, seed=7)
    lines = path.read_text().splitlines(keepends=True)
    path.write_text("".join(random.Random(1).sample(lines, min(deals, len(lines)))))


def with_error(values: pd.Series, digits: int = 2, sign: str = "") -> str:
    return f"{values.mean():{sign}.{digits}f} ± {values.sem():.{digits}f}"


def row_for(game: str, player: str, deals: int, effort: int | None, path: Path) -> dict[str, object]:
    write_deals(game, player, deals, path)
    review = cbsim.review(path, player=player if player == "search" else None, deals=effort)
    table, players = review.table, review.players
    by_deal = (table["loss"] * table["clear"]).groupby(table["deal"]).sum() / len(players)
    row = {"game": game, "choices": len(table), "lost a deal": with_error(by_deal)}
    for grade, least in GRADES.items():
        accused = table["grade"].map(GRADES).ge(least)
        row[f"{grade} or worse, %"] = with_error(100 * accused, 1)
    by_seat = (table["loss"] * table["clear"]).groupby([table["deal"], table["seat"]]).sum()
    stake, generator = load_game(game).rules.scoring.stake, random.Random(2)
    intervals = [interval_of_losses(generator.choices(list(by_seat), k=10), stake) for _ in range(2000)]
    covered = statistics.fmean(low <= by_seat.mean() <= high for low, high in intervals)
    row["interval from 10 deals covers"] = f"{covered:.0%}"
    if player in EVERY_LEVEL:
        same_positions = statistics.fmean(each[player] for each in players["levels"])
        row["its level in the same positions"] = f"{same_positions:.2f}"
    if player != "search":
        # The mean result comes from far more deals than can be reviewed, since its noise would hide a bias.
        many = cbsim.arena([player] * 4, game=game, deals=4000 * deals).table
        is_margin = review.to_dict()["objective"] == "margin"
        result = 0 if is_margin else many["mean_score"].mean()
        loaded, pars = load_game(game), Pars(Settings(), review.to_dict()["objective"])
        rounds = range(1, max(len(loaded.rules.match.setups), 1) + 1)
        others = [read_policy(loaded, player)] * 3
        par = statistics.mean(
            pars.against(loaded.for_round(each), others, Standing.start(loaded.rules.seating))
            for each in rounds
        )
        row["mean luck"] = with_error(result + by_deal - par, sign="+")
    return row


@click.command()
@click.argument("player")
@flags.games
@flags.size("deals", 40, "Deals that are reviewed in each game.")
@click.option("--effort", type=int, help="Deals for each decision, in place of review's default.")
def main(player: str, games: tuple[str, ...], deals: int, effort: int | None) -> None:
    """How do reviews treat PLAYER? Measure what it loses, how often it is accused, and its mean luck.

    A policy fills all four seats, and all are judged. `search` sits among three `strong`.
    """
    with tempfile.TemporaryDirectory() as folder:
        for game in games:
            row = row_for(game, player, deals, effort, Path(folder, "deals.jsonl"))
            print("; ".join(f"{name} {figure}" for name, figure in row.items()), flush=True)


if __name__ == "__main__":
    main()

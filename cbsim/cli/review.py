from pathlib import Path
from typing import Any

import click

from cbsim.cli import shared
from cbsim.engine.pool import Progress
from cbsim.notation.numbers import read_count, read_deals, read_seat, read_seed, read_threads
from cbsim.report.review import show_review
from cbsim.studies.review.files import read_deals_played
from cbsim.studies.review.judge import Review, review


@click.command("review")
@click.argument("file", type=Path)
@click.option("--player", metavar="NAME", help="Judge just this player.")
@click.option("--seat", metavar="1-4|dealer", help="Judge just this seat.")
@click.option("--record", metavar="N", help="Judge just the file's Nth deal.")
@click.option("--objective", metavar="score|margin", help="What to count losses in. Default: the game's own.")
@shared.policy_flags
@shared.game_flag(None)
@shared.house_flags
@shared.deals_flag("Play every option in N deals. Default: 100k playouts a decision.")
@shared.run_flags
@shared.json_flag
def command(file: Path, as_json: bool, **given: Any) -> None:
    """Grade the decisions of played deals.

    The file holds records saved by play or arena, a Bhoos game log, or deals typed like this:

    \b
      calls: 3 2 3 4
      hand 4: Q9753.A4.KQ7.642
      5H 9H KH AH
      2C 9C TC AC

    \b
    Example:
      cbsim review game.jsonl --player you
    """
    only = given["record"] and read_count(given["record"], "the record", 1, 10**9)
    records = read_deals_played(
        file, given["game"], shared.rules_flag_alone(given["rules"]), given["rule"], only, given["rules"]
    )

    def work(progress: Progress) -> Review:
        return review(
            records,
            seat=given["seat"] and read_seat(given["seat"]),
            deals=given["deals"] and read_deals(given["deals"]),
            seed=read_seed(given["seed"]),
            threads=read_threads(given["threads"]),
            progress=progress,
            **{name: given[name] for name in ("player", "objective", "me", "opponents")},
        )

    shared.run_and_show("Judging", work, shared.shower(show_review, as_json))

"""`cbsim train`: learn weights by self-play."""

from pathlib import Path
from typing import Any

import click

from cbsim.cli import flags, shared
from cbsim.cli.usual import with_usual_game
from cbsim.games.registry import load_game
from cbsim.plumbing.parallel import Progress
from cbsim.policy.network import UNITS_AT_ONCE, WIDEST
from cbsim.rules.numbers import read_count, read_deals, read_seed, read_threads
from cbsim.studies.training.train import Trained, train, training_document


@click.command("train")
@click.option("--out", default="weights.npz", type=flags.FILE, metavar="FILE", help="Default: weights.npz.")
@click.option(
    "--steps",
    default="1000",
    metavar="N",
    help="Updates of the weights. Each learns from 2,048 deals. Default: 1000.",
)
@click.option(
    "--start",
    metavar="WEIGHTS",
    shell_complete=flags.complete_player,
    help="strong, or a weights file. Default: from scratch.",
)
@click.option("--width", metavar="N", help="Hidden units in every network. Default: each one's usual number.")
@click.option(
    "--casual", default="0", metavar="PERCENT", help="Seat the policy basic in this share of the other seats."
)
@flags.force_flag
@flags.rule_flags
@flags.deals_flag("Deals in which the new weights are measured against the starting ones.", "50k")
@flags.run_flags
@flags.json_flag
@with_usual_game
def command(out: Path, start: str | None, force: bool, as_json: bool, **keywords: Any) -> None:
    """Learn weights by self-play.

    A run that was stopped goes on from its checkpoint when the same command is repeated.

    \b
    Example:
      cbsim train --start strong --rule ruff=optional --steps 500 --out mine.npz
      cbsim arena mine.npz strong strong strong --rule ruff=optional
    """

    def work(progress: Progress) -> Trained:
        return train(
            load_game(keywords["game"], keywords["rules"], keywords["rule"]),
            out,
            steps=read_count(keywords["steps"], "steps", 1, 10**8),
            width=keywords["width"] and read_count(keywords["width"], "the width", UNITS_AT_ONCE, WIDEST),
            start=start,
            casual=read_count(keywords["casual"], "the casual percentage", 0, 100) / 100,
            deals=read_deals(keywords["deals"]),
            seed=read_seed(keywords["seed"]),
            threads=read_threads(keywords["threads"]),
            force=force,
            progress=progress,
        )

    shared.run_and_print("Training", work, training_document, as_json)

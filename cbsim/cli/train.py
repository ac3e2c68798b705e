from pathlib import Path
from typing import Any

import click

from cbsim.cli import shared
from cbsim.engine.network import BUNCH, WIDEST
from cbsim.engine.pool import Progress
from cbsim.games.registry import load_game
from cbsim.learn.train import DEFAULT_WIDTH, Trained, checkpoint_for, train
from cbsim.notation.numbers import read_count, read_deals, read_seed, read_threads
from cbsim.report.text import Page, with_error


@click.command("train")
@click.option("--out", default="weights.npz", type=Path, metavar="FILE", help="Default: weights.npz.")
@click.option(
    "--steps", default="1000", metavar="N", help="Each plays about 100,000 playouts. Default: 1000."
)
@click.option("--start", metavar="WEIGHTS", help="strong, or a weights file. Default: from scratch.")
@click.option("--width", metavar="N", help=f"Hidden units in each network. Default: {DEFAULT_WIDTH}.")
@click.option(
    "--casual", default="0", metavar="PERCENT", help="Train with basic in this share of the other seats."
)
@shared.force_flag
@shared.rule_flags
@shared.deals_flag("Deals on which the result meets the starting weights.", "50k")
@shared.run_flags
@shared.json_flag
def command(out: Path, start: str | None, force: bool, as_json: bool, **given: Any) -> None:
    """Learn weights by self-play.

    A run that was stopped goes on from its checkpoint when the same command is repeated.

    \b
    Example:
      cbsim train --start strong --rule ruff=optional --steps 500 --out mine.npz
      cbsim arena mine.npz strong strong strong --rule ruff=optional
    """

    def work(progress: Progress) -> Trained:
        return train(
            load_game(given["game"], given["rules"], given["rule"]),
            out,
            steps=read_count(given["steps"], "steps", 1, 10**8),
            width=given["width"] and read_count(given["width"], "the width", BUNCH, WIDEST),
            start=start,
            casual=read_count(given["casual"], "the casual percentage", 0, 100) / 100,
            deals=read_deals(given["deals"]),
            seed=read_seed(given["seed"]),
            threads=read_threads(given["threads"]),
            force=force,
            progress=progress,
        )

    try:
        shared.run_and_show("Training", work, shared.shower(_show, as_json))
    except KeyboardInterrupt:
        if checkpoint_for(out).exists():
            click.echo(f"Saved {out} and {checkpoint_for(out)}. Repeat the command to go on.", err=True)
        raise


def _show(page: Page, trained: Trained) -> None:
    resumed = f", resumed at {trained.resumed_at:,}" if trained.resumed_at else ""
    page.say(f"Saved {trained.path} after {trained.plan.steps:,} steps{resumed}; seed {trained.plan.seed}.")
    margin = with_error(trained.against_start.margin, trained.against_start.margin_stderr, "+")
    page.say(f"Margin against the starting weights: {margin} a deal.")

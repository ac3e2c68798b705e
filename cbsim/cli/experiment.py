"""`cbsim experiment`: run the studies of a spec, and write their report."""

from pathlib import Path
from typing import Any

import click

from cbsim.cli import flags, shared
from cbsim.cli.output import out_flag
from cbsim.studies.experiments.run import run_experiment


@click.command("experiment")
@click.argument("spec", type=flags.FILE, metavar="SPEC.toml")
@out_flag("Default: beside the spec, with its name.", "FOLDER")
@flags.force_flag
@flags.deals_flag("In place of the spec's own.")
@flags.run_flags
@flags.scheduler_flag
@flags.json_flag
def command(spec: Path, as_json: bool, **keywords: Any) -> None:
    """Run a grid of players, rules, seats or hands, and write a report.

    A run that was stopped goes on when the same command is repeated.

    \b
    Example:
      echo 'players = ["strong", "strong:offset=1", "strong:aces=first"]' > habits.toml
      cbsim experiment habits.toml
    """
    with shared.progress_bar("Running") as progress, shared.players_print_aside():
        folder, seed, tables, is_written = run_experiment(spec, progress=progress, **keywords)
    if as_json:
        rows = {name: shared.rows_in(table) for name, table in tables.items()}
        shared.print_json({"format": 1, "folder": str(folder), "seed": seed, "tables": rows})
    else:
        done = "Wrote" if is_written else "The report is"
        shared.say(f"{done} {folder / 'report.html'}, with report.md and the tables beside it; seed {seed}.")

from pathlib import Path
from typing import Any

import click

from cbsim.cli import flags, shared
from cbsim.cli.output import may_print_results, name_of_output
from cbsim.cli.rows import Rows, add_how_to_go_on, checked_format, mention_earlier_draft, write_rows
from cbsim.cli.usual import with_usual_game
from cbsim.errors import InputError
from cbsim.games.registry import load_game
from cbsim.plumbing.saving import NotReplaced, reserve_output
from cbsim.present.terminal import Page
from cbsim.runs.checkpoint import Checkpoint
from cbsim.studies.datasets.run import DATASET_DEALS, DatasetRun
from cbsim.words import counted

FORMATS = "jsonl", "parquet"


@click.command("dataset")
@click.option("--positions", required=True, metavar="N", help="How many, such as 100k.")
@click.option(
    "--out",
    "--output",
    "-o",
    required=True,
    type=flags.FILE,
    metavar="FILE",
    help="Ends in .parquet or .jsonl, or is - for standard output.",
)
@click.option("--format", "kind", metavar="|".join(FORMATS), help="Default: from the name of --out.")
@click.option("--decision", metavar="KIND", help="Just one kind, such as call or card. Default: all.")
@flags.force_flag
@click.option(
    "--objective", metavar="score|margin|win", help="What picks the best option. Default: as for advise."
)
@flags.policy_flags
@flags.rule_flags
@flags.deals_flag("Deals for each option of each position.", str(DATASET_DEALS))
@flags.run_flags
@flags.scheduler_flag
@may_print_results("out")
@with_usual_game
def command(
    out: Path,
    kind: str | None,
    force: bool,
    game: str,
    rules: str | None,
    rule: tuple[str, ...],
    **keywords: Any,
) -> None:
    """Write positions from self-play, with every option's value and error.

    The values are cbsim's advice, so the rows are marked as model-labelled. A run that was stopped goes on
    when the same command is repeated.

    \b
    Examples:
      cbsim dataset --positions 10k --out callbreak.parquet
      cbsim dataset --game euchre --decision call --positions 500 --out calls.jsonl
    """
    kind = checked_format(kind, out, FORMATS)
    run = DatasetRun(load_game(game, rules, rule), **keywords)
    settings = run.labeller.settings

    def rows(checkpoint: Checkpoint | None) -> Rows:
        if checkpoint and not force:
            run.check_checkpoint(checkpoint)
        with shared.progress_bar("Labelling") as progress:
            for row in run.rows(checkpoint):
                yield row
                progress(run.made + 1, run.positions)

    try:
        with reserve_output(out, force) as output:
            write_rows(rows, run.labeller.columns, kind, output)
    except (KeyboardInterrupt, InputError, OSError) as stop:
        if run.made and not isinstance(stop, NotReplaced | BrokenPipeError):
            add_how_to_go_on(stop, out, keywords["seed"], settings.seed)
        raise
    resumed = f", {run.resumed:,} of them from the last run" if run.resumed else ""
    Page().say(
        f"Wrote {counted(run.made, 'model-labelled position')} to {name_of_output(out)}{resumed}; "
        f"{counted(settings.deals or 0, 'deal')} an option; seed {settings.seed}."
    )
    mention_earlier_draft(out)

import sys
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import Any

import click

from cbsim.cli import flags, shared
from cbsim.cli.output import may_print_results
from cbsim.cli.rows import Rows, add_how_to_go_on, checked_format, mention_earlier_draft, write_rows
from cbsim.cli.usual import is_typed, with_usual_game_for_files
from cbsim.errors import InputError
from cbsim.formats.hand_files import read_hand_table
from cbsim.formats.table_writers import TABLE_FORMATS
from cbsim.plumbing.files import open_input
from cbsim.plumbing.saving import NotReplaced, is_terminal, reserve_output
from cbsim.present.terminal import Page
from cbsim.runs.checkpoint import Checkpoint
from cbsim.studies.batch.costs_text import show_costs
from cbsim.studies.batch.run import BATCH_DEALS, BATCH_PARTS, BatchRun
from cbsim.words import counted, listed


@click.command("batch")
@click.argument("file", default="-", type=flags.FILE)
@click.option(
    "--out",
    "--output",
    "-o",
    default="-",
    type=flags.FILE,
    metavar="FILE",
    help="Default: -, standard output.",
)
@click.option(
    "--format", "kind", metavar="|".join(TABLE_FORMATS), help="Default: from the name of --out, or csv."
)
@click.option("--all-options", is_flag=True, help="Write a row for every option.")
@click.option("--seat", metavar="1-4|dealer", help="For rows with no seat and no calls.")
@flags.part_flags(BATCH_PARTS)
@flags.force_flag
@flags.objective_flag
@flags.policy_flags
@flags.rule_flags
@flags.deals_flag("Deals for each option of each row.", str(BATCH_DEALS))
@flags.run_flags
@flags.scheduler_flag
@flags.json_flag
@may_print_results("out")
@with_usual_game_for_files
def command(file: Path, out: Path, kind: str | None, force: bool, as_json: bool, **keywords: Any) -> None:
    """Advise on every hand of a file, or of standard input.

    The file is a workbook, CSV, TSV, JSON, Parquet, PBN or one hand a line. Beside a column named hand it
    may have columns named after the flags of advise, and one named chosen for what you really did.

    With --out, a run that was stopped goes on when the same command is repeated.

    \b
    Examples:
      cbsim batch hands.xlsx --out advice.xlsx
      echo Q9753.A4.KQ7.642 | cbsim batch --json
    """
    kind = checked_format(kind or ("jsonl" if as_json else None), out, TABLE_FORMATS)
    is_piped = str(file) == "-"
    if is_piped and sys.stdin.isatty():
        raise InputError("name a file of hands, or pipe one in.")
    if not is_typed("game"):
        keywords["game"] = keywords["usual"].game
    with reserve_output(out, force) as output, ExitStack() as reading:
        stream = sys.stdin.buffer if is_piped else reading.enter_context(open_input(file))
        run = BatchRun(read_hand_table(stream), **keywords)
        try:
            rows_show_progress = is_terminal(out)
            write_rows(
                partial(_with_progress, run, not rows_show_progress), run.columns, kind, output, reading.close
            )
        except (KeyboardInterrupt, InputError, OSError) as stop:
            if run.answered and not isinstance(stop, NotReplaced | BrokenPipeError):
                with suppress(OSError):  # the terminal may have gone
                    _show_summary(Page(stderr=True), run, kind)
                    shared.warn([f"stopped after {counted(run.answered, 'row')}."])
                add_how_to_go_on(stop, out, keywords["seed"], run.seed)
            raise
    _show_summary(Page(), run, kind)
    mention_earlier_draft(out)
    if run.failed:
        raise InputError(
            f"{counted(run.failed, 'row')} could not be answered. The first is {run.first_error}"
        )


def _show_summary(page: Page, run: BatchRun, kind: str) -> None:
    if run.costs.by_kind:
        show_costs(page, run.costs)
    if run.late_keys and kind != "jsonl":
        shared.warn(
            [f"{listed(sorted(run.late_keys))} first appeared too late in the file to become columns."]
        )
    resumed = f", {run.resumed:,} of them from the last run" if run.resumed else ""
    page.say(
        f"{counted(run.answered, 'row')}{resumed}; {counted(run.deals, 'deal')} an option; seed {run.seed}.",
        "dim",
    )
    shared.warn(run.warnings)


def _with_progress(run: BatchRun, shown: bool, checkpoint: Checkpoint | None) -> Rows:
    with shared.progress_bar("Advising") as progress:
        for rows in run.rows(checkpoint):
            yield from rows
            if shown:
                progress(run.answered, 0)

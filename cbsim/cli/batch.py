import sys
from collections.abc import Callable, Generator
from contextlib import ExitStack, closing, suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any

import click

from cbsim.api.batch import BATCH_DEALS, BATCH_PARTS, BatchRun
from cbsim.api.batch_checkpoint import Checkpoint, batch_checkpoint
from cbsim.cli import flags, shared
from cbsim.cli.usual import is_typed, with_usual_game_for_files
from cbsim.errors import InputError, unknown
from cbsim.files import open_input
from cbsim.formats.hand_files import read_hand_table
from cbsim.formats.table_writers import TABLE_FORMATS, check_writable, is_text_format, table_writer
from cbsim.report.costs import show_costs
from cbsim.report.terminal import Page
from cbsim.saving import NotReplaced, check_output, checkpoint_for, is_stream, marked, saving
from cbsim.words import counted, listed


@click.command("batch")
@click.argument("file", default="-", type=flags.FILE)
@click.option("--out", "--output", "-o", type=flags.FILE, metavar="FILE", help="Default: standard output.")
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
@with_usual_game_for_files
def command(
    file: Path, out: Path | None, kind: str | None, force: bool, as_json: bool, **keywords: Any
) -> None:
    """Advise on every hand of a file, or of standard input.

    The file is a workbook, CSV, TSV, JSON, Parquet, PBN or one hand a line. Beside a column named hand it
    may have columns named after the flags of advise, and one named chosen for what you really did.

    With --out, a run that was stopped goes on when the same command is repeated.

    \b
    Examples:
      cbsim batch hands.xlsx --out advice.xlsx
      echo Q9753.A4.KQ7.642 | cbsim batch --json
    """
    kind, is_piped = _output_format(kind, as_json, out), str(file) == "-"
    if out:
        check_output(out, force)
    elif not is_text_format(kind) and sys.stdout.isatty():
        raise InputError(f"{kind} is not for a terminal. Add --out FILE.")
    if is_piped and sys.stdin.isatty():
        raise InputError("name a file of hands, or pipe one in.")
    if not is_typed("game"):
        keywords["game"] = keywords["usual"].game
    with ExitStack() as reading:
        stream = sys.stdin.buffer if is_piped else reading.enter_context(open_input(file))
        run = BatchRun(read_hand_table(stream), **keywords)
        try:
            _write_answers(run, kind, out, close_input=reading.close)
        except (KeyboardInterrupt, InputError, OSError) as stop:
            if run.answered and not isinstance(stop, NotReplaced | BrokenPipeError):
                with suppress(OSError):  # the terminal may have gone
                    _show_summary(Page(stderr=True), run, kind, out)
                    shared.warn([f"stopped after {counted(run.answered, 'row')}."])
                if out and not is_stream(out):
                    seed = f" with --seed {run.seed}" if str(keywords["seed"]).lower() == "random" else ""
                    stop.add_note(f"Repeat the command{seed} to go on from there.")
            raise
    _show_summary(Page(stderr=not out), run, kind, out)
    if out and run.resumed and marked(out, "partial").exists():
        Page().say(
            f"{marked(out, 'partial')} is from an earlier run. Delete it unless you have added to it.", "dim"
        )
    if run.failed:
        raise InputError(
            f"{counted(run.failed, 'row')} could not be answered. The first is {run.first_error}"
        )


def _write_answers(run: BatchRun, kind: str, out: Path | None, close_input: Callable[[], None]) -> None:
    with ExitStack() as stack:
        checkpoint = None
        if out and not is_stream(out):
            checkpoint = stack.enter_context(batch_checkpoint(checkpoint_for(out), out))
        rows_show_progress = not out and sys.stdout.isatty()
        rows = stack.enter_context(closing(_with_progress(run, checkpoint, shown=not rows_show_progress)))
        first = list(islice(rows, 1))  # so that a run which fails at once writes nothing
        sink = stack.enter_context(saving(out)) if out else sys.stdout.buffer
        write = stack.enter_context(table_writer(kind, sink, run.columns))
        for row in chain(first, rows):
            write(row)
        close_input()  # the output may now replace the input, which Windows must find closed


def _output_format(given: str | None, as_json: bool, out: Path | None) -> str:
    from_name = out.suffix[1:] if out and out.suffix else "csv"
    kind = (given or ("jsonl" if as_json else from_name)).lower()
    kind = {"json": "jsonl", "ndjson": "jsonl", "txt": "csv"}.get(kind, kind)
    if kind not in TABLE_FORMATS:
        raise unknown("format", kind, TABLE_FORMATS)
    check_writable(kind)
    return kind


def _show_summary(page: Page, run: BatchRun, kind: str, out: Path | None) -> None:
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
    if out and kind in ("csv", "tsv") and not run.is_ascii:
        page.say(
            f"Excel may garble the letters beyond ASCII in {out}. For a workbook, end its name in .xlsx.",
            "dim",
        )
    shared.warn(run.warnings)


def _with_progress(
    run: BatchRun, checkpoint: Checkpoint | None, shown: bool
) -> Generator[dict[str, object], None, None]:
    with shared.progress_bar("Advising") as progress:
        for rows in run.rows(checkpoint):
            yield from rows
            if shown:
                progress(run.answered, 0)

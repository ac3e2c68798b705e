import sys
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click

from cbsim.api.batch import BATCH_DEALS, BATCH_PARTS, BatchRun
from cbsim.cli import flags, shared
from cbsim.errors import InputError, unknown
from cbsim.files import check_output, open_input, replacing, unused_path
from cbsim.formats.hand_files import read_hand_table
from cbsim.formats.table_writers import TABLE_WRITERS
from cbsim.formats.text_files import lines_of
from cbsim.parallel import Progress
from cbsim.report.costs import show_costs
from cbsim.report.terminal import Page
from cbsim.words import counted, listed


@click.command("batch")
@click.argument("file", default="-")
@click.option("--out", "--output", "-o", type=Path, metavar="FILE", help="Default: standard output.")
@click.option(
    "--format", "kind", metavar="|".join(TABLE_WRITERS), help="Default: from the name of --out, or csv."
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
def command(
    file: str, out: Path | None, kind: str | None, force: bool, as_json: bool, **keywords: Any
) -> None:
    """Advise on every hand of a file, or of standard input.

    The file is CSV, TSV, JSON Lines, PBN or one hand a line. Beside a column named hand it may have
    columns named after the flags of advise, and one named chosen for what you really did.

    \b
    Examples:
      cbsim batch hands.csv --out advice.csv
      echo Q9753.A4.KQ7.642 | cbsim batch --json
    """
    kind = _output_format(kind, as_json, out)
    if out:
        check_output(out, force)
    elif kind == "parquet" and sys.stdout.isatty():
        raise InputError("Parquet is not for a terminal. Add --out FILE.")
    if file == "-" and sys.stdin.isatty():
        raise InputError("name a file of hands, or pipe one in.")
    # Unfinished results never take the place of the file named, which may even be the input.
    unfinished = unused_path(out.with_stem(f"{out.stem}.partial")) if out else None
    stops: list[BaseException] = []
    with ExitStack() as stack:
        stream = sys.stdin.buffer if file == "-" else stack.enter_context(open_input(Path(file)))
        run = BatchRun(read_hand_table(lines_of(stream)), **keywords)
        progress = stack.enter_context(shared.progress_bar("Advising"))
        sink = sys.stdout.buffer
        if out and unfinished:
            sink = stack.enter_context(replacing(out, lambda: unfinished if stops else out))
        rows_show_progress = not out and sys.stdout.isatty()
        TABLE_WRITERS[kind](
            sink, run.columns, _until_stopped(run, None if rows_show_progress else progress, stops)
        )
        sink.flush()
    _show_summary(Page(stderr=not out), run, kind)
    if stops:
        kept = f", which are in {unfinished}" if out else ""
        shared.warn([f"stopped after {counted(run.rows, 'row')}{kept}."])
        raise stops[0]
    if run.failed:
        raise InputError(
            f"{counted(run.failed, 'row')} could not be answered. The first is {run.first_error}"
        )


def _output_format(given: str | None, as_json: bool, out: Path | None) -> str:
    from_name = out.suffix[1:] if out and out.suffix else "csv"
    kind = (given or ("jsonl" if as_json else from_name)).lower()
    kind = {"json": "jsonl", "ndjson": "jsonl", "txt": "csv"}.get(kind, kind)
    if kind not in TABLE_WRITERS:
        raise unknown("format", kind, TABLE_WRITERS)
    return kind


def _show_summary(page: Page, run: BatchRun, kind: str) -> None:
    if run.costs.by_kind:
        show_costs(page, run.costs)
    if run.late_keys and kind != "jsonl":
        shared.warn(
            [f"{listed(sorted(run.late_keys))} first appeared too late in the file to become columns."]
        )
    page.say(f"{counted(run.rows, 'row')}; {counted(run.deals, 'deal')} an option; seed {run.seed}.", "dim")
    shared.warn(run.warnings)


def _until_stopped(
    run: BatchRun, progress: Progress | None, stops: list[BaseException]
) -> Iterator[dict[str, object]]:
    """End the rows early, rather than break off the writing, so that those already answered are kept."""
    try:
        for row in run:
            yield row
            if progress:
                progress(run.rows, 0)
    except (KeyboardInterrupt, InputError, ConnectionError) as stop:
        if not run.rows:
            raise
        stops.append(stop)

import sys
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click

from cbsim.cli import shared
from cbsim.engine.pool import Progress
from cbsim.errors import InputError, counted, listed, unknown
from cbsim.files import check_output, lines_of, open_input, replacing, unused
from cbsim.report.costs import show_costs
from cbsim.report.text import Page
from cbsim.studies.batch.run import DEFAULT_DEALS, Batch
from cbsim.studies.batch.sinks import WRITERS
from cbsim.studies.batch.sources import read_source


@click.command("batch")
@click.argument("file", default="-")
@click.option("--out", "--output", "-o", type=Path, metavar="FILE", help="Default: standard output.")
@click.option("--format", "kind", metavar="|".join(WRITERS), help="Default: from the name of --out, or csv.")
@click.option("--all-options", is_flag=True, help="Write a row for every option.")
@click.option("--seat", metavar="1-4|dealer", help="For rows with no seat and no calls.")
@shared.turned_flag
@shared.direction_flag
@shared.force_flag
@shared.objective_flag
@shared.policy_flags
@shared.rule_flags
@shared.deals_flag("Deals for each option of each row.", str(DEFAULT_DEALS))
@shared.run_flags
@shared.scheduler_flag
@shared.json_flag
def command(
    file: str, out: Path | None, kind: str | None, force: bool, as_json: bool, **settings: Any
) -> None:
    """Advise on every hand of a file, or of standard input.

    The file is CSV, TSV, JSON Lines, PBN or one hand a line. Beside a column named hand it may have
    columns named after the flags of advise, and one named chosen for what you really did.

    \b
    Examples:
      cbsim batch hands.csv --out advice.csv
      echo Q9753.A4.KQ7.642 | cbsim batch --json
    """
    kind = (kind or ("jsonl" if as_json else out.suffix[1:] if out and out.suffix else "csv")).lower()
    kind = {"json": "jsonl", "ndjson": "jsonl", "txt": "csv"}.get(kind, kind)
    if kind not in WRITERS:
        raise unknown("format", kind, WRITERS)
    if out:
        check_output(out, force)
    elif kind == "parquet" and sys.stdout.isatty():
        raise InputError("Parquet is not for a terminal. Add --out FILE.")
    if file == "-" and sys.stdin.isatty():
        raise InputError("name a file of hands, or pipe one in.")
    # Unfinished results never take the place of the file named, which may even be the input.
    partial = unused(out.with_stem(f"{out.stem}.partial")) if out else Path()
    stops: list[BaseException] = []
    with nullcontext(sys.stdin.buffer) if file == "-" else open_input(Path(file)) as stream:
        run = Batch(read_source(lines_of(stream)), **settings)
        with (
            shared.progress_bar("Advising") as progress,
            replacing(out, lambda: partial if stops else out)
            if out
            else nullcontext(sys.stdout.buffer) as sink,
        ):
            quiet = not out and sys.stdout.isatty()  # the rows themselves show the progress
            WRITERS[kind](sink, run.columns, _until_stopped(run, None if quiet else progress, stops))
            sink.flush()
    page = Page(stderr=not out)
    if run.costs:
        show_costs(page, run.costs)
    if run.late_keys and kind != "jsonl":
        shared.warn(
            [f"{listed(sorted(run.late_keys))} first appeared too late in the file to become columns."]
        )
    page.say(f"{counted(run.rows, 'row')}; {counted(run.deals, 'deal')} an option; seed {run.seed}.", "dim")
    shared.warn(run.warnings)
    if stops:
        shared.warn(
            [f"stopped after {counted(run.rows, 'row')}{f', which are in {partial}' if out else ''}."]
        )
        raise stops[0]
    if run.failed:
        raise InputError(
            f"{counted(run.failed, 'row')} could not be answered. The first is {run.first_error}"
        )


def _until_stopped(
    run: Batch, progress: Progress | None, stops: list[BaseException]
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

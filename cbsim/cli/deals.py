"""`cbsim deals`: a table with a row for each deal played out."""

from pathlib import Path
from typing import Any

import click

from cbsim.cli import flags, shared
from cbsim.cli.output import may_print_results, name_of_output, out_flag
from cbsim.cli.usual import with_usual_game
from cbsim.formats.table_writers import TABLE_FORMATS
from cbsim.plumbing.saving import reserve_output
from cbsim.runs.row_file import RowFile, read_format
from cbsim.studies.odds.deal_rows import DEFAULT_DEALS, DealRows
from cbsim.studies.odds.source import read_source
from cbsim.words import counted


@click.command("deals")
@click.argument("hand", nargs=-1)
@click.option("--of", multiple=True, metavar="EXPR", help="Add a column for this expression. Repeatable.")
@flags.choose_flag
@flags.position_flags
@out_flag("Ends in .csv, .tsv, .jsonl, .xlsx or .parquet. Default: standard output.", default="-")
@click.option("--format", "kind", metavar="|".join(TABLE_FORMATS), help="Default: from the name of --out.")
@flags.force_flag
@flags.policy_flags
@flags.rule_flags
@flags.deals_flag(f"How many deals that fit. Default: {DEFAULT_DEALS:,}.")
@flags.run_flags
@may_print_results("out")
@with_usual_game
def command(
    hand: tuple[str, ...], of: tuple[str, ...], out: Path, kind: str | None, force: bool, **keywords: Any
) -> None:
    """Play deals out, and write a row for each.

    A row has each seat's hand, call, tricks and score. Weigh the rows by their weight when you average them.

    \b
    Examples:
      cbsim deals Q9753.A4.KQ7.642 --deals 100k --out deals.parquet
      cbsim deals --game spades --where "spades == 0" --of longest --out void.csv
    """
    kind, source = read_format(kind, out, TABLE_FORMATS), read_source(hand, **keywords)
    table = DealRows(source, of)
    shared.warn(source.position.hand.warnings)
    with reserve_output(out, replace=force) as output, shared.progress_bar("Playing out") as progress:
        RowFile(output, kind).write(table.pieces(progress), table.columns)
    shared.say(
        f"Wrote {counted(source.found, 'deal')} to {name_of_output(out)}; seed {source.settings.seed}."
    )

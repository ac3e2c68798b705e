"""`cbsim chart`: one chart, of a hand's advice, a heat map or holdings."""

from pathlib import Path
from typing import Any

import click

from cbsim.cli import flags, shared
from cbsim.cli.output import may_print_results, name_of_output, out_flag
from cbsim.cli.usual import with_usual_game
from cbsim.rules.numbers import read_seed
from cbsim.studies.chart import chart


@click.command("chart")
@click.argument("hand", nargs=-1)
@click.option(
    "--by",
    metavar="X,Y",
    help="A heat map by two expressions, such as spades, aces + kings, longest, seat or calls.",
)
@click.option("--holdings", is_flag=True, help="The tricks that each holding is worth.")
@out_flag("PNG, SVG or PDF, or - for a PNG on standard output. Default: chart.png.", default="chart.png")
@flags.force_flag
@flags.question_flags
@flags.policy_flags
@flags.rule_flags
@flags.deals_flag("Deals for each option, cell or holding.")
@flags.run_flags
@flags.json_flag
@may_print_results("out", is_text=False)
@with_usual_game
def command(
    hand: tuple[str, ...], by: str | None, holdings: bool, out: Path, as_json: bool, **keywords: Any
) -> None:
    """Draw what each option is worth: for one hand, across kinds of hand, or for holdings.

    \b
    Examples:
      cbsim chart Q9753.A4.KQ7.642 --out hand.svg
      cbsim chart --by spades,aces
      cbsim chart --game euchre --by "trumps,seat" --where "aces == 0"
      cbsim chart --holdings --out holdings.pdf
    """
    seed = read_seed(keywords.pop("seed"))
    with shared.progress_bar("Playing out") as progress:
        figure = chart(hand, by=by, holdings=holdings, out=out, seed=seed, progress=progress, **keywords)
    if as_json:
        shared.print_json(
            {"format": 1, "chart": str(out), "seed": seed, "rows": shared.rows_in(figure.table)}
        )
    else:
        shared.say(f"Wrote {name_of_output(out)}; seed {seed}.")

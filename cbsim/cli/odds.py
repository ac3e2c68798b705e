"""`cbsim odds`: the chance, or the distribution, of anything about a deal."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from cbsim.cli import flags, shared
from cbsim.cli.output import may_print_results
from cbsim.cli.usual import with_usual_game
from cbsim.plumbing.parallel import Progress
from cbsim.studies.odds.result import Odds
from cbsim.studies.odds.run import find_odds
from cbsim.studies.odds.source import read_source


@click.command("odds")
@click.argument("hand", nargs=-1)
@click.option(
    "--of", multiple=True, metavar="EXPR", help="What to find the chance or the mean of. Repeatable."
)
@click.option("--by", multiple=True, metavar="EXPR", help="Give it for each value of this.")
@flags.choose_flag
@flags.position_flags
@click.option("--plot", type=flags.FILE, metavar="FILE", help="Also draw the chart, as PNG, SVG or PDF.")
@flags.force_flag
@flags.policy_flags
@flags.rule_flags
@flags.deals_flag("How many deals that fit. Default: 10M if none need be played, and otherwise up to 200k.")
@flags.run_flags
@flags.json_flag
@may_print_results("plot", is_text=False)
@with_usual_game
def command(
    hand: tuple[str, ...],
    of: tuple[str, ...],
    by: tuple[str, ...],
    plot: Path | None,
    force: bool,
    as_json: bool,
    **keywords: Any,
) -> None:
    """Find the chance of anything, from any position or from none.

    An expression has names such as spades, aces, longest, call, tricks, made and score. Each is about you,
    unless it begins with a seat: next, across, partner, prev, seat1, us or them.

    \b
    Examples:
      cbsim odds Q9753.A4.KQ7.642 --of "max(next.spades, across.spades, prev.spades) <= 3"
      cbsim odds Q9753.A4.KQ7.642 --of tricks --of made --choose 4
      cbsim odds --where "spades >= 6 and aces == 0" --of tricks --by voids
      cbsim odds --game hearts --of moon --by '"AH KH" in me'
    """

    def work(progress: Progress) -> Odds:
        return find_odds(read_source(hand, **keywords), of, by, progress)

    run = partial(shared.run_and_print, "Dealing", work, Odds.document, as_json)
    if not plot:
        run()
        return
    from cbsim.present.chart_files import chart_file  # matplotlib is slow to import

    with chart_file(plot, force) as save:
        save(run().plot())

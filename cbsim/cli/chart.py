from pathlib import Path
from typing import Any

import click

from cbsim.advice.advise import advise
from cbsim.advice.reading import FLAGS
from cbsim.cli import shared
from cbsim.errors import InputError
from cbsim.games.policies import read_policy
from cbsim.games.registry import load_game
from cbsim.notation.numbers import read_deals, read_list, read_seed, read_threads
from cbsim.report.charts import heat_map, holdings_chart
from cbsim.report.figures import check_chart_path, save_chart
from cbsim.report.hand_chart import hand_chart
from cbsim.studies.kinds.base import Study
from cbsim.studies.kinds.heatmap import FEATURES, read_features
from cbsim.studies.kinds.registry import KINDS, check_game, run_study

FOR_A_HAND = (*FLAGS, "objective", "only")


@click.command("chart")
@click.argument("hand", nargs=-1)
@click.option("--by", metavar="X,Y", help=f"A heat map by two of: {', '.join(FEATURES)}.")
@click.option("--holdings", is_flag=True, help="The tricks that each holding is worth.")
@click.option(
    "--out",
    "--output",
    "-o",
    default="chart.png",
    type=Path,
    metavar="FILE",
    help="PNG, SVG or PDF. Default: chart.png.",
)
@shared.position_flags
@shared.policy_flags
@shared.rule_flags
@shared.deals_flag("Deals for each call, cell or holding.")
@shared.run_flags
@shared.json_flag
def command(
    hand: tuple[str, ...], by: str | None, holdings: bool, out: Path, as_json: bool, **settings: Any
) -> None:
    """Draw call values: for one hand, across kinds of hand, or for holdings.

    \b
    Examples:
      cbsim chart Q9753.A4.KQ7.642 --out hand.svg
      cbsim chart --by spades,aces
      cbsim chart --holdings --out holdings.pdf
    """
    if bool(hand) + (by is not None) + holdings != 1:
        raise InputError("give one of a hand, --by spades,aces or --holdings.")
    check_chart_path(out)
    with shared.progress_bar("Playing out") as progress:
        if hand:
            advice = advise(hand, progress=progress, **settings)
            shared.warn(advice.warnings)
            figure, table, seed = hand_chart(advice), advice.table, advice.seed
        else:
            study = _study(by, settings)
            table, seed = run_study(study, read_threads(settings["threads"]), progress), study.seed
            figure = (holdings_chart if holdings else heat_map)(study, table)
    save_chart(figure, out)
    if as_json:
        shared.print_json(
            {
                "format": 1,
                "chart": str(out),
                "seed": seed,
                "rows": shared.rows_in(table),
            }
        )
    else:
        click.echo(f"Wrote {out}; seed {seed}.")


def _study(by: str | None, settings: dict[str, Any]) -> Study:
    for flag in FOR_A_HAND:
        if settings[flag]:
            raise InputError(f"--{flag} applies only to the chart of one hand.")
    kind, game = (
        "holdings" if by is None else "heatmap",
        load_game(settings["game"], settings["rules"], settings["rule"]),
    )
    check_game(kind, game)
    me, opponents = (read_policy(game, settings[side]).name for side in ("me", "opponents"))
    deals = read_deals(settings["deals"] or KINDS[kind].deals)
    features = () if by is None else read_features(read_list(by))
    return Study(kind, kind, deals, read_seed(settings["seed"]), (game,), (me,), (opponents,), by=features)

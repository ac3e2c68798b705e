from pathlib import Path
from typing import Any

import click

from cbsim.api.advise import evaluate_request
from cbsim.cli import flags, shared
from cbsim.core.numbers import read_deals, read_list, read_seed, read_threads
from cbsim.core.position import PARTS
from cbsim.errors import InputError
from cbsim.experiments.studies.base import Study
from cbsim.experiments.studies.callbreak.heatmap import HEATMAP_AXES, read_axes
from cbsim.experiments.studies.registry import STUDY_KINDS, check_study_game, run_study
from cbsim.games.named_policies import name_of_opponents, read_table
from cbsim.games.registry import load_game
from cbsim.report.figures import check_chart_path, save_chart
from cbsim.report.hand_chart import hand_chart
from cbsim.report.study_charts import heat_map, holdings_chart

_FLAGS_FOR_A_HAND = (*PARTS, "objective", "only")


@click.command("chart")
@click.argument("hand", nargs=-1)
@click.option("--by", metavar="X,Y", help=f"A heat map by two of: {', '.join(HEATMAP_AXES)}.")
@click.option("--holdings", is_flag=True, help="The tricks that each holding is worth.")
@click.option(
    "--out",
    "--output",
    "-o",
    default="chart.png",
    type=flags.FILE,
    metavar="FILE",
    help="PNG, SVG or PDF. Default: chart.png.",
)
@flags.question_flags
@flags.policy_flags
@flags.rule_flags
@flags.deals_flag("Deals for each call, cell or holding.")
@flags.run_flags
@flags.json_flag
def command(
    hand: tuple[str, ...], by: str | None, holdings: bool, out: Path, as_json: bool, **keywords: Any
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
            evaluation = evaluate_request(hand, progress=progress, **keywords)
            shared.warn(evaluation.warnings)
            figure, table, seed = hand_chart(evaluation), evaluation.table(), evaluation.seed
        else:
            study = _study(by, keywords)
            table = run_study(study, read_threads(keywords["threads"]), progress)
            seed = study.seed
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


def _study(by: str | None, keywords: dict[str, Any]) -> Study:
    for flag in _FLAGS_FOR_A_HAND:
        if keywords[flag]:
            raise InputError(f"--{flag} applies only to the chart of one hand.")
    kind = "holdings" if by is None else "heatmap"
    game = load_game(keywords["game"], keywords["rules"], keywords["rule"])
    check_study_game(kind, game)
    table = read_table(game, keywords["me"], keywords["opponents"])
    me, opponents = table[0].name, name_of_opponents(table)
    deals = read_deals(keywords["deals"] or STUDY_KINDS[kind].default_deals)
    axes = () if by is None else read_axes(read_list(by))
    return Study(kind, kind, deals, read_seed(keywords["seed"]), (game,), (me,), (opponents,), by=axes)

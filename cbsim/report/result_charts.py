"""The charts of a review, an arena and a ladder."""

from collections import Counter
from collections.abc import Iterable

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import NDArray

from cbsim.experiments.arena_result import ArenaFigures
from cbsim.experiments.judging import EVERY_LEVEL
from cbsim.experiments.ratings import LadderFigures
from cbsim.experiments.review import FEWEST_DEALS, Findings
from cbsim.games.game import Game
from cbsim.report.figures import BLUE, GREY, ORANGE, SKY, Chart, new_figure, tidy
from cbsim.report.ladder import confidence_of
from cbsim.search.statistics import Z_95
from cbsim.words import counted

MOST_KINDS, MOST_PLAYERS = 10, 8
FEWEST_ROWS = 4  # room is left for so many bars, or a single one would fill the chart


def review_chart(findings: Findings) -> Chart:
    note = f"{findings.game}; {counted(len(findings.deals), 'deal')}; seed {findings.seed}."
    figure = new_figure(9.5, 4.4, "What the decisions cost", note)
    left, right = figure.subplots(1, 2)
    by_kind: Counter[str] = Counter()
    for summary in findings.summaries:
        by_kind.update({each.kind.capitalize(): each.loss for each in summary.mistakes})
    kinds = dict(by_kind.most_common(MOST_KINDS))
    _draw_bars(left, list(kinds), list(kinds.values()), [BLUE] * len(kinds))
    tidy(left, "Points lost", title="By kind of mistake", grid="x")
    if not kinds:
        _say_instead(left, "No decision was clearly costly.")
    _draw_losses_a_deal(right, findings)
    figure.table = pd.DataFrame(kinds.items(), columns=["kind", "loss"])
    return figure


def _draw_losses_a_deal(axes: Axes, findings: Findings) -> None:
    finished = [summary for summary in findings.summaries if summary.loss_per_deal_interval]
    players = sorted(finished, key=lambda summary: -summary.finished_deals)[:MOST_PLAYERS]
    deals = [summary.finished_deals for summary in players]
    levels = {
        f"Level: {level}": float(np.average([summary.levels[level] for summary in players], weights=deals))
        for level in (EVERY_LEVEL if players else ())
    }
    losses = [summary.loss_per_deal or 0.0 for summary in players]
    intervals = [
        summary.loss_per_deal_interval or (loss, loss) for summary, loss in zip(players, losses, strict=True)
    ]
    errors = [(loss - low, high - loss) for loss, (low, high) in zip(losses, intervals, strict=True)]
    _draw_bars(
        axes,
        [*(summary.name for summary in players), *levels],
        [*losses, *levels.values()],
        [ORANGE] * len(players) + [SKY] * len(levels),
        errors + [(0, 0)] * len(levels),
    )
    tidy(
        axes,
        "Points lost a deal, with 95% intervals",
        title="Beside each level in the same positions",
        grid="x",
    )
    if not players:
        _say_instead(axes, f"This needs {FEWEST_DEALS} finished deals.")


def _say_instead(axes: Axes, text: str) -> None:
    axes.set_axis_off()
    axes.text(0.5, 0.5, text, ha="center", color=GREY, transform=axes.transAxes)


def arena_chart(game: Game, result: ArenaFigures) -> Chart:
    note = f"{game}; {counted(result.deals, 'deal')}, each played from every seat; seed {result.seed}."
    figure = new_figure(7.5, 3.2, "Margin over the others", note)
    errors = np.nan_to_num([Z_95 * player.margin_stderr for player in result.players], posinf=0)
    _draw_either_way(figure, [(player.name, player.margin) for player in result.players], errors, "95%")
    figure.table = result.table
    return figure


def ladder_chart(game: Game, result: LadderFigures) -> Chart:
    note = f"{game}; {counted(result.deals, 'deal')}, each played twice by each pair; seed {result.seed}."
    players = result.players
    figure = new_figure(7.5, 2 + 0.3 * max(len(players), FEWEST_ROWS), "Rating above the field's mean", note)
    errors = np.nan_to_num([player.high - player.rating for player in players], posinf=0)
    _draw_either_way(
        figure, [(player.name, player.rating) for player in players], errors, confidence_of(result)
    )
    figure.table = result.table
    return figure


def _draw_either_way(
    figure: Chart, bars: Iterable[tuple[str, float]], errors: NDArray[np.float64], confidence: str
) -> None:
    axes, (names, values) = figure.subplots(), zip(*bars, strict=True)
    _draw_bars(axes, list(names), list(values), [BLUE] * len(names), [(error, error) for error in errors])
    axes.axvline(0, color=GREY, linewidth=0.8)
    tidy(axes, f"Points a deal, with {confidence} intervals", grid="x")


def _draw_bars(
    axes: Axes,
    names: list[str],
    values: list[float],
    colours: list[str],
    errors: list[tuple[float, float]] | None = None,
) -> None:
    bars = axes.barh(range(len(names)), values, color=colours, xerr=np.transpose(errors) if errors else None)
    axes.set_yticks(range(len(names)), names, parse_math=False)
    axes.bar_label(bars, [f"{value:z.2f}" for value in values], padding=3, fontsize=8)
    axes.set_ylim(max(len(names), FEWEST_ROWS) - 0.4, -0.6)
    axes.margins(x=0.15)

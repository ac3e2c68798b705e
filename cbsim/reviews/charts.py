"""The chart of a review: points lost by kind of mistake, and by each player and each level of skill."""

from collections import Counter

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from cbsim.present.charts import BLUE, GREY, ORANGE, SKY, Chart, draw_bars, new_figure, tidy
from cbsim.reviews.documents import how_reviewed
from cbsim.reviews.findings import FEWEST_DEALS, Findings
from cbsim.reviews.judging import EVERY_LEVEL

MOST_KINDS, MOST_PLAYERS = 10, 8  # more bars than these would not fit the figure


def review_chart(findings: Findings) -> Chart:
    figure = new_figure(9.5, 4.4, "What the decisions cost", how_reviewed(findings))
    left, right = figure.subplots(1, 2)
    by_kind: Counter[str] = Counter()
    for summary in findings.summaries:
        by_kind.update({each.kind.capitalize(): each.loss for each in summary.mistakes})
    kinds = dict(by_kind.most_common(MOST_KINDS))
    draw_bars(left, list(kinds), list(kinds.values()), [BLUE] * len(kinds))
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
    # Each level was tried in every player's positions, so its bar is the mean over all their deals.
    levels = {
        f"Level: {level}": float(np.average([summary.levels[level] for summary in players], weights=deals))
        for level in (EVERY_LEVEL if players else ())
    }
    losses = [summary.loss_per_deal or 0.0 for summary in players]
    intervals = filter(None, (summary.loss_per_deal_interval for summary in players))
    errors = [(loss - low, high - loss) for loss, (low, high) in zip(losses, intervals, strict=True)]
    draw_bars(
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

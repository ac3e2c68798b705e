"""The charts of studies."""

import textwrap
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cbsim.present.charts import BLUE, GREY, ORANGE, SKY, Chart, new_figure, tidy
from cbsim.studies.kinds.base import Study
from cbsim.studies.kinds.callbreak.heatmap import HEATMAP_AXES
from cbsim.words import counted

FEW_DEALS_TO_CHART = 200  # deals: rarer groups are left off the chart of tricks
_PLAIN_POINTS, _PLAIN_CHANCE = 2, 25  # gains from ordering up that need no darker colour; the second is in %


def method_note(study: Study, unit: str) -> str:
    """Return the line that says how a study was run. `unit` is what its number of deals counts."""
    table = f"{study.players[0]} against {study.opponents[0]}"
    return f"{study.game}; {table}; {study.deals:,} {unit}; seed {study.seed}."


def _draw_grid(
    figure: Figure,
    grid: pd.DataFrame,
    labels: pd.DataFrame,
    legend: str,
    place: tuple[int, int, int],
    limit: float = 0,
) -> Axes:
    """Draw a grid of colours with a label in each cell. `place` is its panel's rows, columns and number.

    With a `limit`, gains and losses have two colours, which are at their darkest from that size on.
    """
    diverging = limit > 0
    axes = figure.add_subplot(*place)
    image = axes.imshow(
        grid.to_numpy(float), colormaps["PuOr_r" if diverging else "cividis"], origin="lower", aspect="auto"
    )
    if diverging:
        image.set_clim(-limit, limit)
    for (row, column), value in np.ndenumerate(grid.to_numpy(float)):
        if np.isnan(value):
            continue
        is_dark = abs(value) > 0.7 * limit if diverging else value < sum(image.get_clim()) / 2
        label, colour = str(labels.iat[row, column]), "white" if is_dark else "black"
        axes.text(column, row, label, ha="center", va="center", color=colour, fontsize=8 if diverging else 9)
    axes.set_xticks(range(grid.shape[1]), map(str, grid.columns))
    axes.set_yticks(range(grid.shape[0]), map(str, grid.index))
    axes.set(xlabel=str(grid.columns.name), ylabel=str(grid.index.name))
    axes.spines[:].set_visible(False)
    if legend:
        figure.colorbar(image, label=legend)
    return axes


def heat_map(study: Study, table: pd.DataFrame) -> Chart:
    across, up = study.by
    close = table["too_close"].fillna("") != ""
    label = (
        "call "
        + table["best"].astype(str)
        + np.where(close, "*", "")
        + table["expected_score"].map("\n{:+z.1f}".format)
    )
    cells = (
        table.assign(label=label)
        .set_index([up, across])
        .rename_axis([HEATMAP_AXES[up].label, HEATMAP_AXES[across].label])
    )
    grid, labels = cells["expected_score"].unstack(), cells["label"].unstack()
    error = table["expected_score_stderr"].max()
    note = f"Blank cells cannot happen. * Another call is as good. Standard errors are at most ±{error:.2f}. "
    title = "The best call, knowing only these two things, and its score"
    figure = new_figure(
        max(0.75 * grid.shape[1] + 2.2, 7.5),
        0.52 * grid.shape[0] + 2,
        title,
        note + method_note(study, "deals a cell"),
    )
    _draw_grid(figure, grid, labels, "Expected score", (1, 1, 1))
    return figure


def order_up_chart(study: Study, table: pd.DataFrame) -> Figure:
    holdings = list(dict.fromkeys(table["trumps"]))
    objective = table["objective"].iloc[0]
    is_chance = objective == "win"
    if is_chance:
        table = table.assign(gain=100 * table["gain"], gain_stderr=100 * table["gain_stderr"])
    gained = "percentage points of the chance of finishing first" if is_chance else f"points of {objective}"
    given = "".join(f"{name.capitalize()} {value}. " for name, value in study.position if name != "turned")
    note = (
        "R and L are the right and left bowers; the other cards are random. "
        f"Each figure is the {gained} gained by not passing, with a standard error of at most "
        f"±{table['gain_stderr'].max():.2f}. Earlier seats have passed. {given}"
    )
    title = f"When to order up the {table['turned'].iloc[0]}"
    figure = new_figure(11, 0.27 * len(holdings) + 2.2, title, note + method_note(study, "deals a cell"))
    words = table["best"].map({"pass": "pass", "order": "order", "order-alone": "alone"})
    cells = table.assign(label=words + table["gain"].map(" {:+z.1f}".format)).set_index(
        ["side_aces", "trumps", "seat"]
    )
    panels = sorted(set(table["side_aces"]))
    for place, aces in enumerate(panels, 1):
        grid, labels = (cells[name].xs(aces).unstack().reindex(holdings) for name in ("gain", "label"))
        grid = grid.rename(columns={4: "dealer"}).rename_axis(
            index="Trumps held" if place == 1 else "", columns="Seat"
        )
        axes = _draw_grid(
            figure,
            grid,
            labels,
            "",
            (1, len(panels), place),
            limit=_PLAIN_CHANCE if is_chance else _PLAIN_POINTS,
        )
        axes.set_title(f"With {counted(aces, 'side ace')}", fontsize=10)
    return figure


def tricks_chart(study: Study, table: pd.DataFrame) -> Figure:
    note = f"Each column adds up to 100%. Blank is under 0.5%. {method_note(study, 'deals')}"
    figure = new_figure(11, 5.2, "The chance of taking each number of tricks, in percent", note)
    for place, (by, label) in enumerate({"call": "Call", "seat": "Seat", "spades": "Spades held"}.items(), 1):
        rows = table[table["by"] == by]
        rows = rows[
            rows.groupby("value")["deals"].transform("sum") >= min(FEW_DEALS_TO_CHART, rows["deals"].max())
        ]
        grid = (
            rows.pivot_table("chance", "tricks", "value")
            .reindex(range(13))
            .rename_axis(index="Tricks taken", columns=label)
        )
        _draw_grid(
            figure,
            grid.where(grid >= 0.005),
            grid.map(lambda chance: f"{100 * chance:.0f}"),
            "",
            (1, 3, place),
        )
    return figure


def holdings_chart(study: Study, table: pd.DataFrame) -> Chart:
    holdings = list(dict.fromkeys(table["holding"]))
    note = (
        "The holding is the whole suit, and the rest of the hand is random; x is two to nine. "
        "A ruff counts here for the suit ruffed, and also for spades. "
    )
    figure = new_figure(
        9.5,
        0.25 * len(holdings) + 2.2,
        "The tricks that a holding takes",
        note + method_note(study, "deals each"),
    )
    panels = figure.subplots(1, 2, sharex=True, sharey=True)
    for axes, (suit, title) in zip(
        panels, {"spades": "In spades", "side": "In a side suit"}.items(), strict=True
    ):
        rows = table[table["suit"] == suit]
        places = [holdings.index(holding) for holding in rows["holding"]]
        ruffs = rows["ruffs"].fillna(0)
        axes.barh(places, rows["tricks"] - ruffs, color=BLUE, label="With its own cards")
        errors = rows["tricks_stderr"].fillna(0)
        bars = axes.barh(
            places,
            ruffs,
            left=rows["tricks"] - ruffs,
            xerr=errors,
            color=ORANGE,
            hatch="///",
            label="By ruffing",
        )
        axes.bar_label(bars, rows["tricks"].map("{:z.2f}".format), padding=3, fontsize=8)
        tidy(axes, "Tricks, ± one standard error", title=title, grid="x")
    panels[0].set_yticks(range(len(holdings)), holdings)
    panels[0].set(
        ylabel="Holding", ylim=(len(holdings) - 0.4, -0.6), xlim=(0, 1.15 * table["tricks"].max() + 0.1)
    )
    figure.legend(
        *panels[1].get_legend_handles_labels(), loc="outside upper right", frameon=False, fontsize=8
    )
    return figure


def intervals_chart(
    title: str, note: str, labels: Sequence[str], table: pd.DataFrame, figures: Mapping[str, str]
) -> Figure:
    """Return bars with one row for each label, and one panel for each figure."""
    labels = [textwrap.fill(textwrap.shorten(label, 90) or label[:90], 45) for label in labels]
    height = (0.42 if any("\n" in label for label in labels) else 0.3) * len(labels) + 1.8
    figure = new_figure(4 + 3 * len(figures), height, title, f"Error bars are one standard error. {note}")
    panels = figure.subplots(1, len(figures), sharey=True, squeeze=False)[0]
    for axes, (column, label) in zip(panels, figures.items(), strict=True):
        errors = table[f"{column}_stderr"].replace(np.inf, np.nan).fillna(0)
        axes.barh(range(len(labels)), table[column], xerr=errors, color=SKY, height=0.6, capsize=2)
        axes.axvline(0, color=GREY, linewidth=0.8)
        axes.locator_params(axis="x", nbins=5)
        tidy(axes, label, grid="x")
    panels[0].set_yticks(range(len(labels)), labels, parse_math=False)
    panels[0].set_ylim(len(labels) - 0.4, -0.6)
    return figure

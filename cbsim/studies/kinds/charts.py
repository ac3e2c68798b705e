"""The two charts that several kinds of study draw: a grid of coloured cells, and bars with their errors."""

import textwrap
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cbsim.present.charts import GREY, SKY, new_figure, tidy


def draw_grid(
    figure: Figure,
    grid: pd.DataFrame,
    labels: pd.DataFrame,
    legend: str,
    place: tuple[int, int, int],
    limit: float = 0,
) -> Axes:
    """Add a panel that colours each cell of `grid` by its value, and writes its label in it.

    `place` is the panel's rows, columns and number, as for `add_subplot`. Any `legend` labels a colour bar.
    With a `limit`, gains and losses get different colours, which are darkest from that size on.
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


def bar_chart(
    title: str, note: str, labels: Sequence[str], table: pd.DataFrame, figures: Mapping[str, str]
) -> Figure:
    """Return horizontal bars with error bars: one for each of the table's rows, which have these labels.

    `figures` has the columns to draw, a panel for each, with their headings.
    """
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

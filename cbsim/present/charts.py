"""What every matplotlib chart shares: its colours, its frame, and rendering it to PNG, SVG or PDF.

Each feature draws its own charts with these. matplotlib is slow to import, so import this module only where a
chart is asked for.
"""

import io
import logging
import textwrap
import warnings
from typing import TYPE_CHECKING, Self

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import findfont, fontManager, get_font
from matplotlib.text import Text

from cbsim.errors import Notice
from cbsim.words import quoted

if TYPE_CHECKING:
    import pandas as pd

# From Okabe and Ito's palette for colour-blind readers.
BLUE, ORANGE, SKY, GREY = "#0072B2", "#E69F00", "#56B4E9", "#666666"
# Each format, with the metadata to leave out so that the same chart always gives the same bytes.
CHART_FORMATS = {"png": {"Software": None}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}

# A font that is borrowed for a few letters may have no bold, which is not worth a line on the terminal.
logging.getLogger("matplotlib.font_manager").addFilter(
    lambda record: "font weight" not in record.getMessage()
)


class Chart(Figure):
    """A matplotlib figure that a notebook shows without pyplot. `table` has the figures behind it."""

    table: "pd.DataFrame"

    def plot(self) -> Self:
        """Return the chart itself, so that `plot()` works on a chart as it does on any other result."""
        return self

    def _repr_png_(self) -> bytes:
        return rendered(self, "png")


def new_figure(width: float, height: float, title: str, note: str) -> Chart:
    """Return an empty chart of this size in inches, with a title above it and a small note below."""
    figure = Chart((width, height), dpi=110, layout="constrained")
    figure.suptitle(textwrap.fill(title, int(8 * width)), fontweight="bold", parse_math=False)
    figure.supxlabel(textwrap.fill(note, int(14 * width)), fontsize=8, color=GREY, parse_math=False)
    return figure


def tidy(axes: Axes, xlabel: str = "", ylabel: str = "", title: str = "", grid: str = "y") -> None:
    """Label the axes, and give them the shared look: no box, and faint grid lines on one axis."""
    axes.set(xlabel=xlabel, ylabel=ylabel, axisbelow=True)
    axes.set_title(title, fontsize=10, parse_math=False)
    axes.spines[["top", "right"]].set_visible(False)
    (axes.yaxis if grid == "y" else axes.xaxis).grid(color="#E4E4E4")


def _find_fonts_for(figure: Figure) -> None:
    """Add this machine's fonts to any text that has letters beyond the usual font's, such as Devanagari."""
    lacking: set[str] = set()
    for text in figure.findobj(Text):
        missing = {
            letter
            for letter in text.get_text()
            if letter.isprintable() and not _has(findfont(text.get_fontproperties()), letter)
        }
        for font in sorted(fontManager.ttflist, key=lambda font: font.fname) if missing else ():
            if "last resort" not in font.name.lower() and (
                found := {letter for letter in missing if _has(font.fname, letter)}
            ):
                text.set_fontfamily([*text.get_fontfamily(), font.name])
                missing -= found
        lacking |= missing
    if lacking:
        letters = quoted("".join(sorted(lacking)))
        warnings.warn(f"no font was found for {letters}, so a chart shows boxes there.", Notice, stacklevel=1)


def _has(font: str, letter: str) -> bool:
    try:
        return bool(get_font(font).get_char_index(ord(letter)))
    except (OSError, RuntimeError):  # a font that is damaged, or has been removed
        return False


def rendered(figure: Figure, kind: str) -> bytes:
    """Return a chart's file, with no date or random id in it, so that the same chart gives the same bytes."""
    data = io.BytesIO()
    _find_fonts_for(figure)
    with rc_context({"svg.hashsalt": "cbsim"}), warnings.catch_warnings():
        # `_find_fonts_for` has already warned of missing letters, once for the whole chart.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure.savefig(data, format=kind, metadata=CHART_FORMATS[kind])
    return data.getvalue()


FEWEST_ROWS = 4  # room is left for this many bars, since otherwise a single one would fill the chart


def draw_bars(
    axes: Axes,
    names: list[str],
    values: list[float],
    colours: list[str],
    errors: list[tuple[float, float]] | None = None,
) -> None:
    """Draw a labelled horizontal bar for each name. `errors` has each error bar's length below and above."""
    bars = axes.barh(range(len(names)), values, color=colours, xerr=np.transpose(errors) if errors else None)
    axes.set_yticks(range(len(names)), names, parse_math=False)
    axes.bar_label(bars, [f"{value:z.2f}" for value in values], padding=3, fontsize=8)
    axes.set_ylim(max(len(names), FEWEST_ROWS) - 0.4, -0.6)
    axes.margins(x=0.15)

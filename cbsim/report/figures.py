"""The look of every chart, and saving one."""

import io
import textwrap
from pathlib import Path

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cbsim.errors import InputError
from cbsim.files import check_output, write_atomically

# From Okabe and Ito's palette for colour-blind readers.
BLUE, ORANGE, SKY, GREY = "#0072B2", "#E69F00", "#56B4E9", "#666666"
# Each format, with the metadata to leave out.
CHART_FORMATS = {"png": {"Software": None}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}


def new_figure(width: float, height: float, title: str, note: str) -> Figure:
    figure = Figure((width, height), dpi=110, layout="constrained")
    figure.suptitle(textwrap.fill(title, int(8 * width)), fontweight="bold", parse_math=False)
    figure.supxlabel(textwrap.fill(note, int(14 * width)), fontsize=8, color=GREY, parse_math=False)
    return figure


def tidy(axes: Axes, xlabel: str = "", ylabel: str = "", title: str = "", grid: str = "y") -> None:
    axes.set(xlabel=xlabel, ylabel=ylabel, axisbelow=True)
    axes.set_title(title, fontsize=10, parse_math=False)
    axes.spines[["top", "right"]].set_visible(False)
    (axes.yaxis if grid == "y" else axes.xaxis).grid(color="#E4E4E4")


def check_chart_path(path: Path) -> None:
    if path.suffix[1:].lower() not in CHART_FORMATS:
        raise InputError(f"a chart's name ends in .png, .svg or .pdf, and {path} does not.")
    check_output(path, replace=True)


def rendered(figure: Figure, kind: str) -> bytes:
    """Return a chart's file, with no date or random id in it, so that the same chart gives the same bytes."""
    data = io.BytesIO()
    with rc_context({"svg.hashsalt": "cbsim"}):
        figure.savefig(data, format=kind, metadata=CHART_FORMATS[kind])
    return data.getvalue()


def save_chart(figure: Figure, path: Path) -> None:
    write_atomically(path, rendered(figure, path.suffix[1:].lower()))

"""Printing text and tables to a terminal."""

import textwrap
from collections.abc import Iterable, Mapping, Sequence

from rich import text as rich_text
from rich.console import Console
from rich.table import Table

from cbsim.present.wording import suit_symbol
from cbsim.rules.cards import SUITS
from cbsim.words import printable

_ASCII = str.maketrans({"±": "+/-", "█": "#", "▌": "", **{suit_symbol(suit): f"{suit}:" for suit in SUITS}})
_COLUMN_GAP = 2


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError


class Page:
    """A terminal, or a pipe, of any width and character set."""

    def __init__(self, stderr: bool = False) -> None:
        self.console = _Console(stderr=stderr, highlight=False, markup=False, emoji=False)

    def _text(self, text: str, style: str = "") -> rich_text.Text:
        text = printable(text)
        if self.console.options.ascii_only:
            encoding = self.console.encoding
            text = text.translate(_ASCII).encode(encoding, "backslashreplace").decode(encoding)
        return rich_text.Text(text, style)

    def say(self, text: str = "", style: str = "") -> None:
        self.console.print(self._text(text, style), soft_wrap=not self.console.is_terminal)

    def item(self, text: str) -> None:
        """Print one of a list. On a terminal, its later lines are indented."""
        mark = "- "
        if self.console.is_terminal:
            lines = self._text(text).wrap(self.console, max(self.console.width - len(mark), 1))
            for number, line in enumerate(lines):
                line.rstrip()
                self.console.print(rich_text.Text(" " * len(mark) if number else mark) + line)
        else:
            self.say(mark + text)

    def command(self, text: str) -> None:
        """Print a line to be copied, which only the terminal may wrap."""
        self.console.print(self._text(text, "dim"), soft_wrap=True)

    def columns(
        self, columns: Mapping[str, Sequence[str]], labelled: bool = False, bold_first: bool = False
    ) -> None:
        """Print columns of figures by heading. If `labelled`, the first holds names and is aligned left."""
        align = ("l" if labelled else "r") + "r" * (len(columns) - 1)
        self.table(list(columns), zip(*columns.values(), strict=True), align, bold_first)

    def table(
        self, header: Sequence[str], rows: Iterable[Sequence[str]], align: str, bold_first: bool = False
    ) -> None:
        """Print rows under a header. `align` has an l or an r for each column."""
        rows = [list(map(printable, row)) for row in rows]  # before their widths are measured
        room = self.console.width - _COLUMN_GAP * (len(header) - 1)
        if sum(_least_widths(header, rows)) > room:
            rows = [[cell.replace(" ± ", "\n±") for cell in row] for row in rows]
        table = Table(box=None, pad_edge=False, show_header=any(header), header_style="dim")
        for title, side in zip(
            _wrapped_to_fit(header, _least_widths(header, rows), room), align, strict=True
        ):
            table.add_column(self._text(title), justify="left" if side == "l" else "right", overflow="fold")
        for number, row in enumerate(rows):
            table.add_row(*map(self._text, row), style="bold" if bold_first and number == 0 else None)
        self.console.print(table)


def _least_widths(header: Sequence[str], rows: Sequence[Sequence[str]]) -> list[int]:
    """Return each column's width if its heading is wrapped as far as it can be."""
    widths = []
    for column, title in enumerate(header):
        lines = [line for row in rows for line in row[column].split("\n")]
        widths.append(max([1, *map(len, title.split()), *map(len, lines)]))
    return widths


def _wrapped_to_fit(header: Sequence[str], least_widths: Sequence[int], room: int) -> list[str]:
    """Wrap headings until the table fits, starting with the one that sticks out most. No figure is cut."""
    titles = list(header)
    overhangs = [max(len(title) - width, 0) for title, width in zip(titles, least_widths, strict=True)]
    while any(overhangs) and sum(least_widths) + sum(overhangs) > room:
        column = overhangs.index(max(overhangs))
        titles[column] = textwrap.fill(titles[column], least_widths[column])
        overhangs[column] = 0
    return titles

"""Rendering a `Document` at a terminal, or into a pipe."""

import io
import textwrap
from collections.abc import Sequence
from typing import assert_never

import rich.table
import rich.text
from rich.console import Console

from cbsim.present.document import (
    Bars,
    Block,
    Command,
    Details,
    Document,
    Gap,
    Heading,
    Image,
    Items,
    Paragraph,
    Table,
    Tone,
    Warnings,
)
from cbsim.present.wording import percent, suit_symbol
from cbsim.rules.cards import SUITS
from cbsim.words import printable

_STYLES: dict[Tone, str] = {
    "plain": "",
    "strong": "bold",
    "note": "dim",
    "good": "green",
    "caution": "yellow",
    "bad": "red",
}
_ASCII = str.maketrans({"±": "+/-", "█": "#", "▌": "", **{suit_symbol(suit): f"{suit}:" for suit in SUITS}})
_COLUMN_GAP = 2
_LONGEST_BAR = 30
_ROOM_BESIDE_A_BAR = 15  # for its label and its percentage


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError  # rich would exit at once, and we want the command to handle it


class Terminal:
    """Standard output or standard error, of any width and character set.

    Control characters in the text are spelt out, so a user's file cannot send escape codes to the terminal.
    """

    def __init__(self, stderr: bool = False) -> None:
        self.console = _Console(stderr=stderr, highlight=False, markup=False, emoji=False)

    def show(self, document: Document) -> None:
        for _, block in document.blocks:
            self._show_block(block)

    def say(self, text: str = "", tone: Tone = "plain") -> None:
        """Print one line that is not part of a document, such as a note on progress."""
        self._line(text, _STYLES[tone])

    def _show_block(self, block: Block) -> None:
        match block:
            case Heading():
                self._line(block.text, f"bold {_STYLES[block.tone]}".strip())
            case Paragraph():
                for sentence in block.sentences:
                    self._line(sentence, _STYLES[block.tone])
            case Items():
                for item in block.items:
                    self._item(item)
            case Table():
                self._table(block)
            case Bars():
                self._bars(block)
            case Image():
                self._line(block.description, "dim")
            case Command():
                # We add no line breaks, so that the command can be copied whole.
                self.console.print(self._text(block.text, "dim"), soft_wrap=True)
            case Details():
                self._line(block.title, "bold")
                self.show(block.document)
            case Warnings():
                pass
            case Gap():
                self._line("")
            case _:
                assert_never(block)

    def _text(self, text: str, style: str = "") -> rich.text.Text:
        text = printable(str(text))
        if self.console.options.ascii_only:
            encoding = self.console.encoding
            text = text.translate(_ASCII).encode(encoding, "backslashreplace").decode(encoding)
        return rich.text.Text(text, style)

    def _line(self, text: str, style: str = "") -> None:
        self.console.print(self._text(text, style), soft_wrap=not self.console.is_terminal)

    def _item(self, text: str) -> None:
        """Print one item of a list. On a terminal, its later lines are indented."""
        mark = "- "
        if self.console.is_terminal:
            lines = self._text(text).wrap(self.console, max(self.console.width - len(mark), 1))
            for number, line in enumerate(lines):
                line.rstrip()
                self.console.print(rich.text.Text(" " * len(mark) if number else mark) + line)
        else:
            self._line(mark + text)

    def _bars(self, bars: Bars) -> None:
        self._line(bars.title, "bold")
        width = min(_LONGEST_BAR, max(self.console.width - _ROOM_BESIDE_A_BAR, 1))
        label_width, tallest = max(2, *map(len, bars.chances)), max(bars.chances.values())
        for label, chance in bars.chances.items():
            halves = round(2 * width * (chance / tallest))
            bar = "█" * (halves // 2) + "▌" * (halves % 2)
            self._line(f"{label:>{label_width}} {percent(chance):>4} {bar}".rstrip())

    def _table(self, table: Table) -> None:
        headings = table.headings
        rows = [list(map(printable, row)) for row in table.rows]  # escaped first, as that widens a cell
        room = self.console.width - _COLUMN_GAP * (len(headings) - 1)
        if sum(_least_widths(headings, rows)) > room:
            rows = [[cell.replace(" ± ", "\n±") for cell in row] for row in rows]
        titles = _wrapped_to_fit(headings, _least_widths(headings, rows), room)
        drawn = rich.table.Table(box=None, pad_edge=False, show_header=any(headings), header_style="dim")
        for title, side in zip(titles, table.align, strict=True):
            drawn.add_column(self._text(title), justify="left" if side == "l" else "right", overflow="fold")
        for number, row in enumerate(rows):
            drawn.add_row(*map(self._text, row), style="bold" if table.bold_first and number == 0 else None)
        self.console.print(drawn)


def height_of(document: Document, width: int) -> int:
    """Return how many lines a document takes on a terminal of this width."""
    terminal = Terminal()
    terminal.console = _Console(file=(drawn := io.StringIO()), width=width, force_terminal=True)
    terminal.show(document)
    return drawn.getvalue().count("\n")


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

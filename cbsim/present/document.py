"""`Document`: an output as a list of sentences, tables and charts, with nothing said of how to draw them.

A feature builds its document once. `terminal`, `page` and `markdown` then render it, and each escapes text in
the way its medium needs. Any text here may be a plain string or a `Phrase` (see `cbsim.phrases`).
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

# What a piece of text means to the reader. Each renderer chooses the weight and colour for it.
Tone = Literal["plain", "strong", "note", "good", "caution", "bad"]


@dataclass(frozen=True)
class Heading:
    text: str
    tone: Tone
    level: int  # 1 is just below the document's title


@dataclass(frozen=True)
class Paragraph:
    sentences: Sequence[str]
    tone: Tone


@dataclass(frozen=True)
class Items:
    """A bulleted list."""

    items: Sequence[str]


@dataclass(frozen=True)
class Ranking:
    """What the page needs for a table of options, so that a row can be tapped and its loss drawn as a bar."""

    options: Sequence[str]  # each row's option, as it is typed
    losses: Sequence[float]
    loss_column: int  # the page moves this column to second place, where a phone still shows it


@dataclass(frozen=True)
class Table:
    headings: Sequence[str]  # empty strings, if the table has no heading row
    rows: Sequence[Sequence[str]]
    align: str  # an l or an r for each column
    bold_first: bool  # whether to stress the first row
    caption: str  # names the table for a screen reader, and is not shown
    ranking: Ranking | None


@dataclass(frozen=True)
class Bars:
    """A bar chart of chances, simple enough for every renderer to draw."""

    title: str
    chances: Mapping[str, float]  # by the label of the bar


@dataclass(frozen=True)
class Image:
    """A chart that matplotlib drew. The terminal and the page show its description in its place."""

    name: str  # of its file beside a report
    png: bytes
    description: str


@dataclass(frozen=True)
class Command:
    """A command line for the reader to copy."""

    text: str


@dataclass(frozen=True)
class Details:
    """A titled group of blocks, which the page keeps folded until it is opened."""

    title: str
    document: "Document"


@dataclass(frozen=True)
class Warnings:
    """A result's warnings. The terminal leaves them out, since commands print them on standard error."""

    warnings: Sequence[str]


@dataclass(frozen=True)
class Gap:
    """A blank line at the terminal. The other renderers space their blocks themselves."""


Block = Heading | Paragraph | Items | Table | Bars | Image | Command | Details | Warnings | Gap


class Document:
    """Blocks in reading order. `say`, `items`, `columns` and `warn` add no block if they are given nothing.

    The title heads a report or a notebook's output. The terminal and the page do not show it.
    """

    def __init__(self, title: str = "") -> None:
        self.title = title
        self.blocks: list[tuple[str, Block]] = []  # each with the name of its part, or ""
        self._part = ""

    def _add(self, block: Block) -> None:
        self.blocks.append((self._part, block))

    @contextmanager
    def part(self, name: str) -> Iterator[None]:
        """Name the blocks that are added inside, so that the page can give them their own place on screen."""
        outer, self._part = self._part, name
        yield
        self._part = outer

    def extend(self, other: "Document") -> None:
        """Add another document's blocks. Those that belong to no part join the part being built."""
        self.blocks += [(part or self._part, block) for part, block in other.blocks]

    def heading(self, text: str, level: int = 1, *, tone: Tone = "plain") -> None:
        self._add(Heading(text, tone, level))

    def say(self, *sentences: str, tone: Tone = "plain") -> None:
        """Add sentences: a line each at the terminal and on the page, and one paragraph in a report."""
        if said := [sentence for sentence in sentences if sentence]:
            self._add(Paragraph(said, tone))

    def items(self, items: Iterable[str]) -> None:
        if listed := list(items):
            self._add(Items(listed))

    def table(
        self,
        headings: Sequence[str],
        rows: Iterable[Sequence[str]],
        align: str = "",
        *,
        bold_first: bool = False,
        caption: str = "",
        ranking: Ranking | None = None,
    ) -> None:
        """Add a table, given by rows. By default the first column is aligned left and the others right."""
        if headings:
            align = align or "l".ljust(len(headings), "r")
            self._add(Table(headings, list(rows), align, bold_first, caption, ranking))

    def columns(
        self,
        columns: Mapping[str, Sequence[str]],
        align: str = "",
        *,
        bold_first: bool = False,
        caption: str = "",
        ranking: Ranking | None = None,
    ) -> None:
        """Add a table, given as each column's cells by its heading."""
        rows = zip(*columns.values(), strict=True)
        self.table(list(columns), rows, align, bold_first=bold_first, caption=caption, ranking=ranking)

    def bars(self, title: str, chances: Mapping[str, float]) -> None:
        self._add(Bars(title, chances))

    def image(self, name: str, png: bytes, description: str) -> None:
        self._add(Image(name, png, description))

    def command(self, text: str) -> None:
        self._add(Command(text))

    def details(self, title: str) -> "Document":
        """Add a titled group of blocks, and return it to be filled."""
        inner = Document()
        self._add(Details(title, inner))
        return inner

    def warn(self, warnings: Iterable[str]) -> None:
        if listed := list(warnings):
            self._add(Warnings(listed))

    def gap(self) -> None:
        self._add(Gap())

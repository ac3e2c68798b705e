"""The pieces that terminal reports are made of."""

import math
import textwrap
from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.table import Table
from rich.text import Text

from cbsim.cards import SUITS, Hand

_SYMBOLS = dict(zip(SUITS, "♠♥♦♣", strict=True))
_ASCII = str.maketrans(
    {"±": "+/-", "█": "#", "▌": "", **{symbol: f"{suit}:" for suit, symbol in _SYMBOLS.items()}}
)


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError


class Page:
    """A terminal, or a pipe, of any width and character set."""

    def __init__(self, stderr: bool = False) -> None:
        self.console = _Console(stderr=stderr, highlight=False, markup=False, emoji=False)

    def _text(self, text: str, style: str = "") -> Text:
        if self.console.options.ascii_only:
            text = text.translate(_ASCII).encode("ascii", "replace").decode()
        return Text(text, style)

    def say(self, text: str = "", style: str = "") -> None:
        self.console.print(self._text(text, style), soft_wrap=not self.console.is_terminal)

    def table(
        self, header: Sequence[str], rows: Iterable[Sequence[str]], align: str, bold_first: bool = False
    ) -> None:
        """`align` has an l or an r for each column."""
        rows, room = list(rows), self.console.width - 2 * (len(header) - 1)
        words = [max(map(len, title.split()), default=0) for title in header]

        def widths() -> list[int]:
            return [
                max(len(line) for cell in column for line in cell.split("\n"))
                for column in zip(*rows, strict=True)
            ]

        if sum(map(max, words, widths())) > room:
            rows = [[cell.replace(" ± ", "\n±") for cell in row] for row in rows]
        # Headings give way before figures do, the longest first.
        titles, least = list(header), [max(*sizes, 1) for sizes in zip(words, widths() or words, strict=True)]
        excess = [max(len(title) - size, 0) for title, size in zip(titles, least, strict=True)]
        while any(excess) and sum(least) + sum(excess) > room:
            longest = excess.index(max(excess))
            titles[longest], excess[longest] = textwrap.fill(titles[longest], least[longest]), 0
        table = Table(box=None, pad_edge=False, show_header=any(header), header_style="dim")
        for title, side in zip(titles, align, strict=True):
            table.add_column(self._text(title), justify="left" if side == "l" else "right", overflow="fold")
        for n, row in enumerate(rows):
            table.add_row(*map(self._text, row), style="bold" if bold_first and n == 0 else None)
        self.console.print(table)


def suit_symbol(suit: str) -> str:
    return _SYMBOLS[suit]


def by_suit(hand: Hand) -> str:
    holdings = [suit_symbol(suit) + (hand.ranks(suit) or "-") for suit in SUITS]
    return " ".join(holdings + ["..."] * hand.open_ended)


def places(stderr: float, most: int = 3) -> int:
    """The decimal places that an error supports: down to its own first digit."""
    if not math.isfinite(stderr):
        return 0
    return min(max(-math.floor(math.log10(stderr)), 0), most) if stderr else most


def with_error(mean: float, stderr: float, sign: str = "", most: int = 3) -> str:
    stderr = round(stderr, 9)  # what is left below this is the rounding of floats
    digits = places(stderr, most)
    if not math.isfinite(stderr):
        return f"{mean:{sign}z.0f} ± ?"
    shown = max(stderr, 10.0**-digits) if stderr else 0
    return f"{mean:{sign}z.{digits}f} ± {shown:.{digits}f}"


def percent(chance: float, deals: float = 0) -> str:
    """A chance, to a tenth of a percent if so many deals support that, and never rounded to certainty."""
    digits = 1 if deals >= 30_000 else 0
    step = 10.0**-digits
    if 0 < 100 * chance <= step / 2:
        return f"<{step:.{digits}f}%"
    if 0 < 100 - 100 * chance <= step / 2:
        return f">{100 - step:.{digits}f}%"
    return f"{100 * chance:.{digits}f}%"


def bar(share: float, width: int) -> str:
    halves = round(2 * width * share)
    return "█" * (halves // 2) + "▌" * (halves % 2)

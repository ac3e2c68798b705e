"""Going through the lines of a text: previewing them, numbering them, and skipping comments.

A file may be of any length, so nothing limits its size. The limits here stop a reader that is finding no
hands or deals, so that the wrong file is refused quickly.

`pieces` is a text as `text_of` yields it: line by line, except that a line over `LONGEST_LINE` is split up.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, takewhile
from typing import TypeVar

from cbsim.errors import InputError

T = TypeVar("T")

LONGEST_LINE = 1_000_000  # in characters
LONGEST_ROW = 100  # in lines, since a quoted cell of a CSV file may span several
PREVIEW_LINES = 1000  # a text's format is recognised from this many
# A spreadsheet may export every empty row below its table, so this is the number of rows in a sheet.
MOST_BLANK_LINES = 1 << 20
# Idle text is what lies between one hand or deal and the next, such as comments, separators and tags. It is
# slower to skip than blank lines, so its limits are lower. Skipping this much takes about a quarter of a
# second.
MOST_IDLE_LINES, MOST_IDLE_CHARACTERS = 20_000, LONGEST_LINE + 100_000

DELIMITERS = ",;\t|"  # between the cells of a table
_BLANK = DELIMITERS + ' "\n'  # a row of empty cells has only these characters
SPREADSHEET_ERROR = re.compile(r"#(N/A\b|NAME\?|(DIV/0|NULL|NUM|REF|VALUE|SPILL|CALC|ERROR)!)")


def is_skipped(line: str) -> bool:
    """Return whether a line is blank or a comment. A heading such as #,hand is neither, nor is #N/A."""
    is_comment = re.match(r"\s*(#(?![,;\t|])|//)", line) and not SPREADSHEET_ERROR.match(line.lstrip())
    return bool(is_comment) or not line.strip(_BLANK)


def without_opening_comments(preview: Sequence[str], pieces: Iterator[str]) -> Iterator[str]:
    """Return a text with blank lines in place of the comments that open it, which JSON does not allow."""
    blanks = ["\n" for _ in takewhile(is_skipped, preview)]
    return chain(blanks, islice(pieces, len(blanks), None))


def previewed(pieces: Iterable[str]) -> tuple[list[str], Iterator[str]]:
    """Return the first lines of a text, and an iterator over the whole text from its start."""
    rest, preview, length = _without_endless_blanks(pieces), [], 0
    for piece in rest:
        preview.append(piece)
        length += len(piece)
        if len(preview) == PREVIEW_LINES or length > LONGEST_LINE:
            if not "".join(preview).strip(_BLANK):
                raise InputError("the file begins with too many blank lines. Delete them, and try again.")
            break
    return preview, chain(preview, rest)


def _without_endless_blanks(pieces: Iterable[str]) -> Iterator[str]:
    blanks = 0
    for piece in pieces:
        blanks = 0 if piece.strip(_BLANK) else blanks + 1
        if blanks > MOST_BLANK_LINES:
            raise InputError(f"the file has over {MOST_BLANK_LINES:,} blank lines in a row. Delete them.")
        yield piece


class NumberedLines:
    """A text's lines, each with its number. In a long run of blank lines, only the first are yielded.

    Iterating raises an error after too many lines without a hand or a deal. Only the reader knows when it has
    found one, so it passes its results through `as_progress`, as in `lines.as_progress(typed_deals(lines))`.
    """

    def __init__(self, pieces: Iterable[str]) -> None:
        self._lines = self._numbered(pieces)
        self._idle_lines = self._idle_characters = 0

    def __iter__(self) -> Iterator[tuple[int, str]]:
        return self._lines

    def as_progress(self, found: Iterable[T]) -> Iterator[T]:
        """Yield each hand or deal that was read from these lines, and restart the count of idle lines."""
        for each in found:
            self._idle_lines = self._idle_characters = 0
            yield each

    def _numbered(self, pieces: Iterable[str]) -> Iterator[tuple[int, str]]:
        blanks = 0
        for number, line in enumerate(pieces, 1):
            if len(line) > LONGEST_LINE:
                raise InputError(f"line {number} is longer than the limit of {LONGEST_LINE:,} characters.")
            blanks = 0 if line.strip(_BLANK) else blanks + 1
            if blanks > LONGEST_ROW:
                continue
            self._idle_lines += 1
            self._idle_characters += len(line)
            if self._idle_lines > MOST_IDLE_LINES or self._idle_characters > MOST_IDLE_CHARACTERS:
                raise InputError(
                    f"the text up to line {number:,} goes on too long without a hand or a deal. "
                    "Delete its comments and separators, or name another file."
                )
            yield number, line

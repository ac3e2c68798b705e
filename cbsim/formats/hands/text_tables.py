"""Reading hands from a table in text, such as CSV or TSV, or from a list with a hand on each line."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import dropwhile

from cbsim.formats.hands.rows import (
    HandRow,
    HandTable,
    column_key,
    columns_of,
    hand_in,
    is_header,
    no_hands,
    row_of_table,
)
from cbsim.reading.lines import DELIMITERS, LONGEST_ROW, NumberedLines, is_skipped


def read_text_table(preview: Sequence[str], lines: NumberedLines) -> HandTable:
    """Read a table if the first lines have a heading named hand, and otherwise a list of hands."""
    if header := find_header(preview):
        number, columns, delimiter = header
        below = dropwhile(lambda line: line[0] <= number, lines)
        return HandTable(columns, lines.as_progress(_table_rows(below, columns, delimiter)))
    content = [line.strip() for line in preview if not is_skipped(line)]
    if not any(map(hand_in, content)):
        raise no_hands(content[0])
    rows = (
        HandRow(f"line {number}", {"hand": line.strip()}) for number, line in lines if not is_skipped(line)
    )
    return HandTable(["hand"], lines.as_progress(rows))


def find_header(preview: Iterable[str]) -> tuple[int, list[str], str] | None:
    """Find the first line with a column named hand. Return its number, its columns and its delimiter."""
    for number, line in enumerate(preview, 1):
        if "hand" not in line.lower() or is_skipped(line):
            continue
        for delimiter in sorted(DELIMITERS, key=line.count, reverse=True):
            if is_header(names := _split(line, delimiter)):
                return number, columns_of(names), delimiter
    return None


def _split(line: str, delimiter: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error:
        return []


def _csv_rows(
    lines: Iterator[tuple[int, str]], delimiter: str
) -> Iterator[tuple[int, list[str], str | None]]:
    """Yield the number of each row's first line, its cells, and any error in it.

    A quoted cell may span lines, so a quote that is never closed would swallow the rest of the file. In that
    case we report its own line as faulty, and put the lines after it back to be read again.
    """
    put_back: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []

    def feed() -> Iterator[str]:
        while len(taken) < LONGEST_ROW:
            line = put_back.popleft() if put_back else next(lines, None)
            if line is None:
                return
            taken.append(line)
            yield line[1]

    while True:
        taken.clear()
        try:
            cells = next(csv.reader(feed(), delimiter=delimiter, skipinitialspace=True, strict=True), None)
        except csv.Error:
            put_back.extendleft(reversed(taken[1:]))
            number, line = taken[0]
            cells = _split(line.rstrip("\n"), delimiter)
            if not cells:
                yield number, [line[:100]], "a cell is too long."
            else:
                yield number, cells, "a quotation mark is not closed." if line.count('"') % 2 else None
            continue
        if cells is None:
            return
        yield taken[0][0], cells, None


def _table_rows(lines: Iterator[tuple[int, str]], columns: list[str], delimiter: str) -> Iterator[HandRow]:
    """Yield the rows under a header, without blank rows, comments or repeats of the header."""
    heading = list(map(column_key, columns))
    for number, cells, error in _csv_rows(lines, delimiter):
        while cells and not cells[-1].strip():
            cells.pop()
        is_comment = len(cells) == 1 and is_skipped(cells[0])
        if not cells or is_comment or list(map(column_key, cells)) == heading:
            continue
        if len(cells) > len(columns):
            # In a table of one column this is no fault: the cells are a hand's cards, split by commas.
            if len(columns) > 1:
                error = f"it has {len(cells)} cells for {len(columns)} columns. Quote any with {delimiter!r}."
            last = len(columns) - 1
            cells[last:] = [delimiter.join(cells[last:])]
        cells += [""] * (len(columns) - len(cells))
        yield row_of_table(f"line {number}", dict(zip(columns, cells, strict=True)), error)

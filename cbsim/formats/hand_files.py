"""Reading a file of hands as a stream of rows, whichever way it was saved."""

import csv
import json
import re
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice

from cbsim.errors import InputError
from cbsim.formats.cards import read_hand
from cbsim.formats.hand_rows import HandRow, HandTable, NumberedLines, column_key
from cbsim.formats.pbn import looks_like_pbn, read_pbn
from cbsim.games.registry import GAMES, find_game
from cbsim.words import quoted

PREVIEW = 1000  # lines in which to find the kind of file and its columns
LINES_IN_A_ROW = 100  # a quoted cell may span this many
DELIMITERS = ",;\t|"


def read_hand_table(text: Iterable[str]) -> HandTable:
    """Start reading a file, whose first lines tell JSON Lines, PBN, a table and a list of hands apart."""
    numbered = enumerate(text, 1)
    preview = list(islice(numbered, PREVIEW))
    lines = chain(preview, numbered)
    content = [line.strip() for _, line in preview if not _skipped(line)]
    if not content:
        raise InputError("there are no hands: the input is empty.")
    if content[0] == "{" or re.match(r"\[\s*\{", "".join(content[:2])):
        raise InputError("this is one JSON document. Write JSON Lines instead: one object on each line.")
    if any(line.startswith("{") and '"' in line for line in content[:5]):
        keys = dict.fromkeys(key for row in _json_rows(iter(preview)) for key in row.cells)
        return HandTable(list(keys), _json_rows(lines))
    if any(map(looks_like_pbn, content)):
        return read_pbn(lines)
    if header := _find_header(preview):
        number, columns, delimiter = header
        return HandTable(columns, _table_rows(islice(lines, number, None), columns, delimiter))
    if not any(map(_is_hand, content)):
        raise InputError(
            f"found no column named hand, and no line that is a hand. It begins {quoted(content[0])}."
        )
    return HandTable(
        ["hand"], (HandRow(number, {"hand": line.strip()}) for number, line in lines if not _skipped(line))
    )


def _find_header(preview: Iterable[tuple[int, str]]) -> tuple[int, list[str], str] | None:
    """Return the number, columns and delimiter of the first line that has a column named hand."""
    for number, line in preview:
        if "hand" not in line.lower() or _skipped(line):
            continue
        for delimiter in sorted(DELIMITERS, key=line.count, reverse=True):
            names = _split(line, delimiter)
            if "hand" in map(column_key, names):
                return number, _columns(names), delimiter
    return None


def _skipped(line: str) -> bool:
    """Return whether a line is blank or a comment. A heading such as #,hand is neither."""
    return not line.strip(DELIMITERS + ' "\n') or bool(re.match(r"\s*#(?![,;\t|])", line))


def _is_hand(line: str) -> bool:
    for pack in (find_game(name).spec.pack for name in GAMES):
        with suppress(InputError):
            return bool(read_hand(line, pack))
    return False


def _split(line: str, delimiter: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error:
        return []


def _columns(names: list[str]) -> list[str]:
    """Return a header's columns. Unnamed ones get a name, except those that only pad the end."""
    named = max(place for place, name in enumerate(names, 1) if name.strip())
    columns = [name.strip() or f"column {place}" for place, name in enumerate(names[:named], 1)]
    keys = list(map(column_key, columns))
    for name in columns:
        if keys.count(column_key(name)) > 1:
            raise InputError(f"two columns are named {quoted(name)}. Rename one.")
    return columns


def _csv_rows(lines: NumberedLines, delimiter: str) -> Iterator[tuple[int, list[str], str | None]]:
    """Yield each row's first line, its cells and any error.

    A quote that never closes spoils its own line, and not the rest of the file: the lines after it are put
    back.
    """
    put_back: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []

    def feed() -> Iterator[str]:
        while len(taken) < LINES_IN_A_ROW:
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


def _table_rows(lines: NumberedLines, columns: list[str], delimiter: str) -> Iterator[HandRow]:
    heading = list(map(column_key, columns))
    for number, cells, error in _csv_rows(lines, delimiter):
        while cells and not cells[-1].strip():
            cells.pop()
        is_comment = len(cells) == 1 and _skipped(cells[0])
        if not cells or is_comment or list(map(column_key, cells)) == heading:
            continue
        if len(cells) > len(columns):
            # With one column these are just a hand's cards, split by commas.
            if len(columns) > 1:
                error = f"it has {len(cells)} cells for {len(columns)} columns. Quote any with {delimiter!r}."
            last = len(columns) - 1
            cells[last:] = [delimiter.join(cells[last:])]
        cells += [""] * (len(columns) - len(cells))
        yield HandRow(number, dict(zip(columns, cells, strict=True)), error)


def _json_rows(lines: NumberedLines) -> Iterator[HandRow]:
    for number, line in lines:
        if _skipped(line):
            continue
        try:
            cells = json.loads(line.strip().removesuffix(","), parse_constant=lambda _: None)
        except (ValueError, RecursionError):
            cells = None
        if isinstance(cells, dict):
            yield HandRow(number, cells)
        else:
            yield HandRow(number, {}, f"{quoted(line.strip())} is not a JSON object on one line.")

"""Reading a file of hands as a stream of rows, whichever way it was saved."""

import csv
import json
import re
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice

from cbsim.errors import InputError, quoted
from cbsim.games.registry import GAMES
from cbsim.notation.cards import read_hand

PREVIEW = 1000  # lines in which to find the kind of file and its columns
LINES_IN_A_ROW = 100  # a quoted cell may span this many
DELIMITERS = ",;\t|"
COMPASS = "NESW"

Lines = Iterator[tuple[int, str]]


@dataclass(frozen=True)
class Row:
    line: int
    cells: dict[str, object]
    error: str | None = None  # why it could not be read


@dataclass(frozen=True)
class Source:
    columns: list[str]
    rows: Iterator[Row]


def column_key(name: str) -> str:
    return name.strip().lstrip("#").strip().lower()


def read_source(text: Iterable[str]) -> Source:
    numbered = enumerate(text, 1)
    preview = list(islice(numbered, PREVIEW))
    lines, content = chain(preview, numbered), [line.strip() for _, line in preview if not _skipped(line)]
    if content and (content[0] == "{" or re.match(r"\[\s*\{", "".join(content[:2]))):
        raise InputError("this is one JSON document. Write JSON Lines instead: one object on each line.")
    if any(line.startswith("{") and '"' in line for line in content[:5]):
        keys = dict.fromkeys(key for row in _json_rows(iter(preview)) for key in row.cells)
        return Source(list(keys), _json_rows(lines))
    if any(re.match(r'\[(Deal|Event|Board)\s+"', line, re.IGNORECASE) for line in content):
        return Source(["board", "direction", "seat", "hand"], _pbn_rows(lines))
    for number, line in preview:
        for delimiter in sorted(DELIMITERS, key=line.count, reverse=True):
            names = _split(line, delimiter) if "hand" in line.lower() else []
            if "hand" in map(column_key, names) and not _skipped(line):
                columns = _columns(names)
                return Source(
                    [name for name in columns if name],
                    _table_rows(islice(lines, number, None), columns, delimiter),
                )
    if not content:
        raise InputError("there are no hands: the input is empty.")
    if not any(map(_is_hand, content)):
        raise InputError(
            f"found no column named hand, and no line that is a hand. It begins {quoted(content[0])}."
        )
    return Source(["hand"], (Row(n, {"hand": line.strip()}) for n, line in lines if not _skipped(line)))


def _skipped(line: str) -> bool:
    """Blank lines and comments. A heading such as #,hand is neither."""
    return not line.strip(DELIMITERS + ' "\n') or bool(re.match(r"\s*#(?![,;\t|])", line))


def _is_hand(line: str) -> bool:
    for pack in {game.pack for game in GAMES.values()}:
        with suppress(InputError):
            return bool(read_hand(line, pack))
    return False


def _split(line: str, delimiter: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error:
        return []


def _columns(names: list[str]) -> list[str]:
    """Unnamed columns get a name, except those that pad the end."""
    named = max(place for place, name in enumerate(names, 1) if name.strip())
    columns = [name.strip() or f"column {place}" for place, name in enumerate(names[:named], 1)]
    keys = list(map(column_key, columns))
    for name in columns:
        if keys.count(column_key(name)) > 1:
            raise InputError(f"two columns are named {quoted(name)}. Rename one.")
    return columns


def _records(lines: Lines, delimiter: str) -> Iterator[tuple[int, list[str], str | None]]:
    """A quote that never closes spoils its own line, and not the rest of the file."""
    put_back: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []

    def feed() -> Iterator[str]:
        while len(taken) < LINES_IN_A_ROW and (line := put_back.popleft() if put_back else next(lines, None)):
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


def _table_rows(lines: Lines, columns: list[str], delimiter: str) -> Iterator[Row]:
    heading = list(map(column_key, columns))
    for number, cells, error in _records(lines, delimiter):
        while cells and not cells[-1].strip():
            cells.pop()
        if not cells or list(map(column_key, cells)) == heading or (len(cells) == 1 and _skipped(cells[0])):
            continue
        if len(cells) > len(columns):
            cells[len(columns) - 1 :], found = [delimiter.join(cells[len(columns) - 1 :])], len(cells)
            if len(columns) > 1:
                error = f"it has {found} cells for {len(columns)} columns. Quote any with {delimiter!r}."
        yield Row(number, dict(zip(columns, chain(cells, [""] * len(columns)), strict=False)), error)


def _json_rows(lines: Lines) -> Iterator[Row]:
    for number, line in lines:
        if _skipped(line):
            continue
        try:
            cells = json.loads(line.strip().removesuffix(","), parse_constant=lambda _: None)
        except (ValueError, RecursionError):
            cells = None
        if isinstance(cells, dict):
            yield Row(number, cells)
        else:
            yield Row(number, {}, f"{quoted(line.strip())} is not a JSON object on one line.")


def _pbn_rows(lines: Lines) -> Iterator[Row]:
    """Every hand that is shown in every deal. Seat 1 is on the dealer's left."""
    tags: dict[str, tuple[int, str]] = {}
    for number, line in chain(lines, [(0, '[Deal ""]')]):
        for name, value in re.findall(
            r'\[\s*(\w+)\s+"([^"]*)"\s*\]', "" if line.startswith(("%", ";")) else line
        ):
            # Tags come in any order, and a game's first repeats one of the game before.
            if name.lower() in tags and "deal" in tags:
                yield from _pbn_deal(tags)
                tags = {}
            if name.lower() in ("board", "dealer", "deal"):
                tags[name.lower()] = number, value.strip()


def _pbn_deal(tags: dict[str, tuple[int, str]]) -> Iterator[Row]:
    (number, deal), board, dealer = (
        tags["deal"],
        *(tags.get(name, (0, ""))[1] for name in ("board", "dealer")),
    )
    first, _, hands = deal.upper().partition(":")
    if first not in list(COMPASS) or len(hands.split()) != len(COMPASS):
        yield Row(
            number, {"board": board, "hand": deal}, "a PBN deal is a direction, a colon and four hands."
        )
        return
    for place, hand in enumerate(hands.split(), COMPASS.index(first)):
        seat = (place - COMPASS.index(dealer.upper()) - 1) % 4 + 1 if dealer.upper() in list(COMPASS) else ""
        if hand != "-":
            yield Row(
                number, {"board": board, "direction": COMPASS[place % 4], "seat": str(seat), "hand": hand}
            )

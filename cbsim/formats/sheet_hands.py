"""Reading hands from tables whose cells have types: workbooks and Parquet."""

import fnmatch
import re
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from typing import Any, BinaryIO

from cbsim.errors import InputError, missing_extra
from cbsim.formats.csv_hands import is_skipped
from cbsim.formats.hand_rows import (
    PREVIEW_ROWS,
    HandRow,
    HandTable,
    check_distinct,
    column_key,
    columns_of,
    hand_in,
    is_header,
    no_hands,
)
from cbsim.formats.notes import Notes
from cbsim.words import quoted

_NumberedCells = Iterator[tuple[int, list[object]]]


@contextmanager
def _naming_damage(kind: str) -> Iterator[None]:
    """Turn any failure to read into an `InputError`.

    The libraries raise many kinds of error for a damaged file, and calamine's panics are no Exception.
    """
    try:
        yield
    except (InputError, KeyboardInterrupt, GeneratorExit):
        raise
    except BaseException as error:
        raise InputError(
            f"this {kind} cannot be read: {quoted(error)}. Save it again, with no password or stray cells."
        ) from None


def read_workbook(stream: BinaryIO) -> HandTable:
    """Return the rows of every sheet that has hands. If several do, a column `sheet` says which."""
    from python_calamine import CalamineWorkbook

    notes, sheets = Notes("rows"), {}
    with _naming_damage("workbook"):
        if cell := _first_error_cell(stream):
            notes.add(f"the cell {cell} holds an error such as #N/A. Cells like that are read as blank.")
        book = CalamineWorkbook.from_filelike(stream)
        for name in book.sheet_names:
            rows = _cells_in(book.get_sheet_by_name(name))
            if first := list(islice(rows, PREVIEW_ROWS)):
                place = f"sheet {quoted(name)}, row" if len(book.sheet_names) > 1 else "row"
                sheets[name] = _Sheet(place, first, chain(first, rows))
    if not sheets:
        raise InputError("there are no hands: the workbook is empty.")
    # Notes and legends may mention hands too, so only the sheets most like a table of them are read.
    best = max(sheet.likeness for sheet in sheets.values())
    if not any(best):
        raise no_hands(_joined(next(iter(sheets.values())).first[0][1]))
    tables = {name: sheet.table() for name, sheet in sheets.items() if sheet.likeness == best}
    for name in sheets:
        if name not in tables:
            notes.add(f"the sheet {quoted(name)} has no hands under a column named hand, so it is left out.")
    columns = list(dict.fromkeys(column for table in tables.values() for column in table.columns))
    names_sheets = len(tables) > 1 and "sheet" not in map(column_key, columns)
    return HandTable(
        ["sheet"] * names_sheets + columns,
        (
            HandRow(row.place, {"sheet": name, **row.cells} if names_sheets else row.cells, row.error)
            for name, table in tables.items()
            for row in table.rows
        ),
        notes,
    )


def _cells_in(sheet: Any) -> _NumberedCells:
    """Yield each row that is not empty. Cells that are merged downwards all have the top one's value."""
    if not sheet.start:
        return
    merged_down: dict[int, list[tuple[int, int]]] = {}  # by first row: the column, and the last row
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        merged_down.setdefault(top, []).append((left - sheet.start[1], bottom))
    carried: dict[int, tuple[object, int]] = {}  # by column: the value, and its last row
    for index, written in enumerate(sheet.iter_rows()):
        if written.count("") == len(written) and not carried and index not in merged_down:
            continue  # quickly, since one stray cell makes many such rows
        cells = [int(cell) if isinstance(cell, float) and cell.is_integer() else cell for cell in written]
        carried |= {
            column: (cells[column], last)
            for column, last in merged_down.get(index, ())
            if 0 <= column < len(cells)
        }
        carried = {column: kept for column, kept in carried.items() if index <= kept[1]}
        for column, (value, _) in carried.items():
            cells[column] = value
        while cells and not str(cells[-1]).strip():
            cells.pop()
        if cells and not (len(cells) == 1 and is_skipped(str(cells[0]))):
            yield index + 1, cells


@dataclass(frozen=True)
class _Sheet:
    place: str  # for messages, before a row's number
    first: Sequence[tuple[int, list[object]]]
    rows: _NumberedCells  # all of them

    @cached_property
    def header(self) -> tuple[int, list[object]] | None:
        return next((row for row in self.first if is_header(row[1])), None)

    @cached_property
    def likeness(self) -> tuple[bool, bool]:
        """Whether it has a column named hand, and whether it has a hand where one should be."""
        if not self.header:
            return False, any(hand_in(_joined(cells)) for _, cells in self.first)
        column = [column_key(str(name)) for name in self.header[1]].index("hand")
        return True, any(hand_in(_joined(cells[column : column + 1])) for _, cells in self.first)

    def table(self) -> HandTable:
        if not self.header:
            return HandTable(
                ["hand"], (_bare_row(f"{self.place} {number}", cells) for number, cells in self.rows)
            )
        header_number, names = self.header
        columns = columns_of(names)
        below = ((number, cells) for number, cells in self.rows if number > header_number and cells != names)
        return HandTable(columns, (_row(f"{self.place} {number}", columns, cells) for number, cells in below))


def _joined(cells: Sequence[object]) -> str:
    return " ".join(map(str, cells)).strip()


def _bare_row(place: str, cells: Sequence[object]) -> HandRow:
    has_number = any(isinstance(cell, int | float) for cell in cells)
    error = (
        "it has a number beside its cards. Add a header, with a column named hand." if has_number else None
    )
    return HandRow(place, {"hand": _joined(cells)}, error)


def _first_error_cell(stream: BinaryIO) -> str | None:
    """Return the name of a cell of an .xlsx that holds an error, which calamine gives as a blank."""
    try:
        with suppress(zipfile.BadZipFile), zipfile.ZipFile(stream) as archive:  # an .xls is no archive
            for name in fnmatch.filter(archive.namelist(), "xl/worksheets/*.xml"):
                with archive.open(name) as sheet:
                    text = b""
                    while more := sheet.read(1 << 20):
                        text = text[-100:] + more
                        if found := re.search(rb'<c r="(\w+)"[^<>]{,60} t="e"', text):
                            return found[1].decode()
        return None
    finally:
        stream.seek(0)


def _row(place: str, columns: Sequence[str], cells: Sequence[object]) -> HandRow:
    error = f"it has {len(cells)} cells for {len(columns)} columns." if len(cells) > len(columns) else None
    return HandRow(place, dict(zip(columns, chain(cells, [""] * len(columns)), strict=False)), error)


def read_parquet(stream: BinaryIO) -> HandTable:
    try:
        import pyarrow.parquet as pq
    except ImportError:
        raise missing_extra("Parquet", "parquet") from None
    with _naming_damage("Parquet table"):
        file = pq.ParquetFile(stream)
        columns = list(file.schema_arrow.names)
    check_distinct(columns)
    if not is_header(columns):
        raise no_hands(",".join(columns))

    def rows() -> Iterator[HandRow]:
        with _naming_damage("Parquet table"):
            every_row = (cells for batch in file.iter_batches(PREVIEW_ROWS) for cells in batch.to_pylist())
            for number, cells in enumerate(every_row, 1):
                yield HandRow(f"row {number}", cells)

    return HandTable(columns, rows())

"""Reading hands from tables whose cells have types: workbooks and Parquet."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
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
    """The libraries raise many kinds of error for a damaged file, and calamine's panics are no Exception."""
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

    notes, tables, others = Notes("rows"), {}, {}
    with _naming_damage("workbook"):
        book = CalamineWorkbook.from_filelike(stream)
        for name in book.sheet_names:
            rows = _cells_in(book.get_sheet_by_name(name))
            first = list(islice(rows, PREVIEW_ROWS))
            place = f"sheet {quoted(name)}, row" if len(book.sheet_names) > 1 else "row"
            if table := _table_in(place, first, chain(first, rows)):
                tables[name] = table
            elif first:
                others[name] = ", ".join(map(str, first[0][1]))
    if not tables:
        raise (
            no_hands(next(iter(others.values())))
            if others
            else InputError("there are no hands: the workbook is empty.")
        )
    for name in others:
        notes.add(f"the sheet {quoted(name)} has no column named hand, so it is left out.")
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


def _table_in(
    place: str, first: Sequence[tuple[int, list[object]]], rows: _NumberedCells
) -> HandTable | None:
    header = next((row for row in first if is_header(row[1])), None)
    if header:
        columns = columns_of(header[1])
        below = ((number, cells) for number, cells in rows if number > header[0] and cells != header[1])
        return HandTable(columns, (_row(f"{place} {number}", columns, cells) for number, cells in below))

    def joined(cells: Sequence[object]) -> str:
        return " ".join(map(str, cells)).strip()

    if any(hand_in(joined(cells)) for _, cells in first):
        return HandTable(
            ["hand"], (HandRow(f"{place} {number}", {"hand": joined(cells)}) for number, cells in rows)
        )
    return None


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

"""Finding the table of hands in a workbook or a Parquet file. `workbooks` gets at a workbook's cells."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from typing import BinaryIO

from cbsim.errors import InputError, missing_extra
from cbsim.formats.hands.rows import (
    PREVIEW_ROWS,
    HandRow,
    HandTable,
    UnsavedFormula,
    check_distinct,
    column_key,
    columns_of,
    hand_in,
    is_header,
    no_hands,
    row_of_table,
)
from cbsim.formats.hands.workbooks import Cells, Sheet, sheets_in
from cbsim.reading.lines import is_skipped
from cbsim.reading.notes import Notes
from cbsim.words import quoted


@contextmanager
def _refusing_damage(kind: str) -> Iterator[None]:
    """Turn any failure to read into an `InputError`.

    The libraries raise many kinds of error for a damaged file, and a panic in calamine, which is written in
    Rust, is not even an `Exception`.
    """
    try:
        yield
    except (InputError, KeyboardInterrupt, GeneratorExit):
        raise
    except BaseException as error:
        raise InputError(
            f"this {kind} cannot be read: {quoted(error)}. Save it again, with no password."
        ) from None


def read_workbook(stream: BinaryIO) -> HandTable:
    """Return the rows of every visible sheet that has hands. If several do, a column `sheet` says which."""
    notes, sheets = Notes("rows"), {}
    with _refusing_damage("workbook"):
        every_sheet = sheets_in(stream)
    for sheet in every_sheet:
        if sheet.hidden:
            notes.add(f"the sheet {quoted(sheet.name)} is hidden, so it is left out. To read it, unhide it.")
            continue
        rows = _rows_of(sheet)
        if first := list(islice(rows, PREVIEW_ROWS)):
            place = f"sheet {quoted(sheet.name)}, row" if len(every_sheet) > 1 else "row"
            sheets[sheet.name] = _PreviewedSheet(place, first, chain(first, rows))
    hidden = " Its hidden sheets are not read." if any(sheet.hidden for sheet in every_sheet) else ""
    if not sheets:
        raise InputError(f"there are no hands: the workbook is empty.{hidden}")
    # A sheet of notes or a legend may mention hands too, so only those most like a table of hands are read.
    best = max(sheet.resemblance for sheet in sheets.values())
    if not any(best):
        _, first_row = next(iter(sheets.values())).first[0]
        raise InputError(f"{no_hands(_joined(first_row))}{hidden}")
    tables = {name: sheet.table(notes) for name, sheet in sheets.items() if sheet.resemblance == best}
    for name in sheets:
        if name not in tables:
            notes.add(f"the sheet {quoted(name)} has no hands under a column named hand, so it is left out.")
    columns = list(dict.fromkeys(column for table in tables.values() for column in table.columns))
    adds_sheet_column = len(tables) > 1 and "sheet" not in map(column_key, columns)
    return HandTable(
        ["sheet"] * adds_sheet_column + columns,
        (
            HandRow(row.place, {"sheet": name, **row.cells} if adds_sheet_column else row.cells, row.error)
            for name, table in tables.items()
            for row in table.rows
        ),
        notes,
    )


def _rows_of(sheet: Sheet) -> Iterator[tuple[int, Cells]]:
    """Yield each row that is not blank or a comment, with whole numbers as integers."""
    with _refusing_damage("workbook"):
        for number, written in sheet.rows:
            cells = {
                column: int(cell) if isinstance(cell, float) and cell.is_integer() else cell
                for column, cell in sorted(written.items())
                if str(cell).strip()
            }
            if cells and not (len(cells) == 1 and is_skipped(_joined(cells))):
                yield number, cells


@dataclass(frozen=True)
class _PreviewedSheet:
    """A sheet whose first rows have been read, so that we can look in them for a header and for hands."""

    place: str  # for messages, before a row's number
    first: Sequence[tuple[int, Cells]]  # the first rows, each with its number
    rows: Iterator[tuple[int, Cells]]  # every row, including those

    @cached_property
    def header(self) -> tuple[int, Cells] | None:
        return next((row for row in self.first if is_header(row[1].values())), None)

    @cached_property
    def resemblance(self) -> tuple[bool, bool]:
        """How much the sheet looks like a table of hands, as a pair that sorts from worst to best.

        The first item says whether it has a column named hand, and the second whether it really has a hand.
        """
        if not self.header:
            return False, any(hand_in(_joined(cells)) for _, cells in self.first)
        column = next(column for column, name in self.header[1].items() if is_header([name]))
        hands = (cells.get(column, "") for _, cells in self.first)
        return True, any(isinstance(hand, UnsavedFormula) or hand_in(str(hand)) for hand in hands)

    def table(self, notes: Notes) -> HandTable:
        if not self.header:
            return HandTable(
                ["hand"],
                (_row_without_header(f"{self.place} {number}", cells) for number, cells in self.rows),
            )
        header_number, names = self.header
        # A column with no heading is kept if it has cells in it. pandas saves its index that way.
        used = {column for number, cells in self.first if number >= header_number for column in cells}
        span = range(min(used), max(names) + 1)
        headings = columns_of([names.get(column, "") for column in span])
        columns = {column: name for column, name in zip(span, headings, strict=True) if column in used}
        below = ((number, cells) for number, cells in self.rows if number > header_number and cells != names)
        return HandTable(list(columns.values()), self._rows_under(columns, below, notes))

    def _rows_under(
        self, columns: Mapping[int, str], rows: Iterable[tuple[int, Cells]], notes: Notes
    ) -> Iterator[HandRow]:
        for number, cells in rows:
            place = f"{self.place} {number}"
            if strays := [cell for column, cell in cells.items() if column not in columns]:
                notes.add(f"{quoted(strays[0])} is under no heading, so it is left out.", place, "stray")
            if len(strays) < len(cells):
                row = row_of_table(place, {name: cells.get(column, "") for column, name in columns.items()})
                if not row.error and any(isinstance(cell, UnsavedFormula) for cell in row.cells.values()):
                    notes.add("a formula has no saved value, so it is copied as text.", place)
                yield row


def _joined(cells: Cells) -> str:
    return " ".join(map(str, cells.values())).strip()


def _row_without_header(place: str, cells: Cells) -> HandRow:
    """Return a row of a sheet that has no header, where all the cells together are the hand."""
    if any(isinstance(cell, int | float) for cell in cells.values()):
        error = "it has a number beside its cards. Add a header, with a column named hand."
        return HandRow(place, {"hand": _joined(cells)}, error)
    formulas = (cell for cell in cells.values() if isinstance(cell, UnsavedFormula))
    return row_of_table(place, {"hand": next(formulas, _joined(cells))})


def read_parquet(stream: BinaryIO) -> HandTable:
    try:
        import pyarrow.parquet as pq
    except ImportError:
        raise missing_extra("Parquet", "parquet") from None
    with _refusing_damage("Parquet table"):
        file = pq.ParquetFile(stream)
        columns = list(file.schema_arrow.names)
    check_distinct(columns)
    if not is_header(columns):
        raise no_hands(",".join(columns))

    def rows() -> Iterator[HandRow]:
        with _refusing_damage("Parquet table"):
            every_row = (cells for batch in file.iter_batches(PREVIEW_ROWS) for cells in batch.to_pylist())
            for number, cells in enumerate(every_row, 1):
                yield HandRow(f"row {number}", cells)

    return HandTable(columns, rows())

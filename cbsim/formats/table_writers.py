"""Writing a table row by row, as CSV, TSV, JSON Lines, a workbook or Parquet.

Callers use `table_writer`. Each format is a subclass of `_Writer`, listed in `_WRITERS`. A user's text always
stays text: no spreadsheet will run it as a formula.
"""

import csv
import io
import json
import math
import re
import traceback
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import datetime
from functools import partial
from importlib.util import find_spec
from mmap import mmap
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from cbsim.errors import InputError, missing_extra
from cbsim.plumbing.saving import WholeWrites
from cbsim.plumbing.signals import uninterrupted
from cbsim.plumbing.statistics import without_infinities
from cbsim.words import printable

OutputRow = Mapping[str, object]
# Each column's type by its name: str, int or float. JSON Lines and Parquet also take np.int8, a list such as
# [str], or a nested mapping of columns. A column copied from the input is declared str, and is never rounded.
Columns = Mapping[str, Any]

# Parquet is written a group of rows at a time. Rows that hold lists are larger, so fewer make a group.
ROW_GROUP, ROW_GROUP_WITH_LISTS = 5000, 1000
# The writer keeps a note of each group until the end, so millions of rows need larger groups.
ROW_GROUP_OF_BLOCKS = 32_000
# Waiting rows are packed into Arrow this many at a time, since as Python objects they take ten times the
# memory.
ROWS_IN_A_PIECE = 100
ROWS_IN_A_SHEET, COLUMNS_IN_A_SHEET, LONGEST_SHEET_CELL = 1 << 20, 1 << 14, 32767  # Excel's limits
_NUMBER = re.compile(r"[-+]?\d+([.,]\d+)?")


class RowBlock(dict[str, NDArray[Any]]):
    """Many rows, as an array for each column. A writer takes one in place of a row, and is then faster.

    A column of text, or one that is all None, is an array of objects.
    """


def _as_text(cell: object) -> str:
    text = json.dumps(cell, ensure_ascii=False, default=str) if isinstance(cell, list | dict) else str(cell)
    return "" if cell is None else text.encode(errors="replace").decode()  # JSON may hold a lone surrogate


def _csv_cell(cell: object, kind: Any = str) -> str:
    """Return a cell as text, with an apostrophe before anything that a spreadsheet would run as a formula."""
    if isinstance(cell, float) and kind is not str:
        return f"{cell:.6g}"
    text = _as_text(cell)
    risky = text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r"))
    return "'" + text if risky and not _NUMBER.fullmatch(text) else text


class _Writer:
    """Writes one format. `write` is called for each row, and then `finish` once."""

    is_lines = True  # a row is a line of text, so a file that is cut short can still be read up to there

    def __init__(self, file: BinaryIO, columns: Columns) -> None:
        self.file, self.columns = file, columns

    def write(self, row: OutputRow) -> None:
        raise NotImplementedError

    def write_block(self, block: RowBlock) -> None:
        for cells in zip(*(column.tolist() for column in block.values()), strict=True):
            self.write(dict(zip(block, cells, strict=True)))

    def add(self, rows: OutputRow) -> None:
        if isinstance(rows, RowBlock):
            self.write_block(rows)
        else:
            self.write(rows)

    def finish(self) -> None:
        self.file.flush()


class _Csv(_Writer):
    delimiter = ","

    def __init__(self, file: BinaryIO, columns: Columns) -> None:
        super().__init__(file, columns)
        self._is_for_terminal = file.isatty()
        self._may_need_mark = isinstance(file, WholeWrites)  # a pipe cannot get a byte-order mark later
        self._write_lines([map(_csv_cell, columns)])

    def write(self, row: OutputRow) -> None:
        self._write_lines([[_csv_cell(row.get(name), kind) for name, kind in self.columns.items()]])

    def write_block(self, block: RowBlock) -> None:
        def texts(cells: list[Any], kind: Any) -> Iterator[str]:
            return map({cell: _csv_cell(cell, kind) for cell in set(cells)}.__getitem__, cells)

        self._write_lines(
            zip(*(texts(block[name].tolist(), kind) for name, kind in self.columns.items()), strict=True)
        )

    def _write_lines(self, rows: Iterable[Iterable[str]]) -> None:
        lines: list[str] = []
        # The usual line ending makes the writer quote a cell that has either of its characters.
        csv.writer(SimpleNamespace(write=lines.append), delimiter=self.delimiter).writerows(rows)
        text = "".join(line.removesuffix("\r\n") + "\n" for line in lines)
        if self._may_need_mark and not text.isascii():
            self._insert_byte_order_mark()
        self.file.write((printable(text) if self._is_for_terminal else text).encode())

    def _insert_byte_order_mark(self) -> None:
        """Mark the file as UTF-8, without which Excel garbles it. A file of plain ASCII needs no mark."""
        size = self.file.tell()
        with uninterrupted():
            self.file.write(BOM_UTF8)  # lengthens the file, so that its content can be moved along
            with Path(self.file.name).open("r+b") as file, mmap(file.fileno(), 0) as content:
                content.move(len(BOM_UTF8), 0, size)
                content[: len(BOM_UTF8)] = BOM_UTF8
        self._may_need_mark = False


class _Tsv(_Csv):
    delimiter = "\t"


class _JsonLines(_Writer):
    def write(self, row: OutputRow) -> None:
        cells = without_infinities(dict.fromkeys(self.columns) | dict(row))
        self.file.write(json.dumps(cells, default=str).encode() + b"\n")


class _Parquet(_Writer):
    is_lines = False

    def __init__(self, file: BinaryIO, columns: Columns) -> None:
        import pyarrow as pa
        import pyarrow.parquet as pq

        super().__init__(file, columns)
        self._writer = pq.ParquetWriter(file, pa.schema(list(_arrow_type(columns))))
        self._rows: list[OutputRow] = []
        self._pieces: list[Any] = []
        has_lists = any(isinstance(kind, list) for kind in columns.values())
        self._row_group = ROW_GROUP_WITH_LISTS if has_lists else ROW_GROUP

    def write(self, row: OutputRow) -> None:
        self._rows.append(row)
        if len(self._rows) == ROWS_IN_A_PIECE:
            self._pack_rows()
        if len(self._pieces) * ROWS_IN_A_PIECE == self._row_group:
            self._write_group()

    def write_block(self, block: RowBlock) -> None:
        import pyarrow as pa

        arrays = [_arrow_array(block[name], kind) for name, kind in self.columns.items()]
        self._pieces.append(pa.table(arrays, schema=self._writer.schema))
        if sum(map(len, self._pieces)) >= ROW_GROUP_OF_BLOCKS:
            self._write_group()

    def _pack_rows(self) -> None:
        import pyarrow as pa

        rows, self._rows = self._rows, []
        arrays = [
            [
                _as_text(cell) if kind is str and cell is not None else cell
                for cell in (row.get(name) for row in rows)
            ]
            for name, kind in self.columns.items()
        ]
        self._pieces.append(pa.table(arrays, schema=self._writer.schema))

    def _write_group(self) -> None:
        import pyarrow as pa

        pieces, self._pieces = self._pieces, []
        self._writer.write_table(pa.concat_tables(pieces))

    def finish(self) -> None:
        with self._writer:
            if self._rows:
                self._pack_rows()
            if self._pieces:
                self._write_group()


def _arrow_array(cells: NDArray[Any], kind: Any) -> Any:
    """Return a block's column for Arrow. `pyarrow.array` would import pandas, which takes 40 MB."""
    import pyarrow as pa

    if len(cells) and cells[0] is None:
        return pa.nulls(len(cells), _arrow_type(kind))
    if kind is str:
        texts = [text.encode() for text in cells]
        buffers = [np.cumsum([0, *map(len, texts)], dtype=np.int32).tobytes(), b"".join(texts)]
    else:
        buffers = [cells.astype(np.int64 if kind is int else kind).tobytes()]
    return pa.Array.from_buffers(_arrow_type(kind), len(cells), [None, *map(pa.py_buffer, buffers)])


def _arrow_type(kind: Any) -> Any:
    """Return the Arrow type for a column's type, as `Columns` declares it."""
    import pyarrow as pa

    if isinstance(kind, Mapping):
        return pa.struct([(_as_text(name), _arrow_type(each)) for name, each in kind.items()])
    if isinstance(kind, list):
        return pa.list_(_arrow_type(kind[0]))
    return {str: pa.string(), int: pa.int64(), float: pa.float64(), np.int8: pa.int8()}[kind]


class _Workbook(_Writer):
    """An Excel workbook. Text is never stored as a formula, and rows past a sheet's limit start another."""

    is_lines = False

    def __init__(self, file: BinaryIO, columns: Columns) -> None:
        import xlsxwriter

        super().__init__(file, columns)
        if len(columns) > COLUMNS_IN_A_SHEET:
            raise InputError(
                f"a workbook holds {COLUMNS_IN_A_SHEET:,} columns, and not {len(columns):,}. Write CSV."
            )
        self._scratch = TemporaryDirectory(prefix="cbsim-", ignore_cleanup_errors=True)
        self._packed = io.BytesIO()
        options = {"constant_memory": True, "tmpdir": self._scratch.name, "use_zip64": True}
        self._book = xlsxwriter.Workbook(self._packed, options)
        # A fixed date lets the same table give the same bytes.
        self._book.set_properties({"created": datetime(2000, 1, 1)})
        self._start_sheet()

    def _start_sheet(self) -> None:
        self._sheet, self._row = self._book.add_worksheet(), 0
        self._sheet.freeze_panes(1, 0)
        bold = self._book.add_format({"bold": True})
        for column, name in enumerate(self.columns):
            self._sheet.set_column(
                column, column, 40 if name.lower() in ("hand", "error") else max(len(name) + 2, 10)
            )
            self._sheet.write_string(0, column, _as_text(name), bold)

    def write(self, row: OutputRow) -> None:
        if self._row + 1 == ROWS_IN_A_SHEET:
            self._start_sheet()
        self._row += 1
        for column, name in enumerate(self.columns):
            cell = row.get(name)
            if isinstance(cell, float) and self.columns[name] is not str:
                if math.isfinite(cell):
                    self._sheet.write_number(self._row, column, float(f"{cell:.6g}"))
            # Excel keeps 15 digits, so a longer number from the input, such as an id, goes in as text.
            elif isinstance(cell, int | float) and not isinstance(cell, bool) and abs(cell) < 1e15:
                self._sheet.write_number(self._row, column, cell)
            elif text := _as_text(cell):
                self._write_text(column, text)

    def _write_text(self, column: int, text: str) -> None:
        if len(text) > LONGEST_SHEET_CELL:
            raise InputError(
                f"a workbook's cell holds {LONGEST_SHEET_CELL:,} characters, and one has more. Write CSV."
            )
        # xlsxwriter would copy text between these tags as raw XML. A space at the end prevents that.
        self._sheet.write_string(
            self._row, column, f"{text} " if text.startswith("<r>") and text.endswith("</r>") else text
        )

    def finish(self) -> None:
        from xlsxwriter.exceptions import FileCreateError

        failure = None
        with self._scratch:
            try:
                self._book.close()
            except (FileCreateError, OSError) as error:
                # The library's traceback holds a half-written archive, which would complain at exit.
                failure = OSError(*(error if isinstance(error, OSError) else error.args[0]).args)
                traceback.clear_frames((error.__context__ or error).__traceback__)
        if failure:
            raise failure
        self.file.write(self._packed.getbuffer())


_WRITERS: dict[str, type[_Writer]] = {
    "csv": _Csv,
    "tsv": _Tsv,
    "jsonl": _JsonLines,
    "xlsx": _Workbook,
    "parquet": _Parquet,
}
TABLE_FORMATS = tuple(_WRITERS)


def is_text_format(kind: str) -> bool:
    """Return whether a format is lines of text, which a terminal can show."""
    return _WRITERS[kind].is_lines


def check_writable(kind: str) -> None:
    """Refuse a format whose optional library is not installed."""
    if kind == "parquet" and not find_spec("pyarrow"):
        raise missing_extra("Parquet", "parquet")


@contextmanager
def table_writer(kind: str, file: BinaryIO, columns: Columns) -> Iterator[Callable[[OutputRow], None]]:
    """Give the `with` block a function that writes a row or a block. The file ends up readable or empty."""
    writer = _WRITERS[kind](file, columns)
    if writer.is_lines:
        yield writer.add
        writer.finish()
        return

    # A workbook or a Parquet file is unreadable until it is finished. So we hold Ctrl-C back during each
    # step, finish the file however the block ends, and empty it if a write fails, as on a full disk.
    def guarded(step: Callable[..., None], *args: object) -> None:
        with uninterrupted():
            try:
                step(*args)
            except OSError:
                failed.append(step)
                raise

    failed: list[object] = []
    try:
        yield partial(guarded, writer.add)
    finally:
        try:
            guarded(writer.finish)
        finally:
            if failed:
                with suppress(OSError):  # a pipe cannot be emptied
                    file.truncate(0)

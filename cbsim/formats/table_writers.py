"""Writing rows as they come, as CSV, TSV, JSON Lines or Parquet."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice
from typing import BinaryIO

from cbsim.errors import missing_extra
from cbsim.search.statistics import without_infinities

OutputRows = Iterable[dict[str, object]]
Columns = Mapping[str, type]  # str, int or float

ROW_GROUP = 5000
_NUMBER = re.compile(r"[-+]?\d+([.,]\d+)?")


def _as_text(cell: object) -> str:
    if isinstance(cell, list | dict):
        return json.dumps(cell, ensure_ascii=False)
    return "" if cell is None else str(cell).encode(errors="replace").decode()


def _defused(text: str) -> str:
    """Return text with an apostrophe before anything that a spreadsheet would run as a formula."""
    risky = text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r"))
    return "'" + text if risky and not _NUMBER.fullmatch(text) else text


def _csv_line(cells: Sequence[object], delimiter: str) -> bytes:
    line = io.StringIO()
    texts = [f"{cell:.6g}" if isinstance(cell, float) else _defused(_as_text(cell)) for cell in cells]
    csv.writer(line, delimiter=delimiter).writerow(texts)
    return line.getvalue().removesuffix("\r\n").encode() + b"\n"


def write_csv(file: BinaryIO, columns: Columns, rows: OutputRows, delimiter: str = ",") -> None:
    file.write(_csv_line(list(columns), delimiter))
    for row in rows:
        cells = [row.get(name) for name in columns]
        # A number from the input is copied whole; only the answers are rounded.
        exact = [
            _as_text(cell) if kind is str else cell
            for cell, kind in zip(cells, columns.values(), strict=True)
        ]
        file.write(_csv_line(exact, delimiter))


def write_json_lines(file: BinaryIO, columns: Columns, rows: OutputRows) -> None:
    for row in rows:
        file.write(json.dumps(without_infinities(dict.fromkeys(columns) | row)).encode() + b"\n")


def _parquet_cell(cell: object, kind: type) -> object:
    return _as_text(cell) if kind is str and cell is not None else cell


def write_parquet(file: BinaryIO, columns: Columns, rows: OutputRows) -> None:
    try:
        import pyarrow as pa
        import pyarrow.parquet as pq
    except ImportError:
        raise missing_extra("Parquet", "parquet") from None
    arrow_types = {str: pa.string(), int: pa.int64(), float: pa.float64()}
    schema = pa.schema([(name, arrow_types[kind]) for name, kind in columns.items()])
    rows = iter(rows)
    with pq.ParquetWriter(file, schema) as writer:
        while group := list(islice(rows, ROW_GROUP)):
            cells = {
                name: [_parquet_cell(row.get(name), kind) for row in group] for name, kind in columns.items()
            }
            writer.write_table(pa.table(cells, schema))


TABLE_WRITERS: dict[str, Callable[[BinaryIO, Columns, OutputRows], None]] = {
    "csv": write_csv,
    "tsv": lambda file, columns, rows: write_csv(file, columns, rows, "\t"),
    "jsonl": write_json_lines,
    "parquet": write_parquet,
}

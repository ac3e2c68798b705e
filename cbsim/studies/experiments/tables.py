"""An experiment's tables as files: all of them at full precision in `tables.json`, and each as CSV."""

import codecs
import io
import json
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from cbsim.formats.table_writers import table_writer

TABLES = "tables.json"

Tables = dict[str, pd.DataFrame]  # by the name of the study


def _plain_columns(table: pd.DataFrame) -> dict[str, list[object]]:
    """Return a table's columns as lists, with None for what is missing or infinite."""
    table = table.replace([np.inf], np.nan)
    return {
        str(name): column.astype(object).where(column.notna(), None).tolist()
        for name, column in table.items()
    }


def csv_of(table: pd.DataFrame) -> bytes:
    columns = _plain_columns(table)
    file = io.BytesIO()
    rows = (dict(zip(columns, cells, strict=True)) for cells in zip(*columns.values(), strict=True))
    # Declaring every column as float rounds its numbers, and leaves its text as it is.
    with table_writer("csv", file, dict.fromkeys(columns, float)) as write:
        for row in rows:
            write(row)
    data = file.getvalue()
    return data if data.isascii() else codecs.BOM_UTF8 + data  # Excel garbles UTF-8 that has no such mark


def json_of(tables: Tables) -> str:
    """Return the content of `tables.json`."""
    return json.dumps([{"name": name, "columns": _plain_columns(table)} for name, table in tables.items()])


def stored_tables(folder: Path, names: Iterable[str]) -> Tables | None:
    """Return these tables from a folder's `tables.json`, or None if it is missing, damaged or lacks one."""
    try:
        columns = {table["name"]: table["columns"] for table in json.loads((folder / TABLES).read_bytes())}
        return {name: pd.DataFrame(columns[name]).fillna(np.nan).infer_objects() for name in names}
    except (OSError, KeyError, TypeError, ValueError, RecursionError):
        return None

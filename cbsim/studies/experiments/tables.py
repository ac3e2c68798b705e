"""An experiment's tables as files: all of them at full precision in `tables.json`, and each as CSV."""

import codecs
import io
import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from cbsim.formats.table_writers import table_writer
from cbsim.plumbing.saving import write_atomically
from cbsim.studies.experiments.claims import Claim, check_claim
from cbsim.studies.experiments.finished_jobs import saved_list
from cbsim.studies.experiments.manifest import Manifest

TABLES = "tables.json"

Tables = dict[str, pd.DataFrame]


def _plain(table: pd.DataFrame) -> dict[str, list[object]]:
    """Return a table's columns as lists for JSON, with None for what is missing or infinite."""
    table = table.replace([np.inf], np.nan)
    return {
        str(name): column.astype(object).where(column.notna(), None).tolist()
        for name, column in table.items()
    }


def csv_of(table: pd.DataFrame) -> bytes:
    columns = _plain(table)
    file = io.BytesIO()
    rows = (dict(zip(columns, cells, strict=True)) for cells in zip(*columns.values(), strict=True))
    with table_writer("csv", file, dict.fromkeys(columns, float)) as write:
        for row in rows:
            write(row)
    data = file.getvalue()
    return data if data.isascii() else codecs.BOM_UTF8 + data  # without which Excel would garble it


def store_tables(folder: Path, tables: Tables) -> None:
    whole = [{"name": name, "columns": _plain(table)} for name, table in tables.items()]
    write_atomically(folder / TABLES, json.dumps(whole))


def stored_tables(folder: Path, manifest: Manifest) -> Tables | None:
    """Return a finished run's tables, or None if their file is missing or damaged."""
    try:
        columns = {table["name"]: table["columns"] for table in saved_list(folder / TABLES) or []}
        return {
            study["name"]: pd.DataFrame(columns[study["name"]]).fillna(np.nan).infer_objects()
            for study in manifest.studies
        }
    except (KeyError, TypeError, ValueError):
        return None


def with_claims(claims: Sequence[Claim], tables: Tables) -> Tables:
    """Return the studies' tables, and after them one of the claims' verdicts if there are any."""
    verdicts = [check_claim(claim, tables[claim.study]) for claim in claims]
    return tables | {"claims": pd.DataFrame(verdicts)} if verdicts else tables

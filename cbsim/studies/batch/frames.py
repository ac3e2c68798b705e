"""Reading the hands that a Python caller gives to `cbsim.batch`: a DataFrame, a Series or a list."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from cbsim.errors import InputError
from cbsim.formats.hands.rows import READ_COLUMNS, HandRow, HandTable, check_distinct, column_key, is_header
from cbsim.words import quoted


def frame_of(hands: Iterable[Any]) -> pd.DataFrame:
    """Return the hands as a DataFrame. A list may hold bare hands, or a dict of cells for each row."""
    if isinstance(hands, pd.DataFrame):
        return hands
    if isinstance(hands, pd.Series):
        return hands.to_frame("hand")
    if isinstance(hands, Mapping) and is_header(hands):
        raise InputError("a dict of columns cannot be read as it is. Give pandas.DataFrame(hands).")
    items = list(hands)
    return pd.DataFrame(
        items if items and all(isinstance(item, Mapping) for item in items) else {"hand": items}
    )


def table_of(frame: pd.DataFrame) -> HandTable:
    """Return a DataFrame's rows as the readers of files give them, with None for a missing cell."""
    columns = list(map(str, frame.columns))
    check_distinct(columns)
    records = frame.astype(object).where(frame.notna(), None).itertuples(index=False, name=None)
    rows = (
        HandRow(f"line {line}", dict(zip(columns, cells, strict=True)))
        for line, cells in enumerate(records, 1)
    )
    table = HandTable(columns, rows)
    for level in frame.index.names:
        if level not in frame and column_key(str(level)) in READ_COLUMNS:
            table.notes.add(f"the index {quoted(level)} is only kept. For it to count, make it a column.")
    return table

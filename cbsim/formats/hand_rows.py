"""What every reader of a file of hands gives: a stream of rows."""

from collections.abc import Iterator
from dataclasses import dataclass

NumberedLines = Iterator[tuple[int, str]]


@dataclass(frozen=True)
class HandRow:
    line: int
    cells: dict[str, object]
    error: str | None = None  # why it could not be read


@dataclass(frozen=True)
class HandTable:
    columns: list[str]
    rows: Iterator[HandRow]
    labels: tuple[str, ...] = ()  # columns that are only copied to the output, even if a flag has their name


def column_key(name: str) -> str:
    """Return a column's name as it is matched against flags."""
    return name.strip().lstrip("#").strip().lower()

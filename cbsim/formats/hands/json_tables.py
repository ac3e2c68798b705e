"""Reading hands from JSON Lines, or from a JSON array of objects or of hands."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from cbsim.errors import InputError
from cbsim.formats.hands.rows import PREVIEW_ROWS, HandRow, HandTable, is_header
from cbsim.reading.json_values import DECODER, json_values
from cbsim.reading.kinds import not_read
from cbsim.reading.lines import NumberedLines, is_skipped
from cbsim.words import quoted


def read_json_lines(lines: NumberedLines) -> HandTable:
    """Read an object from each line. A line that is not valid JSON spoils only its own row."""
    rows = (_row_of_line(f"line {number}", line) for number, line in lines if not is_skipped(line))
    return _table_of(lines.as_progress(rows))


def read_json_document(pieces: Iterable[str]) -> HandTable:
    return _table_of(
        HandRow(place, value if isinstance(value, dict) else {"hand": value})
        for place, value in json_values(pieces)
    )


def _row_of_line(place: str, line: str) -> HandRow:
    try:
        cells = DECODER.decode(line.strip().removesuffix(","))
    except InputError as error:
        return HandRow(place, {}, str(error))
    except (ValueError, RecursionError):
        cells = None
    if isinstance(cells, dict):
        return HandRow(place, cells)
    return HandRow(place, {}, f"{quoted(line.strip())} is not a JSON object on one line.")


def _table_of(rows: Iterator[HandRow]) -> HandTable:
    """Return a table whose columns are the keys of its first rows."""
    first = list(islice(rows, PREVIEW_ROWS))
    if not first:
        raise InputError("there are no hands: the array is empty.")
    keys = list(dict.fromkeys(key for row in first for key in row.cells))
    if not is_header(keys) and {"played", "rounds", "deals"}.intersection(keys):
        raise not_read("a record of played deals", "To go over them, run cbsim review.")
    if (keys and not is_header(keys)) or isinstance(first[0].cells.get("hand"), dict):
        raise InputError(
            "each JSON object needs one hand under a key named hand, "
            f"but the keys are {quoted(', '.join(keys))}. "
            'From pandas, save with orient="records".'
        )
    return HandTable(keys, chain(first, rows))

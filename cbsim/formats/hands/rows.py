"""`HandTable`, the stream of rows that every file of hands becomes, and the columns that cbsim reads."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from cbsim.errors import InputError
from cbsim.games.registry import GAMES, find_game
from cbsim.reading.lines import SPREADSHEET_ERROR
from cbsim.reading.notes import Notes
from cbsim.rules.card_notation import read_hand
from cbsim.rules.cards import Hand
from cbsim.rules.position import ENDING_PARTS, PART_NAMES
from cbsim.words import quoted

# Each of these columns is passed to `advise` as the keyword of the same name.
KEYWORD_COLUMNS = (*PART_NAMES, "objective", "only", "me", "opponents", "rules")
# An ending is a position late in a deal, given without its history. Its columns have everyday names, such as
# `points`, that a user may mean otherwise. So they are read only in a row that has both of these.
MARKS_OF_AN_ENDING = frozenset(["won", "unseen"])
# The columns that cbsim reads in any row. Every other is only copied to the output. `passing` gives the
# direction of Hearts' pass in a file where `direction` means something else, such as a PBN compass point.
READ_COLUMNS = (
    *(name for name in KEYWORD_COLUMNS if name not in ENDING_PARTS),
    "rule",
    "game",
    "passing",
    "hand",
    "chosen",
)
PREVIEW_ROWS = 1000  # we look through this many rows to find a file's columns


class UnsavedFormula(str):
    """Stands for a workbook's cell that has a formula, but was saved without the formula's value."""


@dataclass(frozen=True)
class HandRow:
    place: str  # for messages, such as "line 3"
    cells: dict[str, object]
    error: str | None = None  # why it could not be read


@dataclass(frozen=True)
class HandTable:
    """A file's columns, and its rows, which are read as they are asked for. Warnings gather in `notes`."""

    columns: list[str]
    rows: Iterator[HandRow]
    notes: Notes = field(default_factory=lambda: Notes("rows"))
    # True if the column `rules` came from a PBN file's tags and not from the user. --rules then overrides it.
    rules_give_way: bool = False


def row_of_table(place: str, cells: dict[str, object], error: str | None = None) -> HandRow:
    """Return a spreadsheet's row, with an error if a column that we read has a formula that failed."""
    for name, cell in cells.items():
        if error or not isinstance(cell, str) or column_key(name) not in READ_COLUMNS:
            continue
        if isinstance(cell, UnsavedFormula):
            error = (
                f"its {column_key(name)} is a formula with no saved value. "
                "Open the workbook in a spreadsheet program, and save it again."
            )
        elif SPREADSHEET_ERROR.fullmatch(cell):
            error = f"its {column_key(name)} is the spreadsheet error {cell}. Mend the formula, or clear it."
    return HandRow(place, cells, error)


def column_key(name: str) -> str:
    """Return a column's name in the form that is matched against `READ_COLUMNS`."""
    return name.strip().lstrip("#").strip().lower()


def same_column(name: str) -> str:
    """Return a key that is equal for two names of one column.

    "Seat" and "seat" are one column, since cbsim reads it. "Note" and "note" are two, and both are copied.
    """
    return column_key(name) if column_key(name) in READ_COLUMNS else name


def is_header(names: Iterable[object]) -> bool:
    return "hand" in (column_key(str(name)) for name in names)


def columns_of(header: Sequence[object]) -> list[str]:
    """Return the names in a header. A blank one becomes "column 3", and blanks at the end are dropped."""
    names = [str(name).strip() for name in header]
    named = max((place for place, name in enumerate(names, 1) if name), default=0)
    columns = [name or f"column {place}" for place, name in enumerate(names[:named], 1)]
    check_distinct(columns)
    return columns


def check_distinct(columns: Iterable[str]) -> None:
    for key, times in Counter(map(same_column, columns)).items():
        if times > 1:
            raise InputError(f"two columns are named {quoted(key)}. Rename one.")


def hand_in(text: str) -> Hand | None:
    """Return the text as a hand if it is one in any game's pack, and otherwise None."""
    for pack in (find_game(name).rules.pack for name in GAMES):
        with suppress(InputError):
            return read_hand(text, pack) or None
    return None


def no_hands(first_line: str) -> InputError:
    return InputError(
        f"found no column named hand, and no line that is a hand. It begins {quoted(first_line)}."
    )

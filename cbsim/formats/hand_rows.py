"""What every reader of a file of hands gives: a stream of rows."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from cbsim.errors import InputError
from cbsim.formats.cards import read_hand
from cbsim.formats.notes import Notes
from cbsim.games.registry import GAMES, find_game
from cbsim.rules.cards import Hand
from cbsim.rules.position import ENDING_PARTS, PART_NAMES
from cbsim.words import quoted

# Columns that act as the keyword of `advise` with their name, and all that are read. `passing` is Hearts'
# direction, for a file in which that name is taken.
KEYWORD_COLUMNS = (*PART_NAMES, "objective", "only", "me", "opponents", "rules")
# An ending's parts have everyday names, such as `points`, so they are read only in a row that has these two.
MARKS_OF_AN_ENDING = frozenset(["won", "unseen"])
READ_COLUMNS = (
    *(name for name in KEYWORD_COLUMNS if name not in ENDING_PARTS),
    "rule",
    "game",
    "passing",
    "hand",
    "chosen",
)
PREVIEW_ROWS = 1000  # in which a file's columns are found
SPREADSHEET_ERROR = re.compile(r"#(N/A\b|NAME\?|(DIV/0|NULL|NUM|REF|VALUE|SPILL|CALC|ERROR)!)")


class UnsavedFormula(str):
    """Stands for a workbook's cell that has a formula, but was saved without the formula's value."""


@dataclass(frozen=True)
class HandRow:
    place: str  # for messages, such as "line 3"
    cells: dict[str, object]
    error: str | None = None  # why it could not be read


@dataclass(frozen=True)
class HandTable:
    columns: list[str]
    rows: Iterator[HandRow]
    notes: Notes = field(default_factory=lambda: Notes("rows"))
    # The column `rules` came from the file's own tags and not from the user, so --rules replaces it.
    rules_give_way: bool = False


def row_of_table(place: str, cells: dict[str, object], error: str | None = None) -> HandRow:
    """Return a row from a spreadsheet. It has an error if a cell that is read lacks its true value."""
    for name, cell in cells.items():
        if error or not isinstance(cell, str):
            continue
        if isinstance(cell, UnsavedFormula) and column_key(name) in READ_COLUMNS:
            error = (
                f"its {column_key(name)} is a formula with no saved value. "
                "Open the workbook in a spreadsheet program, and save it again."
            )
        elif SPREADSHEET_ERROR.fullmatch(cell) and column_key(name) in READ_COLUMNS:
            error = f"its {column_key(name)} is the spreadsheet error {cell}. Mend the formula, or clear it."
    return HandRow(place, cells, error)


def column_key(name: str) -> str:
    """Return a column's name as it is matched against flags."""
    return name.strip().lstrip("#").strip().lower()


def same_column(name: str) -> str:
    """Return a name by which two spellings of one column are equal. Those that are only copied never are."""
    return column_key(name) if column_key(name) in READ_COLUMNS else name


def is_header(names: Iterable[object]) -> bool:
    return "hand" in (column_key(str(name)) for name in names)


def columns_of(header: Sequence[object]) -> list[str]:
    """Return a header's columns. Unnamed ones get a name, except those that only pad the end."""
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
    """Return the hand that a text is in some game's pack, if it is one."""
    for pack in (find_game(name).spec.pack for name in GAMES):
        with suppress(InputError):
            return read_hand(text, pack) or None
    return None


def no_hands(first_line: str) -> InputError:
    return InputError(
        f"found no column named hand, and no line that is a hand. It begins {quoted(first_line)}."
    )

"""Turning a row's cells into keywords of `advise`, and warning of columns that look misnamed.

A column that is named after a flag is *read*: it acts as that flag for its row. Any other column is only
copied to the output. `formats/hands/rows.py` lists the names that are read.
"""

import difflib
import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import date, time
from typing import Any

from cbsim.advice.search.figures import BATCH_FIGURES
from cbsim.errors import InputError, check_length
from cbsim.formats.deals.pbn import PASS_DIRECTIONS
from cbsim.formats.hands.rows import KEYWORD_COLUMNS, MARKS_OF_AN_ENDING, READ_COLUMNS, column_key
from cbsim.games.registry import GAMES, find_game, is_game
from cbsim.reading.pbn import COMPASS, COMPASS_NAMES
from cbsim.rules.house_rules import normalised_name
from cbsim.rules.numbers import read_list
from cbsim.rules.position import ENDING_PARTS
from cbsim.words import quoted

LONGEST_CELL = 15_000  # characters, in a cell that is read. It has room to list every pass in Pinochle.

_FOR_THE_WHOLE_RUN = ("plan", "deals", "seed", "threads")
# These are spelt much like `played` and `turned`, but are not misspellings of them.
_ONLY_ALIKE_IN_SPELLING = ("player", "players", "turn")
# Names that people give a column, each with the name that a warning suggests in its place.
_SYNONYMS = {
    "position": "seat",
    "dealer": "seat",
    "auction": "calls",
    "bidding": "calls",
    **dict.fromkeys(("call", "bid", "mycall", "mybid"), "chosen"),
    "pos": "seat",
    "opps": "opponents",
    "choice": "chosen",
    "trick": "played",
    "upcard": "turned",
    "preset": "rules",
    "variant": "rules",
}


# A column `where` may well say where a hand was played. A condition compares, or has a quoted card.
_CONDITION = re.compile(
    r"""[<>=]|["'”’]\s*(not\s+)?in\s|\bcount\(|^(not )?(\w+\.)?(voids|singletons|aces|kings)$"""
)


def given_cells(cells: Mapping[str, object]) -> dict[str, Any]:
    """Return the cells of a row that are read and are not blank, by the lower-case names of their columns."""
    given: dict[str, Any] = {}
    # An ending is a position late in a deal, given without its history. Its columns have names such as
    # `points`, which users often give their own columns, so they are read only in a row that is an ending.
    is_ending = MARKS_OF_AN_ENDING.issubset(
        column_key(name) for name, cell in cells.items() if cell is not None and str(cell).strip()
    )
    for name, written in cells.items():
        key = column_key(name)
        is_read = key in READ_COLUMNS or (is_ending and key in ENDING_PARTS)
        cell = _cleaned(key, written) if is_read else None
        if cell not in (None, "") and given.setdefault(key, cell) != cell:
            raise InputError(f"two columns are named {quoted(key)}. Rename one.")
    return given


def _cleaned(key: str, cell: object) -> object:
    """Return a cell as a plain Python value, undoing the ways in which spreadsheets and pandas store it."""
    if isinstance(cell, date | time) and key not in ("game", "where"):
        raise InputError(
            f"a spreadsheet has turned the {key} into a date. Format that column as text, and type it again."
        )
    if hasattr(cell, "tolist"):  # from NumPy, by way of a DataFrame
        cell = cell.tolist()
    check_length(str(cell), f"the cell in the column {key}", LONGEST_CELL)
    if not isinstance(cell, str):
        return cell
    # An apostrophe stops a spreadsheet reading a cell as a formula or a date.
    text = cell.strip()
    text = text if key == "where" and not text.count("'") % 2 else text.removeprefix("'")
    if text.startswith(("{", "[")):  # CSV and workbooks hold a list or an object as JSON text
        with suppress(ValueError, RecursionError):
            return json.loads(text)
    return text


def keywords_in(given: Mapping[str, Any], flags: Mapping[str, Any], warnings: list[str]) -> dict[str, Any]:
    """Return the keywords of `advise` for a row, whose cells override the flags. It may add to `warnings`."""
    keywords = {name: given[name] for name in KEYWORD_COLUMNS if name in given}
    if str(keywords.get("direction")).upper() in (*COMPASS, *map(str.upper, COMPASS_NAMES)):
        del keywords["direction"]  # where the player sat, and not where Hearts' cards go
    if "where" in keywords and not _CONDITION.search(str(keywords["where"])):
        warnings.append(
            f"{quoted(keywords.pop('where'))} is not a condition, so the column where is only copied."
        )
    passing = str(given.get("passing", "")).lower()
    if passing in PASS_DIRECTIONS and str(keywords.setdefault("direction", passing)).lower() != passing:
        raise InputError("passing and direction are two names for one thing. Give one.")
    if "calls" in keywords or "bids" in keywords:
        keywords.setdefault("seat", None)  # the calls say whose turn it is, so --seat does not apply
    if "rule" in given:
        changes = read_list(given["rule"])
        changed = {_rule_name(change) for change in changes}
        keywords["rule"] = [
            each for each in read_list(flags.get("rule") or ()) if _rule_name(each) not in changed
        ] + changes
    if "game" in given and _names_a_game(str(given["game"]), warnings):
        keywords["game"] = given["game"]
    return {**flags, **keywords}


def _rule_name(change: str) -> str:
    return normalised_name(change.partition("=")[0])


def _names_a_game(text: str, warnings: list[str]) -> bool:
    """Return whether a cell of the column `game` names one of cbsim's games, and is not a label such as "12".

    A misspelt name is refused. Any other label adds a warning, unless it is a number or a date.
    """
    if is_game(text):
        return True
    letters = re.sub("[^a-z]", "", text.lower())
    if difflib.get_close_matches(letters, GAMES, cutoff=0.7) or any(name in letters for name in GAMES):
        find_game(text)  # raises the error that suggests the right name
    if not re.fullmatch(r"[\d\s.,:/#-]*", text):
        warnings.append(f"{quoted(text)} is not a game that cbsim plays, so the column game is not used.")
    return False


def warnings_about_columns(names: Sequence[str], house_rules: tuple[str, ...]) -> list[str]:
    """Return a warning for each column that is only copied, although it looks meant for cbsim."""
    if MARKS_OF_AN_ENDING.issubset(map(column_key, names)):
        names = [name for name in names if column_key(name) not in ENDING_PARTS]
    return list(filter(None, (_warning_about(name, house_rules) for name in names)))


def _warning_about(name: str, house_rules: tuple[str, ...]) -> str | None:
    key = column_key(name)
    if key in (*READ_COLUMNS, *BATCH_FIGURES) or key.startswith("input_"):
        return None
    if key in _FOR_THE_WHOLE_RUN:
        return f"the column {quoted(name)} is only copied, since --{key} is for the whole run."
    if _rule_name(key.replace(" ", "-")) in house_rules:
        return f"the column {quoted(name)} is only copied. Give house rules as NAME=VALUE in a column rule."
    # Split the name into words, also where camelCase has joined them.
    words = re.findall("[a-z]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name[:100]).lower())
    words = [word for word in words if word not in _ONLY_ALIKE_IN_SPELLING]
    if "id" in words and "seat" not in words:  # such as "Game ID", which is plainly a label
        return None
    # Within a longer name, such as "Hand no", these three are everyday words and suggest no mistake.
    distinctive = [column for column in READ_COLUMNS if column not in ("hand", "me", "only")]
    # "Call" alone suggests `chosen`. In a longer name, such as "Partner call", it suggests `calls`.
    for word in ["".join(words), *(f"{word}s" if word in ("call", "bid") else word for word in words)]:
        if meant := _SYNONYMS.get(word) or next(
            iter(difflib.get_close_matches(word, distinctive, cutoff=0.8)), None
        ):
            return f"the column {quoted(name)} is only copied. For it to count, name it {meant}."
    return None

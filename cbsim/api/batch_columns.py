"""What a row's cells mean: which act as flags, and which look as if they were meant to."""

import difflib
import functools
import json
import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import date, time
from typing import Any

from cbsim.core.numbers import read_list
from cbsim.core.position import PART_NAMES
from cbsim.errors import InputError, check_length
from cbsim.formats.hand_rows import check_distinct, column_key
from cbsim.formats.pbn_deals import COMPASS, COMPASS_NAMES
from cbsim.games.registry import GAMES, find_game, is_game
from cbsim.words import quoted

# Columns that act as the keyword of `advise` with their name. `keywords_in` also reads `rule`, `game` and
# `passing`, which is Hearts' direction in a file where that name is taken.
KEYWORD_COLUMNS = (*PART_NAMES, "objective", "only", "me", "opponents", "rules")
READ_COLUMNS = (*KEYWORD_COLUMNS, "rule", "game", "passing", "hand", "chosen")
FIGURE_COLUMNS = ("expected_score", "stderr", "make", "mean_tricks")
LONGEST_CELL = 15_000  # of those that are read. A list of all of Pinochle's passes is shorter.

_FOR_THE_WHOLE_RUN = ("deals", "seed", "threads")
_ONLY_ALIKE_IN_SPELLING = ("player", "players", "turn")
_OTHER_WORDS = {
    "position": "seat",
    "dealer": "seat",
    "auction": "calls",
    "bidding": "calls",
    "call": "chosen",
    "bid": "chosen",
    "choice": "chosen",
    "trick": "played",
    "upcard": "turned",
    "preset": "rules",
    "variant": "rules",
}


def given_cells(cells: Mapping[str, object]) -> dict[str, Any]:
    """Return those of a row's cells that are read and not blank, by their columns' keys."""
    check_distinct(cells)
    given = {}
    for name, cell in cells.items():
        if (key := column_key(name)) in READ_COLUMNS and str(cell := _cleaned(key, cell)) not in ("None", ""):
            given[key] = cell
    return given


def _cleaned(key: str, cell: object) -> object:
    if isinstance(cell, date | time) and key != "game":
        raise InputError(
            f"a spreadsheet has turned the {key} into a date. Format that column as text, and type it again."
        )
    if hasattr(cell, "tolist"):  # from NumPy, by way of a DataFrame
        cell = cell.tolist()
    check_length(str(cell), f"the cell in the column {key}", LONGEST_CELL)
    if not isinstance(cell, str):
        return cell
    # An apostrophe stops a spreadsheet reading a cell as a formula or a date.
    text = cell.strip().removeprefix("'")
    if text.startswith(("{", "[")):  # which is how a table that is not JSON holds a JSON value
        with suppress(ValueError, RecursionError):
            return json.loads(text)
    return text


def keywords_in(given: Mapping[str, Any], flags: Mapping[str, Any], warnings: list[str]) -> dict[str, Any]:
    """Return the keywords of `advise` for a row, whose cells override the flags."""
    keywords = {name: given[name] for name in KEYWORD_COLUMNS if name in given}
    if str(keywords.get("direction")).upper() in (*COMPASS, *map(str.upper, COMPASS_NAMES)):
        del keywords["direction"]  # where the player sat, and not where Hearts' cards go
    if "passing" in given and keywords.setdefault("direction", given["passing"]) != given["passing"]:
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
    return change.partition("=")[0].strip().lower().replace("_", "-")


def _names_a_game(text: str, warnings: list[str]) -> bool:
    """Return whether a cell of the column `game` says what is played, and is not, say, that game's number."""
    if is_game(text):
        return True
    letters = re.sub("[^a-z]", "", text.lower())
    if difflib.get_close_matches(letters, GAMES, cutoff=0.7) or any(name in letters for name in GAMES):
        find_game(text)  # which refuses it
    if letters:
        warnings.append(f"{quoted(text)} is not a game that cbsim plays, so the column game is not used.")
    return False


@functools.lru_cache(maxsize=1024)
def warning_about_column(name: str) -> str | None:
    """Return a warning if a column is only copied, although its name is much like one that is read."""
    key = column_key(name)
    if key in (*READ_COLUMNS, *FIGURE_COLUMNS) or key.startswith("input_"):
        return None
    if key in _FOR_THE_WHOLE_RUN:
        return f"the column {quoted(name)} is only copied, since --{key} is for the whole run."
    words = re.findall("[a-z]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name[:100]).lower())
    words = [word for word in words if word not in _ONLY_ALIKE_IN_SPELLING]
    if "id" in words:
        return None
    # As parts of a longer name, these three are everyday words.
    telling = [column for column in READ_COLUMNS if column not in ("hand", "me", "only")]
    for word in ["".join(words), *words]:
        if meant := _OTHER_WORDS.get(word) or next(
            iter(difflib.get_close_matches(word, telling, cutoff=0.8)), None
        ):
            return f"the column {quoted(name)} is only copied. For it to count, name it {meant}."
    return None

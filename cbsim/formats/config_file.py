"""Reading `cbsim.toml`, in which a player sets their usual game, rules and opponents."""

import os
from pathlib import Path
from typing import Any

import msgspec

from cbsim.errors import InputError, UnknownName, unknown
from cbsim.formats.config import Config
from cbsim.games.named_policies import fewest_names, policy_file
from cbsim.games.registry import GAMES, find_game
from cbsim.plumbing.files import check_format
from cbsim.reading.shapes import ShapeError, with_shape
from cbsim.reading.text import read_toml
from cbsim.rules.numbers import read_list
from cbsim.words import quoted

CONFIG_FORMAT = 1
LARGEST_CONFIG = 1 << 20


class _Keys(msgspec.Struct, forbid_unknown_fields=True):
    format: Any = CONFIG_FORMAT
    game: str = ""
    rules: str | list[str] | dict[str, Any] = ""
    rule: str | list[str] | dict[str, Any] = ""
    opponents: str | list[str] = ""


# Each key that a user may set, with a value to show in an error.
_EXAMPLES = {
    "game": '"spades"',
    "rules": '"app"',
    "rule": '["bag-limit=5"]',
    "opponents": '"casual"',
}


def read_config(path: Path) -> Config:
    """Return a file's settings, with its game and rules checked."""
    written = read_toml(path, LARGEST_CONFIG, ' Words go in quotes, as in game = "spades".')
    check_format(path, written.get("format", CONFIG_FORMAT), CONFIG_FORMAT)
    try:
        keys = _read_keys(written)
        game = keys.game and find_game(keys.game).spec.name
        rules = " ".join([*_rules_as_typed(keys.rules), *_rules_as_typed(keys.rule)])
        _check_rules(game, rules)
        names = fewest_names(keys.opponents) if keys.opponents else []
    except InputError as error:
        raise InputError(f"in {path}, {error.cause}", error.field, error.remedy) from None
    return Config(game, rules, tuple(_relative_to(path.parent, name) for name in names))


def _read_keys(written: dict[str, Any]) -> _Keys:
    try:
        return with_shape(written, _Keys)
    except ShapeError as error:
        key = error.field
        if key in _EXAMPLES:
            raise InputError(f"{key} is written as in {key} = {_EXAMPLES[key]}.") from None
        if any(key == rule.name for game in GAMES for rule in find_game(game).spec.rulebook.house_rules):
            raise InputError(f"{key} is a house rule, so put it under a line [rule].") from None
        raise unknown("key", key, _EXAMPLES) from None


def _rules_as_typed(written: str | list[str] | dict[str, Any]) -> list[str]:
    """Return a preset or house rules as --rules takes them."""
    if not isinstance(written, dict):
        return [text for text in ([written] if isinstance(written, str) else written) if text.strip()]
    if misplaced := next((key for key in written if key in _EXAMPLES), None):
        raise InputError(f"{misplaced} is among the house rules. Move it to the top of the file.")
    return [f"{name}={_value_as_typed(name, value)}" for name, value in written.items()]


def _value_as_typed(name: str, value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, dict) or value in ("", []):
        raise InputError(
            f"the house rule {quoted(name)} needs a value, such as a number or a word in quotes."
        )
    return ",".join(read_list(value))


def _check_rules(game: str, rules: str) -> None:
    """Refuse rules that do not fit the game, or that fit no game at all if the file names none.

    In the second case each game gives its own error, and we prefer one that suggests the right spelling.
    """
    errors = []
    for name in [game] if game else GAMES:
        try:
            find_game(name).spec.rulebook.choose(rules or None)
            return
        except InputError as error:
            errors.append(error)
    raise next((each for each in errors if isinstance(each, UnknownName) and each.has_near_miss), errors[0])


def _relative_to(folder: Path, policy: str) -> str:
    """Return an opponent's name. If it is the path of a profile or of weights, start it from this folder."""
    file = policy_file(policy)
    if not (file and Path(file).suffix):
        return policy
    return policy.replace(file, str(folder / os.path.expanduser(file)), 1)  # noqa: PTH111 (never raises)

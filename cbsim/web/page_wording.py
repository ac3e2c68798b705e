"""Sentences written for the command line, reworded for the page, which has fields and buttons."""

import re
from typing import Any, TypeVar, cast

from cbsim.games.registry import GAMES, find_game, is_game
from cbsim.rules.house_rules import HouseRule
from cbsim.words import sentence_case

T = TypeVar("T")

_REWORDINGS = {
    r"(allows it): --rules \S+\.": r"\1.",
    r"(=\S+) --rule ": r"\1 and ",
    r"(rules? allows? it): add --rule ": r"\1: ",
    r" \(--game \w+\)": "",
    r"no use for --": "no use for ",
    r"choose another --game": "choose another game",
    r" To say otherwise, add --meld\.": "",
    r"such as --trump H or --trump none": "or that it has none",
    r"add --game\b": "choose it under “Game and rules”",
    r"To play on, add --rule target=N": "To play on, raise the target in the house rules",
    r"\b(add|Try) --rule ": r"\1 the house rule ",
    r"add --rules ([\w-]+)": r"choose the rules “\1”",
    r"without --rule ": "without the house rule ",
    r", as in --(round|bags) [\d,]+": "",
    r"give --game \w+": "choose that game under “Game and rules”",
    r"--(round|bags|scores|seat)\b": r"the \1",
    r" See cbsim rules\.": "",
}
# Options as a table names them, where that is not how their buttons do.
_LABELS = {"order": "Order it up", "pass": "Pass", "nil": "Nil", "look": "Look"}
# The keys of the page's data whose values name an option for the server, and are never shown.
_NAMES = ("best", "chosen", "name", "versus")


def without_flags(text: str) -> str:
    for pattern, replacement in _REWORDINGS.items():
        text = re.sub(pattern, replacement, text)
    return text


def for_the_page(text: str, game: str | None) -> str:
    """Return a message with no flags, and with each house rule called what the game's form calls it.

    If the game is not known, as for a file that was refused, a rule is reworded where all games agree on it.
    """
    games = [game] if game and is_game(game) else GAMES
    rules = [rule for name in games for rule in find_game(name).spec.rulebook.house_rules]

    def reworded(found: re.Match[str]) -> str:
        name = found["name"] or (game and found["subject"])
        wordings = {_as_in_form(rule, found["value"]) for rule in rules if rule.name == name}
        return wordings.pop() if len(wordings) == 1 else found[0]

    setting = r"(?<![\w'-])(?P<name>[a-z-]+)=(?P<value>[\w-]+(?:[.,][\w-]+)*)"
    return re.sub(rf"{setting}|^(?P<subject>[a-z-]+)(?= (?:must|can|is) )", reworded, without_flags(text))


def _as_in_form(rule: HouseRule, value: str | None) -> str:
    if value is None:
        return f"“{rule.meaning}”"
    label = value if isinstance(rule.values, range) else rule.values.get(value) or value
    return f"“{rule.meaning}: {label}”"


def with_labels(data: T) -> T:
    """Return the page's data with options spelt as their buttons spell them, and not as they are typed."""
    return cast(T, _with_labels(data))


def _with_labels(data: Any) -> Any:
    if isinstance(data, dict):
        return {key: value if key in _NAMES else _with_labels(value) for key, value in data.items()}
    if isinstance(data, list | tuple):
        return list(map(_with_labels, data))
    if not isinstance(data, str):
        return data
    if data in _LABELS:
        return _LABELS[data]
    return re.sub(
        r"\b\w+-(alone|nil)\b(?!=)", lambda name: _label_in_sentence(name[0], not name.start()), data
    )


def _label_in_sentence(name: str, is_first: bool) -> str:
    label = "order it up, alone" if name == "order-alone" else name.replace("-", " ")
    return sentence_case(label) if is_first else label

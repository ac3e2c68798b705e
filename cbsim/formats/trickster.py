"""Turning the options that Trickster Cards writes in a PBN file into house rules."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from cbsim.errors import InputError, NotReviewable
from cbsim.games.registry import GAMES, find_game, game_key
from cbsim.rules.cards import SEATS

_Rules = Mapping[str, str]

# Trickster lists only the options that differ from its own defaults, which are these.
_USUAL_RULES = {"spades": {"nil": "on"}, "ohhell": {"hook": "on"}}
_SWITCHES = {
    "stickTheDealer": "stick-the-dealer",
    "defendAlone": "defend-alone",
    "hookRule": "hook",
    "jackOfDiamonds": "jack",
    "tenForTwoHundred": "ten-for-200",
    "isPartnership": "partners",
    "marriageOrBetter": "marriage",
}
_NUMBERS = {
    "gameOverScore": "target",
    "minBid": "min-bid",
    "nilPoints": "nil-value",
    "passCount": "pass-cards",
}
# An option with several choices is written as the choice's number or its name.
_CHOICES: Mapping[str, Mapping[object, _Rules]] = {
    "nilOrZero": {0: {"nil": "on"}, "Nil": {"nil": "on"}, 1: {"nil": "off"}, "Zero": {"nil": "off"}},
    "leadSpades": {0: {}, "OnceBroken": {}, 2: {"spade-lead": "any"}, "Anytime": {"spade-lead": "any"}},
    "tenBagsPenalty": {True: {}, False: {"bag-penalty": "0"}},
    "bagsPenalty": {"Minus100For10": {}},
    "tenBonus": {0: {}, "None": {}, 1: {"ten-for-200": "on"}, "TenFor200": {"ten-for-200": "on"}},
    "failBidScoring": {1: {}},  # a side that is set loses ten times its bid, as in cbsim
    "dumpPoints": {"AfterFirstTrick": {}},
}
_NOT_RULES = ("noWatching", "noSuggestions", "noChat", "players")
_ALWAYS_PARTNERS = ("euchre", "pinochle", "whist")

# Options that make another game, with the words for it.
_OTHER_GAMES = {
    "withJoker": "Euchre with a joker",
    "doubleDeck": "double-pack Pinochle",
}
_VARIATIONS: Mapping[tuple[str, object], str] = {
    ("spades", 1): "Spades with jokers",
    ("spades", 3): "Spades with jokers",
    ("euchre", 1): "Bid Euchre",
    ("whist", "BidWhist"): "Bid Whist",
}


class Options(NamedTuple):
    rules: dict[str, str]  # the house rules that they state
    others: tuple[str, ...]  # the names of those that cbsim has no rule for


def read_options(game_code: str, written: str) -> Options:
    """Read a GameOptionsJson tag. A file that has no game code may be of any game."""
    options = None
    with suppress(ValueError, RecursionError):
        options = json.loads(written or "{}")
    if not isinstance(options, dict):
        raise InputError("its GameOptionsJson tag is not a JSON object.")
    game = game_key(game_code)
    _refuse_another_game(game, options)
    rules, others = dict(_USUAL_RULES.get(game, {})), []
    if game == "pinochle" and _counts_in_tens(options):
        rules["scale"] = "10"
    for name, value in options.items():
        stated = _rules_of(name, value)
        if stated is not None and _are_rules_of(game, {**rules, **stated}):
            rules |= stated
        elif name not in _NOT_RULES and (name, value) != ("isPartnership", game in _ALWAYS_PARTNERS):
            others.append(name)
    return Options(rules, tuple(others))


def _counts_in_tens(options: Mapping[str, object]) -> bool:
    """Return whether a Pinochle table's lowest bid or target is too high for one that counts in ones."""
    figures = ((options.get("minBid"), 100), (options.get("gameOverScore"), 1000))
    return any(isinstance(figure, int) and figure >= least for figure, least in figures)


def _rules_of(option: str, value: object) -> _Rules | None:
    if isinstance(value, list | dict):
        return None
    if option in _SWITCHES:
        return {_SWITCHES[option]: "on" if value else "off"}
    if option in _NUMBERS:
        return {_NUMBERS[option]: str(value)}
    return _CHOICES.get(option, {}).get(value)


def _are_rules_of(game: str, rules: _Rules) -> bool:
    for name in [game] if game in GAMES else GAMES:
        with suppress(InputError):
            find_game(name).spec.rulebook.choose(rules)
            return True
    return False


def _refuse_another_game(game: str, options: Mapping[str, object]) -> None:
    others = [words for name, words in _OTHER_GAMES.items() if options.get(name)]
    if options.get("players", SEATS) != SEATS:
        others.append("a game for other than four players")
    variation = options.get("variation")
    if isinstance(variation, int | str) and (game, variation) in _VARIATIONS:
        others.append(_VARIATIONS[game, variation])
    if others:
        raise NotReviewable(f"it is {others[0]}, which cbsim does not play.")

"""What Trickster Cards adds to a PBN file: the table's options, and the totals of the match.

The options become cbsim's house rules. The totals are those after the deal, so its scores are taken off.
"""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from cbsim.errors import InputError, NotReviewable
from cbsim.formats.deals.checking import checked_record
from cbsim.formats.deals.written import WrittenDeal
from cbsim.formats.notation.standing import LARGEST_TOTAL, read_standing, read_total
from cbsim.games.registry import GAMES, accepts_rules, game_key
from cbsim.phrases import phrase
from cbsim.reading.pbn import PLAYERS
from cbsim.rules.actions import BLIND_NIL
from cbsim.rules.match import Standing

_Rules = Mapping[str, str]

# Trickster lists only the options that differ from its own defaults, which are these.
_USUAL_RULES = {"spades": {"nil": "on"}, "ohhell": {"hook": "on"}}
# Options that are true or false, each with the house rule that it turns on or off.
_SWITCHES = {
    "stickTheDealer": "stick-the-dealer",
    "defendAlone": "defend-alone",
    "hookRule": "hook",
    "jackOfDiamonds": "jack",
    "tenForTwoHundred": "ten-for-200",
    "isPartnership": "partners",
    "marriageOrBetter": "marriage",
}
# Options whose number is the value of a house rule.
_NUMBERS = {
    "gameOverScore": "target",
    "minBid": "min-bid",
    "nilPoints": "nil-value",
    "passCount": "pass-cards",
}
# Options with several choices, and the house rules of each choice. A file gives its number or its name.
_CHOICES: Mapping[str, Mapping[object, _Rules]] = {
    "nilOrZero": {0: {"nil": "on"}, "Nil": {"nil": "on"}, 1: {"nil": "off"}, "Zero": {"nil": "off"}},
    "leadSpades": {0: {}, "OnceBroken": {}, 2: {"spade-lead": "any"}, "Anytime": {"spade-lead": "any"}},
    "tenBagsPenalty": {True: {}, False: {"bag-penalty": "0"}},
    "bagsPenalty": {"Minus100For10": {}},
    "tenBonus": {0: {}, "None": {}, 1: {"ten-for-200": "on"}, "TenFor200": {"ten-for-200": "on"}},
    "failBidScoring": {1: {}},  # a side that is set loses ten times its bid, as in cbsim
    "dumpPoints": {"AfterFirstTrick": {}},
}
# Options that cbsim has no house rule for, but that need no warning.
_NOT_RULES = ("noWatching", "noSuggestions", "noChat", "players")
_ALWAYS_PARTNERS = ("euchre", "pinochle", "whist")  # so isPartnership=true needs no warning there

# Options that make it a game which cbsim does not play, each with that game's name for the message.
_OTHER_GAMES = {
    "withJoker": "Euchre with a joker",
    "doubleDeck": "double-pack Pinochle",
}
# The same for the option `variation`, by the game and the option's value.
_VARIATIONS: Mapping[tuple[str, object], str] = {
    ("spades", 1): "Spades with jokers",
    ("spades", 3): "Spades with jokers",
    ("euchre", 1): "Bid Euchre",
    ("whist", "BidWhist"): "Bid Whist",
}

_MOST_GUESSES = 4  # how many times `with_totals_before` tries to find totals that fit the scores


class Options(NamedTuple):
    rules: dict[str, str]  # cbsim's house rules, by name
    others: tuple[str, ...]  # the names of the options that cbsim has no rule for


def read_options(game_code: str, written: str) -> Options:
    """Read a GameOptionsJson tag. With no game code, an option is used if any game has a rule for it."""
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
    games = [game] if game in GAMES else GAMES
    for name, value in options.items():
        stated = _rules_of(name, value)
        if stated is not None and any(accepts_rules(each, {**rules, **stated}) for each in games):
            rules |= stated
        elif name not in _NOT_RULES and (name, value) != ("isPartnership", game in _ALWAYS_PARTNERS):
            others.append(name)
    return Options(rules, tuple(others))


def _counts_in_tens(options: Mapping[str, object]) -> bool:
    """Return whether a Pinochle table scores 10 for each point, as its lowest bid or its target shows."""
    figures = ((options.get("minBid"), 100), (options.get("gameOverScore"), 1000))
    return any(isinstance(figure, int) and figure >= least for figure, least in figures)


def _rules_of(option: str, value: object) -> _Rules | None:
    """Return the house rules that an option stands for, or None if cbsim has none for it."""
    if isinstance(value, list | dict):
        return None
    if option in _SWITCHES:
        return {_SWITCHES[option]: "on" if value else "off"}
    if option in _NUMBERS:
        return {_NUMBERS[option]: str(value)}
    return _CHOICES.get(option, {}).get(value)


def _refuse_another_game(game: str, options: Mapping[str, object]) -> None:
    others = [words for name, words in _OTHER_GAMES.items() if options.get(name)]
    if options.get("players", PLAYERS) != PLAYERS:
        others.append("a game for other than four players")
    variation = options.get("variation")
    if isinstance(variation, int | str) and (game, variation) in _VARIATIONS:
        others.append(_VARIATIONS[game, variation])
    if others:
        raise NotReviewable(f"it is {others[0]}, which cbsim does not play.")


def with_totals_before(written: WrittenDeal, totals_after: Sequence[str]) -> WrittenDeal:
    """Return a deal with the match's score before it, given the totals after it. Warn if no score fits.

    An unfinished deal has not changed the totals. A finished one's scores are taken off them.
    """
    seating = written.game.rules.seating
    # A blind nil is legal only for a seat that is far behind, so for a first replay we put that seat behind.
    blind = [seat for seat, call in enumerate(written.calls) if call == str(BLIND_NIL)]
    far_behind = Standing(tuple(-LARGEST_TOTAL * (seat in blind) for seat in seating.seats))
    try:
        record = checked_record(replace(written, standing=far_behind))
    except InputError:
        return written  # the same fault is reported when the caller checks the deal
    rules, scores = record.game.rules, record.scores or seating.each(0)
    try:
        after = [read_total(rules, total) for total in totals_after]
        # The scores can depend on the standing too, through Spades' bag penalty, Hearts' moon or Whist's
        # honours. So we guess the standing, score the deal from there, and repeat until the scores settle.
        for _ in range(_MOST_GUESSES):
            before = [
                (total - score) / rules.scoring.unit for total, score in zip(after, scores, strict=True)
            ]
            standing = read_standing(rules, before[: seating.sides], None, None)
            guessed = scores
            if record.scores is not None:
                scores = replace(record.state, standing=standing).result().scores
            if scores == guessed:
                return replace(written, standing=standing)
        raise InputError("no totals before the deal would lead to them.")
    except InputError as error:
        return replace(written, notes=(*written.notes, note_on_unused_totals(error)))


def note_on_unused_totals(error: InputError) -> str:
    return phrase("its match totals are not used: {}", error)

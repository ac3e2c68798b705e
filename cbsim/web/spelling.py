"""How the page names things in a sentence: an option as its button does, and a setting as its form does.

Errors, warnings and documents hold their options and settings as data (see `cbsim.phrases`). Screens put them
into events as they are, and `page_server` passes each event through `for_the_page` as it is sent.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any

import msgspec

from cbsim.errors import InputError, Remedy, Setting
from cbsim.games.registry import GAMES, find_game, is_game
from cbsim.phrases import OptionName, pieces_of
from cbsim.present.document import Document
from cbsim.present.page import page_data
from cbsim.rules.actions import Action
from cbsim.rules.cards import SUIT_NAMES
from cbsim.words import listed, sentence_case

# The label of the form field for each setting. The page draws its forms with these too, so the two agree.
LABELS = {
    "game": "Game",
    "rules": "Rules",
    "seat": "Your seat",
    "direction": "Passing",
    "trump": "Trumps",
    "scores": "Scores so far",
    "bags": "Bags",
    "round": "Round",
    "objective": "Play for",
    "me": "You play as",
    "opponents": "The other players",
    "player": "Player",
}
# Any other option is labelled by its name, with spaces for hyphens.
_OPTION_LABELS = {"order": "order it up", "order-alone": "order it up, alone"}


def for_the_page(data: object, game: str | None) -> Any:
    """Return data that is ready to send as JSON, with each error, warning and `Document` in the page's words.

    `game` is the one that the request named, if any. Its form gives the house rules their labels.
    """
    return msgspec.to_builtins(data, enc_hook=partial(_converted, game))


def _converted(game: str | None, value: object) -> object:
    """Convert what msgspec does not know, which includes every subclass of `str`."""
    match value:
        case Document():
            return page_data(value)
        case InputError() | str():
            return _in_words(game, value)
        case float():  # one of NumPy's
            return float(value)
    raise TypeError(f"the page cannot be sent a {type(value).__name__}")


def _in_words(game: str | None, text: str | InputError) -> str:
    """Write each piece of a phrase as the page does. Plain text, such as a user's own, is left as it is."""
    words, pieces = "", pieces_of(text)
    for piece in pieces:
        match piece:
            case Action() | OptionName():
                label = _OPTION_LABELS.get(str(piece), str(piece).replace("-", " "))
                words += sentence_case(label) if not words or words.endswith(". ") else label
            case Setting():
                words += _as_in_form(game, piece)
            case Remedy() if any(each.house_rule or each.field in LABELS for each in piece.settings):
                words += _remedy_in_words(game, piece, pieces)
            case Remedy():  # only the command line can follow it, as with `--meld`
                words = words.rstrip()
            case _:
                words += str(piece)
    return words


def _remedy_in_words(game: str | None, remedy: Remedy, message: Sequence[object]) -> str:
    """Reword an error's remedy, which is written for the command line, to suit a form.

    "add" becomes "choose". "Leave out" takes "it" in place of a setting that `message` has already named.
    """
    sentence = remedy.sentence.replace("add {}", "choose {}")
    if all(setting in message for setting in remedy.settings):
        sentence = sentence.replace("Leave out {}", "Leave it out")
    return sentence.replace("{}", listed(_as_in_form(game, each) for each in remedy.settings), 1)


def _as_in_form(game: str | None, setting: Setting) -> str:
    """Write a setting as its form shows it, such as “The lowest call: 2”."""
    field, value = setting
    if value == "N":  # the command line's placeholder for a number, which a form does not need
        value = None
    if setting.house_rule:
        return _house_rule_as_in_form(game, setting.house_rule, value)
    if field == "game" and value and is_game(value):
        value = find_game(value).spec.title
    if field == "trump" and value:
        value = SUIT_NAMES.get(value, value)
    return _labelled(LABELS.get(field, field), value)


def _house_rule_as_in_form(game: str | None, name: str, value: str | None) -> str:
    """Find the rule's label in the game's form, or in every game's if the request named no game.

    A request to open a file may name none. If two games label the rule differently, its own name is used.
    """
    spellings = {
        _labelled(rule.meaning, value if isinstance(rule.values, range) else rule.values.get(value) or value)
        if value
        else _labelled(rule.meaning, None)
        for each in ([game] if game and is_game(game) else GAMES)
        for rule in find_game(each).spec.rulebook.house_rules
        if rule.name == name
    }
    if not spellings and game:  # the file turned out to be of another game than the one that was chosen
        return _house_rule_as_in_form(None, name, value)
    return spellings.pop() if len(spellings) == 1 else _labelled(name.replace("-", " "), value)


def _labelled(label: str, value: str | None) -> str:
    return f"“{label}: {value}”" if value else f"“{label}”"

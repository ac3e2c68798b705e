"""How the page names a setting within a sentence: by the label of its form field, and never as a flag.

Errors and warnings hold their settings as data (see `cbsim.errors`). The screens put them into their events
as they are, and so too any `Document`. `page_server` passes each event through `for_the_page` as it is sent.
"""

from functools import partial
from typing import Any

import msgspec

from cbsim.errors import InputError, Message, Setting, worded
from cbsim.games.registry import GAMES, find_game, is_game
from cbsim.present.document import Document
from cbsim.present.page import page_data
from cbsim.present.phrases import with_labels
from cbsim.rules.cards import SUIT_NAMES
from cbsim.words import listed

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


def for_the_page(data: object, game: str | None) -> Any:
    """Return data that is ready to send as JSON, with each error, warning and `Document` in the page's words.

    `game` is the one that the request named, if any. Its form gives the house rules their labels.
    """
    return msgspec.to_builtins(data, enc_hook=partial(_converted, game))


def _converted(game: str | None, value: object) -> object:
    """Convert what msgspec does not know, which includes every subclass of `str`."""
    reword = partial(_reworded, game)
    match value:
        case Document():
            return page_data(value, reword)
        case InputError():
            return reword(value)
        case str():
            return with_labels(value, reword)
        case float():  # one of NumPy's
            return float(value)
    raise TypeError(f"the page cannot be sent a {type(value).__name__}")


def _reworded(game: str | None, message: str | InputError) -> str:
    """Spell the settings that a message holds. A plain string holds none, so a user's text is left alone."""
    if isinstance(message, InputError | Message) and not _can_follow_remedy(message):
        message = message.cause
    return str(worded(message, partial(as_in_forms, game)))


def _can_follow_remedy(message: InputError | Message) -> bool:
    """Return whether the page has a field for the remedy. It has none for `--meld`, for example."""
    settings = message.remedy.settings if message.remedy else ()
    return any(each.house_rule or each.field in LABELS for each in settings)


def as_in_forms(game: str | None, settings: tuple[Setting, ...]) -> str:
    """Write settings as the forms show them, such as “The lowest call: 2”. This is the page's `Spelling`."""
    return listed(_as_in_form(game, setting) for setting in settings) if settings else ""


def _as_in_form(game: str | None, setting: Setting) -> str:
    field, value = setting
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

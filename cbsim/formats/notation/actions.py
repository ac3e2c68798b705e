"""Reading calls, passes and cards as a user wrote them, and returning the names that the rules use.

Spellings that belong to one game, such as Euchre's "assist", are in its `Text.action_name`.
"""

import re
import unicodedata
from collections.abc import Sequence

from cbsim.errors import InputError
from cbsim.games.game import Game
from cbsim.rules.actions import Action, Decision, action_named
from cbsim.rules.card_notation import read_cards
from cbsim.rules.numbers import read_list
from cbsim.rules.rules import State


def read_calls(game: Game, written: object, decision: Decision = Decision.CALL) -> tuple[str, ...]:
    """Return the names of a list of actions that are not cards. The rules say whether they are legal."""
    calls = read_list(with_calls_as_words(written) if isinstance(written, str) else written)
    return tuple(read_call(game, call, decision) for call in calls)


def with_calls_as_words(text: str) -> str:
    """Return text in which a call of several words, such as `order it up alone`, has become one."""
    text = re.sub(r"(?i)\b(?:order|pick)(?: it)? up\b", "order", text)
    text = re.sub(r"(?i)\bblind (?=nil\b)", "blind-", text)
    return re.sub(r"(?i)(?<=[^\s,;]) alone", "-alone", text)


def read_call(game: Game, written: object, decision: Decision = Decision.CALL) -> str:
    """Return the name of one action that is not a card, such as "4", "nil" or "order-alone"."""
    text = unicodedata.normalize("NFKC", str(written)).strip().lower()
    if re.fullmatch(r"\d{1,9}(\.\d*)?(e[-+]?\d{1,2})?", text):
        text = f"{float(text):g}"  # a spreadsheet may have made 4 into 4.0
    return game.text.action_name(decision, text)


def read_action_names(game: Game, state: State, written: object, legal: Sequence[Action]) -> list[str]:
    """Return the names of one or more options for this decision, as `--only` lists them.

    They need not be legal. Text that cannot be read is returned as it is, for the caller's error to quote.
    """
    assert state.decision
    cards_each = len(legal[0].cards)
    if not cards_each:
        synonyms = game.rules.synonyms(state)
        return [synonyms.get(name, name) for name in read_calls(game, written, state.decision)]
    items = [written] if isinstance(written, str) else read_list(written)
    # Two options for a pass may share a card. Each is read alone, or that card would be refused as repeated.
    pieces = [piece for item in items for piece in re.split("[,;]", item)] if cards_each > 1 else items
    pack = game.rules.pack
    try:
        cards = [card for piece in pieces for card in read_cards(piece, "an option", pack)]
    except InputError:
        return items
    return [
        " ".join(pack.in_order(cards[start : start + cards_each]))
        for start in range(0, len(cards), cards_each)
    ]


def read_action(game: Game, state: State, written: object, legal: Sequence[Action]) -> Action | None:
    """Return the one legal action that is written, or None."""
    names = read_action_names(game, state, written, legal)
    return action_named(names[0], legal) if len(names) == 1 else None

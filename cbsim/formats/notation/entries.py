"""Reading a line that is typed during a deal, as in `cbsim follow`, where calls and cards may be mixed."""

import re
from collections.abc import Sequence
from contextlib import suppress

from cbsim.errors import InputError, check_length
from cbsim.formats.notation.actions import read_action, with_calls_as_words
from cbsim.games.game import Game
from cbsim.rules.actions import Action, Decision, not_legal
from cbsim.rules.card_notation import BARE_RANK, LONGEST_TEXT, read_played
from cbsim.rules.card_play import CardPlay
from cbsim.rules.cards import SMALL, Card
from cbsim.rules.rules import State


def words_of(line: str) -> list[str]:
    """Split a line into words. A call such as `order it up alone` counts as one word."""
    check_length(line, "the line", LONGEST_TEXT)
    return re.findall(r"[^\s,;]+", with_calls_as_words(line))


def first_cards(words: list[str], play: CardPlay) -> tuple[tuple[Card, ...], list[str]]:
    """Return the cards at the start of these words, and the words that are left.

    A rank with no suit is of the suit led, which can change from trick to trick. So if there is such a rank,
    only the first word is read, and the caller plays that card before it asks again.
    """
    pack, first = play.ranking.pack, words[0]
    has_bare_rank = any(map(BARE_RANK.fullmatch, words))
    if not has_bare_rank or "of" in map(str.lower, words):  # read every word, since a card may take several
        with suppress(InputError):
            return read_played(words, pack), []
    return read_played(_with_suit_led(first, play), pack), words[1:]


def _with_suit_led(word: str, play: CardPlay) -> str:
    """Return a bare rank or x as a card of the suit led, and any other word as it is."""
    if not (BARE_RANK.fullmatch(word) or word.lower() == SMALL):
        return word
    if not play.trick:
        raise InputError(f"a lead needs its suit, as in {word.upper().replace('X', SMALL)}H.")
    return word + play.ranking.suit[play.trick[0]]


def without_full(written: str) -> tuple[str, bool]:
    """Split what follows `why` into any option, and whether it has the word that asks for every reason."""
    words = written.split()
    others = [word for word in words if word.lower().lstrip("-") != "full"]
    return " ".join(others), others != words


def read_option(game: Game, state: State, written: str, legal: Sequence[Action]) -> Action:
    """Return the legal action that a user typed, or raise an error that lists the choices."""
    if action := read_action(
        game, state, _with_suit_led(written, state.play) if state.play else written, legal
    ):
        return action
    raise InputError(not_legal(written, state.decision or Decision.CARD, legal))

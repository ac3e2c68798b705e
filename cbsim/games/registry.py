"""The games by name. This is the only shared code that imports one."""

import functools
import unicodedata
from importlib import import_module
from typing import NamedTuple

from cbsim.errors import InputError, UnknownName, unknown
from cbsim.games.game import Game, GameDefinition
from cbsim.rules.house_rules import RuleChanges, RuleChoice
from cbsim.rules.view import View

# The module with each game's `DEFINITION`. It is imported on first use, to keep start-up short.
GAMES = {
    "callbreak": "cbsim.games.callbreak.game",
    "spades": "cbsim.games.spades.game",
    "hearts": "cbsim.games.hearts.game",
    "whist": "cbsim.games.whist.game",
    "ohhell": "cbsim.games.ohhell.game",
    "euchre": "cbsim.games.euchre.game",
    "pinochle": "cbsim.games.pinochle.game",
}
DEFAULT_GAME = "callbreak"


def game_key(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", str(name)).lower()))


def is_game(name: str) -> bool:
    return game_key(name) in GAMES


def find_game(name: str) -> GameDefinition:
    if not is_game(name):
        raise unknown("game", name, GAMES)
    definition: GameDefinition = import_module(GAMES[game_key(name)]).DEFINITION
    return definition


def load_game(name: str = DEFAULT_GAME, rules: RuleChoice = None, rule: RuleChanges = ()) -> Game:
    """Return a game from what a user gave for --game, --rules and --rule."""
    definition = find_game(name)
    try:
        return Game(definition, definition.spec.rulebook.choose(rules, rule))
    except UnknownName as error:
        if other := _game_that_has(rules, rule):
            raise InputError(
                f"{error} It belongs to {find_game(other).spec.title} (--game {other})."
            ) from None
        raise


def _game_that_has(rules: RuleChoice, rule: RuleChanges) -> str | None:
    return next((name for name in GAMES if _fits(name, rules, rule)), None)


def _fits(name: str, rules: RuleChoice, rule: RuleChanges = ()) -> bool:
    rulebook = find_game(name).spec.rulebook
    try:
        rulebook.choose(rules, rule)
    except InputError:
        return False
    return True


class UsualGame(NamedTuple):
    """What a user usually plays. It applies where neither a flag nor a file says otherwise."""

    game: str = DEFAULT_GAME
    rules: str | None = None
    rules_serve_any_game: bool = True  # that they fit

    def rules_for(self, name: str) -> str | None:
        """Return the rules, unless they are meant for another game than this.

        Rules that fit no game at all are returned, so that loading them reports the mistake.
        """
        if not self.rules_serve_any_game:
            return self.rules if game_key(name) == game_key(self.game) else None
        return self.rules if _fits(name, self.rules) or not _game_that_has(self.rules, ()) else None


NO_USUAL_GAME = UsualGame()


def game_of(view: View) -> Game:
    """Return the game that a view is from, which is the same object for the same house rules."""
    return _cached_game(view.game, tuple(view.rules.items()))


@functools.lru_cache(maxsize=32)
def _cached_game(name: str, rules: tuple[tuple[str, str], ...]) -> Game:
    return load_game(name, dict(rules))

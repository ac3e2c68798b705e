"""Loading a game by its name. This is the only shared code that imports a particular game."""

import functools
import unicodedata
from importlib import import_module
from typing import NamedTuple

from cbsim.errors import InputError, Remedy, Setting, UnknownName, reading, unknown
from cbsim.games.game import Game, GameDefinition
from cbsim.rules.house_rules import RuleChanges, RuleChoice
from cbsim.rules.view import View

# Each game's package, which has a function `definition`. It is imported on first use, to keep start-up short.
GAMES = {
    "callbreak": "cbsim.games.callbreak",
    "spades": "cbsim.games.spades",
    "hearts": "cbsim.games.hearts",
    "whist": "cbsim.games.whist",
    "ohhell": "cbsim.games.ohhell",
    "euchre": "cbsim.games.euchre",
    "pinochle": "cbsim.games.pinochle",
}
DEFAULT_GAME = "callbreak"


def game_key(name: str) -> str:
    """Return a name as `GAMES` has it, so that "Oh Hell" and "oh-hell" both become "ohhell"."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", str(name)).lower()))


def is_game(name: str) -> bool:
    return game_key(name) in GAMES


def find_game(name: str) -> GameDefinition:
    if not is_game(name):
        with reading("game"):
            raise unknown("game", name, GAMES)
    return _definition_in(GAMES[game_key(name)])


@functools.cache
def _definition_in(package: str) -> GameDefinition:
    definition: GameDefinition = import_module(package).definition()
    return definition


def load_game(name: str = DEFAULT_GAME, rules: RuleChoice = None, rule: RuleChanges = ()) -> Game:
    """Return a game from what a user gave for --game, --rules and --rule."""
    definition = find_game(name)
    try:
        return Game(definition, definition.spec.rulebook.choose(rules, rule))
    except UnknownName as error:
        if other := _game_that_has(rules, rule):
            cause = error.message + f" It belongs to {find_game(other).spec.title}."
            raise InputError(
                cause, error.field, Remedy("To play that, add {}.", Setting("game", other))
            ) from None
        raise


def _game_that_has(rules: RuleChoice, rule: RuleChanges) -> str | None:
    """Return the first game that accepts these house rules, if any does."""
    return next((name for name in GAMES if accepts_rules(name, rules, rule)), None)


def accepts_rules(name: str, rules: RuleChoice, rule: RuleChanges = ()) -> bool:
    """Return whether the named game has this preset and these house rules, and allows them together."""
    rulebook = find_game(name).spec.rulebook
    try:
        rulebook.choose(rules, rule)
    except InputError:
        return False
    return True


class UsualGame(NamedTuple):
    """The game and rules from a user's cbsim.toml or environment, used where no flag or file names others."""

    game: str = DEFAULT_GAME
    rules: str | None = None
    # Whether `rules` is for every game that has a preset or rules of those names, and not only for `game`.
    rules_serve_any_game: bool = True

    def rules_for(self, name: str) -> str | None:
        """Return the rules, unless they are meant for another game than this.

        Rules that fit no game at all are returned, so that loading them reports the mistake.
        """
        if not self.rules_serve_any_game:
            return self.rules if game_key(name) == game_key(self.game) else None
        return self.rules if accepts_rules(name, self.rules) or not _game_that_has(self.rules, ()) else None


NO_USUAL_GAME = UsualGame()


def game_of(view: View) -> Game:
    """Return the game that a view is from, which is the same object for the same house rules."""
    return _cached_game(view.game, tuple(view.rules.items()))


@functools.lru_cache(maxsize=32)
def _cached_game(name: str, rules: tuple[tuple[str, str], ...]) -> Game:
    return load_game(name, dict(rules))

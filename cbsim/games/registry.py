"""The games by name. This is the only shared code that names one."""

from importlib import import_module
from typing import NamedTuple

from cbsim.core.house_rules import RuleChanges, RuleChoice
from cbsim.errors import InputError, unknown
from cbsim.games.game import Game, GameDefinition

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
    return "".join(filter(str.isalnum, str(name).lower()))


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
    return Game(definition, definition.spec.rulebook.choose(rules, rule))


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
        return self.rules if self._fits(name) or not any(map(self._fits, GAMES)) else None

    def _fits(self, name: str) -> bool:
        rulebook = find_game(name).spec.rulebook
        try:
            rulebook.choose(self.rules)
        except InputError:
            return False
        return True


NO_USUAL_GAME = UsualGame()

"""The games by name."""

from collections.abc import Mapping

from cbsim.errors import unknown
from cbsim.games.base import Game
from cbsim.games.callbreak.game import CallBreak
from cbsim.games.house import Changes

GAMES: dict[str, type[Game]] = {game.name: game for game in (CallBreak,)}


def find_game(name: str) -> type[Game]:
    key = "".join(filter(str.isalnum, str(name).lower()))
    if key not in GAMES:
        raise unknown("game", name, GAMES)
    return GAMES[key]


def load_game(
    name: str = "callbreak", rules: str | Mapping[str, object] | None = None, rule: Changes = ()
) -> Game:
    game = find_game(name)
    return game(game.rulebook.choose(rules, rule))

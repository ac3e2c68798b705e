"""The games by name."""

from collections.abc import Mapping
from contextlib import suppress

from cbsim.errors import InputError, unknown
from cbsim.games.base import Game
from cbsim.games.callbreak.game import CallBreak
from cbsim.games.euchre.game import Euchre
from cbsim.games.hearts.game import Hearts
from cbsim.games.house import Changes
from cbsim.games.ohhell.game import OhHell
from cbsim.games.pinochle.game import Pinochle
from cbsim.games.spades.game import Spades
from cbsim.games.whist.game import Whist

GAMES: dict[str, type[Game]] = {
    game.name: game for game in (CallBreak, Spades, Hearts, Whist, OhHell, Euchre, Pinochle)
}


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


def if_it_applies(game: str, rules: str | None) -> str | None:
    """A standing choice of rules is for one game, and must not get in the way of the others."""

    def fits(kind: type[Game]) -> bool:
        with suppress(InputError):
            return bool(kind.rulebook.choose(rules))
        return False

    return rules if fits(find_game(game)) or not any(map(fits, GAMES.values())) else None

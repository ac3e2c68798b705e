"""`Config`: the usual game, rules and opponents that a player sets in `cbsim.toml`.

`config_file.py` reads the file. It is a separate module so that its parsers are loaded only if there is one.
"""

from typing import NamedTuple

from cbsim.games.registry import DEFAULT_GAME, UsualGame


class Config(NamedTuple):
    """The settings in `cbsim.toml`. Each is written as its flag would take it, or is empty if not given."""

    game: str = ""
    rules: str = ""
    opponents: tuple[str, ...] = ()

    @property
    def usual(self) -> UsualGame:
        return UsualGame(self.game or DEFAULT_GAME, self.rules or None, rules_serve_any_game=not self.game)


NO_CONFIG = Config()

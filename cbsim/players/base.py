"""What a player is."""

import functools
from typing import Protocol, runtime_checkable

from cbsim.games.base import Game
from cbsim.games.registry import load_game
from cbsim.games.view import View


@runtime_checkable
class Player(Protocol):
    def act(self, view: View) -> object:
        """One of `view.options`."""


def game_of(view: View) -> Game:
    return _game(view.game, tuple(view.rules.items()))


@functools.lru_cache(maxsize=32)
def _game(name: str, rules: tuple[tuple[str, str], ...]) -> Game:
    return load_game(name, dict(rules))

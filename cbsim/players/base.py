"""What a player is."""

import functools
from collections.abc import Iterable
from typing import Protocol, runtime_checkable

from cbsim.core.view import View
from cbsim.games.game import Game
from cbsim.games.registry import load_game


@runtime_checkable
class Player(Protocol):
    def act(self, view: View) -> object:
        """Return one of `view.options`."""


@runtime_checkable
class PlayerOfMany(Protocol):
    def act_many(self, views: list[View]) -> Iterable[object]:
        """Return an option for each view, in order. The views are of different tables."""


def game_of(view: View) -> Game:
    """Return the game that a view is from, which is the same object for the same house rules."""
    return _game(view.game, tuple(view.rules.items()))


@functools.lru_cache(maxsize=32)
def _game(name: str, rules: tuple[tuple[str, str], ...]) -> Game:
    return load_game(name, dict(rules))

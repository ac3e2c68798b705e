"""These have moved to `cbsim.errors` and `cbsim.games.registry`."""

from cbsim.errors import InputError
from cbsim.errors import reading as reading
from cbsim.games.game import Game
from cbsim.games.registry import load_game

FieldError = InputError


def game_in_form(name: str, rules: str) -> Game:
    return load_game(name, rules or None)

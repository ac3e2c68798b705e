"""Reading the page's forms, so that an error says which field it belongs beside."""

from collections.abc import Iterator
from contextlib import contextmanager

from cbsim.errors import InputError
from cbsim.games.game import Game
from cbsim.games.registry import find_game, load_game
from cbsim.rules.house_rules import normalised_name


class FieldError(InputError):
    """A fault in one field, which is a key of the address, or for one house rule is like rules.max-call."""

    def __init__(self, cause: str, field: str) -> None:
        super().__init__(cause)
        self.field = field


@contextmanager
def reading(field: str) -> Iterator[None]:
    """Blame this field for any bad input that is not blamed on another."""
    try:
        yield
    except FieldError:
        raise
    except InputError as error:
        raise FieldError(str(error), field) from None


def game_in_form(name: str, rules: str) -> Game:
    """Return the game that a form describes."""
    with reading("game"):
        rulebook = find_game(name).spec.rulebook
    try:
        return load_game(name, rules or None)
    except InputError as error:
        # An error about house rules names them, and the first that it names is the one to change.
        words = [normalised_name(word.partition("=")[0]) for word in str(error).split()]
        known = {rule.name for rule in rulebook.house_rules}
        given = (word for word in words if word in known and f"{word}=" in normalised_name(rules))
        rule = next(given, None)
        raise FieldError(str(error), f"rules.{rule}" if rule else "rules") from None

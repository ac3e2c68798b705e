"""A game: its four interfaces, under one set of house rules."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar

from cbsim.core.house_rules import HouseRules
from cbsim.core.match import Setup
from cbsim.core.rules import GameSpec, Rules
from cbsim.errors import AgainstTheRules, InputError
from cbsim.games.inference import Inference
from cbsim.games.kernel import Kernel
from cbsim.games.text import Text

R = TypeVar("R")


class GameDefinition(NamedTuple):
    rules: type[Rules]
    kernel: type[Kernel[Any]]
    inference: type[Inference[Any]] = Inference
    text: type[Text[Any]] = Text

    @property
    def spec(self) -> GameSpec:
        return self.rules.spec


class Game:
    """A game with its house rules and one deal's setup, such as Oh Hell's hand size or Hearts' direction."""

    def __init__(self, definition: GameDefinition, house: HouseRules, setup: Setup | None = None) -> None:
        self.definition = definition
        self.spec = definition.spec
        self.rules = definition.rules(house, setup or {})
        self.kernel = definition.kernel(self.rules)
        self.inference = definition.inference(self.rules, self.kernel)
        self.text = definition.text(self.rules)

    def __str__(self) -> str:
        return f"{self.spec.title}, rules {self.rules.house}"

    def for_deal(self, setup: Setup) -> "Game":
        """Return the game with another deal's setup."""
        deals_differ = bool(self.rules.match.setups or self.rules.public_setup)
        return Game(self.definition, self.rules.house, setup) if deals_differ else self

    def for_round(self, round: int) -> "Game":
        """Return the game with the setup of this round of a match, counted from 1."""
        return self.for_deal(self.rules.match.setup_of(round))


def suggesting_house_rules(game: Game, check: Callable[[Game], R]) -> R:
    """Return `check(game)`. If it fails here and passes under other house rules, the error says which."""
    try:
        return check(game)
    except AgainstTheRules as error:
        nearly = []  # remedies that get past this mistake, to one that no rules would allow
        for other, remedy in _nearby_games(game):
            try:
                check(other)
            except AgainstTheRules:
                continue
            except InputError:
                nearly.append(remedy)
                continue
            raise InputError(f"{error} {remedy}") from None
        if nearly:
            raise InputError(f"{error} {nearly[0]}") from None
        raise


def _nearby_games(game: Game) -> Iterator[tuple[Game, str]]:
    """Yield the game under each of the nearby house rules that are sound, with how to ask for it."""
    for preset, changes, remedy in _nearby_house_rules(game):
        with suppress(InputError):
            house = game.spec.rulebook.choose(preset, changes)
            if house.values != game.rules.house.values:
                yield Game(game.definition, house), remedy


def _nearby_house_rules(game: Game) -> Iterator[tuple[str, Mapping[str, str], str]]:
    """Yield the rules with a change undone, each preset, and then a rule changed.

    Each is a preset, its changes, and the advice.
    """
    house = game.rules.house
    for name, value in house.changes.items():
        others = {other: kept for other, kept in house.changes.items() if other != name}
        yield house.preset, others, f"It is allowed without --rule {name}={value}."
    for preset in game.spec.rulebook.presets:
        yield preset, house.changes, f"The preset {preset} allows it: --rules {preset}."
    for rule in game.spec.rulebook.house_rules:
        for value in () if isinstance(rule.values, range) else rule.values:
            changes = {**house.changes, rule.name: value}
            yield house.preset, changes, f"A house rule allows it: add --rule {rule.name}={value}."

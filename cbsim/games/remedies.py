"""Finding the house rules that would allow what the chosen ones refuse."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TypeVar

from cbsim.errors import AgainstTheRules, InputError
from cbsim.games.game import Game

R = TypeVar("R")
_Nearby = tuple[str, Mapping[str, str], str]  # a preset, the changes to it, and how to ask for them
MOST_SECOND_TRIES = 3


def suggesting_house_rules(game: Game, check: Callable[[Game], R]) -> R:
    """Run a check. If the house rules make it fail, name any nearby ones under which it would not."""
    try:
        return check(game)
    except AgainstTheRules as error:
        if remedy := _remedy(game, check, error):
            raise InputError(f"{error} {remedy}") from None
        raise


def _remedy(game: Game, check: Callable[[Game], object], refusal: AgainstTheRules) -> str | None:
    """Return how to ask for nearby rules that pass a check, or failing that get past this refusal."""
    nearly: list[str] = []  # these reach a mistake that no rules would allow
    halfway: list[Game] = []  # and these are refused for another cause, which a second rule may lift

    def search(candidates: Iterable[_Nearby]) -> str | None:
        for preset, changes, remedy in candidates:
            try:
                other = Game(game.definition, game.spec.rulebook.choose(preset, changes))
            except InputError:
                continue
            try:
                check(other)
                return remedy
            except AgainstTheRules as error:
                if str(error) != str(refusal):
                    halfway.append(other)
            except InputError:
                nearly.append(remedy)
        return None

    return (
        search(_nearby_house_rules(game))
        or search(each for other in halfway[:MOST_SECOND_TRIES] for each in _with_one_more_rule(other, game))
        or next(iter(nearly), None)
    )


def _nearby_house_rules(game: Game) -> Iterator[_Nearby]:
    """Yield the rules with a change undone, and then with each preset or each other rule.

    A whole preset comes first only for a user who has chosen no rules.
    """
    house, rulebook = game.rules.house, game.spec.rulebook
    for name, value in house.changes.items():
        others = {other: kept for other, kept in house.changes.items() if other != name}
        yield house.preset, others, f"It is allowed without --rule {name}={value}."
    is_usual = rulebook.are_defaults(house)
    if is_usual:
        for preset in rulebook.presets:
            yield preset, {}, f"The preset {preset} allows it: --rules {preset}."
    yield from _with_one_more_rule(game, game)
    if not is_usual:
        for preset, changes in rulebook.presets.items():
            flags = rulebook.flags_for(preset, house)
            yield house.preset, {**house.changes, **changes}, f"House rules allow it: add {flags}."


def _with_one_more_rule(game: Game, chosen: Game) -> Iterator[_Nearby]:
    """Yield a game's rules with each other value of one of them, as additions to those `chosen`."""
    house = game.rules.house
    for rule in game.spec.rulebook.house_rules:
        for value in map(str, rule.common if isinstance(rule.values, range) else rule.values):
            if value == house[rule.name]:
                continue
            changes = {**house.changes, rule.name: value}
            added = [
                f"--rule {name}={each}" for name, each in changes.items() if chosen.rules.house[name] != each
            ]
            lead = "A house rule allows it" if len(added) == 1 else "House rules allow it"
            yield house.preset, changes, f"{lead}: add {' '.join(added)}."

"""Finding the house rules that would allow what the chosen ones refuse."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple, TypeVar

from cbsim.errors import AgainstTheRules, InputError
from cbsim.games.game import Game
from cbsim.rules.house_rules import HouseRules

R = TypeVar("R")
# How many sets of rules that change the refusal get one more rule added. Each takes about 25 checks.
MOST_FURTHER_TRIES = 8


class _Nearby(NamedTuple):
    preset: str
    changes: Mapping[str, str]
    remedy: str | None = None  # how to ask for them, if not by adding each rule that differs


def suggesting_house_rules(game: Game, check: Callable[[Game], R]) -> R:
    """Run a check. If the house rules make it fail, name any nearby ones under which it would not."""
    try:
        return check(game)
    except AgainstTheRules as error:
        if remedy := _remedy(game, check, error):
            raise InputError(f"{error} {remedy}") from None
        raise


def _remedy(game: Game, check: Callable[[Game], object], refusal: AgainstTheRules) -> str | None:
    """Return how to ask for the fewest rules that pass a check, or failing that get past this refusal.

    Rules that lead to another refusal may be part of the answer, so the search goes on from them.
    """
    nearly = None  # rules that reach a mistake which no rules would allow
    refusals = {str(refusal)}
    waiting = deque([_nearby_house_rules(game, refusal)])
    while waiting:
        for preset, changes, words in waiting.popleft():
            try:
                other = Game(game.definition, game.spec.rulebook.choose(preset, changes))
            except InputError:
                continue
            remedy = words or _adding_rules(game.rules.house, other.rules.house)
            try:
                check(other)
                return remedy
            except AgainstTheRules as error:
                is_whole_preset = preset != game.rules.house.preset
                if not (is_whole_preset or str(error) in refusals or len(refusals) > MOST_FURTHER_TRIES):
                    refusals.add(str(error))
                    waiting.append(_with_one_more_rule(other, error))
            except InputError:
                nearly = nearly or remedy
    return nearly


def _adding_rules(chosen: HouseRules, wanted: HouseRules) -> str:
    names = [name for name in {**chosen.changes, **wanted.changes} if wanted[name] != chosen[name]]
    lead = "A house rule allows it" if len(names) == 1 else "House rules allow it"
    return f"{lead}: add {' '.join(f'--rule {name}={wanted[name]}' for name in names)}."


def _nearby_house_rules(game: Game, refusal: AgainstTheRules) -> Iterator[_Nearby]:
    """Yield the rules with a change undone, and then with each preset or each other rule.

    A whole preset comes first only for a user who has chosen no rules.
    """
    house, rulebook = game.rules.house, game.spec.rulebook
    for name, value in house.changes.items():
        others = {other: kept for other, kept in house.changes.items() if other != name}
        yield _Nearby(house.preset, others, f"It is allowed without --rule {name}={value}.")
    is_usual = rulebook.are_defaults(house)
    if is_usual:
        for preset in rulebook.presets:
            yield _Nearby(preset, {}, f"The preset {preset} allows it: --rules {preset}.")
    yield from _with_one_more_rule(game, refusal)
    if not is_usual:
        for preset, changes in rulebook.presets.items():
            flags = rulebook.flags_for(preset, house)
            yield _Nearby(house.preset, {**house.changes, **changes}, f"House rules allow it: add {flags}.")


def _with_one_more_rule(game: Game, refusal: AgainstTheRules) -> Iterator[_Nearby]:
    """Yield a game's rules with each other value of one of them."""
    house = game.rules.house
    settings = [
        (rule.name, str(value))
        for rule in game.spec.rulebook.house_rules
        for value in (rule.common if isinstance(rule.values, range) else rule.values)
    ]
    for name, value in [*filter(None, [refusal.worth_trying]), *settings]:
        if value != house[name]:
            yield _Nearby(house.preset, {**house.changes, name: value})

"""Suggesting house rules that would allow what the chosen ones refuse.

A user who calls 9 in Call Break has probably not mistyped, but plays with `max-call=13`. So when a check
raises `AgainstTheRules`, it is run again under similar sets of rules, and the error names one that passes.
"""

from collections import deque
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple, TypeVar

from cbsim.errors import AgainstTheRules, InputError, Remedy, Setting
from cbsim.games.game import Game
from cbsim.rules.house_rules import HouseRules

R = TypeVar("R")
# Changing a rule may get past one refusal only to meet another. The search then tries changing a further
# rule, which takes about 25 more checks. This limits how many times it does so.
MOST_FURTHER_TRIES = 8


class _Candidate(NamedTuple):
    """A set of house rules to try."""

    preset: str
    changes: Mapping[str, str]
    remedy: Remedy | None = None  # what to tell the user. By default, to add each rule that differs


def suggesting_house_rules(game: Game, check: Callable[[Game], R]) -> R:
    """Return `check(game)`. If the house rules make it fail, name some that would not in the error."""
    try:
        return check(game)
    except AgainstTheRules as error:
        if remedy := _remedy(game, check, error):
            raise InputError(error.message, error.field, remedy) from None
        raise


def _remedy(game: Game, check: Callable[[Game], object], refusal: AgainstTheRules) -> Remedy | None:
    """Search, breadth first, for the fewest changes of rules that pass the check.

    If none pass, settle for some that get past this refusal, and fail on a mistake that no rule would allow.
    """
    second_best = None
    refusals = {str(refusal)}
    waiting = deque([_first_candidates(game, refusal)])
    while waiting:
        for preset, changes, own_remedy in waiting.popleft():
            try:
                other = Game(game.definition, game.spec.rulebook.choose(preset, changes))
            except InputError:
                continue
            remedy = own_remedy or _adding_rules(game.rules.house, other.rules.house)
            try:
                check(other)
                return remedy
            except AgainstTheRules as error:
                is_whole_preset = preset != game.rules.house.preset
                if not (is_whole_preset or str(error) in refusals or len(refusals) > MOST_FURTHER_TRIES):
                    refusals.add(str(error))
                    waiting.append(_with_one_more_rule(other, error))
            except InputError:
                second_best = second_best or remedy
    return second_best


def _adding_rules(chosen: HouseRules, wanted: HouseRules) -> Remedy:
    """Return the advice to add each rule in which `wanted` differs from the user's own."""
    names = [name for name in {**chosen.changes, **wanted.changes} if wanted[name] != chosen[name]]
    sentence = "A house rule allows it: add {}." if len(names) == 1 else "House rules allow it: add {}."
    return Remedy(sentence, *map(wanted.setting, names))


def _first_candidates(game: Game, refusal: AgainstTheRules) -> Iterator[_Candidate]:
    """Yield the rules with one of the user's changes undone, and then with each preset or each other rule.

    Presets come before single rules only for a user who has chosen no rules.
    """
    house, rulebook = game.rules.house, game.spec.rulebook
    for name in house.changes:
        others = {other: kept for other, kept in house.changes.items() if other != name}
        yield _Candidate(house.preset, others, Remedy("It is allowed without {}.", house.setting(name)))
    is_usual = rulebook.are_defaults(house)
    if is_usual:
        for preset in rulebook.presets:
            yield _Candidate(
                preset, {}, Remedy(f"The preset {preset} allows it: {{}}.", Setting("rules", preset))
            )
    yield from _with_one_more_rule(game, refusal)
    if not is_usual:
        for preset, changes in rulebook.presets.items():
            remedy = Remedy("House rules allow it: add {}.", *rulebook.settings_to_add(preset, house))
            yield _Candidate(house.preset, {**house.changes, **changes}, remedy)


def _with_one_more_rule(game: Game, refusal: AgainstTheRules) -> Iterator[_Candidate]:
    """Yield the game's rules with one rule changed, trying every rule and each of its likely values."""
    house = game.rules.house
    settings = [
        (rule.name, str(value))
        for rule in game.spec.rulebook.house_rules
        for value in (rule.common if isinstance(rule.values, range) else rule.values)
    ]
    for name, value in [*filter(None, [refusal.worth_trying]), *settings]:
        if value != house[name]:
            yield _Candidate(house.preset, {**house.changes, name: value})

"""Short lists of house rules that between them try every value of every rule, or every pair of values."""

import functools
import logging
import random
from itertools import combinations

from cbsim.errors import InputError
from cbsim.games.registry import find_game, load_game

# What to try for a rule that takes numbers or patterns, beside its default and any values that it names.
MORE_VALUES = {
    "callbreak": {
        "min-call": [2, 4],
        "max-call": [5, 13],
        "overtrick-limit": [1, 2, 3, 5],
        "big-call-bonus": [0, 16],
        "min-total": [8, 11],
    },
    "spades": {
        "nil-value": [0, 50, 1000],
        "bag-limit": [1, 5, 30],
        "bag-penalty": [0, 50],
        "min-bid": [4, 13],
    },
    "hearts": {"passes": ["right,none", "across,left,left"]},
    "ohhell": {"hands": ["13", "13-11-13", "2-5"]},
    "pinochle": {"min-bid": [10, 40, 250]},
}
TRIES = 20  # random mixes, of which the one that adds most is kept


@functools.cache
def covering_mixes(name, together):
    """Return mixes in which every legal choice of values for any `together` rules comes up.

    The length of a match is left alone.
    """
    rulebook, rng = find_game(name).spec.rulebook, random.Random(1)
    values = {}
    for rule in rulebook.house_rules:
        if not rule.ends_match:
            named = [] if isinstance(rule.values, range) else rule.values
            more = map(str, MORE_VALUES.get(name, {}).get(rule.name, ()))
            values[rule.name] = list(dict.fromkeys([rule.default, *named, *more]))
            assert len(values[rule.name]) > 1, f"add values of {rule.name} to MORE_VALUES"

    def choices_in(mix):
        return set(combinations(mix.items(), min(together, len(mix))))

    def is_legal(mix):
        try:
            return bool(rulebook.choose(mix))
        except InputError:
            return False

    settings = [(rule, value) for rule in values for value in values[rule]]
    size = min(together, len(values))
    missing = [each for each in combinations(settings, size) if len(dict(each)) == size]
    mixes = []
    while missing:
        wanted, left = dict(missing[0]), set(missing)
        tries = ({rule: rng.choice(values[rule]) for rule in values} | wanted for _ in range(TRIES))
        if legal := list(filter(is_legal, tries)):
            mixes.append(max(legal, key=lambda mix: len(choices_in(mix) & left)))
            left -= choices_in(mixes[-1])
        else:  # these values contradict each other
            left.remove(missing[0])
        missing = [each for each in missing if each in left]
    assert {setting for mix in mixes for setting in mix.items()} == set(settings)
    return mixes


def mixed_games(name, together=1):
    """Yield a game under each preset and each covering mix, in rounds that differ.

    Each is logged first, so that pytest's report of a failure ends with its rules.
    """
    rulebook = find_game(name).spec.rulebook
    presets = {str(rulebook.choose(preset).values): preset for preset in reversed(rulebook.presets)}
    for round, rules in enumerate([*reversed(presets.values()), *covering_mixes(name, together)], 1):
        game = load_game(name, rules).for_round(round)
        logging.warning("trying %s, round %s", game, round)
        yield game

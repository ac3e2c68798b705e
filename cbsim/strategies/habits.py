"""Habits: fixed quirks that a user can give a policy, as in `strong:offset=-1,aces=first`.

Each is short for a strategy of one rule. To add a habit of leading, give it a line in `_LEADS`, and a row in
docs/players.md.
"""

from collections.abc import Mapping
from typing import Any

from cbsim.errors import InputError
from cbsim.expressions.vocabulary import Vocabulary
from cbsim.policy.strategy import Rule, Strategy
from cbsim.rules.numbers import read_count
from cbsim.strategies.files import CALL
from cbsim.strategies.programs import LEAD
from cbsim.words import listed, quoted

_LARGEST_OFFSET = 12


def _first_or_last(cards: str) -> dict[str, Rule]:
    return {"first": Rule(LEAD, cards=cards), "last": Rule(LEAD, cards=f"not ({cards})")}


# Each chooses among the cards that those before it leave.
_LEADS = {
    "made": {"low": Rule(LEAD, when="made", cards="not card.trump", take="lowest")},
    "aces": _first_or_last("card.rank == 14 and not card.trump"),
    "long": _first_or_last("card.length == longest and not card.trump"),
}
HABITS = ("call", "offset", *_LEADS)  # the outermost first


def read_habits(vocabulary: Vocabulary[Any], written: Mapping[str, str]) -> tuple[Strategy, ...]:
    """Return a strategy for each of `HABITS` among these settings."""
    return tuple(
        Strategy(f"{name}={written[name]}", (_rule_for(vocabulary, name, written[name].lower()),))
        for name in HABITS
        if name in written
    )


def _rule_for(vocabulary: Vocabulary[Any], name: str, value: str) -> Rule:
    rules, numbers = vocabulary.rules, vocabulary.call_numbers
    if name == "made" and rules.trick_rules.low_wins:
        raise InputError(f"the habit made is for a game with a call to make, and not for {rules.spec.title}.")
    if name in _LEADS:
        if value not in _LEADS[name]:
            raise InputError(f"{name} can be {listed(_LEADS[name], 'or')}, not {quoted(value)}.")
        return _LEADS[name][value]
    if numbers is None:
        raise InputError(
            f"the habit {name} is for a game in which numbers are bid, and not for {rules.spec.title}."
        )
    if name == "call":
        return Rule(CALL, choose=str(read_count(value, name, numbers.legal[0], numbers.legal[-1])))
    offset = read_count(value, name, -_LARGEST_OFFSET, _LARGEST_OFFSET)
    return Rule(
        CALL, when="base > 0" * numbers.has_nil, choose=f"base {'-' if offset < 0 else '+'} {abs(offset)}"
    )

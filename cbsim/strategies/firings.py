"""Counting how often each rule of a strategy fired, which is to say that it applied and was used."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cbsim.kernel.simd.llvm import LANES
from cbsim.policy.policy import Policy
from cbsim.policy.strategy import Rule, Strategy


class Ruled(NamedTuple):
    """What the programs need to know of a policy. One with no strategies has no rules to obey."""

    name: str
    strategies: tuple[Strategy, ...]  # the outermost first

    @classmethod
    def of(cls, policies: Iterable[Policy]) -> tuple["Ruled", ...]:
        """Return one for each distinct policy, in the order of their `Lineup`."""
        return tuple(cls(policy.name, policy.strategies) for policy in dict.fromkeys(policies))


@dataclass(frozen=True)
class Firing:
    """How often one rule fired. The fields are keys of the JSON."""

    player: str
    strategy: str  # its file, or a habit
    rule: str  # such as "lead 2"
    says: str  # its name, or else its expressions
    fired: int
    decisions: int  # of the kind that the rule is for
    share: float  # of those in which it fired


def tally_numbers(players: Sequence[Ruled]) -> dict[Hashable, int]:
    """Number the things to count: each player's decisions by table, and each rule's firings.

    The keys are (player, table) and (player, strategy, rule), with each but the table as an index.
    """
    keys: list[Hashable] = []
    for player, (_, strategies) in enumerate(players):
        for layer, strategy in enumerate(strategies):
            for index, rule in enumerate(strategy.rules):
                keys += [(player, rule.table), (player, layer, index)]
    return {key: number for number, key in enumerate(dict.fromkeys(keys))}


class FiringCounts:
    """The running counts for one table of policies. Only one thread at a time may add to them."""

    def __init__(self, policies: Iterable[Policy]) -> None:
        self._players = Ruled.of(policies)
        self._numbers = tally_numbers(self._players)
        self.results = np.zeros((len(self._numbers), LANES))  # for the programs to add to

    def take(self) -> list[Firing]:
        """Return the firings since the last call."""
        totals = dict(zip(self._numbers, map(int, self.results.sum(axis=1)), strict=True))
        self.results[:] = 0
        return [
            _firing(
                name,
                strategy.name,
                strategy.label(index),
                _says(rule),
                totals[player, layer, index],
                totals[player, rule.table],
            )
            for player, (name, strategies) in enumerate(self._players)
            for layer, strategy in enumerate(strategies)
            for index, rule in enumerate(strategy.rules)
        ]


def _firing(player: str, strategy: str, rule: str, says: str, fired: int, decisions: int) -> Firing:
    return Firing(player, strategy, rule, says, fired, decisions, fired / max(decisions, 1))


def _says(rule: Rule) -> str:
    chosen = rule.choose or " of ".join(filter(None, [rule.take, rule.cards]))
    return rule.name or " if ".join(filter(None, [chosen, rule.when]))


def merged_firings(firings: Iterable[Firing]) -> list[Firing]:
    """Add up the firings of each rule, which may have been counted in several parts."""
    totals: dict[tuple[str, str, str, str], tuple[int, int]] = {}
    for each in firings:
        fired, decisions = totals.get(key := (each.player, each.strategy, each.rule, each.says), (0, 0))
        totals[key] = fired + each.fired, decisions + each.decisions
    return [_firing(*key, *counts) for key, counts in totals.items()]

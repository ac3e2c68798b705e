"""`Strategy`: rules that overrule a policy, as a user wrote them. `strategies/` compiles them."""

from fractions import Fraction
from typing import NamedTuple


class Rule(NamedTuple):
    """One rule. Its expressions are kept as text, since what they compile to depends on the deal's rules."""

    table: str  # the decision that it is for, such as "lead"
    when: str = ""  # each expression is empty if it was left out
    cards: str = ""
    take: str = ""  # "lowest" or "highest"
    choose: str = ""
    name: str = ""  # what a result calls it


class Strategy(NamedTuple):
    name: str  # its file, or a habit such as "aces=first"
    rules: tuple[Rule, ...]
    params: tuple[tuple[str, Fraction], ...] = ()

    def label(self, index: int) -> str:
        """Return what to call a rule in a message, such as "lead 2" for the second of that table."""
        table = self.rules[index].table
        return f"{table} {sum(rule.table == table for rule in self.rules[: index + 1])}"

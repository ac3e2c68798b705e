"""What a player's own choices lost against the best ones, in all and by kind of hand.

A batch has these totals if its input has a column `chosen`.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

from cbsim.present.document import Document
from cbsim.rules.actions import Decision
from cbsim.words import counted

_EVERY_HAND = "all hands"


class CostedChoice(NamedTuple):
    """The choice that was really made with one hand."""

    decision: Decision
    kinds_of_hand: tuple[str, ...]  # the groups that the hand counts in, such as "spades: 5 or more"
    overbid: int  # tricks bid beyond the best bid. It is 0 in a game that does not bid tricks
    loss: float  # in expected points, against the best choice


@dataclass
class Cost:
    """The totals for one kind of hand."""

    choices: int = 0
    loss: float = 0.0
    too_high: int = 0
    too_high_loss: float = 0.0
    too_low: int = 0
    too_low_loss: float = 0.0


@dataclass
class Costs:
    """The totals so far, by kind of hand."""

    decision: Decision | None = None
    by_kind: dict[str, Cost] = field(default_factory=dict)

    def add(self, choice: CostedChoice) -> None:
        self.decision = choice.decision
        for kind in (_EVERY_HAND, *choice.kinds_of_hand):
            cost = self.by_kind.setdefault(kind, Cost())
            cost.choices += 1
            cost.loss += choice.loss
            if choice.overbid > 0:
                cost.too_high += 1
                cost.too_high_loss += choice.loss
            elif choice.overbid < 0:
                cost.too_low += 1
                cost.too_low_loss += choice.loss


def costs_document(costs: Costs) -> Document:
    """Return the total loss, and a table by kind of hand. It is empty if no choice was costed."""
    document = Document()
    if not costs.by_kind:
        return document
    total = costs.by_kind[_EVERY_HAND]
    choices = counted(total.choices, f"chosen {costs.decision}")
    document.say(
        f"{choices} cost {total.loss:.1f} points, {total.loss / total.choices:.2f} a deal.", tone="strong"
    )
    if total.too_high or total.too_low:
        way = "high" if total.too_high_loss > total.too_low_loss else "low"
        document.say(f"Most of that came from calling too {way}.")
    elif len(costs.by_kind) == 1:  # a table would only repeat the total
        return document
    document.gap()
    kinds = [_EVERY_HAND, *sorted(costs.by_kind.keys() - {_EVERY_HAND})]
    document.table(
        ("Kind of hand", "Calls", "Too high", "Cost", "Too low", "Cost", "A deal"),
        [(kind, *_cells(costs.by_kind[kind])) for kind in kinds],
        bold_first=True,
    )
    return document


def _cells(cost: Cost) -> tuple[str, ...]:
    return (
        f"{cost.choices:,}",
        f"{cost.too_high:,}",
        f"{cost.too_high_loss:.1f}",
        f"{cost.too_low:,}",
        f"{cost.too_low_loss:.1f}",
        f"{cost.loss / cost.choices:.2f}",
    )

"""What a player's own choices lost against the best ones, in all and by kind of hand.

A batch has these totals if its input has a column `chosen`.
"""

from collections import defaultdict
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from cbsim.present.document import Document
from cbsim.rules.actions import Decision
from cbsim.words import counted, plural

_EVERY_HAND = "all hands"


class CostedChoice(NamedTuple):
    """The choice that was really made with one hand."""

    decision: Decision
    kinds_of_hand: tuple[str, ...]  # the groups that the hand counts in, such as "spades: 5 or more"
    overbid: int  # tricks bid beyond the best bid. It is 0 in a game that does not bid tricks
    loss: float  # in expected points, against the best choice


@dataclass
class Cost:
    """A number of choices, and what they lost in all."""

    choices: int = 0
    loss: float = 0.0


class Costs:
    """The totals of the choices so far."""

    def __init__(self) -> None:
        self._decision: Decision | None = None
        # By kind of hand, and then by "all", "high" for bids above the best one, or "low".
        self._totals: dict[str, dict[str, Cost]] = defaultdict(lambda: defaultdict(Cost))

    def add(self, choice: CostedChoice) -> None:
        self._decision = choice.decision
        ways = ["all", "high" if choice.overbid > 0 else "low"] if choice.overbid else ["all"]
        for kind, way in product((_EVERY_HAND, *choice.kinds_of_hand), ways):
            self._totals[kind][way].choices += 1
            self._totals[kind][way].loss += choice.loss

    def document(self) -> Document:
        """Return the total loss, and a table by kind of hand. It is empty if no choice was added."""
        document = Document()
        if not self._totals:
            return document
        total, high, low = (self._totals[_EVERY_HAND][way] for way in ("all", "high", "low"))
        choices = counted(total.choices, f"chosen {self._decision}")
        document.say(
            f"{choices} cost {total.loss:.1f} points, {total.loss / total.choices:.2f} a deal.", tone="strong"
        )
        if high.choices or low.choices:
            document.say(f"Most of that came from calling too {'high' if high.loss > low.loss else 'low'}.")
        elif len(self._totals) == 1:  # a table would only repeat the total
            return document
        document.gap()
        document.table(
            (
                "Kind of hand",
                plural(str(self._decision)).capitalize(),
                "Too high",
                "Cost",
                "Too low",
                "Cost",
                "A deal",
            ),
            map(self._row, [_EVERY_HAND, *sorted(self._totals.keys() - {_EVERY_HAND})]),
            bold_first=True,
        )
        return document

    def _row(self, kind: str) -> list[str]:
        total, high, low = (self._totals[kind][way] for way in ("all", "high", "low"))
        by_way = [cell for cost in (high, low) for cell in (f"{cost.choices:,}", f"{cost.loss:.1f}")]
        return [kind, f"{total.choices:,}", *by_way, f"{total.loss / total.choices:.2f}"]

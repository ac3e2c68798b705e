"""What the choices that a player really made cost, by kind of hand."""

from dataclasses import dataclass, field
from typing import NamedTuple

from cbsim.rules.actions import Decision

EVERY_HAND = "all hands"


class CostedChoice(NamedTuple):
    decision: Decision
    kinds_of_hand: tuple[str, ...]
    overbid: int  # tricks bid beyond the best bid, in a game that bids them
    loss: float


@dataclass
class Cost:
    choices: int = 0
    loss: float = 0.0
    too_high: int = 0
    too_high_loss: float = 0.0
    too_low: int = 0
    too_low_loss: float = 0.0


@dataclass
class Costs:
    decision: Decision | None = None
    by_kind: dict[str, Cost] = field(default_factory=dict)

    def add(self, choice: CostedChoice) -> None:
        self.decision = choice.decision
        for kind in (EVERY_HAND, *choice.kinds_of_hand):
            cost = self.by_kind.setdefault(kind, Cost())
            cost.choices += 1
            cost.loss += choice.loss
            if choice.overbid > 0:
                cost.too_high += 1
                cost.too_high_loss += choice.loss
            elif choice.overbid < 0:
                cost.too_low += 1
                cost.too_low_loss += choice.loss

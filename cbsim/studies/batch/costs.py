"""What the calls that a player really made cost, and where."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from cbsim.cards import SUITS, Hand

EVERY_HAND = "all hands"


class Choice(NamedTuple):
    decision: str
    kinds: tuple[str, ...]
    over: int  # tricks called beyond the best call
    loss: float


def kinds_of(hand: Hand) -> tuple[str, ...]:
    if hand.open_ended:
        return (EVERY_HAND,)
    spades, shortest = len(hand.ranks("S")), min(len(hand.ranks(suit)) for suit in SUITS[1:])
    tops = sum(card[0] in "AK" for card in hand.cards)
    return (
        EVERY_HAND,
        "spades: " + ("0 to 2" if spades < 3 else "3 or 4" if spades < 5 else "5 or more"),
        "aces and kings: " + ("0 or 1" if tops < 2 else "2 or 3" if tops < 4 else "4 or more"),
        "side suits: " + ("a void or singleton" if shortest < 2 else "none under two cards"),
    )


@dataclass
class Cost:
    calls: int = 0
    high: int = 0
    high_loss: float = 0.0
    low: int = 0
    low_loss: float = 0.0
    loss: float = 0.0


class Costs(defaultdict[str, Cost]):
    """By kind of hand."""

    def __init__(self) -> None:
        super().__init__(Cost)
        self.decision = ""

    def add(self, choice: Choice) -> None:
        self.decision = choice.decision
        for kind in choice.kinds:
            cost = self[kind]
            cost.calls, cost.loss = cost.calls + 1, cost.loss + choice.loss
            if choice.over > 0:
                cost.high, cost.high_loss = cost.high + 1, cost.high_loss + choice.loss
            elif choice.over < 0:
                cost.low, cost.low_loss = cost.low + 1, cost.low_loss + choice.loss

"""Meld, by the plain rules."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from cbsim.cards import SUIT_NAMES, SUITS, Card


class Meld(NamedTuple):
    name: str
    cards: tuple[Card, ...]
    points: int


def melds_in(hand: Sequence[Card], trump: str, bonus: bool) -> list[Meld]:
    """With `bonus`, a double has its own value. A card may serve once in each class."""
    held, found = Counter(hand), list[Meld]()

    def note(name: str, cards: list[Card], single: int, double: int, taken: int = 0) -> int:
        times = min(held[card] for card in cards) - taken
        if times:
            points = double if times == 2 and bonus else single * times
            found.append(Meld("double " * (times == 2) + name, tuple(cards * times), points))
        return times

    runs = note("run", [rank + trump for rank in "ATKQJ"], 15, 150)
    note("royal marriage", ["K" + trump, "Q" + trump], 4, 8, taken=runs)
    for suit in SUITS.replace(trump, ""):
        note(f"marriage in {SUIT_NAMES[suit]}", ["K" + suit, "Q" + suit], 2, 4)
    note("nine of trump", ["9" + trump], 1, 2)
    note("pinochle", ["QS", "JD"], 4, 30)
    for rank, name, single in zip("AKQJ", ("aces", "kings", "queens", "jacks"), (10, 8, 6, 4), strict=True):
        note(f"{name} around", [rank + suit for suit in SUITS], single, 10 * single)
    return found


def worth(hand: Sequence[Card], trump: str, bonus: bool) -> int:
    return sum(meld.points for meld in melds_in(hand, trump, bonus))


def shown(hand: Sequence[Card], trump: str) -> tuple[Card, ...]:
    """The cards that must be laid out to claim it all."""
    cards, in_trump = Counter[Card](), Counter[Card]()
    for meld in melds_in(hand, trump, True):
        if meld.name.endswith(("run", "royal marriage")):
            in_trump.update(meld.cards)
        cards |= Counter(meld.cards)
    return tuple((cards | in_trump).elements())

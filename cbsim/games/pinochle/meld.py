"""Pinochle's meld, in plain Python. `meld_kernel.py` is its compiled twin.

There are three classes of meld, and a card may count once in each class:

- runs (A 10 K Q J of trump), marriages (a king and queen of one suit) and the nine of trump;
- pinochles (the queen of spades with the jack of diamonds);
- a rank "around", which is one card of that rank in every suit.
"""

import functools
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from cbsim.rules.cards import SUIT_NAMES, SUITS, Card

# What a single and a double are worth.
RUN_POINTS, PINOCHLE_POINTS = (15, 150), (4, 30)
AROUND_POINTS = (10, 100), (8, 80), (6, 60), (4, 40)  # aces, kings, queens and jacks
# A double of these is always two singles.
ROYAL_MARRIAGE_POINTS, MARRIAGE_POINTS, NINE_POINTS = 4, 2, 1


class Meld(NamedTuple):
    name: str
    cards: tuple[Card, ...]
    points: int


def melds_in(hand: Sequence[Card], trump: str, double_bonus: bool, scale: int = 1) -> list[Meld]:
    """Return every meld of a hand. With `double_bonus`, a double has its own value."""
    return list(_melds_in(tuple(sorted(hand)), trump, double_bonus, scale))


# Checking a position asks about the same few hundred hands again after every card that is played.
@functools.lru_cache(maxsize=4096)
def _melds_in(hand: tuple[Card, ...], trump: str, double_bonus: bool, scale: int) -> list[Meld]:
    held = Counter(hand)
    found: list[Meld] = []

    def claim(name: str, cards: list[Card], single: int, double: int | None = None, used: int = 0) -> int:
        """Add a meld if the hand has it, once or twice, beyond `used` copies. Return how many times."""
        times = min(held[card] for card in cards) - used
        if times == 1:
            found.append(Meld(name, tuple(cards), scale * single))
        elif times == 2:
            points = double if double and double_bonus else 2 * single
            found.append(Meld(f"double {name}", tuple(cards * 2), scale * points))
        return times

    runs = claim("run", [rank + trump for rank in "ATKQJ"], *RUN_POINTS)
    claim("royal marriage", ["K" + trump, "Q" + trump], ROYAL_MARRIAGE_POINTS, used=runs)
    for suit in SUITS.replace(trump, ""):
        claim(f"marriage in {SUIT_NAMES[suit]}", ["K" + suit, "Q" + suit], MARRIAGE_POINTS)
    claim("nine of trump", ["9" + trump], NINE_POINTS)
    claim("pinochle", ["QS", "JD"], *PINOCHLE_POINTS)
    for rank, name, points in zip("AKQJ", ("aces", "kings", "queens", "jacks"), AROUND_POINTS, strict=True):
        claim(f"{name} around", [rank + suit for suit in SUITS], *points)
    return found


def has_marriage(hand: Sequence[Card], suit: str) -> bool:
    return "K" + suit in hand and "Q" + suit in hand


def cards_shown(hand: Sequence[Card], trump: str) -> tuple[Card, ...]:
    """Return the cards that a hand must lay out to claim all its meld."""
    shown: Counter[Card] = Counter()
    in_trump_sequences: Counter[Card] = Counter()  # a run and a royal marriage cannot share cards
    for meld in melds_in(hand, trump, double_bonus=True):
        if meld.name.endswith(("run", "royal marriage")):
            in_trump_sequences.update(meld.cards)
        shown |= Counter(meld.cards)
    return tuple((shown | in_trump_sequences).elements())

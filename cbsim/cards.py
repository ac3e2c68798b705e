"""Cards: two letters each for people and the plain rules, bitmasks for the kernel.

A set of cards is an int of four 16-bit words, one a suit, with the two at bit 0 of its word.
"""

from collections.abc import Iterable
from dataclasses import dataclass

Card = str

SEATS = 4
RANKS = "23456789TJQKA"
SUITS = "SHDC"
SUIT_NAMES = {"S": "spades", "H": "hearts", "D": "diamonds", "C": "clubs"}
PACK = tuple(rank + suit for suit in SUITS for rank in reversed(RANKS))

BIT = {card: 1 << 16 * SUITS.index(card[1]) + RANKS.index(card[0]) for card in PACK}
_PLACE_IN_PACK = {card: place for place, card in enumerate(PACK)}


def rank_of(card: Card) -> int:
    return RANKS.index(card[0])


def suit_of(card: Card) -> str:
    return card[1]


def in_order(cards: Iterable[Card]) -> tuple[Card, ...]:
    """By suit, and high to low within each."""
    return tuple(sorted(cards, key=_PLACE_IN_PACK.__getitem__))


def mask_of(cards: Iterable[Card]) -> int:
    return sum(BIT[card] for card in set(cards))


def cards_in(mask: int) -> tuple[Card, ...]:
    return tuple(card for card in PACK if mask & BIT[card])


def words_of(mask: int) -> tuple[int, ...]:
    return tuple(mask >> 16 * suit & 0xFFFF for suit in range(len(SUITS)))


WHOLE_PACK = mask_of(PACK)
SUIT_MASK = {suit: mask_of(rank + suit for rank in RANKS) for suit in SUITS}
SMALL_CARDS = mask_of(card for card in PACK if card[0].isdigit())


@dataclass(frozen=True)
class Hand:
    """A hand as it was described, which may leave some of its cards to chance."""

    cards: tuple[Card, ...]
    small: tuple[str, ...] = ()  # the suit of each x, a card from two to nine
    open_ended: bool = False  # it closed with ...
    warnings: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.cards) + len(self.small)

    def __str__(self) -> str:
        rest = ["..."] if self.open_ended else []
        return " ".join([rank + suit for suit in SUITS for rank in self.ranks(suit)] + rest)

    @property
    def exact(self) -> bool:
        return not self.small and not self.open_ended

    def ranks(self, suit: str) -> str:
        """One suit's holding, such as Q9xx."""
        named = "".join(card[0] for card in in_order(self.cards) if suit_of(card) == suit)
        return named + "x" * self.small.count(suit)

"""Cards: two letters each for people and the plain rules, bitmasks for the kernel.

A set of cards is an int of four 16-bit words, one a suit, with the ace at bit 12 of its word. In a
pack with two of each card a rank takes two bits, and a hand with one copy has the upper.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

Card = str
Hands = tuple[tuple[Card, ...], ...]  # by seat

SEATS = 4
DEALER = SEATS - 1
RANKS = "23456789TJQKA"
SUITS = "SHDC"
SUIT_NAMES = {"S": "spades", "H": "hearts", "D": "diamonds", "C": "clubs"}
NO_CARDS: Hands = ((),) * SEATS


class Pack:
    def __init__(self, ranks: str, copies: int = 1) -> None:
        """The ranks run from low to high."""
        self.ranks, self.copies = ranks, copies
        self.bit = {
            rank + suit: 1 << 16 * word + 12 - copies * down
            for word, suit in enumerate(SUITS)
            for down, rank in enumerate(reversed(ranks))
        }
        self._place = {card: place for place, card in enumerate(self.bit)}
        self.whole = self.every_copy(self.bit)
        self.twins = (self.whole ^ self.mask_of(self.bit)) & 0xFFFF  # a suit's lower bits

    def in_order(self, cards: Iterable[Card]) -> tuple[Card, ...]:
        """By suit, and high to low within each."""
        return tuple(sorted(cards, key=self._place.__getitem__))

    def mask_of(self, cards: Iterable[Card]) -> int:
        mask = 0
        for card in cards:
            mask |= self.bit[card] | (mask & self.bit[card]) >> self.copies - 1
        return mask

    def every_copy(self, cards: Iterable[Card]) -> int:
        return self.mask_of([*cards] * self.copies)

    def cards_in(self, mask: int) -> tuple[Card, ...]:
        return tuple(card for card, bit in self.bit.items() for n in range(self.copies) if mask & bit >> n)


FULL_PACK = Pack(RANKS)
SMALL_CARDS = FULL_PACK.mask_of(card for card in FULL_PACK.bit if card[0].isdigit())
SUIT_MASK = {suit: FULL_PACK.mask_of(rank + suit for rank in RANKS) for suit in SUITS}


def rank_of(card: Card) -> int:
    return RANKS.index(card[0])


def suit_of(card: Card) -> str:
    return card[1]


def without(cards: Iterable[Card], gone: Iterable[Card]) -> tuple[Card, ...]:
    """Less one copy of each card that is gone."""
    return tuple((Counter(cards) - Counter(gone)).elements())


def words_of(mask: int) -> tuple[int, ...]:
    return tuple(mask >> 16 * suit & 0xFFFF for suit in range(len(SUITS)))


@dataclass(frozen=True)
class Hand:
    """A hand as it was described, which may leave some of its cards to chance."""

    cards: tuple[Card, ...]
    small: tuple[str, ...] = ()  # the suit of each x, a card from two to nine
    open_ended: bool = False  # it closed with ...
    warnings: tuple[str, ...] = ()
    pack: Pack = FULL_PACK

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
        named = "".join(card[0] for card in self.pack.in_order(self.cards) if suit_of(card) == suit)
        return named + "x" * self.small.count(suit)

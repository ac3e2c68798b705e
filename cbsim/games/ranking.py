"""How the cards rank once trump is known."""

import functools

from cbsim.cards import SUITS, Card, Pack, suit_of
from cbsim.engine.deals import SUIT_SHIFT, WHOLE_SUIT, code_of


class Ranking:
    def __init__(self, pack: Pack, trump: str, trumps: tuple[Card, ...] = ()) -> None:
        """`trumps` lists them from the highest, where they are not just that suit in its usual order."""
        self.pack, self.trump = pack, trump
        self.code = {card: code_of(card, pack) ^ SUITS.index(trump) << SUIT_SHIFT for card in pack.bit}
        self.code |= {card: 1 << 12 - down for down, card in enumerate(trumps)}
        self.card = {code: card for card, code in self.code.items()}
        self.suit = {card: trump if card in trumps else suit_of(card) for card in pack.bit}
        self.height = {card: code & WHOLE_SUIT for card, code in self.code.items()}
        self.of_suit = {
            suit: frozenset(card for card in pack.bit if self.suit[card] == suit) for suit in SUITS
        }
        self.above = {
            card: frozenset(other for other in self.of_suit[suit] if self.height[other] > self.height[card])
            for card, suit in self.suit.items()
        }


ranking = functools.cache(Ranking)

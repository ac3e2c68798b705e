"""How the cards rank once trump is known.

For the play, the kernel renumbers the suits so that trumps are always number 0, and one piece of code then
serves any trump. A suit's new number is its **slot**: its index in `SUITS`, XOR the trump suit's index. A
game with no trumps picks a suit to fill slot 0.
"""

import functools

from cbsim.rules.cards import ACE, SUIT_SHIFT, SUITS, WHOLE_SUIT, Card, Pack, suit_of

TRUMP = 0  # the slot of trumps


class Ranking:
    """Look-up tables for one pack and trump suit. Get one from `Rules.ranking`."""

    def __init__(self, pack: Pack, trump: str, trumps: tuple[Card, ...] = ()) -> None:
        """`trumps` lists the trumps from the highest, for a game such as Euchre that reorders them."""
        self.pack = pack
        self.trump = trump
        # Each card's code, with its slot in place of its suit.
        self.code = {card: pack.code_of(card) ^ (SUITS.index(trump) << SUIT_SHIFT) for card in pack.bit}
        self.code |= {card: ACE >> below_top for below_top, card in enumerate(trumps)}
        self.card = {code: card for card, code in self.code.items()}
        # The suit that each card follows, and its strength within that suit.
        self.suit = {card: trump if card in trumps else suit_of(card) for card in pack.bit}
        self.height = {card: code & WHOLE_SUIT for card, code in self.code.items()}
        self.of_suit = {
            suit: frozenset(card for card in pack.bit if self.suit[card] == suit) for suit in SUITS
        }
        # For each card, the higher cards of the suit that it follows.
        self.above = {
            card: frozenset(other for other in self.of_suit[suit] if self.height[other] > self.height[card])
            for card, suit in self.suit.items()
        }


cached_ranking = functools.cache(Ranking)

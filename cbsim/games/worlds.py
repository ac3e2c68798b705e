"""From what a seat knows to a recipe for the deals that fit it."""

from cbsim.cards import SMALL_CARDS, SUIT_MASK, SUITS, Hand, mask_of
from cbsim.engine.dealing import Dealing, dealing
from cbsim.errors import InputError, counted


def fresh_deals(hand: Hand, size: int) -> Dealing:
    """The deals in which the first seat has this hand: its x cards are drawn first, and then the rest."""
    if len(hand) > size:
        raise InputError(f"the hand has {len(hand)} cards, not {size}. Take out {len(hand) - size}.")
    if len(hand) < size and not hand.open_ended:
        missing = (
            "card, or end with ... to deal it"
            if size - len(hand) == 1
            else "cards, or end with ... to deal them"
        )
        raise InputError(
            f"the hand has {counted(len(hand), 'card')}, not {size}. Add the missing {missing} at random."
        )
    named = mask_of(hand.cards)
    suits = [suit for suit in SUITS if suit in hand.small]
    piles = [SMALL_CARDS & SUIT_MASK[suit] & ~named for suit in suits]
    split = [(hand.small.count(suit), 0, 0, 0) for suit in suits]
    return dealing(size, (named, 0, 0, 0), piles, [(split, 1)])

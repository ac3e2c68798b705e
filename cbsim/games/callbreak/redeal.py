"""Hands under which a redeal rule would throw in every deal."""

from cbsim.cards import SEATS, Hand
from cbsim.errors import InputError


def check_dealable(hand: Hand, size: int, redeal: str) -> None:
    if redeal == "never":
        return
    spades = len(hand.ranks("S"))
    honours = [card for card in hand.cards if card[0] in "AKQJ"]
    wants_honour = redeal == "no-spade-or-honour" and not honours
    free = size - len(hand)
    cause = None
    if not spades and not free:
        cause = "this hand has no spade"
    elif wants_honour and not free:
        cause = "this hand has no A, K, Q or J"
    elif size - spades < SEATS - 1:
        cause = f"{spades} spades in this hand leave another with none"
    if cause:
        raise InputError(f"{cause}, so redeal={redeal} would always deal again. Try --rule redeal=never.")

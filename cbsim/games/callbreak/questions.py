"""Checking a Call Break position, and posing its question."""

from dataclasses import replace

from cbsim.cards import SEATS, Hand
from cbsim.errors import InputError, counted, quoted
from cbsim.games.position import Position, Question
from cbsim.games.worlds import fresh_deals


def call_question(position: Position, calls: tuple[str, ...], redeal: str, size: int) -> Question:
    dealing, called = fresh_deals(position.hand, size), len(position.calls)
    check_dealable(position.hand, size, redeal)
    check_calls(position.calls, calls)
    if called == SEATS:
        raise InputError("all four seats have called. Give only the calls made before yours.")
    if called and position.seat not in (None, called):
        raise InputError(
            f"after {counted(called, 'call')} it is seat {called + 1}'s turn, not yours. "
            "Give the call of every seat before you."
        )
    return Question(replace(position, seat=called) if called else position, "call", calls, dealing)


def check_calls(made: tuple[str, ...], legal: tuple[str, ...]) -> None:
    if len(made) > SEATS:
        raise InputError(f"there are {len(made)} calls, but only {SEATS} seats.")
    for seat, call in enumerate(made, 1):
        if call not in legal:
            raise InputError(
                f"seat {seat} cannot have called {quoted(call)}: calls run from {legal[0]} to {legal[-1]}."
            )


def check_dealable(hand: Hand, size: int, redeal: str) -> None:
    """Refuse a hand under which the redeal rule would throw in every deal."""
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

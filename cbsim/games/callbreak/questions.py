"""Checking a Call Break position, and posing its question."""

from dataclasses import replace

from cbsim.cards import SEATS, Hand, in_order, mask_of
from cbsim.errors import InputError, counted
from cbsim.games.history import check_history, replay
from cbsim.games.position import Position, Question
from cbsim.games.tricks import Play
from cbsim.games.worlds import fitting_deals, fresh_deals


def call_question(position: Position, start: Play, calls: tuple[str, ...], redeal: str) -> Question:
    called, size = len(position.calls), start.rules.tricks
    if position.played:
        raise InputError(f"cards have been played, so give all four calls, not {called}.")
    if called and position.seat not in (None, called):
        raise InputError(
            f"after {counted(called, 'call')} it is seat {called + 1}'s turn, not yours. "
            "Give the call of every seat before you."
        )
    position = replace(position, seat=called) if called else position
    others = [0] * (SEATS - 1)
    if any(position.known):
        if position.seat is None:
            raise InputError("known cards are given by seat, so give your own seat too.")
        pinned, _ = check_history(start, [], _known(position, position.seat), position.seat)
        others = _from(position.seat, pinned)[1:]
    dealing = fresh_deals(position.hand, size, others)
    check_dealable(position.hand, size, redeal)
    return Question(position, "call", calls, dealing)


def card_question(position: Position, start: Play, redeal: str) -> Question:
    hand, size = position.hand, start.rules.tricks
    if not hand.exact:
        raise InputError("once all four have called, name every card: x and ... are for advice on a call.")
    play, denials = replay(start, position.played)
    if play.over:
        raise InputError("every card has been played, so there is nothing to decide. Try cbsim review.")
    me = _my_seat(position, play)
    pinned, denied = check_history(play, denials, _known(position, me), me)
    dealt = {*hand.cards, *play.played_by(me)}
    if len(dealt) != size:
        raise InputError(
            f"the hand and the cards that seat {me + 1} has played come to {len(dealt)}, not {size}. "
            "Give your cards as they were dealt, or as you hold them now."
        )
    if play.to_play != me:
        raise InputError(
            f"it is seat {play.to_play + 1}'s turn, and you are seat {me + 1}. Give every card played so far."
        )
    check_dealable(Hand(tuple(dealt)), size, redeal)
    held = in_order(dealt - set(play.cards))
    options, dealing = play.legal(held), fitting_deals(size, _from(me, pinned), _from(me, denied))
    return Question(
        replace(position, hand=Hand(held, warnings=hand.warnings), seat=me),
        "card",
        options,
        dealing,
        play,
        play.equals(options, held),
    )


def _my_seat(position: Position, play: Play) -> int:
    shown = (seat for card, seat in zip(play.cards, play.seats, strict=True) if card in position.hand.cards)
    me = next(shown, None if play.cards else 0) if position.seat is None else position.seat
    if me is None:
        raise InputError(
            f"the hand does not show which seat is yours. If it is your turn, add --seat {play.to_play + 1}."
        )
    return me


def _known(position: Position, me: int) -> list[int]:
    if position.known[me]:
        raise InputError(f"seat {me + 1} is yours, so its cards go in the hand, not among the known cards.")
    return [
        mask_of(position.hand.cards if seat == me else cards) for seat, cards in enumerate(position.known)
    ]


def _from(me: int, by_seat: list[int]) -> list[int]:
    return by_seat[me:] + by_seat[:me]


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

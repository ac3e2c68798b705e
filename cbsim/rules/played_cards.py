"""Replaying the cards that a user says were played, and noting what they reveal about the hands.

A seat that fails to follow suit, or to beat a card that it had to beat if able, shows that it lacks certain
cards. `positions/` uses those **denials** to check a position and to deal the unseen cards.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from cbsim.errors import InputError, Remedy, Setting
from cbsim.rules.card_play import CardPlay, Obligation
from cbsim.rules.cards import SMALL, SUIT_NAMES, Card, Hand, without
from cbsim.rules.position import Position


@dataclass(frozen=True)
class Denial:
    """Proof that a seat lacked some cards: it played `card`, which does not meet this obligation."""

    before: CardPlay  # the play just before that card
    card: Card
    obligation: Obligation

    @property
    def seat(self) -> int:
        return self.before.to_play

    def describe(self, me: int | None) -> str:
        """Return a clause such as "in trick 3 seat 2 played 4C". The seat `me` is called "you"."""
        who = "you" if self.seat == me else f"seat {self.seat + 1}"
        return f"in trick {self.before.trick_number} {who} played {self.card}"


def replay_cards(start: CardPlay, cards: Sequence[Card]) -> tuple[CardPlay, list[Denial]]:
    """Return the play after these cards, and every denial on the way."""
    play = start
    denials: list[Denial] = []
    for card in cards:
        _check_not_over(play, cards)
        denials += _denials_of(play, card)
        play = play.after(card)
    return play, denials


def outline_of_play(start: CardPlay, written: Sequence[Card]) -> CardPlay:
    """Replay cards that may include x's, to find out who played each card and who won each trick.

    The result is only an outline: its seats and winners are right, but its cards may repeat or be illegal.
    Each x is taken as the lowest card of its suit, since an x never beats a named card of that suit. An x
    with no suit follows the suit led.
    """
    play, ranking = start, start.ranking
    for turn, card in enumerate(written):
        _check_not_over(play, written)
        if card == SMALL and not play.trick:
            raise InputError(f"the x that leads to trick {play.trick_number} needs its suit, as in xH.")
        if card.startswith(SMALL):
            card = ranking.pack.small_ranks[0] + (card[1:] or ranking.suit[play.trick[0]])
        trick = (*play.trick, card)
        if len(trick) == play.trick_size:
            winner = play.winning_card(trick)
            as_written = zip(trick, written[turn + 1 - len(trick) :], strict=False)
            if sum(each == winner and text.startswith(SMALL) for each, text in as_written) > 1:
                raise InputError(
                    f"any of the small {SUIT_NAMES[ranking.suit[winner]]} could have won trick "
                    f"{play.trick_number}. Name the one that did."
                )
        play = play.after(card)
    return play


def _check_not_over(play: CardPlay, given: Sequence[Card]) -> None:
    if play.over:
        raise InputError(f"the deal ends after {len(play.cards)} cards, but {len(given)} are given.")


def _denials_of(play: CardPlay, card: Card) -> list[Denial]:
    """Return a denial for each obligation that the seat passed over by playing this card."""
    denials: list[Denial] = []
    for obligation in play.obligations():
        if card in obligation.cards:
            break
        # "Must follow hearts" covers "must beat KH", and is the plainer fault to report, so it replaces it.
        # An obligation that spans the suits, such as Hearts' ban on points in the first trick, does not.
        is_one_suit = len(obligation.cards) <= len(play.ranking.suit) // 2
        if denials and is_one_suit and denials[-1].obligation.cards <= obligation.cards:
            denials.pop()
        denials.append(Denial(play, card, obligation))
    return denials


def seat_in_play(position: Position, play: CardPlay) -> int:
    """Return the user's seat, working it out if it was not given.

    Before the first card it is the opening leader. After that, it is the seat that played a card which the
    user lists in their hand.
    """
    if position.seat is not None:
        return position.seat
    if not play.cards:
        return play.to_play
    if position.hand.pack.copies == 1:
        for card, seat in zip(position.played, play.seats, strict=True):
            if card in position.hand.cards:
                return seat
    raise InputError(
        "the hand does not show which seat is yours.",
        "seat",
        Remedy("If it is your turn, add {}.", Setting("seat", str(play.to_play + 1))),
    )


def hand_when_play_began(hand: Hand, played: Sequence[Card]) -> tuple[Card, ...]:
    """Return a hand with its played cards put back.

    The user may have listed some of them in the hand already. In a double pack that cannot be told from
    holding the other copy, so they are assumed not to have.
    """
    missing = played if hand.pack.copies > 1 else without(played, hand.cards)
    return (*hand.cards, *missing)

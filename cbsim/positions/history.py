"""Checking a position in the play that lists every card so far. `ending.py` checks the other kind."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from cbsim.errors import InputError
from cbsim.games.dealer import some_deal_is_kept
from cbsim.games.inference import PlayoutPlan
from cbsim.positions.consistency import check_play, constraints_with_hand
from cbsim.positions.naming_small_cards import name_small_cards
from cbsim.positions.replay import Replay, plan_playouts
from cbsim.positions.unseen import UnseenCards
from cbsim.rules.card_play import CardPlay
from cbsim.rules.cards import SMALL, Card, without
from cbsim.rules.played_cards import hand_when_play_began, outline_of_play, replay_cards, seat_in_play
from cbsim.rules.position import Position
from cbsim.words import listed


class CheckedPlay(NamedTuple):
    """A position in the play that some deal fits, whoever's turn it is."""

    position: Position  # with its seat filled in, every card named, and its hand as now held
    play: CardPlay
    unseen: UnseenCards
    plan: PlayoutPlan
    spare_from: int | None = None  # the holder from which each world draws a spare card, as in `Constraints`
    guesses: Sequence[str] = ()  # sentences on facts that the user left out, and that were filled in
    method_notes: Sequence[str] = ()  # sentences on how every position of this kind is treated


def check_history(replay: Replay, position: Position) -> CheckedPlay:
    """Return what a position's cards show, or refuse them if no deal allows them.

    Each x is given one card that fits. `averaging_small_cards.py` later allows for the others.
    """
    if not any(card.startswith(SMALL) for card in position.played):
        return _check_named_cards(replay, position)
    assert replay.state.play
    outline = outline_of_play(replay.state.play, position.played)
    position = replace(position, seat=seat_in_play(position, outline))
    named = name_small_cards(
        replay, position, outline, lambda cards: _can_be_dealt(replay, replace(position, played=cards))
    )
    try:
        return _check_named_cards(replay, replace(position, played=named))
    except InputError as error:
        taken_as = _reading_of_small_cards(position.played, named, outline.trick_size)
        error.cause += f" That takes each x as {taken_as}. Name any x that won its trick."
        error.args = (error.cause,)
        raise


def _can_be_dealt(replay: Replay, position: Position) -> bool:
    """Return whether some deal fits a position whose cards are all named.

    The plain checks can pass a Pinochle position in which every deal gives some seat more meld than it
    showed. Only whole hands reveal that, so the kernel also tries dealing some.
    """
    try:
        checked = _check_named_cards(replay, position)
    except InputError:
        return False
    recipe = checked.unseen.recipe(position.me, spare_from=checked.spare_from)
    return some_deal_is_kept(replay.game, recipe, position.me, checked.plan.known_rows)


def _reading_of_small_cards(written: Sequence[Card], named: Sequence[Card], trick_size: int) -> str:
    """Return the card that each x was taken for, as in "2H 3H in trick 1 and 4C in trick 3"."""
    by_trick: dict[int, list[Card]] = {}
    for turn, (text, card) in enumerate(zip(written, named, strict=True)):
        if text != card:
            by_trick.setdefault(turn // trick_size + 1, []).append(card)
    return listed(f"{' '.join(cards)} in trick {trick}" for trick, cards in by_trick.items())


def check_seat_plays(me: int, play: CardPlay) -> None:
    """Refuse a question from a seat that sits the deal out."""
    if me in play.absent:
        raise InputError(
            f"seat {me + 1} sits out while its partner plays alone, so it has nothing to decide."
        )


def _check_named_cards(replay: Replay, position: Position) -> CheckedPlay:
    assert replay.state.play
    game, hand, size = replay.game, position.hand, replay.state.play.hand_size
    play, denials = replay_cards(replay.state.play, position.played)
    me = seat_in_play(position, play)
    position = replace(position, seat=me)

    # A hand of the wrong size is reported last. It is more often the result of a trick that was typed out of
    # order, which the checks before it can point to.
    began = hand.cards if len(hand) >= size else hand_when_play_began(hand, play.played_by(me))
    is_whole = len(began) == size
    constraints = constraints_with_hand(
        game, position, replace(replay.state, play=play), replace(hand, cards=began) if is_whole else hand
    )
    if is_whole and (missing := without(constraints.known[me], began)):
        raise InputError(f"your hand must include {listed(missing)}.")
    unseen = check_play(play, denials, constraints, me)
    if not is_whole:
        raise InputError(
            f"the hand and the cards that seat {me + 1} has played come to {len(began)}, not {size}. "
            "Give your cards as they were when the play began, or as you hold them now."
        )
    held = game.rules.pack.in_order(without(began, play.played_by(me)))
    position = replace(position, hand=replace(hand, cards=held))
    return CheckedPlay(position, play, unseen, plan_playouts(replay, position), constraints.spare_from)

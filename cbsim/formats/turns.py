"""The turns of a written deal or a record, by the plain rules."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from cbsim.errors import InputError
from cbsim.formats.records import Record
from cbsim.formats.written_deals import WrittenDeal
from cbsim.games.game import Game
from cbsim.rules.actions import (
    EXCHANGE_DECISIONS,
    HIDDEN_EXCHANGE,
    Decision,
    give_cards,
    name_trump,
    names_of,
    play_card,
)
from cbsim.rules.auction import Turn, replay_calls, take_unspoken_actions
from cbsim.rules.cards import Card, without
from cbsim.rules.state import State, new_state
from cbsim.words import counted, quoted


def hand_is_known(state: State, seat: int) -> bool:
    """Return whether all of a seat's cards are known, either as dealt or as they were when the play began."""
    return state.rules.trick_rules.hand_size in (len(state.dealt[seat]), len(state.hand(seat)))


def first_state(game: Game, written: WrittenDeal) -> State:
    return new_state(game.rules, written.hands, written.public_parts.get("turned"), written.standing)


def replay_before_play(game: Game, written: WrittenDeal) -> tuple[list[Turn], State]:
    """Return each turn before the play, and the state that they lead to."""
    turns, state = replay_calls(first_state(game, written), written.calls)
    if written.played or any(written.gave):
        unspoken, state = take_unspoken_actions(state)
        turns += unspoken
    if state.decision is Decision.TRUMP and (trump := written.public_parts.get("trump")):
        turns.append(Turn(state, name_trump(trump)))
        state = state.apply(turns[-1].action)
    to_give = {seat: game.spec.pack.in_order(cards) for seat, cards in enumerate(written.gave) if cards}
    while state.decision in EXCHANGE_DECISIONS and (to_give or written.played):
        cards = to_give.pop(state.to_move, ())
        if cards:
            _check_exchange(game, state, cards)
        turns.append(Turn(state, give_cards(cards) if cards else HIDDEN_EXCHANGE))
        state = state.apply(turns[-1].action)
    if to_give:
        raise InputError(f"seat {min(to_give) + 1} has no cards to pass or discard in this deal.")
    return turns, state


def _check_exchange(game: Game, state: State, cards: Sequence[Card]) -> None:
    seat, number = state.to_move, len(game.kernel.steps_of(state))
    if len(cards) != number:
        raise InputError(
            f"seat {seat + 1} must {state.decision} {counted(number, 'card')}, not {len(cards)}."
        )
    if len(state.dealt[seat]) == game.rules.trick_rules.hand_size and without(cards, state.hand(seat)):
        raise InputError(
            f"seat {seat + 1} cannot {state.decision} {quoted(' '.join(cards))}, which it does not hold."
        )


def known_turns(record: Record) -> Iterator[Turn]:
    """Yield each turn of a record in which the action, and the hand of the seat that took it, are known."""
    return (turn for turn, is_known in every_turn(record) if is_known)


def every_turn(record: Record) -> Iterator[tuple[Turn, bool]]:
    """Yield each turn of a record, and whether it is one of its `known_turns`."""
    end, size = record.state, record.game.rules.trick_rules.hand_size
    with_every_hand = WrittenDeal(
        record.game,
        record.players,
        end.dealt,
        names_of(end.calls),
        record.played,
        end.standing,
        end.gave,
        end.public_parts,
    )
    turns, state = replay_before_play(record.game, with_every_hand)
    # A hand that was changed out of sight is known only as it was played.
    changed = {turn.state.to_move for turn in turns if turn.action == HIDDEN_EXCHANGE} | set(record.swapped)
    for turn in turns:
        seat = turn.state.to_move
        got_unknown_cards = turn.state.decision is Decision.RETURN and not turn.state.got[seat]
        yield turn, seat not in changed and not got_unknown_cards and len(turn.state.dealt[seat]) == size
    if state.play and end.play and record.played:
        state = replace(end, play=replace(state.play, to_play=end.play.opening_leader))
    for action in map(play_card, record.played):
        yield Turn(state, action), len(state.hand(state.to_move)) == size
        state = state.apply(action)

"""Replaying what came before the play in a position, and planning how the kernel takes it up from there."""

from dataclasses import replace
from typing import NamedTuple

from cbsim.errors import AgainstTheRules, InputError
from cbsim.games.game import Game
from cbsim.games.inference import PlayoutPlan
from cbsim.kernel.batch import standing_rows, turned_card_rows
from cbsim.rules.auction import Turn, replay_calls
from cbsim.rules.card_play import CardPlay
from cbsim.rules.cards import NO_CARDS, SEATS
from cbsim.rules.history import outline_of_play, seat_in_play
from cbsim.rules.match import Standing
from cbsim.rules.position import Position
from cbsim.rules.rules import Rules
from cbsim.rules.state import State, new_state


class Replay(NamedTuple):
    game: Game  # with this deal's setup
    turns: list[Turn]  # those before the play
    state: State  # that they lead to. It has no hands, and no card is yet played.


def replay_position(game: Game, position: Position) -> Replay:
    game = game.for_deal(game.inference.setup(position))
    for name in game.spec.parts:
        if name not in game.rules.parts and getattr(position, name):
            raise AgainstTheRules(f"{game.spec.title} has no use for --{name} under these rules.")
    if game.rules.turned_from is None and position.turned:
        raise InputError("no card is turned up in this deal, so leave it out.")
    if game.rules.turned_from is not None and position.turned is None:
        raise InputError(f"{game.spec.title} needs the card that was turned up, such as --turned 9H.")
    start = new_state(game.rules, NO_CARDS, position.turned, _standing_of(game.rules, position))
    turns, state = replay_calls(start, game.inference.calls(position))
    for action in game.inference.actions_after_calls(position, state):
        turns.append(Turn(state, action))
        state = state.apply(action)
    if state.play and position.leader is not None:
        state = replace(state, play=replace(state.play, to_play=position.leader))
    return Replay(game, turns, state)


def plan_playouts(replay: Replay, position: Position) -> PlayoutPlan:
    """Return the plan for a position whose seat has been settled."""
    game, kernel = replay.game, replay.game.kernel
    known_rows = dict(standing_rows(position.standing, position.me))
    if position.turned:
        known_rows |= turned_card_rows(position.turned, game.spec.pack)
    observed: dict[int, int] = {}
    for state, action in replay.turns:
        known_rows |= kernel.encode(state, action)
        observed |= dict.fromkeys(game.inference.observed_steps(state), state.to_move)
    next_step = len(kernel.steps) if replay.state.play else max(kernel.steps_of(replay.state)) + 1
    usual = PlayoutPlan(known_rows, observed, continuation=tuple(range(next_step, len(kernel.steps))))
    return game.inference.plan(position, replay.state, usual)


def _standing_of(rules: Rules, position: Position) -> Standing:
    """Return the position's standing. Where it says who may bid blind, it must be by seat."""
    standing = position.standing
    if not rules.match.has_blind_bids:
        return standing
    if position.seat is not None or len(position.calls) < SEATS:
        return standing.by_seat(len(position.calls) if position.seat is None else position.seat)
    start = CardPlay(rules.trick_rules, rules.ranking(rules.spec.suit_in_slot_0))
    return standing.by_seat(seat_in_play(position, outline_of_play(start, position.played)))

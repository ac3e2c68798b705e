"""Replaying the calls and exchanges of a position, and planning how the kernel carries on from them."""

from collections.abc import Sequence
from typing import NamedTuple

from cbsim.errors import AgainstTheRules, InputError, Remedy, Setting, reading
from cbsim.games.game import Game
from cbsim.games.inference import PlayoutPlan
from cbsim.kernel.batch import standing_rows, turned_card_rows
from cbsim.phrases import phrase
from cbsim.rules.deal_log import DealLog
from cbsim.rules.match import Standing
from cbsim.rules.played_cards import outline_of_play, seat_in_play
from cbsim.rules.position import Position
from cbsim.rules.rules import Rules, State


class Replay(NamedTuple):
    """A position's deal, up to its decision or the opening lead. It has no hands and no cards played."""

    game: Game  # with this deal's setup
    log: DealLog
    guesses: Sequence[str]  # sentences on what `Inference.filled_in` had to guess

    @property
    def state(self) -> State:
        return self.log.state


def replay_position(game: Game, position: Position) -> Replay:
    """Replay all that comes before the card play, and refuse a call or a part that the rules do not allow."""
    position, guesses = game.inference.filled_in(position)
    game = game.for_deal(game.inference.setup(position))
    check_parts(game.rules, position)
    if game.rules.turned_from is not None and position.turned is None:
        raise InputError(
            f"{game.spec.title} needs the card that was turned up.",
            "turned",
            Remedy("Give it, as in {}.", Setting("turned", "9H")),
        )
    log = DealLog.dealt(game.rules, None, position.turned, _standing_of(game.rules, position))
    if position.leader is not None:
        log = log.with_leader(position.leader)
    with reading("calls"):
        log = log.after_calls(position.calls)
    log = log.after(*game.inference.actions_after_calls(position, log.state))
    return Replay(game, log, guesses)


def seat_of_user(game: Game, position: Position) -> int:
    """Return the user's seat, from the calls and cards if need be. If any seat would do, it is the first."""
    if position.seat is not None or position.is_ending:  # an ending with no seat is refused later
        return position.me
    replay = replay_position(game, position)
    if play := replay.state.play:
        return seat_in_play(position, outline_of_play(play, position.played))
    return replay.game.inference.asking_seat(position, replay.state) or 0


def check_parts(rules: Rules, position: Position) -> None:
    """Refuse a part that these house rules have no use for."""
    title = rules.spec.title
    for name in rules.spec.parts:
        if name not in rules.parts and getattr(position, name):
            cause = phrase("{} has no use for {} under these rules.", title, Setting(name))
            raise AgainstTheRules(cause, name, Remedy("Leave out {}.", Setting(name)))
    if rules.turned_from is None and position.turned:
        raise InputError("no card is turned up in this deal, so leave it out.", "turned")


def plan_playouts(replay: Replay, position: Position) -> PlayoutPlan:
    """Return the kernel's instructions for a position. Its seat must already be filled in."""
    game, kernel = replay.game, replay.game.kernel
    known_rows = dict(standing_rows(position.standing, position.me))
    if position.turned:
        known_rows |= turned_card_rows(position.turned, game.rules.pack)
    observed: dict[int, int] = {}
    for state, action in replay.log.turns:
        known_rows |= kernel.encode(state, action)
        observed |= dict.fromkeys(game.inference.observed_steps(state), state.to_move)
    next_step = len(kernel.steps) if replay.state.play else max(kernel.steps_of(replay.state)) + 1
    usual = PlayoutPlan(known_rows, observed, continuation=tuple(range(next_step, len(kernel.steps))))
    return game.inference.plan(position, replay.state, usual)


def _standing_of(rules: Rules, position: Position) -> Standing:
    """Return the position's standing, put in seat order if the rules need it to say who may bid blind.

    The user may have given the scores as "us" and "them", so that takes working out which seat is theirs.
    """
    standing = position.standing
    if not rules.match.has_blind_bids:
        return standing
    if position.seat is not None or len(position.calls) < rules.seating.size:
        return standing.by_seat(len(position.calls) if position.seat is None else position.seat)
    return standing.by_seat(seat_in_play(position, outline_of_play(rules.new_play(), position.played)))

"""A kernel policy, asked one decision at a time."""

from collections.abc import Iterable
from dataclasses import replace
from functools import reduce

from cbsim.games.game import Game
from cbsim.games.named_policies import read_policy
from cbsim.games.registry import game_of
from cbsim.games.simulator import Simulator
from cbsim.kernel.simd.rng import rng_stream
from cbsim.positions.replay import plan_playouts, replay_position
from cbsim.rules.actions import Action
from cbsim.rules.card_play import CardPlay
from cbsim.rules.cards import SEATS, hands_with, without
from cbsim.rules.state import State
from cbsim.rules.view import View, position_of


class PolicyPlayer:
    def __init__(self, name: str, seed: int) -> None:
        self.name = name
        self._seed = seed
        self._simulators: dict[Game, Simulator] = {}

    def act(self, view: View) -> str:
        if len(view.options) == 1:
            return view.options[0]
        return str(self.choices(view, 1)[0])

    def act_many(self, views: Iterable[View]) -> list[str]:
        return list(map(self.act, views))

    def choices(self, view: View, times: int) -> list[Action]:
        """Return what it would do in so many tries, which differ if its style has noise."""
        game = game_of(view)
        if game not in self._simulators:
            self._simulators[game] = Simulator(game, [read_policy(game, self.name)])
        position = position_of(game.rules, view)
        replay = replay_position(game, position)
        known_rows = plan_playouts(replay, position).known_rows
        rng = rng_stream(self._seed, "act", view.seat, *view.hand, *view.calls, *view.played)
        simulator = self._simulators[game].for_deal(replay.game)
        state = state_as_seen(replay.state, view)
        # Its hand is the same all through the play, and so then is its style.
        style_rng = rng_stream(self._seed, "style", view.seat, *sorted(state.dealt[view.seat - 1]))
        return simulator.choices(state, known_rows, rng, style_rng, times)


def state_as_seen(state: State, view: View) -> State:
    """Return the state with this seat's own hand, and the others holding only what they have played."""
    me = view.seat - 1
    if not state.play:
        dealt = state.rules.spec.pack.in_order(without(view.hand, state.got[me]))
        return replace(state, dealt=hands_with(me, dealt))
    play = reduce(CardPlay.after, view.played, state.play)
    played = tuple(map(play.played_by, range(SEATS)))
    return replace(state, dealt=hands_with(me, played[me] + view.hand, played), play=play)

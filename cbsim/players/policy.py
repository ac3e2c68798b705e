"""One of the kernel's policies as a player, which answers a single `View`.

An arena or a ladder does not move through this class, since the kernel plays its policies in many deals at
once. It is for callers that need one decision: `cbsim play`, `search`, reviews and users' bots.
"""

from collections.abc import Iterable
from dataclasses import replace
from functools import reduce

from cbsim.games.game import Game
from cbsim.games.inference import PlayoutPlan
from cbsim.games.named_policies import read_policy
from cbsim.games.registry import game_of
from cbsim.games.simulator import Simulator
from cbsim.kernel.simd.rng import rng_stream
from cbsim.positions.replay import plan_playouts, replay_position
from cbsim.rules.actions import Action
from cbsim.rules.card_play import CardPlay
from cbsim.rules.cards import hands_with, without
from cbsim.rules.rules import State
from cbsim.rules.view import View, position_of


class PolicyPlayer:
    """A policy whose random choices depend only on the seed and the view, so a view has one answer."""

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
        """Return its action in each of several tries, which can differ if its style makes random errors."""
        game = game_of(view)
        if game not in self._simulators:
            self._simulators[game] = Simulator(game, [read_policy(game, self.name)])
        deal_game, state, plan = replay_view(game, view)
        rng = rng_stream(self._seed, "act", view.seat, *view.hand, *view.calls, *view.played)
        # A policy such as `mixed` has many styles. Seeding by the hand keeps one for the whole deal.
        style_rng = rng_stream(self._seed, "style", view.seat, *sorted(state.dealt[view.seat - 1]))
        simulator = self._simulators[game].for_deal(deal_game)
        return simulator.choices(state, plan.known_rows, rng, style_rng, times)


def replay_view(game: Game, view: View) -> tuple[Game, State, PlayoutPlan]:
    """Return what the kernel needs to take a view's turn: the deal's game, its state, and a plan.

    In the state, the other seats hold only the cards that they have played.
    """
    position = position_of(game.rules, view)
    replay = replay_position(game, position)
    state, me = replay.state, view.seat - 1
    # The replay stops at the opening lead. Going on through its log would build a whole state for each card,
    # and this function runs at every move of a bot that asks a policy for its choice.
    if state.play:
        play = reduce(CardPlay.after, view.played, state.play)
        played = tuple(map(play.played_by, state.rules.seating.seats))
        state = replace(state, dealt=hands_with(me, played[me] + view.hand, played), play=play)
    else:
        dealt = state.rules.pack.in_order(without(view.hand, state.got[me]))
        state = replace(state, dealt=state.rules.seating.hands({me: dealt}))
    return replay.game, state, plan_playouts(replay, position)

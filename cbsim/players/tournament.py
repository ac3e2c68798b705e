"""The bot behind `cbsim serve`: `search`, thinking for as long as the Bhoos tournament's clock allows."""

import time

import numpy as np

from cbsim.advice.search.settings import Opponents
from cbsim.formats.bhoos import bhoos_card, read_request
from cbsim.games.game import Game
from cbsim.games.kernel_states import random_states
from cbsim.kernel.simd.rng import rng_stream
from cbsim.players.search import EFFORT_BEFORE_PLAY, SEARCH_PLAYOUTS, SearchPlayer
from cbsim.rules.actions import Decision
from cbsim.rules.deal_log import DealLog
from cbsim.rules.view import View, view_of

# The seconds that are held in reserve for the network and for stalls: once a deal, and for each move to come.
RESERVE, RESERVE_A_MOVE = 0.15, 0.02
# With fewer seconds than this for a move, it plays `strong`'s choice without searching.
SHORTEST_THOUGHT = 0.01
# It plans enough playouts to fill only this share of a move's time, since their speed varies.
SHARE_OF_TIME = 0.9


class TournamentBot:
    """Answers the protocol's requests. Call `warm_up` before the first."""

    def __init__(
        self, game: Game, objective: str, opponents: Opponents, seed: int, longest_thought: float
    ) -> None:
        self._game = game
        self._player = SearchPlayer("search", seed, objective, opponents)
        self.longest_thought = longest_thought  # in seconds
        self._playouts_a_second = 0.0

    def warm_up(self) -> None:
        """Compile every stage, and time this machine, by thinking about the first moves of a deal."""
        (state,) = random_states(self._game, 1, rng_stream("warm-up"))
        log = DealLog(state)
        while log.state.decision is Decision.CALL:
            log = log.after_calls([self._player.act(view_of(log.state))])
        if log.is_over:  # the calls added up to too little, so start again and have every seat call the most
            log = DealLog(state).after(*self._game.rules.seating.each(state.legal_actions()[-1]))
        for _ in range(2 * self._game.rules.seating.size):  # two tricks, so that there is play to infer from
            log = log.after_cards([self._player.policy.act(view_of(log.state))])
        timings = []
        for _ in range(5):
            started = time.perf_counter()
            self._player.act(view_of(log.state))
            timings.append(time.perf_counter() - started)
        self._playouts_a_second = SEARCH_PLAYOUTS / float(np.median(timings))

    def seconds_for(self, view: View, clock: float) -> float:
        """Return an even share of the seconds left, among this move and those to come."""
        moves = len(view.hand) + (view.decision == Decision.CALL)
        return min((clock - RESERVE) / moves - RESERVE_A_MOVE, self.longest_thought)

    def answer(self, decision: Decision, body: object, arrived: float) -> int | str:
        """Return the value to reply with. `arrived` is the request's time of arrival, by `perf_counter`."""
        view, clock_ms = read_request(self._game, decision, body, self._player.policy.act)
        seconds = self.seconds_for(view, clock_ms / 1000)
        if seconds < SHORTEST_THOUGHT:
            option = self._player.policy.act(view)
        else:
            playouts = SHARE_OF_TIME * seconds * self._playouts_a_second
            if decision is Decision.CALL:
                playouts /= EFFORT_BEFORE_PLAY
            option = self._player.search(view, max(int(playouts), 1), arrived + seconds)
        return int(option) if decision is Decision.CALL else bhoos_card(option)

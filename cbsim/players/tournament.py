"""`search`, playing to the tournament's clock."""

import time

from cbsim.cards import SEATS
from cbsim.engine.rng import stream
from cbsim.games.base import Game
from cbsim.games.playout import random_deals
from cbsim.games.view import View, view_of
from cbsim.players.bhoos import read_request, spelt
from cbsim.players.search import CALL_EFFORT, PLAYOUTS, Search

# Kept back, in seconds, for the network and for stalls: once for the deal, and for each move to come.
RESERVE, RESERVE_A_MOVE = 0.15, 0.02
# With less than this to think in, it plays `strong`'s card at once.
SHORTEST_THOUGHT = 0.01


class TournamentBot:
    def __init__(self, game: Game, objective: str, opponents: str, seed: int, longest: float) -> None:
        self._game, self._search, self._longest = game, Search("search", seed, objective, opponents), longest
        self._playouts_a_second = 0.0

    def warm_up(self) -> None:
        """Compile every kernel, and time this machine, by thinking about the first moves of a deal."""
        game, timings = self._game, []
        deal = random_deals(game, 1, stream("warm-up"))[0]
        for _ in range(SEATS):
            deal = game.apply(deal, self._search.act(view_of(game, deal)))
        for _ in range(5):
            started = time.perf_counter()
            self._search.act(view_of(game, deal))
            timings.append(time.perf_counter() - started)
        self._playouts_a_second = PLAYOUTS / sorted(timings)[2]

    def seconds_for(self, view: View, clock: float) -> float:
        """An even share of what is left, among this move and those to come."""
        moves = len(view.hand) + (view.decision == "call")
        return min((clock - RESERVE) / moves - RESERVE_A_MOVE, self._longest)

    def answer(self, decision: str, body: object, arrived: float) -> int | str:
        view, clock_ms = read_request(self._game, decision, body)
        seconds = self.seconds_for(view, clock_ms / 1000)
        if seconds < SHORTEST_THOUGHT:
            option = self._search.instinct.act(view)
        else:
            playouts = 0.9 * seconds * self._playouts_a_second / (CALL_EFFORT if decision == "call" else 1)
            option = self._search.think(view, max(int(playouts), 1), arrived + seconds)
        return int(option) if decision == "call" else spelt(option)

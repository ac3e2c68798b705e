"""The `search` player: quick advice at every call and card."""

import math
import time
from dataclasses import replace

from cbsim.advice.objective import objective_named
from cbsim.advice.race import Effort, Race
from cbsim.advice.trial import trial_of
from cbsim.cards import PACK, SEATS, suit_of
from cbsim.errors import unknown
from cbsim.games.base import Game
from cbsim.games.policies import read_policy
from cbsim.games.position import Question
from cbsim.games.view import View, position_of
from cbsim.notation.numbers import read_count
from cbsim.players.base import game_of
from cbsim.players.policy import PolicyPlayer

# Effort is counted in playouts of a whole deal, and never in time, so that a seed gives one game.
PLAYOUTS = 14_000
# A playout from late in the deal is cheaper, but drawing its world still costs about this many cards.
OVERHEAD = 16
CALL_EFFORT = 2  # a call has twice a card's playouts
# With so few playouts, the option that looks best is often just lucky. So `strong`'s own choice stands
# unless another is ahead by this many standard errors.
DOUBT = 0.5


class Search:
    def __init__(
        self,
        name: str,
        seed: int,
        objective: str = "margin",
        opponents: str = "strong",
        playouts: int = PLAYOUTS,
    ) -> None:
        self.name, self._seed, self._objective, self._playouts = name, seed, objective, playouts
        self._opponents = opponents
        self.instinct = PolicyPlayer("strong", seed)

    def act(self, view: View) -> str:
        return self.think(view, self._playouts)

    def think(self, view: View, playouts: int, deadline: float = math.inf) -> str:
        if len(view.options) == 1:
            return view.options[0]
        game, instinct = game_of(view), self.instinct.act(view)
        question = self._shortlist(game.ask(position_of(game, view)), instinct)
        runs = question.runs
        if len(runs) == 1 or time.perf_counter() > deadline:
            return instinct
        if view.decision == "call":
            playouts *= CALL_EFFORT
        playouts = playouts * (len(PACK) + OVERHEAD) // (len(PACK) - len(view.played) + OVERHEAD)
        trial = trial_of(
            game,
            question,
            self._seed * len(PACK) + len(view.played),
            self._objective,
            opponents=self._opponents,
        )
        race = Race(trial, Effort(playouts=playouts, deadline=deadline))
        race.run(threads=1)
        best, usual = race.best, next(n for n, run in enumerate(runs) if instinct in run)
        lead = race.sums.lead(best, usual)
        return runs[best][0] if lead.mean > DOUBT * lead.stderr else instinct

    def _shortlist(self, question: Question, instinct: str) -> Question:
        """Spend nothing on a call far from the hand's worth, or on a card that a lower one would do for."""
        if (play := question.play) is None:
            reach = 1 if self._objective != "win" else len(question.options)
            near = (call for call in question.options if abs(int(call) - int(instinct)) <= reach)
            return replace(question, options=tuple(near))
        cheapest: dict[object, str] = {}
        for card in sorted(question.options, key=play.price):
            wins = play.winning_card([*play.trick, card]) == card
            in_doubt = wins and len(play.trick) < SEATS - 1
            cheapest.setdefault(card if in_doubt else (suit_of(card), wins), card)
        return replace(question, options=(*cheapest.values(), instinct))


def read_search(game: Game, name: str, seed: int) -> Search:
    """From `search`, or with settings as in `search:objective=win,playouts=20k`."""
    settings = {"objective": "margin", "playouts": str(PLAYOUTS), "opponents": "strong"}
    for setting in filter(None, name.lower().partition(":")[2].split(",")):
        key, _, value = setting.partition("=")
        if key not in settings:
            raise unknown("setting of search", key, settings)
        settings[key] = value
    opponents = read_policy(game, settings["opponents"]).name
    playouts = read_count(settings["playouts"], "playouts", 100, 10**8)
    return Search(name, seed, objective_named(game, settings["objective"]).name, opponents, playouts)

"""The `search` player: quick advice at every decision."""

import math
import time
from dataclasses import replace

from cbsim.advice.objective import Objective, objective_named
from cbsim.advice.race import Effort, Race
from cbsim.advice.trial import Trial
from cbsim.cards import SEATS
from cbsim.engine.rules import COUNTED_TRICKS
from cbsim.errors import unknown
from cbsim.games.base import Game
from cbsim.games.policies import read_policy
from cbsim.games.position import Question
from cbsim.games.questions import ask
from cbsim.games.view import View, position_of
from cbsim.notation.numbers import read_count
from cbsim.players.base import game_of
from cbsim.players.policy import PolicyPlayer

# Effort is counted in playouts of a whole deal, and never in time, so that a seed gives one game.
PLAYOUTS = 14_000
# A playout from late in the deal is cheaper, but drawing its world still costs about this many cards.
OVERHEAD = 16
CALL_EFFORT = 2  # a decision before the play has twice a card's playouts
# With so few playouts, the option that looks best is often just lucky. So `strong`'s own choice stands
# unless another is ahead by this many standard errors.
DOUBT = 0.5
DOUBT_AMONG_MANY = 2  # of dozens of passes, one is sure to look that good
# Playing for the match, it gives up a stake of margin only for this much chance. Smaller gains rest on
# the opponents playing just as assumed, and against outside bots they did not appear.
PRICE_OF_A_GAMBLE = 0.04
WHOLE_DEAL = 52  # cards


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
        aim = self._aim(game, view)
        question = self._shortlist(ask(game, position_of(game, view)), instinct, aim.name == "win")
        runs, to_come = question.runs, SEATS * question.game.trick_rules.tricks - len(view.played)
        if len(runs) == 1 or time.perf_counter() > deadline:
            return instinct
        if view.decision != "card":
            playouts *= CALL_EFFORT
        playouts = playouts * (WHOLE_DEAL + OVERHEAD) // (to_come + OVERHEAD)
        me, opponents = read_policy(game, "strong"), read_policy(game, self._opponents)
        trial = Trial(question, aim, me, opponents, self._seed * WHOLE_DEAL + len(view.played))
        race = Race(trial, Effort(playouts=playouts, deadline=deadline))
        race.run(threads=1)
        best, usual = race.best, next(n for n, run in enumerate(runs) if instinct in run)
        lead, doubt = race.sums.lead(best, usual), DOUBT_AMONG_MANY if " " in instinct else DOUBT
        return runs[best][0] if lead.mean > doubt * lead.stderr else instinct

    def _aim(self, game: Game, view: View) -> Objective:
        name = self._objective
        if name == "win" and view.rounds and view.round < view.rounds:
            name = "margin"  # with rounds to come, points are the surer guide against unknown players
        return objective_named(game, name, PRICE_OF_A_GAMBLE)

    def _shortlist(self, question: Question, instinct: str, gambling: bool) -> Question:
        """Spend nothing on a call far from the hand's worth, or on a card that a lower one would do for."""
        game, play = question.game, question.deal.play
        if play is None:
            return (
                question
                if gambling and game.trick_calls
                else replace(question, options=tuple(game.rivals(question, instinct)))
            )
        if play.rules.aim >= COUNTED_TRICKS:
            return question
        cheapest: dict[object, str] = {}
        for card in sorted(question.options, key=play.price):
            in_doubt = play.would_win(card) and len(play.trick) < play.players - 1
            cheapest.setdefault(card if in_doubt else (play.ranking.suit[card], play.would_win(card)), card)
        return replace(question, options=(*cheapest.values(), instinct))


def read_search(game: Game, name: str, seed: int) -> Search:
    """From `search`, or with settings as in `search:objective=win,playouts=20k`."""
    settings = {"objective": "margin", "playouts": str(PLAYOUTS), "opponents": "strong"}
    for setting in filter(None, name.partition(":")[2].split(",")):
        key, _, value = setting.partition("=")
        if (key := key.lower()) not in settings:
            raise unknown("setting of search", key, settings)
        settings[key] = value
    opponents = read_policy(game, settings["opponents"]).name
    playouts = read_count(settings["playouts"], "playouts", 100, 10**8)
    objective = objective_named(game, settings["objective"]).name
    return Search(name, seed, objective, opponents, playouts)

"""The `search` player: quick advice at every decision."""

import math
import re
import time
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import replace

from cbsim.advice.search.effort import PLAYOUT_OVERHEAD, playout_cost
from cbsim.advice.search.objective import read_objective
from cbsim.advice.search.race import Race
from cbsim.advice.search.settings import Opponents, Settings, read_plan
from cbsim.errors import unknown
from cbsim.games.game import Game
from cbsim.games.named_policies import MIXED, opponent_names, read_table
from cbsim.games.registry import game_of
from cbsim.games.shipped_weights import DEFAULT_POLICY
from cbsim.players.memory import TableMemory, has_strangers, is_stranger
from cbsim.players.policy import PolicyPlayer
from cbsim.players.watching import MatchWatcher
from cbsim.plumbing.statistics import Estimate
from cbsim.positions.question import Question, narrowed, question_of
from cbsim.rules.actions import Action, Decision, action_named
from cbsim.rules.numbers import read_count
from cbsim.rules.view import View, position_of

# Effort is counted in playouts of a whole deal, and never in time, so that a seed always gives the same game.
SEARCH_PLAYOUTS = 40_000
EFFORT_BEFORE_PLAY = 2  # a call or a pass gets this many times the playouts of a card
# For counting effort, a whole deal has this many cards in every game. No real deal has more, so
# `seed * CARDS_IN_A_DEAL + cards played` also gives each turn of the play its own seed.
CARDS_IN_A_DEAL = 52
# With so few playouts, the action that looks best is often just lucky. So `strong`'s own choice stands
# unless another is ahead by this many standard errors.
LEAD_TO_OVERRULE = 0.5
LEAD_TO_OVERRULE_A_PASS = 2  # higher, since among dozens of passes one is sure to look good by luck
# Strangers' styles are drawn one by one, so a whole table of `strong` players is taken to be rare, though
# among bots it is common. Until it has seen a deal, `search` gives this weight to what a move is worth at
# such a table. That gains 0.05 ± 0.015 a deal among `strong`, and costs 0.00 ± 0.02 among `casual`, where a
# half costs 0.14.
HEDGE = 1 / 4
# When `search` plays to win the match, it gives up one stake of margin (about a card's worth of points) only
# if that adds this much to its chance of winning. Smaller gains rely on the opponents playing just as
# assumed, and did not appear against outside bots. In last rounds among `good`, this price wins 3.1% more
# matches than playing for margin, at a cost of 0.10 points. A price of 0.04 wins 3.7% more, and costs 0.25.
PRICE_OF_A_GAMBLE = 0.1


class SearchPlayer:
    """Starts from `strong`'s choice, and changes it if a short simulation clearly finds a better one.

    It learns the other players' styles as a match goes on, and forgets them when another begins.
    """

    def __init__(
        self,
        name: str,
        seed: int,
        objective: str = "margin",
        opponents: Opponents = None,
        playouts: int = SEARCH_PLAYOUTS,
        plan: bool | None = None,
    ) -> None:
        self.name = name
        self._settings = Settings(
            "strong", opponents, objective, plan, margin_price=PRICE_OF_A_GAMBLE, in_full=False, seed=seed
        )
        self._playouts = playouts
        self.policy = PolicyPlayer("strong", seed)
        self.learns = has_strangers(opponents)
        self._watchers: dict[Hashable, MatchWatcher] = defaultdict(MatchWatcher)

    def act(self, view: View, table: Hashable = None) -> str:
        """Return an option. A caller that asks about several tables in turn gives each its own `table`."""
        return self.search(view, self._playouts, self.watch(view, table))

    def watch(self, view: View, table: Hashable = None) -> TableMemory | None:
        """Take in a view without answering it, and return what the match's earlier deals have shown."""
        return self._watchers[table].memory_at(view) if self.learns else None

    def forget(self) -> None:
        """Forget all that has been learnt of the other players, as when one of them leaves in mid-match."""
        self._watchers.clear()

    def search(
        self, view: View, playouts: int, memory: TableMemory | None, deadline: float = math.inf
    ) -> str:
        """Return an option, after so many playouts or at the deadline, a time on `time.perf_counter`.

        `memory` has what earlier deals showed of the other players, if anything.
        """
        if len(view.options) == 1:
            return view.options[0]
        game, usual = game_of(view), self.policy.act(view)
        objective = self._objective(view)
        question = question_of(game, position_of(game.rules, view))
        favourite = action_named(usual, question.actions)
        assert favourite
        question = narrowed(question, _shortlist(question, favourite, for_match=objective == "win"))
        if len(question.equivalent_actions) == 1 or time.perf_counter() > deadline:
            return str(question.customary(favourite))
        memory = memory or TableMemory.blank(game.rules.seating)
        settings = replace(
            self._settings,
            opponents=memory.opponents(self._settings.opponents, from_the_start=True),
            objective=objective,
            playouts=_playouts_for(question, playouts),
            deadline=deadline,
            seed=self._settings.seed * CARDS_IN_A_DEAL + len(view.played),
        )
        race = Race(question, settings)
        race.run()
        usual_index, best = question.index_of(favourite), race.best
        lead = race.sums.difference(best, usual_index)
        if self.learns and not memory.deals and time.perf_counter() < deadline:
            best, lead = _hedged(race, self._settings.opponents, usual_index)
        needed = LEAD_TO_OVERRULE_A_PASS if len(favourite.cards) > 1 else LEAD_TO_OVERRULE
        chosen = question.equivalent_actions[best][0] if lead.mean > needed * lead.stderr else favourite
        return str(question.customary(chosen))

    def _objective(self, view: View) -> str | None:
        if self._settings.objective == "win" and view.rounds and view.round < view.rounds:
            return "margin"  # with rounds to come, points are the surer guide against unknown players
        return self._settings.objective


def _hedged(race: Race, named: Opponents, usual: int) -> tuple[int, Estimate]:
    """Return the best action and its lead over the usual one, if the strangers may all turn out `strong`.

    Actions are indices, as in the race, which has been run among strangers.
    """
    assert race.settings.playouts
    settings = replace(
        race.settings,
        opponents=[DEFAULT_POLICY if is_stranger(name) else name for name in opponent_names(named)],
        playouts=math.ceil(HEDGE * race.settings.playouts),
    )
    among_strong = Race(race.question, settings, race.runner.override)
    among_strong.run()

    def lead_of(action: int) -> Estimate:
        first, second = (each.sums.difference(action, usual) for each in (race, among_strong))
        errors = (1 - HEDGE) * first.stderr, HEDGE * second.stderr
        return Estimate(
            (1 - HEDGE) * first.mean + HEDGE * second.mean,
            math.sqrt(math.fsum(each * each for each in errors)),
        )

    # The race's own choice stands among those that tie, since it prefers a sure card or a cheap one.
    leader = max(race.running, key=lambda action: lead_of(action).mean)
    best = leader if lead_of(leader).mean > lead_of(race.best).mean + race.runner.objective.tie else race.best
    return best, lead_of(best)


def _playouts_for(question: Question, whole_deals: int) -> int:
    """Return how many playouts from this position take about as long as this many of a whole deal."""
    if question.decision is not Decision.CARD:
        whole_deals *= EFFORT_BEFORE_PLAY
    return whole_deals * (CARDS_IN_A_DEAL + PLAYOUT_OVERHEAD) // playout_cost(question)


def _shortlist(question: Question, favourite: Action, for_match: bool) -> Sequence[Action]:
    """Return the actions that are worth simulating, which include `strong`'s favourite.

    Calls and passes far from the favourite are left out. Every card is kept, since one that `strong` would
    never play, such as a high card under a higher one, is often where a search gains.
    """
    if question.state.play:
        return question.actions
    return question.game.inference.actions_for_quick_search(
        question.state, question.actions, favourite, for_match
    )


def search_settings(name: str) -> dict[str, str]:
    """Return the settings of `search`, with any written as in `search:objective=win,playouts=20k`."""
    written = {"objective": "margin", "playouts": str(SEARCH_PLAYOUTS), "opponents": MIXED, "plan": "on"}
    for setting in filter(None, re.split(r",(?=[^,:]*=|$)", name.partition(":")[2])):
        key, _, value = setting.partition("=")
        if key.lower() not in written:
            raise unknown("setting of search", key.lower(), written)
        written[key.lower()] = value
    return written


def read_search_player(game: Game, name: str, seed: int) -> SearchPlayer:
    written = search_settings(name)
    opponents = [policy.name for policy in read_table(game, None, written["opponents"])[1:]]
    playouts = read_count(written["playouts"], "playouts", 100, 10**8)
    objective = read_objective(game.rules, written["objective"]).name
    return SearchPlayer(name, seed, objective, opponents, playouts, read_plan(written["plan"]))

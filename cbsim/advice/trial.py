"""Playing options out in the same worlds, a block at a time."""

from collections.abc import Sequence

import numpy as np

from cbsim.advice.evidence import Evidence
from cbsim.advice.objective import Objective, objective_named
from cbsim.advice.sums import Sums
from cbsim.engine import deals as rows
from cbsim.engine.deals import Deals
from cbsim.engine.llvm import LANES
from cbsim.engine.policy import RANDOM, Policy, line_up
from cbsim.engine.rng import stream
from cbsim.engine.standings import rank
from cbsim.engine.tally import COUNTS, MEASURES, tally
from cbsim.games.base import Game
from cbsim.games.playout import draw, play_out, seat_policies
from cbsim.games.policies import read_policy
from cbsim.games.position import Question, Standing

PILOT = 512  # deals drawn to see how well the calls fit


class Trial:
    def __init__(
        self, game: Game, question: Question, objective: Objective, me: Policy, opponents: Policy, seed: int
    ) -> None:
        self.game, self.question, self.objective, self.seed = game, question, objective, seed
        self.me, self.opponents = me, opponents
        self._lineup, (self._mine, self._theirs) = line_up([me, opponents])
        position = question.position
        standing = position.standing or Standing()
        self._totals = np.array(standing.seen_from(position.seat or 0), np.int64)
        self._odds = game.match_odds(standing.rounds - standing.round)
        self._calls = np.array(position.calls, np.int16)[:, None]
        self._runs = question.runs
        self._callers = [seat for seat in range(len(position.calls)) if seat != position.seat]
        self.evidence: Evidence | None = None
        if self._callers and opponents.chooser != RANDOM:
            pilot = draw(game, question.dealing, position.seat, PILOT, stream(seed, "pilot"))
            self.evidence = Evidence(self._callers, self._reckon, pilot)

    def _seat_players(self, deals: Deals) -> None:
        seat_policies(deals, self._mine, self._theirs)
        deals[:, rows.CALL : rows.CALL + len(self._calls)] = self._calls

    def _reckon(self, deals: Deals) -> None:
        self._seat_players(deals)
        for seat in self._callers:
            self.game.reckon(deals, self._lineup, stream(self.seed), seat, seat + 1)

    def worlds(self, block: int, size: int) -> Deals:
        question, screen = self.question, self.evidence.screen if self.evidence else None
        deals = draw(
            self.game,
            question.dealing,
            question.position.seat,
            size,
            stream(self.seed, "deal", block),
            screen,
        )
        self._seat_players(deals)
        rows.script(deals, question.position.played)
        return deals

    def run(self, block: int, size: int, options: Sequence[int]) -> Sums:
        deals, rng = self.worlds(block, size), stream(self.seed, "play", block)
        played = self.question.position.played
        scripted = len(played) + (self.question.decision == "card")
        outcomes = np.empty((len(options), MEASURES, len(deals), LANES), np.int16)
        counts = np.zeros((len(options), COUNTS), np.int64)
        for n, option in enumerate(options):
            if self.question.decision == "card":
                rows.script(deals, self._runs[option][:1], len(played))
            else:
                deals[:, rows.OPTION] = int(self._runs[option][0])
            play_out(self.game, deals, self._lineup, rng.copy(), len(self._calls), scripted)
            rank(deals, self._totals, self._odds)
            tally(deals, outcomes[n], counts[n])
        by_deal = outcomes.reshape(len(options), MEASURES, -1)
        weights = rows.row_of(deals, rows.WEIGHT).astype(np.float64)
        return Sums.of(weights, self.objective.values(by_deal), by_deal, counts)


def trial_of(
    game: Game,
    question: Question,
    seed: int,
    objective: str | None = None,
    me: str | None = None,
    opponents: str | None = None,
) -> Trial:
    """From names. Those left out are the game's usual objective and the default policy."""
    aim = objective_named(game, objective or game.objective)
    return Trial(game, question, aim, read_policy(game, me), read_policy(game, opponents), seed)

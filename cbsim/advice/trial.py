"""Playing options out in the same worlds, a block at a time."""

from collections.abc import Sequence

import numpy as np

from cbsim.advice.sums import Sums
from cbsim.cards import SEATS
from cbsim.engine import deals as rows
from cbsim.engine.llvm import LANES
from cbsim.engine.policy import Policy, line_up
from cbsim.engine.rng import stream
from cbsim.engine.standings import LAST_ROUND, rank
from cbsim.engine.tally import COUNTS, MEASURES, SCORE, tally
from cbsim.games.base import Game
from cbsim.games.playout import draw, play_out
from cbsim.games.position import Question


class Trial:
    def __init__(self, game: Game, question: Question, me: Policy, opponents: Policy, seed: int) -> None:
        self.game, self.question, self.seed = game, question, seed
        self.me, self.opponents = me, opponents
        self._lineup, (self._mine, self._theirs) = line_up([me, opponents])

    def run(self, block: int, size: int, options: Sequence[int]) -> Sums:
        game, question = self.game, self.question
        deals = draw(game, question.dealing, question.position.seat, size, stream(self.seed, "deal", block))
        for seat in range(SEATS):
            deals[:, rows.POLICY + seat] = np.where(deals[:, rows.ME] == seat, self._mine, self._theirs)
        outcomes = np.empty((len(options), MEASURES, len(deals), LANES), np.int16)
        counts = np.zeros((len(options), COUNTS), np.int64)
        rng = stream(self.seed, "play", block)
        for n, option in enumerate(options):
            deals[:, rows.OPTION] = int(question.options[option])
            play_out(game, deals, self._lineup, rng.copy())
            rank(deals, np.zeros(SEATS, np.int64), LAST_ROUND)
            tally(deals, outcomes[n], counts[n])
        by_deal = outcomes.reshape(len(options), MEASURES, -1)
        weights = rows.row_of(deals, rows.WEIGHT).astype(np.float64)
        return Sums.of(weights, by_deal[:, SCORE].astype(np.float64), by_deal, counts)

"""Playing options out in the same worlds, a block at a time."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from cbsim.advice.evidence import Evidence
from cbsim.advice.objective import Objective, objective_named
from cbsim.advice.sums import Sums
from cbsim.engine import deals as rows
from cbsim.engine.deals import Deals
from cbsim.engine.lanes import Rows
from cbsim.engine.llvm import LANES
from cbsim.engine.policy import RANDOM, Policy, line_up
from cbsim.engine.rng import stream
from cbsim.engine.standings import rank
from cbsim.engine.tally import BY_HAUL, MEASURES, tally
from cbsim.games.playout import collect, doubt_steps, draw, play_cards, play_out, seat_policies, take_steps
from cbsim.games.policies import read_policy
from cbsim.games.position import Question

PILOT = 512  # deals drawn to see how well the calls fit


class Trial:
    def __init__(
        self, question: Question, objective: Objective, me: Policy, opponents: Policy, seed: int
    ) -> None:
        game, position, plan = question.game, question.position, question.plan
        self.game, self.question, self.objective, self.seed = game, question, objective, seed
        self.me, self.opponents = me, opponents
        self._lineup, (self._mine, self._theirs) = line_up([me, opponents])
        self._finish = game.match.finish(game.trick_rules, game.unit, position.standing, position.seat or 0)
        self._options = [run[0] for run in question.runs]
        self._forcing = (
            [] if question.deal.play else [game.rows_for(question.deal, one) for one in self._options]
        )
        self._seat = position.seat if game.averages_seats else position.seat or 0
        self.evidence: Evidence | None = None
        if (plan.heard or plan.sounded) and opponents.chooser != RANDOM:
            self.evidence = Evidence(self._doubts, self.fitting(PILOT, stream(seed, "pilot")))

    def fitting(self, size: int, rng: Rows) -> Deals:
        """Deals that the rules allow, with no regard to the evidence."""
        deals = draw(self.game, self.question.dealing, self._seat, size, rng, self.question.plan.given)
        seat_policies(deals, self._mine, self._theirs)
        return deals

    def _doubts(self, deals: Deals) -> Iterator[NDArray[np.int16]]:
        game, plan = self.game, self.question.plan
        yield from doubt_steps(game, deals, self._lineup, plan.heard)
        take_steps(game, deals, self._lineup, stream(self.seed), plan.sounded)
        yield from game.doubts(self.question, deals)

    def worlds(self, block: int, size: int) -> Deals:
        rng, evidence = stream(self.seed, "deal", block), self.evidence
        if evidence is None:
            return self.fitting(size, rng)
        deals = collect(size, lambda: evidence.screen(self.fitting(max(size, PILOT), rng)))
        rows.write(deals, self.question.plan.given)
        seat_policies(deals, self._mine, self._theirs)
        return deals

    def run(self, block: int, size: int, options: Sequence[int]) -> Sums:
        game, plan, deal = self.game, self.question.plan, self.question.deal
        deals, rng = self.worlds(block, size), stream(self.seed, "play", block)
        take_steps(game, deals, self._lineup, rng, plan.once)
        if deal.play:
            game.arrange(deals)
            rows.script(deals, played := deal.play.codes)
        outcomes = np.empty((len(options), MEASURES, len(deals), LANES), np.int16)
        counts = np.zeros((len(options), BY_HAUL + (game.haul.most + 1 if game.haul else 0)), np.int64)
        for n, option in enumerate(options):
            if deal.play:
                deals[:, rows.PLAYED + len(played)] = deal.play.ranking.code[self._options[option]]
                play_cards(game, deals, self._lineup, rng.copy(), len(played) + 1)
            else:
                rows.write(deals, self._forcing[option])
                play_out(game, deals, self._lineup, rng.copy(), plan.then)
            rank(deals, self._finish)
            tally(deals, game.trick_rules, round(self._finish.bag), outcomes[n], counts[n])
        by_deal = outcomes.reshape(len(options), MEASURES, -1)
        weights = rows.row_of(deals, rows.WEIGHT).astype(np.float64)
        return Sums.of(weights, self.objective.values(by_deal), by_deal, counts)


def trial_of(
    question: Question,
    seed: int,
    objective: str | None = None,
    me: str | None = None,
    opponents: str | None = None,
) -> Trial:
    """From names. Those left out are the game's usual objective and the default policy."""
    game = question.game
    aim = objective_named(game, objective or game.objective)
    return Trial(question, aim, read_policy(game, me), read_policy(game, opponents), seed)

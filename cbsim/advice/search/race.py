"""Racing the actions: deciding how many deals each one gets, and which is the best.

For a card, our plan is learnt first, and every playout then goes on by it.

A race is run in heats. Every action is played in the first. After each heat, those that are clearly behind
are dropped, so that most playouts go to the few that might be best.

An action here, be it a card or a bid, is its index in `Question.equivalent_actions`.
"""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from cbsim.advice.search.effort import effort_for, is_long_hand, planning_share, wants_plan
from cbsim.advice.search.objective import read_objective
from cbsim.advice.search.planning import gains_much, learn_plan
from cbsim.advice.search.playouts import PlayoutRunner
from cbsim.advice.search.settings import Settings
from cbsim.advice.search.sums import RaceSums
from cbsim.kernel.batch import whole_groups
from cbsim.plumbing.parallel import BLOCK_SIZE, Progress, blocks, ordered_map
from cbsim.plumbing.statistics import Estimate
from cbsim.policy.overrides import NO_OVERRIDE, Override
from cbsim.positions.question import Question
from cbsim.rules.actions import Decision
from cbsim.rules.cards import suit_of

# An action is dropped when it is this many standard errors behind. The race looks several times, and
# with 2 it would often drop the true best.
DROP_AT = 3.5
FIRST_HEAT = 1 / 4  # the share of the budget in which every action runs
# A rough standard deviation, in stakes, of the difference between two cards' margins or scores in one deal.
# `best_of` estimates that difference's standard error from it, because `RaceSums` can give the error of a
# difference only for the objective.
SPREAD = 1.5
# A block has about this many playouts at most, however many actions there are, so that Ctrl-C is prompt.
MOST_PLAYOUTS_IN_A_BLOCK = 8 * BLOCK_SIZE
# Annealing (see `worlds/annealing.py`) has a large fixed cost for each block, so its blocks are larger. With
# more than FEW_ACTIONS, as for a pass, such a block would take too long. A choice of one card never has more.
ANNEALED_BLOCK_SIZE, FEW_ACTIONS = 4 * BLOCK_SIZE, 13


class Race:
    """One search of one question. `running` has the actions not yet dropped, and `sums` the results."""

    def __init__(self, question: Question, settings: Settings, plan: Override | None = None) -> None:
        """`plan` is one that was learnt earlier for this position. With it, no other is learnt."""
        self.question = question
        self.settings = settings
        self.runner = PlayoutRunner(question, settings, plan or NO_OVERRIDE)
        self.running = list(range(len(question.equivalent_actions)))
        self.sums = RaceSums()
        self.plans = wants_plan(self.runner, settings)
        self.effort = effort_for(self.runner, settings, learns_plan=self.plans and plan is None)
        self.budget = self.effort.playouts

    def run(self, progress: Progress | None = None) -> None:
        """`progress` counts the playouts that are made in planning too."""
        planning = self.effort.planning_playouts

        def report(made: float) -> None:
            if progress:
                progress(round(made), planning + self.budget)

        if planning:
            self.runner.override = self._learn_plan(lambda share: report(share * planning))
        blocks_done = 0
        for deals in self._heats():
            play_block, size = partial(self.runner.run, self.running), self._block_size()
            for sums in ordered_map(play_block, blocks(deals, size, blocks_done), self.settings.threads):
                self.sums = self.sums.plus(sums, self.running)
                blocks_done += 1
                report(planning + self.sums.playouts)

    def _learn_plan(self, progress: Callable[[float], None]) -> Override:
        now, worlds, settings = time.perf_counter(), self.effort.planning_worlds, self.settings
        deadline = now + (settings.deadline - now) * planning_share(self.question)
        plan = learn_plan(self.runner, worlds, self._block_size(), settings.threads, deadline, progress)
        if plan.address and is_long_hand(self.question) and not gains_much(self.runner, plan):
            return NO_OVERRIDE
        return plan

    def _block_size(self) -> int:
        if self.runner.sampler.anneals and len(self.running) <= FEW_ACTIONS:
            return ANNEALED_BLOCK_SIZE
        return min(BLOCK_SIZE, whole_groups(MOST_PLAYOUTS_IN_A_BLOCK / len(self.running)))

    def _heats(self) -> Iterator[int]:
        """Yield how many deals each heat has. Each heat doubles the playouts made so far."""
        if self.effort.deals is not None:
            yield self.effort.deals
            return
        started = time.perf_counter()
        yield math.ceil(math.ceil(self.budget * FIRST_HEAT) / len(self.running))
        while (made := self.sums.playouts) < self.budget:
            playouts = min(made, self.budget - made)
            now = time.perf_counter()
            if now + (now - started) * playouts / made > self.settings.deadline:
                return
            self._drop_stragglers()
            yield math.ceil(playouts / len(self.running))

    def _drop_stragglers(self) -> None:
        """Drop the actions that are clearly behind. The runner-up stays, so that its loss is precise."""
        leader, tie = self.leader, self.runner.objective.tie
        deficits = {
            action: self.sums.difference(leader, action) for action in self.running if action != leader
        }
        runner_up = min(deficits, key=deficits.__getitem__, default=leader)
        contenders = [
            action
            for action, deficit in deficits.items()
            if deficit.mean <= max(DROP_AT * deficit.stderr, tie)
        ]
        self.running = sorted({leader, runner_up, *contenders})

    @property
    def leader(self) -> int:
        """The action with the best mean value so far. A dead heat goes to the one listed first."""
        return max(self.running, key=self.sums.mean_value)

    @property
    def best(self) -> int:
        """The action to advise: the leader, or a cheaper card or lower bid that ties with it."""
        if self.question.decision is Decision.CARD:
            return self.best_of(self.running)
        if self.question.decision is Decision.BID and self.question.game.inference.ties_go_to_lowest_bid:
            leader, tie = self.leader, self.runner.objective.tie
            deficits = {bid: self.sums.difference(leader, bid) for bid in self.running}
            return min(
                bid for bid, deficit in deficits.items() if deficit.mean <= max(2 * deficit.stderr, tie)
            )
        return self.leader

    def loss(self, action: int, best: int) -> Estimate:
        """Return how far an action is behind the best, in points or chance, or 0 if it is ahead."""
        deficit = Estimate(0.0, 0.0) if action == best else self.sums.difference(best, action)
        scale = self.runner.objective.scale
        return Estimate(max(deficit.mean, 0.0) / scale, deficit.stderr / scale)

    def best_of(self, cards: Sequence[int]) -> int:
        """Return the best of these cards, which are listed from the cheapest.

        A tie goes to a clearly better margin, so that a seat whose own score is settled still fights for
        tricks. Then it goes to a clearly better score, as for stopping a moon, and last to the cheapest.
        """
        leader, tie = max(cards, key=self.sums.mean_value), self.runner.objective.tie
        suits = [suit_of(equals[0].card) for equals in self.question.equivalent_actions]
        tied = []
        for card in cards:
            deficit = self.sums.difference(leader, card)
            # A player would rather keep the higher of two cards in a suit. So the lower one ties with it
            # whenever it is within one standard error.
            is_lower_in_suit = card < leader and suits[card] == suits[leader]
            if deficit.mean <= max(tie, deficit.stderr if is_lower_in_suit else 0):
                tied.append(card)
        rules = self.question.game.rules
        stderr = SPREAD * rules.scoring.stake / math.sqrt(self.sums.effective_deals(leader))
        for name in "margin", "score":
            objective = read_objective(rules, name)
            ((measure, factor),) = objective.factors.items()
            points = {
                card: factor * self.sums.estimate(card, measure).mean / objective.scale for card in tied
            }
            tied = [card for card in tied if points[card] >= max(points.values()) - stderr]
        return min(tied)

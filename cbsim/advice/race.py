"""Deciding how many deals each option gets."""

import math
import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from cbsim.advice.sums import Ledger, Sums
from cbsim.advice.trial import Trial
from cbsim.cards import SEATS, suit_of
from cbsim.engine.llvm import LANES
from cbsim.engine.pool import BLOCK, Progress, blocks, in_turn
from cbsim.engine.tally import MARGIN

# An option is dropped when it is this many standard errors behind. The race looks several times, and
# with 2 it would often drop the true best.
DROP_AT = 3.5
FIRST_SHARE = 4  # every option is played out in the first quarter of the budget
# About how far the margins of two cards differ in one deal, in stakes.
MARGIN_SPREAD = 1.5
# A block has about this many playouts at most, however many options there are, so that Ctrl-C is prompt.
LARGEST_JOB = 8 * BLOCK


@dataclass(frozen=True)
class Effort:
    """Either every option in so many deals, or a budget of playouts for the options in contention."""

    deals: int | None = None
    playouts: int | None = None  # by default, the game's usual number
    deadline: float = math.inf  # on `time.perf_counter`; a heat that would pass it is not begun


class Race:
    def __init__(self, trial: Trial, effort: Effort) -> None:
        self.trial, self.effort = trial, effort
        self.running = list(range(len(trial.question.runs)))
        self.sums = Ledger()
        playouts = effort.playouts or trial.game.playouts
        self.budget = playouts if effort.deals is None else effort.deals * len(self.running)
        if effort.deals is None and len(self.running) == 1 and trial.question.decision == "card":
            self.budget //= 20  # there is nothing to choose, only an outlook to give

    @property
    def playouts(self) -> int:
        return self.sums.playouts

    @property
    def leader(self) -> int:
        """The best option so far. A dead heat goes to the one listed first."""
        return max(self.running, key=self.sums.mean_value)

    @property
    def best(self) -> int:
        """The leader, unless others tie with it. In an open auction a tie goes to a pass or lower bid.

        Between cards it goes to the clearly better margin, so a seat whose own score is settled still fights
        for tricks, and after that to the cheapest.
        """
        leader, runs = self.leader, self.trial.question.runs
        question = self.trial.question
        if question.game.open_auction and question.decision == "bid":
            gaps = {bid: self.sums.lead(leader, bid) for bid in self.running}
            return min(
                bid for bid, gap in gaps.items() if gap.mean <= max(2 * gap.stderr, self.trial.objective.tie)
            )
        if question.decision != "card":
            return leader
        margins = {leader: self.sums.mean(leader, MARGIN)}
        for option in self.running:
            gap = self.sums.lead(leader, option)
            lower = option < leader and suit_of(runs[option][0]) == suit_of(runs[leader][0])
            if gap.mean <= max(self.trial.objective.tie, gap.stderr if lower else 0):
                margins[option] = self.sums.mean(option, MARGIN)
        game = self.trial.game
        noise = (
            MARGIN_SPREAD
            * game.stake
            * game.unit
            * (SEATS - 1)
            / math.sqrt(self.sums.effective_deals(leader))
        )
        return min(option for option, margin in margins.items() if margin >= max(margins.values()) - noise)

    def run(self, threads: int, progress: Progress | None = None) -> None:
        block = 0
        for deals in self._heats():
            size = min(BLOCK, LANES * (1 + (LARGEST_JOB - 1) // (LANES * len(self.running))))
            for sums in in_turn(partial(self._block, self.running), blocks(deals, block, size), threads):
                self.sums = self.sums.plus(sums, self.running)
                block += 1
                if progress:
                    progress(self.playouts, self.budget)

    def _block(self, options: list[int], block: tuple[int, int]) -> Sums:
        return self.trial.run(*block, options)

    def _heats(self) -> Iterator[int]:
        """The deals of each heat. Each one doubles the playouts made, among the options still running."""
        if self.effort.deals is not None:
            yield self.effort.deals
            return
        playouts = -(-self.budget // FIRST_SHARE)
        started = time.perf_counter()
        while playouts > 0:
            if self.playouts:
                now = time.perf_counter()
                if now + (now - started) * playouts / self.playouts > self.effort.deadline:
                    return
                self._drop_stragglers()
            yield -(-playouts // len(self.running))
            playouts = min(self.playouts, self.budget - self.playouts)

    def _drop_stragglers(self) -> None:
        """The runner-up always stays, because its gap to the leader is what the answer rests on."""
        leader = self.leader
        gaps = {option: self.sums.lead(leader, option) for option in self.running if option != leader}
        keep = {leader, *sorted(gaps, key=gaps.__getitem__)[:1]}
        keep.update(
            option
            for option, gap in gaps.items()
            if gap.mean <= max(DROP_AT * gap.stderr, self.trial.objective.tie)
        )
        self.running = sorted(keep)

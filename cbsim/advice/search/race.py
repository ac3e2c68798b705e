"""Racing: deciding how many deals each action gets.

An action here, be it a card or a bid, is its index in `Question.equivalent_actions`.
"""

import math
import time
from collections.abc import Iterator
from functools import partial

from cbsim.advice.search.playouts import PlayoutRunner
from cbsim.advice.search.settings import Settings
from cbsim.advice.search.sums import RaceSums
from cbsim.kernel.batch import whole_groups
from cbsim.kernel.tally import Measure
from cbsim.plumbing.parallel import BLOCK_SIZE, Progress, blocks, ordered_map
from cbsim.positions.question import Question
from cbsim.rules.actions import Decision
from cbsim.rules.cards import SEATS, suit_of
from cbsim.rules.scoring import MARGIN_SCALE

# An action is dropped when it is this many standard errors behind. The race looks several times, and
# with 2 it would often drop the true best.
DROP_AT = 3.5
FIRST_HEAT = 1 / 4  # the share of the budget in which every action runs
# A forced card needs only an outlook, and not a ranking, so it gets the budget divided by this.
FORCED_CARD_SAVING = 20
# About how far the margins of two cards differ in one deal, in stakes.
MARGIN_SPREAD = 1.5
# A block has about this many playouts at most, however many actions there are, so that Ctrl-C is prompt.
MOST_PLAYOUTS_IN_A_BLOCK = 8 * BLOCK_SIZE
# Annealing needs many worlds side by side, so its blocks are larger, up to a whole hand's worth of actions.
ANNEALED_BLOCK_SIZE, FEW_ACTIONS = 4 * BLOCK_SIZE, 13

# Rough costs, in cards played out: what a playout has beside its cards, what reading a world has beside its
# cards, and reading one card that was given away. A world takes about so many readings.
PLAYOUT_OVERHEAD, READING_OVERHEAD, READING_A_STEP, READINGS_A_WORLD = 16, 14, 3, 6
READINGS_WITH_AN_X = 2  # it takes about so many times as long if some cards played are not known


def playout_cost(question: Question) -> int:
    """Return about how many cards' worth of time one playout takes."""
    return (
        SEATS * question.game.rules.trick_rules.hand_size - len(question.position.played) + PLAYOUT_OVERHEAD
    )


def _cost_of_annealing(question: Question) -> float:
    """Return about how many playouts take as long as annealing one world."""
    steps = sum(len(exchange.steps_read) for exchange in question.plan.exchanges)
    reading = READING_OVERHEAD + len(question.position.played) + READING_A_STEP * steps
    for_small_cards = READINGS_WITH_AN_X if question.plan.small_cards else 1
    return for_small_cards * READINGS_A_WORLD * reading / playout_cost(question)


class Race:
    def __init__(self, question: Question, settings: Settings) -> None:
        self.question = question
        self.settings = settings
        self.runner = PlayoutRunner(question, settings)
        self.running = list(range(len(question.equivalent_actions)))
        self.sums = RaceSums()
        self._deals = settings.deals  # for every action, or None if they race
        self.budget = settings.playouts or question.game.kernel.default_playouts
        if len(self.running) == 1 and question.decision is Decision.CARD:
            self.budget //= FORCED_CARD_SAVING
        if self._deals is None and self.runner.sampler.evidence.has_cards:
            # Such worlds cost more than their playouts, so dropping an action would save little.
            self._deals = math.ceil(self.budget / (len(self.running) + _cost_of_annealing(question)))
        if self._deals is not None:
            self.budget = self._deals * len(self.running)

    def run(self, progress: Progress | None = None) -> None:
        blocks_done = 0
        for deals in self._heats():
            play_block, size = partial(self.runner.run, self.running), self._block_size()
            for sums in ordered_map(play_block, blocks(deals, size, blocks_done), self.settings.threads):
                self.sums = self.sums.plus(sums, self.running)
                blocks_done += 1
                if progress:
                    progress(self.sums.playouts, self.budget)

    def _block_size(self) -> int:
        if self.runner.sampler.anneals and len(self.running) <= FEW_ACTIONS:
            return ANNEALED_BLOCK_SIZE
        return min(BLOCK_SIZE, whole_groups(MOST_PLAYOUTS_IN_A_BLOCK / len(self.running)))

    def _heats(self) -> Iterator[int]:
        """Yield the deals of each heat. Each doubles the playouts made, among the actions still running."""
        if self._deals is not None:
            yield self._deals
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
        """The runner-up always stays, because its deficit to the leader is what the answer rests on."""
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
        """The action to advise: the leader, or one that ties with it and is the more natural."""
        if self.question.decision is Decision.CARD:
            return self._best_card()
        if self.question.decision is Decision.BID and self.question.game.inference.ties_go_to_lowest_bid:
            leader, tie = self.leader, self.runner.objective.tie
            deficits = {bid: self.sums.difference(leader, bid) for bid in self.running}
            return min(
                bid for bid, deficit in deficits.items() if deficit.mean <= max(2 * deficit.stderr, tie)
            )
        return self.leader

    def _best_card(self) -> int:
        """Break a tie by a clearly better margin, and then by the cheapest card, which is listed first.

        So a seat whose own score is settled still fights for tricks.
        """
        leader, tie = self.leader, self.runner.objective.tie
        suits = [suit_of(equals[0].card) for equals in self.question.equivalent_actions]
        margin_of_tied = {}
        for card in self.running:
            deficit = self.sums.difference(leader, card)
            # Saving the higher card of a suit is natural, so there a deficit within the noise is a tie.
            is_lower_in_suit = card < leader and suits[card] == suits[leader]
            if deficit.mean <= max(tie, deficit.stderr if is_lower_in_suit else 0):
                margin_of_tied[card] = self.sums.estimate(card, Measure.MARGIN).mean
        scoring = self.question.game.rules.scoring
        spread = MARGIN_SPREAD * scoring.stake * scoring.unit * MARGIN_SCALE
        good_enough = max(margin_of_tied.values()) - spread / math.sqrt(self.sums.effective_deals(leader))
        return min(card for card, margin in margin_of_tied.items() if margin >= good_enough)

"""Playing actions out in the same worlds, and measuring what differs between two of them.

The search keeps only sums. An explanation needs to know what happened in each world, so it plays a few
actions again here, and keeps every deal's result.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from cbsim.advice.search.evaluation import Evaluation
from cbsim.advice.search.objective import read_objective
from cbsim.advice.search.playouts import PlayoutRunner
from cbsim.advice.search.settings import Settings
from cbsim.advice.why.outcomes import Kind, Outcome, outcomes_of
from cbsim.advice.why.tricks import ByDeal, Tricks, tricks_of
from cbsim.kernel.batch import DealBatch
from cbsim.kernel.small_cards import turns_of_small_cards
from cbsim.plumbing.parallel import BLOCK_SIZE, blocks, ordered_map
from cbsim.plumbing.statistics import Estimate, Moments
from cbsim.positions.question import Question
from cbsim.rules.actions import Action
from cbsim.rules.cards import SUIT_SHIFT, WHOLE_SUIT, Card
from cbsim.rules.scoring import Scoring

K = TypeVar("K")

# A change is clear at this many standard errors. We look at some twenty outcomes, so 2 would often be luck.
CLEAR_CHANGE = 3


class Results(NamedTuple):
    """How every world went after one action."""

    values: ByDeal  # by the objective, in points or chance
    outcomes: Mapping[Outcome, ByDeal]
    tricks: Tricks
    # These two are [deal, seat], with the seats in turn order from ours. Scores are in the game's units.
    scores: NDArray[np.int16]
    events: NDArray[np.int16]
    copies_held: Mapping[Card, NDArray[np.int8]]  # of each hidden card, as [turns after our seat, deal]
    finished: DealBatch  # the first block of deals, from which examples are taken


class SharedWorlds:
    """The worlds of one explanation. An action is played out in them when it is first asked for."""

    def __init__(self, evaluation: Evaluation, settings: Settings, deals: int) -> None:
        self._question, self._best, self._threads = evaluation.question, evaluation.best, settings.threads
        # The search's own runner has our plan, and has already learnt how to sample this position.
        self._runner = evaluation.runner or PlayoutRunner(self._question, replace(settings, in_full=False))
        self._objective = read_objective(evaluation.game.rules, evaluation.objective, settings.margin_price)
        # Annealed worlds are more varied in a larger block, and two of those still keep two cores busy.
        self._blocks = list(blocks(deals, 2 * BLOCK_SIZE if self._runner.sampler.anneals else BLOCK_SIZE))
        self._worlds = list(ordered_map(self._runner.sampler.worlds, self._blocks, self._threads))
        self._results: dict[int, Results] = {}
        weights, starts_family = [], []
        for block, worlds in zip(self._blocks, self._worlds, strict=True):
            weights.append(worlds.batch.weights[: block.size])
            starts_family.append(np.zeros(block.size, bool))
            starts_family[-1][slice(None) if worlds.families is None else worlds.families] = True
        self.weights: ByDeal = np.concatenate(weights).astype(np.float64)
        self._families = np.flatnonzero(np.concatenate(starts_family))  # see `Worlds.families`

    def mean(self, values: ByDeal, among: ByDeal | bool = True) -> Estimate:
        """Return the weighted mean and its error, over all the deals or just those that `among` marks."""
        weights = self.weights * among
        family_amounts, family_weights = (
            np.add.reduceat(each, self._families) for each in (weights * values, weights)
        )
        counts = family_weights > 0
        return Moments.of(family_amounts[counts], family_weights[counts]).estimate()

    def share(self, among: ByDeal) -> float:
        """Return the weighted mean with no error. For a mask, that is the share of deals that it marks."""
        return float((self.weights * among).sum() / self.weights.sum())

    @property
    def copies_held(self) -> Mapping[Card, NDArray[np.int8]]:
        """Where the hidden cards lie, which is the same whichever action is taken."""
        return self.after(self._best).copies_held

    def after(self, action: Action) -> Results:
        index = self._question.index_of(action)
        if index not in self._results:
            play = partial(self._play_block, index)
            parts = list(ordered_map(play, range(len(self._blocks)), self._threads))
            self._results[index] = Results(
                values=np.concatenate([part.values for part in parts]),
                outcomes=_joined([part.outcomes for part in parts]),
                tricks=Tricks(*map(np.concatenate, zip(*(part.tricks for part in parts), strict=True))),
                scores=np.concatenate([part.scores for part in parts]),
                events=np.concatenate([part.events for part in parts]),
                copies_held=_joined([part.copies_held for part in parts]),
                finished=parts[0].finished,
            )
        return self._results[index]

    def _play_block(self, index: int, number: int) -> Results:
        question, block, kept = self._question, self._blocks[number], list[DealBatch]()
        tally, _ = self._runner.play_out([index], self._worlds[number].batch.copy(), block, kept.append)
        deals, seats = kept[0].first(block.size), question.game.rules.seating.size
        tricks, in_turn = tricks_of(question, deals), (deals.asking_seats[:, None] + np.arange(seats)) % seats
        return Results(
            values=self._objective.values(tally.measures)[0, : block.size] / self._objective.scale,
            outcomes=outcomes_of(question, deals, tricks),
            tricks=tricks,
            scores=np.take_along_axis(deals.scores, in_turn, axis=1),
            events=np.take_along_axis(deals.events, in_turn, axis=1),
            copies_held=_copies_held(question, deals) if index == question.index_of(self._best) else {},
            finished=deals,
        )

    def compare(self, first: Action, second: Action) -> "Comparison":
        results = self.after(first), self.after(second)
        return Comparison(self, results, results[0].values - results[1].values)


def _joined(parts: Sequence[Mapping[K, NDArray[Any]]]) -> dict[K, NDArray[Any]]:
    """Join the arrays that several parts have for each key, along their last axis, which is the deal."""
    return {key: np.concatenate([part[key] for part in parts], axis=-1) for key in parts[0]}


def _copies_held(question: Question, batch: DealBatch) -> dict[Card, NDArray[np.int8]]:
    """Return how many copies of each hidden card the seats hold as the question is asked."""
    rules, play = question.game.rules, question.state.play
    pack, seating = rules.pack, rules.seating
    in_turn = (batch.asking_seats[:, None] + np.arange(seating.size)) % seating.size
    hands = np.take_along_axis(batch.hands if play else batch.dealt, in_turn[..., None], axis=1).T
    seats = seating.starting_with(question.position.me)
    gone = [Counter(question.known_to_be_gone(seat)) for seat in seats]
    small = turns_of_small_cards(question.plan.small_cards) if question.plan.small_cards else {}
    played = batch.played
    held = {}
    for card in dict.fromkeys(question.hidden_cards):
        code = play.ranking.code[card] if play else pack.code_of(card)
        suits, bit = hands[code >> SUIT_SHIFT], code & WHOLE_SUIT
        copies = np.sum([(suits & (bit >> copy)) != 0 for copy in range(pack.copies)], axis=0)
        for turn, seat in small.items():  # a card played as an x is gone, and differs from world to world
            copies[seats.index(seat)] -= played[:, turn] == code
        held[card] = (copies - [[cards[card]] for cards in gone]).clip(0).astype(np.int8)
    return held


class Change(NamedTuple):
    """How one outcome, such as the tricks that we take, differs between the two actions."""

    first: float  # the outcome's mean after the first action
    second: float
    is_clear: bool
    # How much of the gain this change accounts for: the mean difference, times the slope of a regression of
    # each deal's gain on its difference. So it is positive if the change favours the first action, whether
    # the game rewards the outcome or punishes it.
    worth: float

    @property
    def difference(self) -> float:
        return self.first - self.second


class BidResult(NamedTuple):
    """A bid's mean score in points when it is made and when it fails, or None if that never happened."""

    if_made: float | None
    if_failed: float | None


@dataclass(frozen=True)
class Comparison:
    """Two actions' results, world by world."""

    worlds: SharedWorlds
    results: tuple[Results, Results]
    gains: ByDeal  # of the first action over the second, in points or chance

    def change(self, first: ByDeal, second: ByDeal) -> Change:
        """Return how something differs, given its value in each deal after each action."""
        worlds, difference = self.worlds, first.astype(np.float64) - second
        mean, stderr = worlds.mean(difference)
        spread = worlds.share(difference * difference)
        return Change(
            worlds.share(first),
            worlds.share(second),
            is_clear=abs(mean) > CLEAR_CHANGE * stderr,
            worth=mean * worlds.share(difference * self.gains) / spread if spread else 0.0,
        )

    def changes(self) -> dict[Outcome, Change]:
        first, second = (results.outcomes for results in self.results)
        return {outcome: self.change(first[outcome], second[outcome]) for outcome in first}

    def bid_results(self, scoring: Scoring) -> list[BidResult]:
        """Return the result of each of two bids of tricks, leaving out deals that were thrown in."""
        found = []
        for outcomes in (results.outcomes for results in self.results):
            scores, made = outcomes[Outcome(Kind.SCORE)] / scoring.unit, outcomes[Outcome(Kind.MADE)] != 0
            stands = np.ones_like(made)
            if scoring.redeal_event:
                stands = outcomes[Outcome(Kind.EVENT, scoring.number_of(scoring.redeal_event))] == 0
            cases = made & stands, ~made & stands
            found.append(
                BidResult(*(self.worlds.mean(scores, deals).mean if deals.any() else None for deals in cases))
            )
        return found

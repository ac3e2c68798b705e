"""Playing two actions out in the same worlds, and measuring what differs between them.

The search keeps only sums. An explanation needs to know what happened in each world, so it plays its two
actions again here, and keeps every deal's result.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from cbsim.advice.search.playouts import PlayoutRunner
from cbsim.advice.search.race import ANNEALED_BLOCK_SIZE
from cbsim.advice.search.settings import Settings
from cbsim.advice.why.outcomes import ByDeal, Kind, Outcome, outcomes_of
from cbsim.kernel.batch import DealBatch
from cbsim.kernel.small_cards import turns_of_small_cards
from cbsim.plumbing.parallel import BLOCK_SIZE, Block, blocks, ordered_map
from cbsim.plumbing.statistics import Estimate, Moments
from cbsim.policy.overrides import NO_OVERRIDE, Override
from cbsim.positions.question import Question
from cbsim.rules.actions import Action
from cbsim.rules.cards import SUIT_SHIFT, WHOLE_SUIT, Card
from cbsim.rules.scoring import Scoring

K = TypeVar("K")

# A change is clear at this many standard errors. We look at some twenty outcomes, so 2 would often be luck.
CLEAR_CHANGE = 3


@dataclass(frozen=True)
class Comparison:
    """Two actions' results, world by world. Pairs are for the first action and then the second."""

    weights: ByDeal
    families: NDArray[np.intp]  # the index of each family's first deal; see `Worlds.families`
    gains: ByDeal  # of the first action over the second, in points or chance
    outcomes: tuple[Mapping[Outcome, ByDeal], Mapping[Outcome, ByDeal]]
    copies_held: Mapping[Card, NDArray[np.int8]]  # of each hidden card, as [turns after our seat, deal]
    finished: Sequence[DealBatch]  # for each action, the first block of deals, from which examples are taken

    def mean(self, values: ByDeal, among: ByDeal | bool = True) -> Estimate:
        """Return the weighted mean and its error, over all the deals or just those that `among` marks."""
        weights = self.weights * among
        family_amounts, family_weights = (
            np.add.reduceat(each, self.families) for each in (weights * values, weights)
        )
        counts = family_weights > 0
        return Moments.of(family_amounts[counts], family_weights[counts]).estimate()

    def share(self, among: ByDeal) -> float:
        """Return the weighted mean with no error. For a mask, that is the share of deals that it marks."""
        return float((self.weights * among).sum() / self.weights.sum())


class _BlockOfDeals(NamedTuple):
    """One block's share of a `Comparison`."""

    weights: ByDeal
    starts_family: ByDeal
    gains: ByDeal
    outcomes: list[dict[Outcome, ByDeal]]
    copies_held: dict[Card, NDArray[np.int8]]
    finished: list[DealBatch]


def compare(
    question: Question,
    first: Action,
    second: Action,
    settings: Settings,
    deals: int,
    plan: Override | None = None,
    keeps_deals: bool = True,
) -> Comparison:
    """Play both actions out in the same `deals` worlds. `plan` is the evaluation's, if we go on by one.

    Turn off `keeps_deals` if no examples are wanted.
    """
    runner = PlayoutRunner(question, replace(settings, in_full=False), plan or NO_OVERRIDE)
    play_block = partial(
        _play_block, runner, [question.index_of(first), question.index_of(second)], keeps_deals
    )
    size = ANNEALED_BLOCK_SIZE if runner.sampler.anneals else BLOCK_SIZE
    parts = list(ordered_map(play_block, blocks(deals, size), settings.threads))
    of_first, of_second = (_joined([part.outcomes[action] for part in parts]) for action in range(2))
    return Comparison(
        weights=np.concatenate([part.weights for part in parts]),
        families=np.flatnonzero(np.concatenate([part.starts_family for part in parts])),
        gains=np.concatenate([part.gains for part in parts]),
        outcomes=(of_first, of_second),
        copies_held=_joined([part.copies_held for part in parts]),
        finished=parts[0].finished,
    )


def _play_block(
    runner: PlayoutRunner, indices: Sequence[int], keeps_deals: bool, block: Block
) -> _BlockOfDeals:
    question, worlds, size = runner.question, runner.sampler.worlds(block), block.size
    finished: list[DealBatch] = []
    outcomes: list[dict[Outcome, ByDeal]] = []
    held: dict[Card, NDArray[np.int8]] = {}

    def read(deals: DealBatch) -> None:
        # An annealed block is read a piece at a time, since that takes several times the memory of its deals.
        pieces = deals.first(size).pieces(BLOCK_SIZE)
        outcomes.append(_joined([outcomes_of(question, piece) for piece in pieces]))
        if not held:
            held.update(_joined([_copies_held(question, piece) for piece in pieces]))
        if keeps_deals and block.number == 0:
            finished.append(deals.copy().first(size))

    tally, _ = runner.play_out(indices, worlds.batch, block, read)
    first, second = runner.objective.values(tally.measures)[:, :size] / runner.objective.scale
    starts_family = np.zeros(size, bool)
    starts_family[slice(None) if worlds.families is None else worlds.families] = True
    return _BlockOfDeals(
        worlds.batch.weights[:size].astype(np.float64),
        starts_family,
        first - second,
        outcomes,
        held,
        finished,
    )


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


def changes_in(comparison: Comparison) -> dict[Outcome, Change]:
    changes = {}
    for outcome, first in comparison.outcomes[0].items():
        second = comparison.outcomes[1][outcome]
        difference = (first - second).astype(np.float64)
        mean, stderr = comparison.mean(difference)
        spread = comparison.share(difference * difference)
        changes[outcome] = Change(
            comparison.share(first),
            comparison.share(second),
            is_clear=abs(mean) > CLEAR_CHANGE * stderr,
            worth=mean * comparison.share(difference * comparison.gains) / spread if spread else 0.0,
        )
    return changes


def bid_results(comparison: Comparison, scoring: Scoring) -> list[BidResult]:
    """Return the result of each of two bids of tricks, leaving out deals that were thrown in."""
    results = []
    for outcomes in comparison.outcomes:
        scores, made = outcomes[Outcome(Kind.SCORE)] / scoring.unit, outcomes[Outcome(Kind.MADE)] != 0
        stands = np.ones_like(made)
        if scoring.redeal_event:
            stands = outcomes[Outcome(Kind.EVENT, scoring.number_of(scoring.redeal_event))] == 0
        cases = made & stands, ~made & stands
        results.append(
            BidResult(*(comparison.mean(scores, deals).mean if deals.any() else None for deals in cases))
        )
    return results

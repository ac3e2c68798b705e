"""Two actions played out in the same worlds, with what happened in each world kept."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbsim.advice.search.playouts import PlayoutRunner
from cbsim.advice.search.race import ANNEALED_BLOCK_SIZE
from cbsim.advice.search.settings import Settings
from cbsim.advice.why.outcomes import ByDeal, Outcome, outcomes_of
from cbsim.kernel.batch import DealBatch
from cbsim.kernel.small_cards import turns_of_small_cards
from cbsim.plumbing.parallel import BLOCK_SIZE, Block, blocks, ordered_map
from cbsim.plumbing.statistics import Estimate, Moments
from cbsim.positions.question import Question
from cbsim.rules.actions import Action
from cbsim.rules.cards import SEATS, SUIT_SHIFT, WHOLE_SUIT, Card


@dataclass(frozen=True)
class Comparison:
    """Two actions' results, world by world. Pairs are for the first action and then the second."""

    weights: ByDeal
    families: NDArray[np.intp]  # the deal at which each starts. Related worlds count as one sample.
    gains: ByDeal  # of the first action over the second, in points or chance
    outcomes: tuple[Mapping[Outcome, ByDeal], Mapping[Outcome, ByDeal]]
    copies_held: Mapping[Card, NDArray[np.int8]]  # for each hidden card, [turn after ours, deal]
    finished: Sequence[DealBatch]  # the first block's deals

    def mean(self, values: ByDeal, among: ByDeal | bool = True) -> Estimate:
        """Return the mean of some values, over all the deals or those of a mask."""
        weights = self.weights * among
        family_amounts, family_weights = (
            np.add.reduceat(each, self.families) for each in (weights * values, weights)
        )
        counts = family_weights > 0
        return Moments.of(family_amounts[counts], family_weights[counts]).estimate()

    def share(self, among: ByDeal) -> float:
        return float((self.weights * among).sum() / self.weights.sum())


class _BlockOfDeals(NamedTuple):
    weights: ByDeal
    starts_family: ByDeal
    gains: ByDeal
    outcomes: list[dict[Outcome, ByDeal]]
    copies_held: dict[Card, NDArray[np.int8]]
    finished: list[DealBatch]


def compare(question: Question, first: Action, second: Action, settings: Settings, deals: int) -> Comparison:
    runner = PlayoutRunner(question, replace(settings, in_full=False))
    play_block = partial(_play_block, runner, [question.index_of(first), question.index_of(second)])
    size = ANNEALED_BLOCK_SIZE if runner.sampler.anneals else BLOCK_SIZE
    parts = list(ordered_map(play_block, blocks(deals, size), settings.threads))
    of_first, of_second = (
        {key: np.concatenate([part.outcomes[action][key] for part in parts]) for key in parts[0].outcomes[0]}
        for action in range(2)
    )
    return Comparison(
        weights=np.concatenate([part.weights for part in parts]),
        families=np.flatnonzero(np.concatenate([part.starts_family for part in parts])),
        gains=np.concatenate([part.gains for part in parts]),
        outcomes=(of_first, of_second),
        copies_held={
            card: np.hstack([part.copies_held[card] for part in parts]) for card in parts[0].copies_held
        },
        finished=parts[0].finished,
    )


def _play_block(runner: PlayoutRunner, indices: Sequence[int], block: Block) -> _BlockOfDeals:
    question, worlds, size = runner.question, runner.sampler.worlds(block), block.size
    finished: list[DealBatch] = []
    tally, _ = runner.play_out(
        indices, worlds.batch, block, lambda deals: finished.append(deals.copy().first(size))
    )
    first, second = runner.objective.values(tally.measures)[:, :size] / runner.objective.scale
    starts_family = np.zeros(size, bool)
    starts_family[slice(None) if worlds.families is None else worlds.families] = True
    return _BlockOfDeals(
        finished[0].weights[:size].astype(np.float64),
        starts_family,
        first - second,
        [outcomes_of(question, deals) for deals in finished],
        _copies_held(question, finished[0]),
        finished if block.number == 0 else [],
    )


def _copies_held(question: Question, batch: DealBatch) -> dict[Card, NDArray[np.int8]]:
    """Return how many copies of each hidden card the seats hold as the question is asked."""
    pack, state, me = question.game.spec.pack, question.state, question.position.me
    play = state.play
    in_turn = (batch.asking_seats[:, None] + np.arange(SEATS)) % SEATS
    hands = np.take_along_axis(batch.hands if play else batch.dealt, in_turn[..., None], axis=1).T
    seats = [(me + turn) % SEATS for turn in range(SEATS)]
    gone = [Counter(question.known_to_be_gone(seat)) for seat in seats]
    small = turns_of_small_cards(question.plan.small_cards) if question.plan.small_cards else {}
    played = batch.played
    held = {}
    for card in dict.fromkeys(question.hidden_cards):
        code = play.ranking.code[card] if play else pack.code_of(card)
        suits, bit = hands[code >> SUIT_SHIFT], code & WHOLE_SUIT
        copies = np.sum([(suits & (bit >> copy)) != 0 for copy in range(pack.copies)], axis=0)
        for turn, seat in small.items():
            copies[seats.index(seat)] -= played[:, turn] == code
        held[card] = (copies - [[cards[card]] for cards in gone]).clip(0).astype(np.int8)
    return held

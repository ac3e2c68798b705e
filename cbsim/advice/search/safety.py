"""Telling a sure card from one that is only nearly sure.

Two cards may both make the contract in every playout, although one would fail against a defence that the
players assumed almost never find. A good player takes the sure one, since it costs nothing. So cards that tie
are tried again against players who choose at random, and who therefore find every defence sooner or later.
There we plan for nothing but the contract.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cbsim.advice.search.effort import is_long_hand
from cbsim.advice.search.planning import learn_plan
from cbsim.advice.search.playouts import PlayoutRunner
from cbsim.advice.search.race import Race
from cbsim.advice.worlds.likelihood import Floats
from cbsim.kernel.batch import DealBatch
from cbsim.kernel.simd.rng import rng_stream
from cbsim.kernel.tally import Chances
from cbsim.plumbing.parallel import BLOCK_SIZE, Block, blocks, ordered_map
from cbsim.positions.question import narrowed
from cbsim.rules.scoring import MADE

NEARLY_SURE = 0.98
# Even a sure card may fail in a small share of the worlds, where the plan has not met a rare turn. If the
# safest card fails more often than this, none is sure. If it fails less, but does fail, we plan once more in
# several times the worlds, provided that they need no annealing and so are cheap.
MAY_BE_SURE, SECOND_TRY = 0.01, 3
FIRST_LOOK = 4096  # worlds in which to see whether the best card can fail at all


class _ForTheContract(PlayoutRunner):
    """Plays for the contract alone: a deal is worth 1 if it is made, and otherwise 0."""

    def values_of(self, batch: DealBatch) -> Floats:
        return np.asarray(batch.events[:, self.question.position.me] & MADE != 0, np.float64)

    def failures(self, block: Block) -> Floats:
        """Return how often the contract fails after each card, in one block of worlds."""
        rng, play = rng_stream(self.seed, "safety", block.number), self.question.state.play
        assert play
        batch = self.side_by_side(self.sampler.worlds(block).batch, rng)
        failed = (self.values_from(batch, rng, len(play.codes) + 1, self.override) == 0) & (batch.weights > 0)
        return np.asarray(failed.reshape(len(self.question.equivalent_actions), -1).sum(axis=1))

    def failures_after_planning(self, to_learn_in: int, to_measure_in: int, threads: int) -> list[int]:
        """Learn a plan in some worlds, and count each card's failures in others."""
        self.override = learn_plan(self, to_learn_in, BLOCK_SIZE, threads)
        by_block = ordered_map(self.failures, blocks(to_measure_in, first_number=1), threads)
        return [int(sum(of_card)) for of_card in zip(*by_block, strict=True)]


def safest_cards(race: Race) -> list[int]:
    """Return the safest of the cards that tie in a race, or none if safety does not tell them apart."""
    question, worlds = race.question, race.effort.planning_worlds
    if not worlds or is_long_hand(question):
        return []
    best, leader = race.best, race.leader
    cards = range(len(question.equivalent_actions))  # even one that was dropped may lose only a little
    nearly_sure = [
        card
        for card in cards
        if race.runner.objective.is_too_close(*race.loss(card, leader))
        and Chances(question.game.rules, race.sums.shares(card)).of_event(MADE) >= NEARLY_SURE
    ]
    if best not in nearly_sure or len(nearly_sure) == 1:
        return []
    # Most often the contract is already made, or cannot fail however we play, and there is no more to do.
    if not _runner_for(race, [best]).failures(Block(0, min(worlds, FIRST_LOOK))).any():
        return []
    runner = _runner_for(race, nearly_sure)
    failures = runner.failures_after_planning(worlds, worlds, race.settings.threads)
    if 0 < min(failures) <= MAY_BE_SURE * worlds and not runner.sampler.anneals:
        failures = runner.failures_after_planning(SECOND_TRY * worlds, worlds, race.settings.threads)
    fewest = min(failures)
    safest = [
        card for card, failed in zip(nearly_sure, failures, strict=True) if failed <= fewest + 2 * fewest**0.5
    ]
    return safest if fewest <= MAY_BE_SURE * worlds and len(safest) < len(nearly_sure) else []


def _runner_for(race: Race, cards: Sequence[int]) -> _ForTheContract:
    question = narrowed(race.question, [race.question.equivalent_actions[card][0] for card in cards])
    return _ForTheContract(
        question, replace(race.settings, opponents="random", in_full=False), race.runner.override
    )

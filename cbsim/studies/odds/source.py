"""`DealSource`: deals that fit a position and a condition, played out by a table of policies."""

import copy
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import count, islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbsim.advice.request import read_actions
from cbsim.advice.search.playouts import PlayoutRunner
from cbsim.advice.search.settings import Settings, read_settings
from cbsim.errors import InputError
from cbsim.expressions.deal_scope import DealScope
from cbsim.expressions.questions import Floats, condition_masks
from cbsim.formats.notation.position import read_position
from cbsim.games.game import Game
from cbsim.games.named_policies import read_table
from cbsim.games.redeals import write_redeal_scores
from cbsim.games.registry import DEFAULT_GAME, load_game
from cbsim.games.remedies import suggesting_house_rules
from cbsim.games.simulator import Simulator
from cbsim.kernel.batch import DealBatch
from cbsim.kernel.simd.rng import rng_stream
from cbsim.plumbing.parallel import BLOCK_SIZE, Block, Progress, blocks, ordered_map
from cbsim.policy.policy import Policy
from cbsim.policy.strategy import Strategy
from cbsim.positions.conditions import too_rare
from cbsim.positions.fresh import FreshDeals, is_fresh
from cbsim.positions.question import Question, narrowed, question_for_user
from cbsim.rules.actions import Action
from cbsim.rules.house_rules import RuleChanges, RuleChoice
from cbsim.rules.position import PART_NAMES, Cards, Position
from cbsim.strategies.firings import Firing, FiringCounts, merged_firings

# A condition on how the deal goes is searched for in this many deals, which takes a few seconds. Worlds that
# must fit the cards played cost about ten times as much, so there the search is shorter.
LONGEST_SEARCH, LONGEST_ANNEALED_SEARCH = 1_000_000, 100_000
BLOCKS_IN_A_JOB = 16  # for deals that need not be played, each block of which takes very little time

Extract = Callable[[DealBatch], Floats]  # gives some figures of each deal, as [figure, deal]


class Sample(NamedTuple):
    """Some deals that fit."""

    values: Floats  # [figure, deal]
    weights: NDArray[np.int16]
    # Deals that share a number here are not independent, and count as one in a standard error.
    families: NDArray[np.intp] | None = None
    firings: Sequence[Firing] = ()

    def only(self, which: NDArray[np.bool_] | slice) -> "Sample":
        families = None if self.families is None else self.families[which]
        return Sample(self.values[:, which], self.weights[which], families, self.firings)


class DealSource:
    """The same settings always give the same deals, in the same order."""

    def __init__(self, game: Game, position: Position, settings: Settings, choose: object = None) -> None:
        """`choose` names the asking seat's option. Without it, that seat's policy decides."""
        self.settings, self.chosen = settings, None
        self.question: Question | None = None
        if choose is None and is_fresh(game, position):
            self._fresh = suggesting_house_rules(game, lambda each: _fresh_deals(each, position))
            self.game, self.position = self._fresh.game, self._fresh.position
            self.condition, self.known = self._fresh.condition, self._fresh.known
        else:
            question = question_for_user(game, position, for_odds=True)
            self.game, self.position, self.condition = question.game, question.position, question.condition
            self.known = question.known
            self.chosen = None if choose is None else _read_choice(question, choose)
            self.question = question = narrowed(question, filter(None, [self.chosen]))
            if self.condition:  # the part that depends on choices is applied here, after the play
                question = replace(question, condition=self.condition._replace(on_choices=None))
            self._runner = PlayoutRunner(question, replace(settings, in_full=False))
        self.scope = DealScope(self.game.vocabulary, self.known, sees_outcomes=True)
        self._table = self.policies = read_table(self.game, settings.me, settings.opponents)
        self.is_annealed = bool(self.question and self._runner.sampler.anneals)
        self.waits_for_outcomes = bool(self.condition and self.condition.on_choices)
        self.tried = self.found = 0  # the deals that `samples` has played so far, and those that fitted

    def anew(self) -> "DealSource":
        """Return a copy whose `samples` begin again."""
        other = copy.copy(self)
        other.tried = other.found = 0
        return other

    def overrule(self, strategy: Strategy) -> None:
        """Have the asking seat obey this strategy on top of its policy. The deals must be fresh."""
        mine, *others = self._table
        self.policies = [replace(mine, name=strategy.name, strategies=(strategy, *mine.strategies)), *others]

    def refuse_outcomes(self) -> None:
        """Refuse a condition on how the deal goes, for a caller that needs every deal to fit."""
        if self.waits_for_outcomes:
            condition_masks(
                str(self.position.where), DealScope(self.game.vocabulary, self.known, sees_outcomes=False)
            )

    def finished(
        self, block: Block, plays: bool = True, reuse: DealBatch | None = None
    ) -> tuple[DealBatch, Sample]:
        """Return a block of deals, and a sample with their weights but no figures yet."""
        counts, seed, families = FiringCounts(self.policies) if plays else None, self.settings.seed, None
        if self.question:
            worlds = self._runner.sampler.worlds(block)
            batch = worlds.batch
            if plays:
                self._runner.play_on(batch, block, 0 if self.chosen else None, counts)
            if worlds.exchanged is not None:  # after a pass, a hand means the one that began the play
                batch.set_dealt_by_deal(worlds.exchanged)
            if worlds.families is not None:
                families = np.repeat(np.arange(len(worlds.families)), np.diff([*worlds.families, batch.size]))
        else:
            batch = self._fresh.draw(block.size, rng_stream(seed, "deal", block.number), reuse)
            if plays:
                play_fresh_deals(self.game, self.policies, batch, seed, block, counts)
        if self.condition and self.condition.on_choices:
            self.condition.on_choices.apply(batch)
        firings = counts.take() if counts else ()
        return batch, Sample(np.zeros((0, batch.size)), batch.weights[: batch.size].copy(), families, firings)

    def sample(self, extract: Extract, plays: bool, job: Sequence[Block]) -> Sample:
        """Return the figures of the deals that fit, among these blocks."""
        batch, samples = None, []
        for block in job:
            batch, sample = self.finished(
                block, plays or self.waits_for_outcomes, reuse=None if plays else batch
            )
            samples.append(sample._replace(values=extract(batch)))
        if len(samples) > 1:
            sample = Sample(
                np.hstack([each.values for each in samples]), np.hstack([each.weights for each in samples])
            )
        else:
            (sample,) = samples
        return sample if sample.weights.all() else sample.only(sample.weights > 0)

    def samples(
        self,
        extract: Extract,
        plays: bool,
        deals: int,
        progress: Progress | None = None,
        may_stop: bool = False,
    ) -> Iterator[Sample]:
        """Yield samples until so many deals have fitted. With `may_stop`, a long search gives fewer."""
        plays = plays or self.waits_for_outcomes
        every_block = (Block(n, BLOCK_SIZE) for n in count()) if self.waits_for_outcomes else blocks(deals)
        is_slow = plays or self.question or (self.condition and self.condition.kept < 1 / 2)
        in_a_job = 1 if is_slow else BLOCKS_IN_A_JOB
        jobs = iter(lambda: list(islice(every_block, in_a_job)), [])
        longest = LONGEST_ANNEALED_SEARCH if self.is_annealed else LONGEST_SEARCH
        with closing(
            ordered_map(lambda job: self.sample(extract, plays, job), jobs, self.settings.threads)
        ) as each:
            for sample in each:
                kept = sample.only(slice(deals - self.found))
                self.found += len(kept.weights)
                self.tried += BLOCK_SIZE if self.waits_for_outcomes else len(kept.weights)
                if progress:
                    progress(self.found, deals)
                yield kept
                if self.waits_for_outcomes and self.tried >= longest:
                    if not self.found:
                        raise too_rare(str(self.position.where), 0, longest)
                    if may_stop:
                        return
                if self.found == deals:
                    return


def play_fresh_deals(
    game: Game,
    policies: Sequence[Policy],
    batch: DealBatch,
    seed: int,
    block: Block,
    counts: FiringCounts | None = None,
) -> None:
    """Play a block of new deals to the end. The policies are in turn order from the asking seat's."""
    simulator, rng = Simulator(game, policies, counts), rng_stream(seed, "play", block.number)
    batch.set_policies_from_me(simulator.indices)
    if game.rules.scoring.redeal_event:
        write_redeal_scores(Simulator(game, policies), batch, rng)
    simulator.play_out(batch, rng)


def _fresh_deals(game: Game, position: Position) -> FreshDeals:
    """Return a position's deals. A hand that does not show its size has that of the position's round."""
    round = game.rules.match.setup_of(position.standing.round)
    if position.hand.open_ended and "hand_size" in round:
        return FreshDeals(game.for_deal(round), position, sees_outcomes=True)
    position = game.inference.filled_in(position)[0] if any(position.standing.totals) else position
    return FreshDeals(
        game.for_deal(game.inference.setup(position)), replace(position, calls=()), sees_outcomes=True
    )


def _read_choice(question: Question, written: object) -> Action:
    if not question.actions:
        raise InputError(
            f"it is seat {question.state.to_move + 1}'s turn, so you have nothing to choose.", "choose"
        )
    actions = read_actions(question, written, "choose")
    if len(actions) > 1:
        raise InputError(f"choose takes one option, not {len(actions)}.", "choose")
    return actions[0]


def read_source(
    hand: Cards | None,
    *,
    game: str = DEFAULT_GAME,
    rules: RuleChoice = None,
    rule: RuleChanges = (),
    choose: object = None,
    **keywords: Any,
) -> DealSource:
    """Read the keywords of `odds` or `deals`. Those not named are parts of the position, or settings."""
    parts = {name: keywords.pop(name) for name in PART_NAMES if name in keywords}
    loaded = load_game(game, rules, rule)
    position = suggesting_house_rules(loaded, lambda each: read_position(each, hand or "...", **parts))
    return DealSource(loaded, position, read_settings(**keywords), choose)


def all_firings(so_far: Sequence[Firing], sample: Sample) -> Sequence[Firing]:
    return merged_firings([*so_far, *sample.firings]) if sample.firings else so_far

"""Sampling the worlds of a question."""

from collections.abc import Iterator
from functools import partial

from cbsim.engine.batch import DealBatch
from cbsim.games.dealer import collect_deals, draw_deals
from cbsim.games.inference import ActionGaps
from cbsim.games.simulator import Simulator
from cbsim.inference.likelihood import Evidence
from cbsim.inference.question import Question
from cbsim.parallel import Block
from cbsim.policies.policy import RANDOM, Policy
from cbsim.simd.rng import Rng, rng_stream

PILOT_SIZE = 512  # deals drawn to see how well the calls fit
# Calls that `basic` is this many times likelier to make than the assumed policy are read as `basic`'s. Seven
# passes in Euchre are usual among people, and would otherwise mean that hardly a bower had been dealt.
ODDS_AGAINST_BASIC = 20


class WorldSampler:
    def __init__(self, question: Question, me: Policy, opponents: Policy, seed: int) -> None:
        self.question = question
        self.simulator = Simulator(question.game, [me, opponents])
        self._seed = seed
        self.evidence: Evidence | None = None
        self.reads_calls_as_basic = False
        if (question.plan.observed or question.plan.latent) and opponents.chooser != RANDOM:
            pilot = self.legal_worlds(PILOT_SIZE, rng_stream(seed, "pilot"))
            self.evidence = Evidence(partial(self._action_gaps, self.simulator), pilot)
            if ODDS_AGAINST_BASIC * self.evidence.chance < 1:
                casual = Evidence(partial(self._action_gaps, self.simulator.bidding_as_basic()), pilot)
                if casual.chance > ODDS_AGAINST_BASIC * self.evidence.chance and not casual.unlikely:
                    self.evidence, self.reads_calls_as_basic = casual, True

    def worlds(self, block: Block) -> DealBatch:
        """Return a block of worlds, weighted by the evidence and ready to be played."""
        rng, evidence = rng_stream(self._seed, "deal", block.number), self.evidence
        if evidence is None:
            return self.legal_worlds(block.size, rng)
        drawn: DealBatch | None = None

        def draw() -> DealBatch:
            nonlocal drawn  # each draw reuses the last one's memory, since fresh pages are slow to touch
            drawn = self.legal_worlds(max(block.size, PILOT_SIZE), rng, reuse=drawn)
            return evidence.reweight(drawn)

        batch = collect_deals(block.size, draw)
        batch.write(self.question.plan.known_rows)
        batch.set_policies_from_me(*self.simulator.indices)
        return batch

    def legal_worlds(self, size: int, rng: Rng, reuse: DealBatch | None = None) -> DealBatch:
        """Return worlds that the rules allow, with no regard to the evidence."""
        question, position = self.question, self.question.position
        seat = position.seat if question.game.inference.tries_every_seat else position.me
        batch = draw_deals(question.game, question.recipe, seat, size, rng, question.plan.known_rows, reuse)
        batch.set_policies_from_me(*self.simulator.indices)
        return batch

    def _action_gaps(self, simulator: Simulator, batch: DealBatch) -> Iterator[ActionGaps]:
        question = self.question
        yield from simulator.action_gaps(batch, question.plan.observed)
        simulator.take_steps(batch, rng_stream(self._seed), question.plan.latent)
        yield from question.game.inference.action_gaps(question.position, question.state, batch)

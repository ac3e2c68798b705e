"""`WorldSampler`: dealing the worlds of a question, and weighing them by rejection or by annealing."""

import math
from collections.abc import Sequence
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbsim.advice.worlds.annealing import Chains
from cbsim.advice.worlds.likelihood import Evidence, Floats, WorldFit, noise_floor_for
from cbsim.advice.worlds.moons import decide_moons, moon_in_ending
from cbsim.advice.worlds.rejection import PartialRejection
from cbsim.errors import InputError
from cbsim.games.dealer import collect_deals, draw_deals
from cbsim.games.simulator import Simulator
from cbsim.kernel.batch import DealBatch, whole_groups
from cbsim.kernel.changes import Changes
from cbsim.kernel.exchanges import Exchanges, known_card_rows, packed_exchanges, undo_exchanges
from cbsim.kernel.simd.rng import Rng, rng_stream
from cbsim.kernel.surrogate import SurrogateLearner
from cbsim.plumbing.parallel import BLOCK_SIZE, Block
from cbsim.policy.policy import Policy
from cbsim.positions.question import Question

PILOT_SIZE = 512  # trial deals, drawn to see how many fit the calls
FEWEST_THAT_FIT = PILOT_SIZE / 10  # with fewer effective deals in the trial, annealing beats rejection
# A block of n annealed worlds comes from about CHAINS_PER_ROOT * sqrt(n) chains. More chains take longer to
# anneal, and fewer give worlds that are more alike. These were chosen as annealing's constants were.
CHAINS_PER_ROOT, FEWEST_CHAINS = 8, 256
TRIAL_CHAINS = 384  # in which the surrogate is learnt
# Metropolis moves between one world of a chain and the next. Before the play, a move costs little beside the
# playouts.
MOVES_PER_WORLD, MOVES_PER_WORLD_BEFORE_PLAY = 2, 4
# Calls whose mean likelihood is below this hardly fit any deal, and get a warning.
UNLIKELY = 1e-6


class Worlds(NamedTuple):
    """One block of sampled worlds."""

    batch: DealBatch  # with hands as they were dealt, and ready to be played
    # Annealed worlds that descend from the same first world form a family. They are not independent, so a
    # family counts as one sample in a standard error. This has the index at which each family starts, or is
    # None if the worlds were not annealed.
    families: NDArray[np.intp] | None
    # By seat, the chance that it is playing at random, summed over the worlds.
    at_random: Floats
    shooting: Floats  # likewise, the chance that it is going for the moon, times each world's weight
    # If the position follows an exchange: each world's hands as they were after it, as [deal, seat, suit].
    exchanged: NDArray[np.int16] | None = None


class WorldSampler:
    """Gives blocks of worlds for one question. The same seed and block always give the same worlds."""

    def __init__(self, question: Question, policies: Sequence[Policy], seed: int) -> None:
        """The policies are in turn order from the asking seat's."""
        self.question = question
        self.simulator = Simulator(question.game, policies)
        self._seed, self._asking_seat = seed, question.known.seat
        seats = question.game.rules.seating.starting_with(question.position.me)
        others = dict(zip(seats[1:], policies[1:], strict=True))
        # A stranger or a profile may have any of several styles, so its style is part of the world.
        self._styled_seats = [
            seat for seat, each in zip(seats, policies, strict=True) if len(each.styles) > 1
        ]
        floor = noise_floor_for(policies, question.game.rules.seating)
        # An ending gives only the cards that remain, and calls and plays cannot be read without whole hands.
        read = {} if question.position.is_ending else others
        self.evidence = Evidence(
            self.simulator, question.state, question.plan, read, floor, question.position.seat
        )
        self._known_rows = {**question.plan.known_rows, **known_card_rows(question.plan.exchanges)}
        self.anneals = self.evidence.has_cards or bool(question.plan.exchanges or question.plan.small_cards)
        self.calls_are_unlikely = False
        self._rejection = None
        self._learner: SurrogateLearner | None = None
        if self.evidence.has_calls and not question.plan.exchanges:
            pilot = self.legal_worlds(PILOT_SIZE, rng_stream(seed, "pilot"))
            likelihoods = self.likelihood_of_calls(pilot)[pilot.weights > 0]
            self.calls_are_unlikely = bool(likelihoods.mean() < UNLIKELY)
            # A stranger's bold call fits only a world with the right style as well as the right cards. Few
            # random worlds have both, so we anneal. We cannot do that if our own hand has x's, because
            # annealing's swaps would not keep those cards small.
            few_fit = likelihoods.sum() ** 2 < FEWEST_THAT_FIT * (likelihoods * likelihoods).sum()
            has_strangers = others.keys() & self._styled_seats
            self.anneals |= bool(few_fit and has_strangers and question.position.hand.exact)
            if not self.anneals:
                self._rejection = PartialRejection(self.likelihood_of_calls, likelihoods)
        self._moon = None
        if question.position.is_ending and question.state.play:
            pilot_worlds = partial(self.legal_worlds, PILOT_SIZE, rng_stream(seed, "pilot"))
            self._moon = moon_in_ending(self.simulator, question.state.play, others, pilot_worlds)
            if self._moon:
                self._rejection = PartialRejection(
                    self._moon.likelihoods, self._moon.likelihoods(pilot_worlds())
                )

    def worlds(self, block: Block) -> Worlds:
        """Return a block of worlds, weighted by the evidence."""
        rng = rng_stream(self._seed, "deal", block.number)
        if self.anneals:
            return self._by_annealing(block.size, rng)
        if self._rejection:
            batch = self._by_rejection(self._rejection, block.size, rng)
        else:
            batch = self.legal_worlds(block.size, rng)
        nobody = np.zeros(self.question.game.rules.seating.size)
        shooting = decide_moons(batch, self._moon.shooting(batch), rng) if self._moon else nobody
        return Worlds(batch, None, nobody, shooting)

    def legal_worlds(self, size: int, rng: Rng, reuse: DealBatch | None = None) -> DealBatch:
        """Return worlds that the rules allow, with no regard to the evidence."""
        condition = self.question.condition
        if not (condition and condition.on_choices):
            return self._dealt_worlds(size, rng, reuse)
        earlier_calls, steps = condition.on_choices, range(len(self.question.game.kernel.steps) - 1)
        if self.simulator.lineup.has_random:
            raise InputError(
                "random calls afresh in every playout, so a condition cannot depend on its calls.", "where"
            )

        def draw() -> DealBatch:
            # A style's errors belong to the world, so the playouts will make these same calls again.
            batch = self._dealt_worlds(max(size, BLOCK_SIZE), rng)
            self.simulator.take_steps(batch, rng, steps)
            return earlier_calls.apply(batch)

        return self._ready(collect_deals(size, draw, condition=condition._replace(kept=1)))

    def _ready(self, batch: DealBatch) -> DealBatch:
        """Write what every world has in common, in worlds that were collected from several draws."""
        batch.write(self._known_rows)
        batch.set_policies_from_me(self.simulator.indices)
        return batch

    def _dealt_worlds(self, size: int, rng: Rng, reuse: DealBatch | None = None) -> DealBatch:
        question, position = self.question, self.question.position
        exchanges = self._exchanges if question.plan.exchanges else None
        batch = draw_deals(
            question.game,
            question.recipe,
            self._asking_seat,
            size,
            rng,
            self._known_rows,
            reuse,
            exchanges,
            whole_hands=not position.is_ending,
            condition=question.condition,
        )
        batch.set_policies_from_me(self.simulator.indices)
        return batch

    def likelihood_of_calls(self, batch: DealBatch) -> Floats:
        return np.asarray(self.evidence.of_calls(batch).prod(axis=0))

    def _by_rejection(self, rejection: PartialRejection, size: int, rng: Rng) -> DealBatch:
        drawn: DealBatch | None = None

        def draw() -> DealBatch:
            nonlocal drawn  # each draw reuses the last one's memory, since fresh pages are slow to touch
            drawn = self.legal_worlds(max(size, PILOT_SIZE), rng, reuse=drawn)
            return rejection.reweight(drawn)

        return self._ready(collect_deals(size, draw))

    @cached_property
    def _exchanges(self) -> Exchanges:
        return packed_exchanges(self.question.plan.exchanges, self.question.recipe)

    @cached_property
    def _changes(self) -> Changes:
        return self.question.unseen.changes(self._exchanges, self._styled_seats)

    def _chains(self, number: int, rng: Rng) -> Chains:
        return Chains(self.legal_worlds(number, rng), self.question, self.evidence, self._changes, rng)

    def _learnt(self) -> SurrogateLearner:
        """Return the surrogate that guides every block, which is learnt for the first.

        Threads that race to learn it all get the same one. Python 3.11's `cached_property` would make the
        samplers of different questions wait for each other.
        """
        if self._learner is None:
            self._learner = self._chains(TRIAL_CHAINS, rng_stream(self._seed, "surrogate")).learn()
        return self._learner

    def _by_annealing(self, size: int, rng: Rng) -> Worlds:
        """Anneal a few worlds. Each then starts a Markov chain, which gives more until there are `size`."""
        length = math.ceil(size / max(CHAINS_PER_ROOT * math.sqrt(size), FEWEST_CHAINS))
        lanes = 2 * whole_groups(max(size / length, FEWEST_CHAINS) / 2)
        chains = self._chains(lanes, rng)
        chains.anneal(self._learnt())
        visited, fits = DealBatch.for_storage(length * lanes), []
        moves = MOVES_PER_WORLD if self.question.state.play else MOVES_PER_WORLD_BEFORE_PLAY
        for number, part in enumerate(visited.parts(length)):
            chains.move(moves if number else 0)
            part.copy_from(chains.batch)
            fits.append(chains.fit)
        # Take the worlds chain by chain, so that each family lies together.
        chain, link = np.divmod(np.arange(size) * visited.size // size, length)
        order = np.resize(link * lanes + chain, whole_groups(size))
        batch = visited.reordered(order)
        fit = WorldFit(*(np.hstack(parts).take(order, axis=-1) for parts in zip(*fits, strict=True)))
        batch.draw_luck(rng)  # otherwise the seats would make the same slips throughout a family
        exchanged = batch.dealt[:size].copy() if self.question.plan.exchanges else None
        undo_exchanges(batch, self._exchanges)
        families = np.flatnonzero(np.diff(chains.ancestors[chain], prepend=-1))
        # `cumsum` adds in a fixed order, so it rounds alike on every CPU.
        batch, at_random = batch.first(size), fit.at_random.cumsum(axis=1)[:, size - 1]
        has_moon = self.simulator.lineup.shooter
        shooting = decide_moons(batch, fit.shooting, rng) if has_moon else np.zeros_like(at_random)
        return Worlds(batch, families, at_random, shooting, exchanged)

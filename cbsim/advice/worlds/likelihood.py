"""The likelihood of the evidence: how likely the other seats were, in each world, to choose as they did.

To read a seat's choice is to ask what chance its policy would give that choice, with that world's cards.
A style is the set of numbers by which a player errs from a policy. An x is a small card that the user saw
played, but whose rank they did not note.
"""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbsim.advice.worlds.moons import MoonReader, could_shoot
from cbsim.games.inference import PlayoutPlan
from cbsim.games.simulator import Simulator
from cbsim.kernel.batch import DealBatch
from cbsim.kernel.exchanges import Exchange
from cbsim.kernel.simd.rng import Rng
from cbsim.policy.policy import RANDOM, Policy
from cbsim.policy.reading import AT_RANDOM, BY_STYLE, NoiseFloor, SeatChances, new_chances, noise_floor
from cbsim.policy.steps import GAP_BITS
from cbsim.policy.style import ALWAYS
from cbsim.rules.card_play import CardPlay
from cbsim.rules.rules import State
from cbsim.rules.seating import Seating

Floats = NDArray[np.float64]

# A policy that never errs bids n exactly when its hand is worth within half a trick of n. People bid more
# loosely, so we soften that window's edges over EDGE tricks, and add a long, low tail for bids that the
# policy would never make. Other calls are read on the same curve by their action gap, which is how far the
# policy scores the call below its best one.
EDGE, TAIL_HEIGHT, TAIL_LENGTH = 0.18, 0.03, 1.2
SMALLEST_GAP, LARGEST_GAP = -2 << GAP_BITS, 64 << GAP_BITS

# A noise floor sets lower bounds on a player's error rate and noise, so that one odd card cannot rule a world
# out. A low one lets the chains move. Strangers, whose style is unknown, get a higher one, since outside bots
# choose cards that no style would. Both were chosen with benches/holders.py and customs.py.
NOISE_FLOOR = noise_floor(slip=0.01, exchange_slip=0.01, card=0.03, exchange=0.05, call=0.1, custom=0.25)
STRANGERS_NOISE_FLOOR = noise_floor(
    slip=1 / 3, exchange_slip=0.1, card=0.1, exchange=0.05, call=0.1, custom=0.5
)
# A partner ignores the customs at least this share as often as its style says. With this one, an unknown
# partner's lead of a queen shows the jack 19 times in 20. benches/customs.py measures what that costs.
FEWEST_LAPSES = 0.05

# The prior chance that a seat plays at random: 1% for a named level, and 15% for a stranger or a profile. If
# its cards fit its style far worse than they fit random play, this explanation takes over, and the cards stop
# affecting which worlds are likely.
RANDOM_PRIOR, STRANGERS_RANDOM_PRIOR = 0.01, 0.15


def noise_floor_for(policies: Sequence[Policy], seating: Seating) -> NoiseFloor:
    """Return the noise floor with which to read a table. The policies are in turn order from the asker's."""
    if all(len(policy.styles) <= 1 for policy in policies[1:]):
        return NOISE_FLOOR
    partner = policies[seating.across(0)] if seating.partners else None
    if not partner or not partner.styles or partner.chooser == RANDOM:
        return STRANGERS_NOISE_FLOOR
    # A stranger's mean is about a third, so cubing it trusts a stranger, but not a partner whose profile
    # shows that it keeps no custom.
    careless = math.fsum(style.any_equal for style in partner.styles) / len(partner.styles)
    lapses = max(careless * careless * careless, FEWEST_LAPSES)
    return STRANGERS_NOISE_FLOOR._replace(partners_lapses=round(lapses * ALWAYS))


def _likelihood_by_gap() -> Floats:
    """Return the likelihood of a call for every action gap, starting at SMALLEST_GAP."""
    gap = np.arange(SMALLEST_GAP, LARGEST_GAP + 1) / 2**GAP_BITS
    # How many tricks a bid with this gap lies from the hand's worth, given how `nearest_number` scores bids.
    distance = np.where(gap < 0, 0.5 + gap, np.sqrt(2 * np.abs(gap) + 0.25))
    near = 1 / (1 + np.exp((distance - 0.5) / EDGE))
    tail = np.exp(-distance.clip(0) / TAIL_LENGTH)
    chance = (1 - TAIL_HEIGHT) * near + TAIL_HEIGHT * tail
    return np.array(np.maximum(np.rint(2**20 * chance), 1) / 2**20)  # rounded, so every machine has the same


_LIKELIHOOD_BY_GAP = _likelihood_by_gap()


class WorldFit(NamedTuple):
    """How well each world of a batch fits the evidence."""

    likelihoods: Floats  # [seat, deal]: of the seat's choices, which depends only on its own cards and style
    weights: Floats  # [deal]: what choosing a card for each x in the play gives the world, or 1
    at_random: Floats  # [seat, deal]: the chance that the seat is playing at random
    shooting: Floats  # [seat, deal]: the chance that it is going for the moon


class Evidence:
    """The choices that some seats were seen to make, with methods that give their likelihood in each world.

    Those methods replay the deal in the batch that they are given, so they overwrite its record of the play.
    """

    def __init__(
        self,
        simulator: Simulator,
        state: State,
        plan: PlayoutPlan,
        policies: Mapping[int, Policy],
        floor: NoiseFloor,
        asking_seat: int | None = None,
    ) -> None:
        """`policies` maps each seat whose choices are to be read to the policy assumed for it.

        By default the asking seat is the one to move.
        """
        self._simulator, self._state, self._floor = simulator, state, floor
        self.small_cards = plan.small_cards
        game = simulator.game
        self._callers = [seat for seat, policy in policies.items() if policy.chooser != RANDOM]
        calls = {step: seat for step, seat in plan.observed.items() if seat in self._callers}
        self._exact_calls = {step: seat for step, seat in calls.items() if not policies[seat].styles}
        self._styled_calls = [step for step, seat in calls.items() if policies[seat].styles]
        # Choices that nobody saw, but on which a seat's calls depend. They are made afresh in each world.
        self._latent = game.inference.latent_steps(state, self._callers)
        self._exchanges = [each for each in plan.exchanges if each.steps_read]
        self._players = set(policies).intersection(state.play.seats if state.play else ())
        self.could_shoot = could_shoot(simulator, state.play, policies)
        strangers = [seat for seat, policy in policies.items() if policy.is_stranger]
        self._random_prior = np.full((game.rules.seating.size, 1), RANDOM_PRIOR)
        self._random_prior[strangers] = STRANGERS_RANDOM_PRIOR
        for partner in set(strangers).intersection(
            game.rules.seating.side_of(state.to_move if asking_seat is None else asking_seat)
        ):
            # Allowing for random play would blur what a partner's first cards promise, so the allowance
            # starts low. It doubles with each card, since several sound cards rule it out by themselves.
            trusted = max(STRANGERS_RANDOM_PRIOR * floor.partners_lapses / ALWAYS, RANDOM_PRIOR)
            later_cards = state.play.seats.count(partner) - 1 if state.play else 0
            self._random_prior[partner] = min(trusted * 2**later_cards, STRANGERS_RANDOM_PRIOR)

    @property
    def has_calls(self) -> bool:
        return bool(self._exact_calls or self._styled_calls or self._latent)

    @property
    def has_cards(self) -> bool:
        """Whether any cards were played, or given away."""
        return bool(self._players or self._exchanges)

    def of_calls(self, batch: DealBatch) -> Floats:
        """Return the likelihood of the calls, as [seat, deal]."""
        simulator, chances = self._simulator, new_chances(batch)
        simulator.read_steps(batch, self._styled_calls, self._floor, chances)
        gaps = list(
            zip(self._exact_calls.values(), simulator.action_gaps(batch, self._exact_calls), strict=True)
        )
        if self._latent:
            simulator.take_best_moves(batch, self._latent)
            gaps += simulator.game.inference.action_gaps(self._state, self._callers, batch)
        for seat, each in gaps:
            chances[seat, BY_STYLE] *= _LIKELIHOOD_BY_GAP.take(each - SMALLEST_GAP, mode="clip")
        return chances[:, BY_STYLE]

    def of_exchanges(
        self, batch: DealBatch, exchanges: Sequence[Exchange], rng: Rng | None = None
    ) -> SeatChances:
        """Return the chances of the cards that were given away. `Simulator.read_steps` explains `rng`."""
        chances = new_chances(batch)
        for each in exchanges:
            # The higher floor is there to excuse odd cards that we saw. For cards that we did not see, it
            # would only make the hands less realistic.
            floor = self._floor if each.codes else NOISE_FLOOR
            self._simulator.read_steps(batch, each.steps_read, floor, chances, rng)
        return chances

    def of_play(self, batch: DealBatch, is_replayed: bool = False) -> SeatChances:
        """Return the likelihood of the cards played. Set `is_replayed` if they are already in the batch."""
        chances = new_chances(batch)
        if self._state.play and (self._players or self.could_shoot):
            if not is_replayed:
                self._replay(batch, self._state.play)
            self._simulator.read_cards(batch, self._state.play, self._players, self._floor, chances)
        return chances

    def _replay(self, batch: DealBatch, play: CardPlay) -> Floats | float:
        """Write the cards played into every world, and return the weights that naming any x's gives them."""
        self._simulator.resume_play(batch, play)
        return self._simulator.name_small_cards(batch, self.small_cards) if self.small_cards else 1.0

    def unread(self, batch: DealBatch) -> WorldFit:
        """Return the weights of the worlds, with likelihoods of 1. This writes any x's into the batch."""
        weights = np.ones(len(batch.weights))
        if self.small_cards and self._state.play:
            weights *= self._replay(batch, self._state.play)
        by_seat = np.ones((len(self._random_prior), len(weights)))
        return WorldFit(by_seat, weights, np.zeros_like(by_seat), np.zeros_like(by_seat))

    def fit(self, batch: DealBatch, rng: Rng | None = None) -> WorldFit:
        """Return the likelihood of the evidence. With `rng`, the order of a pass's cards does not count."""
        if self._simulator.lineup.shooter:
            batch.set_shooters(())
        given = self.of_exchanges(batch, self._exchanges, rng)[:, BY_STYLE]
        weights = self.unread(batch).weights
        played = self.of_play(batch, is_replayed=bool(self.small_cards))
        if_random = self._random_prior * played[:, AT_RANDOM]
        by_seat = (1 - self._random_prior) * played[:, BY_STYLE] + if_random
        if not self.could_shoot:
            likelihoods = given * self.of_calls(batch) * by_seat
            return WorldFit(likelihoods, weights, if_random / by_seat, np.zeros_like(by_seat))
        as_usual, as_shooter = self._moons.likelihoods(batch, given, rng)
        either = as_usual * by_seat + as_shooter
        return WorldFit(
            either * self.of_calls(batch), weights, as_usual * if_random / either, as_shooter / either
        )

    @cached_property
    def _moons(self) -> MoonReader:
        assert self._state.play
        return MoonReader(self._simulator, self._state.play, self.could_shoot, self._exchanges)

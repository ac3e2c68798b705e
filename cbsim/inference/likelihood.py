"""How likely some seats were, in each world, to choose as they did."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbsim.core.state import State
from cbsim.engine.batch import DealBatch
from cbsim.games.inference import PlayoutPlan
from cbsim.games.simulator import Simulator
from cbsim.policies.policy import RANDOM, Policy
from cbsim.policies.reading import AT_RANDOM, BY_STYLE, Blur, SeatChances, new_chances
from cbsim.policies.steps import GAP_BITS

Floats = NDArray[np.float64]

# An exact policy would bid n when its hand is worth within half a trick of n. People bid more loosely, so the
# edges are blurred, and there is a long tail for bids that the policy would never make. Its other calls are
# read on the same scale, by their action gap.
BLUR, TAIL_HEIGHT, TAIL_LENGTH = 0.18, 0.03, 1.2
SMALLEST_GAP, LARGEST_GAP = -2 << GAP_BITS, 64 << GAP_BITS

# The chance, before any card is seen, that a seat's cards are no guide to its hand. Once they fit its style
# far worse than they fit random play, this takes over, and they stop bending the worlds.
UNREADABLE = 0.01


def _likelihood_by_gap() -> Floats:
    gap = np.arange(SMALLEST_GAP, LARGEST_GAP + 1) / 2**GAP_BITS
    # How many tricks a bid with this gap lies from the hand's worth, by the scores of `nearest_number`.
    distance = np.where(gap < 0, 0.5 + gap, np.sqrt(2 * np.abs(gap) + 0.25))
    near = 1 / (1 + np.exp((distance - 0.5) / BLUR))
    tail = np.exp(-distance.clip(0) / TAIL_LENGTH)
    chance = (1 - TAIL_HEIGHT) * near + TAIL_HEIGHT * tail
    return np.array(np.maximum(np.rint(2**20 * chance), 1) / 2**20)  # rounded, so every machine has the same


_LIKELIHOOD_BY_GAP = _likelihood_by_gap()


class WorldFit(NamedTuple):
    """Both are [seat, deal]."""

    likelihoods: Floats
    unread: Floats  # the chance that its cards are no guide to its hand


class Evidence:
    """The choices that some seats were seen to make. Reading them overwrites a batch's later rows."""

    def __init__(
        self,
        simulator: Simulator,
        state: State,
        plan: PlayoutPlan,
        policies: Mapping[int, Policy],
        blur: Blur,
    ) -> None:
        """`policies` has that of each seat to be read."""
        self._simulator, self._state, self._blur = simulator, state, blur
        game = simulator.game
        self._callers = [seat for seat, policy in policies.items() if policy.chooser != RANDOM]
        calls = {step: seat for step, seat in plan.observed.items() if seat in self._callers}
        self._exact_calls = {step: seat for step, seat in calls.items() if not policies[seat].styles}
        self._styled_calls = [step for step, seat in calls.items() if policies[seat].styles]
        self._latent = game.inference.latent_steps(state, self._callers)
        self._exchange_steps = [step for each in plan.exchanges for step in each.steps_read]
        self._players = set(policies).intersection(state.play.seats if state.play else ())

    @property
    def has_calls(self) -> bool:
        return bool(self._exact_calls or self._styled_calls or self._latent)

    @property
    def has_cards(self) -> bool:
        """Whether any cards were played, or given away."""
        return bool(self._players or self._exchange_steps)

    def of_calls(self, batch: DealBatch) -> Floats:
        """Return the likelihood of the calls, as [seat, deal]."""
        simulator, chances = self._simulator, new_chances(batch)
        simulator.read_steps(batch, self._styled_calls, self._blur, chances)
        gaps = list(
            zip(self._exact_calls.values(), simulator.action_gaps(batch, self._exact_calls), strict=True)
        )
        if self._latent:
            simulator.take_best_moves(batch, self._latent)
            gaps += simulator.game.inference.action_gaps(self._state, self._callers, batch)
        for seat, each in gaps:
            chances[seat, BY_STYLE] *= _LIKELIHOOD_BY_GAP.take(each - SMALLEST_GAP, mode="clip")
        return chances[:, BY_STYLE]

    def of_cards(self, batch: DealBatch) -> SeatChances:
        """Return the chances of the cards that each seat gave away and played."""
        chances = new_chances(batch)
        self._simulator.read_steps(batch, self._exchange_steps, self._blur, chances)
        if self._state.play and self._players:
            self._simulator.read_cards(batch, self._state.play, self._players, self._blur, chances)
        return chances

    def fit(self, batch: DealBatch) -> WorldFit:
        chances = self.of_cards(batch)
        at_random = UNREADABLE * chances[:, AT_RANDOM]
        by_seat = (1 - UNREADABLE) * chances[:, BY_STYLE] + at_random
        return WorldFit(self.of_calls(batch) * by_seat, at_random / by_seat)

"""Valuing a hand for a bid or a call, with a lookup network.

The network scores each of the three side suits, and the hand's value is their sum. The trumps are described
in the inputs about the seat, so every side suit is judged in the light of them. The inputs are read from the
observation that the game writes (see `policy/observation.py`).
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property, reduce
from operator import add
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbsim.kernel.simd.lanes import Lanes, Rows, load, maximum, minimum, popcount, store
from cbsim.kernel.simd.tracing import by_register
from cbsim.policy.choosers import EVALUATOR_PROTOTYPE
from cbsim.policy.lookup.features import Input, LookupFeatures, clipped, facts, two_counts, write_inputs
from cbsim.policy.lookup.network import forward, lay_out_inputs
from cbsim.policy.network import MOST_PAIRS, SEAT_INPUTS, SUIT_INPUTS, SUIT_OUTPUT, Words
from cbsim.policy.observation import OWN_HAND, SEAT_CONTEXT, SUIT_CONTEXT, VALUES_PER_TRUMP
from cbsim.rules.cards import ACE, KING
from cbsim.rules.ranking import TRUMP

SIDE_SLOTS = 1, 2, 3


class Holding(NamedTuple):
    """One suit of the hand in an observation. Slot 0 is trumps."""

    observation: Rows
    slot: int

    @property
    def cards(self) -> Lanes:
        return load(self.observation, OWN_HAND + self.slot)


# Inputs about a suit. Ranks go by bit position, so in Euchre's trumps the top four begin with the bowers.


def top_four(holding: Holding) -> Lanes:
    """Which of the suit's four highest ranks are held, as four bits."""
    return holding.cards >> 9


def next_four(holding: Holding) -> Lanes:
    """The same for the next four ranks."""
    return (holding.cards >> 5) & 15


def small_cards(holding: Holding) -> Lanes:
    """How many are held of the three lowest, and of the next two."""
    return two_counts(popcount(holding.cards & 0b111), popcount(holding.cards & 0b11000))


def length(holding: Holding) -> Lanes:
    return popcount(holding.cards)


def top_two_and_guards(holding: Holding) -> Lanes:
    """Which of the ace and king are held, and how many lower cards."""
    return two_counts(holding.cards >> 11, popcount(holding.cards & (KING - 1)))


def suit_facts(holding: Holding) -> Lanes:
    """Whether each of the two inputs that the game wrote in the suit's SUIT_CONTEXT row is set."""
    pair = load(holding.observation, SUIT_CONTEXT + holding.slot)
    return facts([(pair & 0xFF) != 0, pair > 0xFF])


# Inputs about the seat.


def _of_trumps(function: Input) -> Input:
    def of_trumps(observation: Rows) -> Lanes:
        return function(Holding(observation, TRUMP))

    of_trumps.__name__ = f"trump_{function.__name__}"
    return of_trumps


def _side_suits(observation: Rows) -> list[Lanes]:
    return [Holding(observation, slot).cards for slot in SIDE_SLOTS]


def side_honours(observation: Rows) -> Lanes:
    """The side aces, and the side kings."""
    aces, kings = (
        reduce(add, (popcount(cards & rank) for cards in _side_suits(observation))) for rank in (ACE, KING)
    )
    return two_counts(aces, kings)


def shortness(observation: Rows) -> Lanes:
    """The shortest side suit, and the cards by which the other two fall short of three."""
    lengths = list(map(popcount, _side_suits(observation)))
    shortest = reduce(minimum, lengths)
    return two_counts(
        shortest, reduce(add, (maximum(3 - each, 0) for each in lengths)) - maximum(3 - shortest, 0)
    )


def _context(observation: Rows, index: int) -> Lanes:
    return (load(observation, SEAT_CONTEXT + index // 2) >> (8 * (index % 2))) & 0xFF


def in_units(units: dict[IntEnum, int]) -> Input:
    """Make one lookup input from values that the game wrote with `put`: divide each by its unit, and add.

    The game's values run up to 127, so the units bring them within a lookup input's 0 to 15.
    """

    def total(observation: Rows) -> Lanes:
        # Lanes have no division, so multiply by 256 / unit, rounded up, and shift. That is exact if the unit
        # is a power of two. For a unit of 3 or 6, it is exact for any value below 128.
        return clipped(
            reduce(
                add, ((_context(observation, each) * -(-256 // unit)) >> 8 for each, unit in units.items())
            )
        )

    total.__name__ = "+".join(f"{each.name}/{unit}" for each, unit in units.items())
    return total


def as_facts(*flags: IntEnum) -> Input:
    """Make an input from up to four yes-or-no facts that the game wrote with `put`."""

    def joined(observation: Rows) -> Lanes:
        return facts(_context(observation, each) != 0 for each in flags)

    joined.__name__ = "|".join(each.name for each in flags)
    return joined


@dataclass(frozen=True)
class HandValueFeatures(LookupFeatures):
    """A lookup network's `StepFeatures`, for a choice among numbered moves, such as bids."""

    slots = SIDE_SLOTS

    @cached_property
    def evaluator(self) -> int:
        return EVALUATOR_PROTOTYPE.address(_evaluator_for(self), str(self.input_names))


def hand_value_features(
    name: str, own: Iterable[Input], holding: Iterable[Input], width: int
) -> HandValueFeatures:
    """Return a feature set for a bid or a call, whose network has `width` hidden units by default.

    `own` are the game's inputs about the seat. `holding` are the inputs about one suit, which are given for
    the suit being scored and also for trumps.
    """
    holding = tuple(holding)
    trumps = (_of_trumps(each) for each in holding if each is not suit_facts)
    return HandValueFeatures(name, (*trumps, side_honours, shortness, *own), holding, width)


def _evaluator_for(features: HandValueFeatures) -> Callable[..., None]:
    seat_inputs, suit_inputs = len(features.seat), len(features.suit)

    @by_register
    def encode(observation: Rows, work: Rows) -> None:
        write_inputs(work, SEAT_INPUTS, features.seat, observation)
        for slot in SIDE_SLOTS:
            write_inputs(work, SUIT_INPUTS + MOST_PAIRS * slot, features.suit, Holding(observation, slot))
        for output in range(VALUES_PER_TRUMP):
            store(work, SUIT_OUTPUT + output, 0)  # trumps add nothing of their own

    def evaluate(observation: Rows, words: Words, shape: NDArray[np.int64], work: Rows) -> None:
        encode(observation, work)
        lay_out_inputs(work, SEAT_INPUTS, seat_inputs)
        forward(work, words, shape, (seat_inputs, suit_inputs, VALUES_PER_TRUMP), 0b1110)

    return evaluate

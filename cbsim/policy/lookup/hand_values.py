"""Valuing a hand for a step with a lookup network, which scores each side suit in the light of the trumps."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property, reduce
from operator import add
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbsim.kernel.simd.lanes import Lanes, Rows, load, maximum, minimum, popcount, store
from cbsim.kernel.simd.tracing import traced
from cbsim.policy.choosers import EVALUATOR_PROTOTYPE
from cbsim.policy.lookup.features import Input, LookupFeatures, write_inputs
from cbsim.policy.lookup.inputs import clipped, facts, two_counts
from cbsim.policy.lookup.network import forward
from cbsim.policy.network import MOST_PAIRS, SEAT_INPUTS, SUIT_INPUTS, SUIT_OUTPUT, Words
from cbsim.policy.observation import OWN_HAND, SEAT_CONTEXT, SUIT_CONTEXT, VALUES_PER_TRUMP
from cbsim.rules.cards import ACE, KING
from cbsim.rules.ranking import TRUMP

SIDE_SLOTS = 1, 2, 3


class Holding(NamedTuple):
    observation: Rows
    slot: int

    @property
    def cards(self) -> Lanes:
        return load(self.observation, OWN_HAND + self.slot)


# About a suit. They go by bits, so in Euchre's trumps the top four begin with the bowers.


def top_four(holding: Holding) -> Lanes:
    return holding.cards >> 9


def next_four(holding: Holding) -> Lanes:
    return (holding.cards >> 5) & 15


def small_cards(holding: Holding) -> Lanes:
    """How many are held of the three lowest, and of the next two."""
    return two_counts(popcount(holding.cards & 0b111), popcount(holding.cards & 0b11000))


def length(holding: Holding) -> Lanes:
    return popcount(holding.cards)


def top_two_and_guards(holding: Holding) -> Lanes:
    return two_counts(holding.cards >> 11, popcount(holding.cards & (KING - 1)))


def suit_facts(holding: Holding) -> Lanes:
    """The game's two facts about the suit."""
    pair = load(holding.observation, SUIT_CONTEXT + holding.slot)
    return facts([(pair & 0xFF) != 0, pair > 0xFF])


# About the seat.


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
    """Return the input that adds up some of the game's own, each divided by its unit."""

    def total(observation: Rows) -> Lanes:
        # The factor is rounded up, which is exact for a power of two, and below 128 for a unit of 3 or 6.
        return clipped(
            reduce(
                add, ((_context(observation, each) * -(-256 // unit)) >> 8 for each, unit in units.items())
            )
        )

    total.__name__ = "+".join(f"{each.name}/{unit}" for each, unit in units.items())
    return total


def as_facts(*flags: IntEnum) -> Input:
    """Return the input that holds up to four of the game's own facts."""

    def joined(observation: Rows) -> Lanes:
        return facts(_context(observation, each) != 0 for each in flags)

    joined.__name__ = "|".join(each.name for each in flags)
    return joined


@dataclass(frozen=True)
class HandValueFeatures(LookupFeatures):
    """The `StepFeatures` of a step with numbered moves."""

    slots = SIDE_SLOTS

    @cached_property
    def evaluator(self) -> int:
        return EVALUATOR_PROTOTYPE.address(_evaluator_for(self), str(self.input_names))


def hand_value_features(
    name: str, own: Iterable[Input], holding: Iterable[Input], width: int
) -> HandValueFeatures:
    """Return a feature set, from the game's own inputs about the seat and those wanted about each holding."""
    holding = tuple(holding)
    trumps = (_of_trumps(each) for each in holding if each is not suit_facts)
    return HandValueFeatures(name, (*trumps, side_honours, shortness, *own), holding, width)


def _evaluator_for(features: HandValueFeatures) -> Callable[..., None]:
    seat_inputs, suit_inputs = len(features.seat), len(features.suit)

    @traced
    def encode(observation: Rows, work: Rows) -> None:
        write_inputs(work, SEAT_INPUTS, features.seat, observation)
        for slot in SIDE_SLOTS:
            write_inputs(work, SUIT_INPUTS + MOST_PAIRS * slot, features.suit, Holding(observation, slot))
        for output in range(VALUES_PER_TRUMP):
            store(work, SUIT_OUTPUT + output, 0)  # trumps add nothing of their own

    def evaluate(observation: Rows, words: Words, shape: NDArray[np.int64], work: Rows) -> None:
        encode(observation, work)
        forward(work, words, shape, (seat_inputs, suit_inputs, VALUES_PER_TRUMP), 0b1110)

    return evaluate

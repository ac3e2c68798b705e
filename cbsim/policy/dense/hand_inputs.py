"""The inputs of dense networks for choices before the card play, such as which card to pass.

Every such network is told the shape of the hand. A game adds inputs of its own by writing them in the
observation (see `policy/observation.py`), and names them when it calls `step_features`.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum, auto

import numpy as np
from numpy.typing import NDArray

from cbsim.kernel.simd.lanes import (
    Rows,
    bit_number,
    highest,
    load,
    lowest,
    maximum,
    minimum,
    popcount,
    splat,
    store,
)
from cbsim.kernel.simd.tracing import traced
from cbsim.policy.choosers import EVALUATOR_PROTOTYPE
from cbsim.policy.dense.network import DenseFeatures, forward
from cbsim.policy.features import BIAS, YES, put
from cbsim.policy.network import MOST_PAIRS, SEAT_INPUTS, SUIT_INPUTS, Words
from cbsim.policy.observation import GIVABLE, MOST_SEAT_CONTEXT, OWN_HAND, SEAT_CONTEXT, SUIT_CONTEXT
from cbsim.rules.cards import ACE, KING, QUEEN
from cbsim.rules.ranking import TRUMP


class HandInput(IntEnum):
    """About the seat. The game's own seat inputs follow these."""

    BIAS = 0
    TRUMPS_SHORT_OF_FOUR = auto()
    TRUMPS = auto()
    TOP_THREE_TRUMPS = auto()
    SIDE_ACES = auto()
    SIDE_KINGS = auto()
    SIDE_SHORTNESS = auto()  # cards short of three, over the side suits
    SHORTEST_SIDE_SUIT = auto()
    LONGEST_SIDE_SUIT = auto()
    NEXT_FOUR_TRUMPS = auto()


class HoldingInput(IntEnum):
    """About one suit. Ranks go by bit position, so in Pinochle's double pack "king" is the second ace."""

    HAS_ACE = 0
    HAS_KING = auto()
    HAS_QUEEN = auto()
    HAS_JACK = auto()
    HAS_TEN = auto()
    HAS_NINE = auto()
    HAS_EIGHT = auto()
    HAS_SEVEN = auto()
    SIX_AND_FIVE = auto()
    LENGTH = auto()
    IS_VOID = auto()
    AT_MOST_ONE = auto()
    AT_MOST_TWO = auto()
    AT_MOST_THREE = auto()
    AT_MOST_FOUR = auto()
    AT_MOST_FIVE = auto()


class GivingInput(IntEnum):
    """About one suit, when a card is to be given away. They follow the game's two suit inputs."""

    HIGHEST_GIVABLE = 0
    LOWEST_GIVABLE = auto()


_SEAT_CONTEXT_PAIR = len(HandInput) // 2
_SUIT_CONTEXT_PAIR = len(HoldingInput) // 2
_NEXT_FOUR = 0b1111 << 6  # the jack to the eight
_SIX_AND_FIVE = 0b11 << 3


@dataclass(frozen=True)
class DenseStepFeatures(DenseFeatures):
    """A dense network's `StepFeatures`. Build one with `step_features`."""

    slots = 0, 1, 2, 3

    @property
    def evaluator(self) -> int:
        return EVALUATOR_PROTOTYPE.address(_evaluate)


def _evaluate(observation: Rows, words: Words, shape: NDArray[np.int64], work: Rows) -> None:
    _encode_observation(observation, work)
    forward(work, words, shape, 0b1111)


def step_features(
    name: str,
    seat: Iterable[IntEnum],
    suit: Iterable[IntEnum] = (),
    *,
    gives_card: bool = False,
    width: int = 24,
) -> DenseStepFeatures:
    """Return a feature set for a bid, pass or discard, given the game's own inputs about the seat and suits.

    Set `gives_card` if the choice is of a card to give away.
    """
    seat, suit = tuple(seat), tuple(suit)
    if len(seat) % 2 or len(seat) > MOST_SEAT_CONTEXT:
        raise ValueError(f"{name} needs an even number of seat inputs, up to {MOST_SEAT_CONTEXT}")
    if len(suit) != 2 and (suit or gives_card):
        raise ValueError(f"{name} needs two suit inputs. Only a step that gives no card may have none")
    return DenseStepFeatures(
        name, (*HandInput, *seat), (*HoldingInput, *suit, *(GivingInput if gives_card else ())), width
    )


@traced
def _encode_observation(observation: Rows, work: Rows) -> None:
    """Write every input that any of these networks may have. Each reads only those it has weights for."""
    aces = kings = shortness = longest = splat(0)
    shortest = splat(13)
    for slot in range(4):
        _encode_holding(observation, work, slot)
        if slot != TRUMP:
            held = load(observation, OWN_HAND + slot)
            aces += popcount(held & ACE)
            kings += popcount(held & KING)
            shortness += maximum(3 - popcount(held), 0)
            shortest = minimum(shortest, popcount(held))
            longest = maximum(longest, popcount(held))
    row, trumps = SEAT_INPUTS, load(observation, OWN_HAND + TRUMP)
    put(work, row, HandInput.BIAS, BIAS)
    put(work, row, HandInput.TRUMPS_SHORT_OF_FOUR, 4 * maximum(4 - popcount(trumps), 0))
    put(work, row, HandInput.TRUMPS, 3 * popcount(trumps))
    put(work, row, HandInput.TOP_THREE_TRUMPS, 6 * popcount(trumps & (ACE | KING | QUEEN)))
    put(work, row, HandInput.SIDE_ACES, 6 * aces)
    put(work, row, HandInput.SIDE_KINGS, 6 * kings)
    put(work, row, HandInput.SIDE_SHORTNESS, 4 * shortness)
    put(work, row, HandInput.SHORTEST_SIDE_SUIT, 4 * shortest)
    put(work, row, HandInput.LONGEST_SIDE_SUIT, 2 * longest)
    put(work, row, HandInput.NEXT_FOUR_TRUMPS, 4 * popcount(trumps & _NEXT_FOUR))
    for pair in range(MOST_SEAT_CONTEXT // 2):
        store(work, row + _SEAT_CONTEXT_PAIR + pair, load(observation, SEAT_CONTEXT + pair))


def _encode_holding(observation: Rows, work: Rows, slot: int) -> None:
    row = SUIT_INPUTS + MOST_PAIRS * slot
    held, givable = load(observation, OWN_HAND + slot), load(observation, GIVABLE + slot)
    for below_ace in range(8):
        put(work, row, HoldingInput.HAS_ACE + below_ace, ((held & (ACE >> below_ace)) != 0) & YES)
    put(work, row, HoldingInput.SIX_AND_FIVE, 4 * popcount(held & _SIX_AND_FIVE))
    put(work, row, HoldingInput.LENGTH, 3 * popcount(held))
    for length in range(6):
        put(work, row, HoldingInput.IS_VOID + length, (popcount(held) <= length) & YES)
    store(work, row + _SUIT_CONTEXT_PAIR, load(observation, SUIT_CONTEXT + slot))
    row += _SUIT_CONTEXT_PAIR + 1
    put(work, row, GivingInput.HIGHEST_GIVABLE, (2 * bit_number(highest(givable))) & (givable != 0))
    put(work, row, GivingInput.LOWEST_GIVABLE, (2 * bit_number(lowest(givable))) & (givable != 0))

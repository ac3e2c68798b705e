"""`Style`: the few numbers by which a human-like player departs from a policy.

A style gives every legal move a chance. The same chances are used to play a deal, to weigh a guess at the
hidden hands by what was seen, and to fit a profile. This module also converts styles to the fixed point that
compiled code uses.
"""

import functools
import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbsim.kernel.layout import NOISE, RANDOM_KEY
from cbsim.kernel.simd.lanes import Lanes, Operand, Rows, halved, load, minimum, multiply_high
from cbsim.kernel.simd.tracing import traced
from cbsim.policy.network import ONE


class Style(NamedTuple):
    """One player's boldness and errors. All zeros plays exactly as the policy does.

    A noise is the temperature of a softmax over the policy's scores for its moves.
    """

    # Before the play.
    bold: float = 0  # the tricks that it adds to its hand's value
    call_by_rule: float = 0  # the share of that value that comes from `basic`'s count, and not a network's
    call_noise: float = 0  # for a bid of tricks, this is the variance of the bid
    # In the play.
    play_by_rule: float = 0  # the chance that it plays `basic`'s card
    play_noise: float = 0  # in stakes; a game's stake is about what one card is worth in its points
    slip: float = 0  # the chance that it plays any legal card
    # The chance that it picks at random among equivalent cards, such as a king and queen held together. That
    # changes no trick, so it matters only when reading the play.
    any_equal: float = 0
    # 1 if the other numbers are trusted to account for its cards, so that those are read as closely as a
    # named level's. This too matters only in reading. It is not fitted, and a profile does not store it.
    predictable: float = 0


EXACT = Style()
FITTED_FIELDS = Style._fields[:-1]  # all but `predictable`
BOLDEST = 3

StyleTable = NDArray[np.int16]  # [style, column], in fixed point. A noise is stored as its `sharpness`
BOLD, CALL_BY_RULE, CALL_SHARPNESS, PLAY_BY_RULE, PLAY_SHARPNESS, SLIP, ANY_EQUAL, PREDICTABLE = range(
    len(EXACT)
)
ALWAYS = 0x7FFF  # a chance of 1
SIXTEENTHS = 16  # the unit of CALL_BY_RULE
NO_NOISE = 0x7FFF  # as a sharpness

_TOP_WEIGHT = 2047  # so that sixteen weights add up within a lane
_WIDEST_GAP = 8 * ONE - 1
_HALVING_BITS = 5


def sharpness(noise: float) -> int:
    """Convert a softmax temperature to its inverse, in the fixed point that `softmax_weight` takes."""
    if not noise:
        return NO_NOISE
    # `softmax_weight` shifts a gap up by 3 bits, and `multiply_high` then shifts the product down by 16.
    return min(round(2 ** (16 - 3 + _HALVING_BITS) / ONE / math.log(2) / noise), NO_NOISE - 1)


@functools.lru_cache(64)
def style_table(styles: tuple[Style, ...]) -> StyleTable:
    rows = [
        (
            round(style.bold * ONE),
            round(style.call_by_rule * SIXTEENTHS),
            sharpness(style.call_noise),
            round(style.play_by_rule * ALWAYS),
            sharpness(style.play_noise),
            round(style.slip * ALWAYS),
            round(style.any_equal * ALWAYS),
            round(style.predictable),
        )
        for style in styles
    ]
    return np.array(rows, np.int16)


@traced
def softmax_weight(gap: Lanes, sharp: Lanes) -> Lanes:
    """Return about exp(-gap / temperature), out of `_TOP_WEIGHT`, for a move `gap` below the best.

    The gap is in units of `ONE`. To stay in integers, the curve is exact each time that it halves, and is a
    straight line in between.
    """
    halvings = multiply_high(minimum(gap, _WIDEST_GAP) << 3, sharp)
    whole, fraction = halvings >> _HALVING_BITS, halvings & ((1 << _HALVING_BITS) - 1)
    return halved(_TOP_WEIGHT - (fraction << (10 - _HALVING_BITS)), minimum(whole, 15))


@traced
def noise_bits(deal: Rows, number: Operand) -> Lanes:
    """Return sixteen random bits for one decision in each deal. `number` tells the decisions apart.

    They are a hash of the deal's own rows, and do not come from a generator. So every option that is tried in
    a copy of the deal meets the same errors, which makes the options' differences less noisy.
    """
    bits = load(deal, NOISE) + number * 0x9E37
    bits = (bits ^ ((bits >> 8) & 0xFF)) * 0x88B5
    bits = ((bits ^ ((bits >> 7) & 0x1FF)) + load(deal, RANDOM_KEY)) * 0xDB2D
    return bits ^ ((bits >> 9) & 0x7F)

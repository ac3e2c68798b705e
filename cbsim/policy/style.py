"""A style: the few numbers by which a player departs from a policy, and the lanes' view of them.

A style gives every legal move a chance. The same chances play a deal, weigh a world by what was seen, and fit
a profile.
"""

import functools
import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbsim.kernel.layout import LOT, NOISE
from cbsim.kernel.simd.lanes import Lanes, Rows, load, minimum, multiply_high
from cbsim.kernel.simd.tracing import traced
from cbsim.policy.network import ONE


class Style(NamedTuple):
    """Zero is no departure. A noise is a softmax's temperature over the policy's scores for its moves."""

    # Before the play.
    bold: float = 0  # it values its hand so many tricks higher
    call_by_rule: float = 0  # the share of that value which is `basic`'s count
    call_noise: float = 0  # for a bid of tricks, this is its variance
    # In the play.
    play_by_rule: float = 0  # the chance that it plays `basic`'s card
    play_noise: float = 0  # in stakes
    slip: float = 0  # the chance that it plays any legal card
    # The chance that it shows any of some equivalent cards, and not the usual one. That changes no trick, so
    # only inference heeds it.
    any_equal: float = 0


EXACT = Style()
BOLDEST = 3

StyleTable = NDArray[np.int16]  # [style, column], for compiled code
BOLD, CALL_BY_RULE, CALL_SHARPNESS, PLAY_BY_RULE, PLAY_SHARPNESS, SLIP, ANY_EQUAL = range(len(EXACT))
ALWAYS = 0x7FFF  # a chance of 1
SIXTEENTHS = 16  # the unit of CALL_BY_RULE
NO_NOISE = 0x7FFF  # as a sharpness

_TOP_WEIGHT = 2047  # so that sixteen weights add up within a lane
_WIDEST_GAP = 8 * ONE - 1
_HALVING_BITS = 5


def sharpness(noise: float) -> int:
    """Return what `softmax_weight` needs in place of a temperature."""
    if not noise:
        return NO_NOISE
    return min(round(2 ** (16 - 3 + _HALVING_BITS) / ONE / math.log(2) / noise), NO_NOISE - 1)


@functools.lru_cache(16)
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
        )
        for style in styles
    ]
    return np.array(rows, np.int16)


@traced
def softmax_weight(gap: Lanes, sharp: Lanes) -> Lanes:
    """Return the weight of a move that scores `gap` below the best, in units of `ONE`.

    It halves at even steps, and is a straight line between them.
    """
    halvings = multiply_high(minimum(gap, _WIDEST_GAP) << 3, sharp)
    whole, fraction = halvings >> _HALVING_BITS, halvings & ((1 << _HALVING_BITS) - 1)
    return (_TOP_WEIGHT - (fraction << (10 - _HALVING_BITS))) >> minimum(whole, 15)


@traced
def noise_bits(deal: Rows, number: int) -> Lanes:
    """Return a world's nth sixteen random bits.

    They are a hash of the world's own rows. So every action that is tried in it meets the same errors, in
    whichever lane it is played.
    """
    bits = load(deal, NOISE) + number * 0x9E37
    bits = (bits ^ ((bits >> 8) & 0xFF)) * 0x88B5
    bits = ((bits ^ ((bits >> 7) & 0x1FF)) + load(deal, LOT)) * 0xDB2D
    return bits ^ ((bits >> 9) & 0x7F)

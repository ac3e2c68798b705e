"""How a style picks among a network's candidates."""

from cbsim.kernel.simd.jit import inline
from cbsim.kernel.simd.lanes import (
    Lanes,
    Rows,
    any_lane,
    load,
    maximum,
    minimum,
    multiply_high,
    splat,
    store,
    where,
)
from cbsim.policy.candidates import CANDIDATE, CANDIDATES, CHOSEN, candidate_code
from cbsim.policy.network import SUIT_OUTPUT
from cbsim.policy.style import NO_NOISE, softmax_weight


@inline
def weigh_candidates(work: Rows, sharp: Lanes, weights: Rows) -> tuple[int, Lanes]:
    """Write the softmax weight of each candidate that a chooser has just scored.

    Return a bit for each row of `weights` that is written, and their sum. No lane has the others.
    """
    written, best = 0, splat(-0x4000)
    for index in range(CANDIDATES):
        exists = load(work, CANDIDATE + index) != 0
        if any_lane(exists):
            written |= 1 << index
            # Halved, so that a difference cannot overflow.
            store(weights, index, where(exists, load(work, SUIT_OUTPUT + index) >> 1, -0x4000))
            best = maximum(best, load(weights, index))
    total = splat(0)
    for index in range(CANDIDATES):
        if (written >> index) & 1:
            gap = minimum(best - load(weights, index), 0x3FFF) << 1
            store(weights, index, softmax_weight(gap, sharp) & (load(work, CANDIDATE + index) != 0))
            total += load(weights, index)
    return written, total


@inline
def noisy_choice(work: Rows, sharp: Lanes, bits: Lanes, weights: Rows) -> Lanes:
    """Return the code of a candidate drawn by its weight, or the chooser's own where there is no noise."""
    written, total = weigh_candidates(work, sharp, weights)
    draw, code = multiply_high(bits, total), splat(0)
    for index in range(CANDIDATES):
        if (written >> index) & 1:
            code = where(draw >= 0, candidate_code(work, index), code)
            draw -= load(weights, index)
    return where((sharp == NO_NOISE) | (total == 0), load(work, CHOSEN), code)

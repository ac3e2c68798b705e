"""Random numbers for the lanes: one xoshiro128++ generator to each pair of them."""

import hashlib
from typing import Any

import numpy as np
from llvmlite import ir

from cbsim.engine.deals import SUIT_SHIFT, pick
from cbsim.engine.jit import inline
from cbsim.engine.lanes import (
    Lanes,
    Operand,
    Rows,
    anywhere,
    carries,
    count,
    each,
    load,
    lowest,
    multiply_high,
    where,
)
from cbsim.engine.llvm import LANES, VECTOR, primitive, vector

STATE_ROWS = 4


def stream(*name: int | str) -> Rows:
    """The state of the stream with this name, such as (seed, "deal", block). Streams are independent."""
    state = hashlib.shake_128("/".join(map(str, name)).encode()).digest(STATE_ROWS * LANES * 2)
    return np.frombuffer(state, "<i2").astype(np.int16).reshape(STATE_ROWS, LANES)


def _xoshiro(b: Any, state: Any) -> Any:
    words = vector(32, LANES // 2)

    def constant(n: int) -> Any:
        return words([n] * (LANES // 2))

    def rotate(x: Any, n: int) -> Any:
        return b.or_(b.shl(x, constant(n)), b.lshr(x, constant(32 - n)))

    slots = [state.pointer(ir.IntType(64)(row), words) for row in range(STATE_ROWS)]
    s0, s1, s2, s3 = (b.load(slot, align=2) for slot in slots)
    output = b.add(rotate(b.add(s0, s3), 7), s0)
    s2, s3 = b.xor(s2, s0), b.xor(s3, s1)
    after = b.xor(s0, s3), b.xor(s1, s2), b.xor(s2, b.shl(s1, constant(9))), rotate(s3, 11)
    for slot, value in zip(slots, after, strict=True):
        b.store(value, slot, align=2)
    return b.bitcast(output, VECTOR)


@primitive(_xoshiro)
def random_bits(rng: Rows) -> Lanes:
    """Sixteen random bits a lane."""


@inline
def random_below(rng: Rows, limit: Operand) -> Lanes:
    """A uniform number from 0 to limit - 1, scaled from 32 random bits.

    Sixteen alone would favour some cards by up to one part in 1,300. The second sixteen can matter
    only when the first leave a fraction close to carrying, so they are drawn only then.
    """
    bits = random_bits(rng)
    draw, fraction = multiply_high(bits, limit), bits * limit
    if anywhere(carries(fraction, each(limit))):
        draw -= carries(fraction, multiply_high(random_bits(rng), limit))
    return draw


@inline
def nth_bit(bits: Lanes, nth: Lanes) -> Lanes:
    """Counting from 0 and from the lowest. It is seldom past the fourth, so strike out four at a time."""
    while True:
        for struck in range(4):
            bits &= bits + (nth > struck)
        nth -= 4
        if not anywhere(nth > 0):
            return lowest(bits)


@inline
def random_card(rows: Rows, first: int, rng: Rows) -> Lanes:
    """The code of a uniform pick from the cards in four rows, or 0 if there are none."""
    upto_0 = count(load(rows, first))
    upto_1 = upto_0 + count(load(rows, first + 1))
    upto_2 = upto_1 + count(load(rows, first + 2))
    nth = random_below(rng, upto_2 + count(load(rows, first + 3)))
    in_0, in_1, in_2 = nth < upto_0, nth < upto_1, nth < upto_2
    suit = 3 + in_0 + in_1 + in_2
    nth -= where(in_0, 0, where(in_1, upto_0, where(in_2, upto_1, upto_2)))
    cards = pick(rows, first, suit)
    return (suit << SUIT_SHIFT | nth_bit(cards, nth)) & (cards != 0)

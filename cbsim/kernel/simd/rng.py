"""Seeded random numbers for vectors. Each pair of lanes shares one 32-bit xoshiro128++ generator."""

import hashlib
import math
from typing import Any

import numpy as np
from llvmlite import ir
from numpy.typing import NDArray

from cbsim.kernel.simd.jit import inline, stage
from cbsim.kernel.simd.lanes import Lanes, Operand, Rows, any_lane, carries, multiply_high, splat, store
from cbsim.kernel.simd.llvm import LANES, VECTOR, vector_type
from cbsim.kernel.simd.tracing import primitive

Rng = Rows  # the generators' state, which drawing changes in place
RNG_ROWS = 4


def rng_stream(*name: int | str) -> Rng:
    """Return a generator seeded by a hash of its name, such as (seed, "deal", block).

    Different names give independent streams, so a result does not depend on which thread draws it, or when.
    """
    state = hashlib.shake_128("/".join(map(str, name)).encode()).digest(RNG_ROWS * LANES * 2)
    return np.frombuffer(state, "<i2").astype(np.int16).reshape(RNG_ROWS, LANES)


def _xoshiro(b: Any, state: Any) -> Any:
    words = vector_type(32, LANES // 2)

    def constant(n: int) -> Any:
        return words([n] * (LANES // 2))

    def rotate(x: Any, n: int) -> Any:
        return b.or_(b.shl(x, constant(n)), b.lshr(x, constant(32 - n)))

    slots = [state.pointer(ir.IntType(64)(row), words) for row in range(RNG_ROWS)]
    s0, s1, s2, s3 = (b.load(slot, align=2) for slot in slots)
    output = b.add(rotate(b.add(s0, s3), 7), s0)
    s2, s3 = b.xor(s2, s0), b.xor(s3, s1)
    after = b.xor(s0, s3), b.xor(s1, s2), b.xor(s2, b.shl(s1, constant(9))), rotate(s3, 11)
    for slot, value in zip(slots, after, strict=True):
        b.store(value, slot, align=2)
    return b.bitcast(output, VECTOR)


@primitive(_xoshiro)
def random_bits(rng: Rng) -> Lanes:
    """Return sixteen random bits in each lane."""


@inline
def random_below(rng: Rng, limit: Operand) -> Lanes:
    """Return a uniform number from 0 to limit - 1, scaled from 32 random bits.

    Sixteen alone would favour some cards by up to one part in 1,300. The second sixteen can matter
    only when the first leave a fraction close to carrying, so they are drawn only then.
    """
    bits = random_bits(rng)
    draw = multiply_high(bits, limit)
    fraction = bits * limit
    if any_lane(carries(fraction, splat(limit))):
        draw -= carries(fraction, multiply_high(random_bits(rng), limit))
    return draw


def random_words(rng: Rng, number: int) -> NDArray[np.int16]:
    """Return an array of this many random 16-bit numbers, for Python code."""
    words = np.empty((math.ceil(number / LANES), LANES), np.int16)
    _fill(words, rng)
    return words.reshape(-1)[:number]


def random_fractions(rng: Rng, number: int) -> NDArray[np.float64]:
    """Return an array of this many random numbers between 0 and 1, for Python code."""
    return (random_words(rng, number) + 32768.5) / 65536


@stage
def _fill(words: Rows, rng: Rng) -> None:
    for row in range(len(words)):
        store(words, row, random_bits(rng))

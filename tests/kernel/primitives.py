"""Checks each primitive whose code depends on the CPU against NumPy. `test_cpus.py` runs it on each CPU."""

import numpy as np

from cbsim.kernel.simd.jit import stage
from cbsim.kernel.simd.lanes import Rows, bit_at, halved, load, look_up, multiply_high, popcount, store
from cbsim.kernel.simd.llvm import LANES, TABLE_SIZE
from cbsim.kernel.simd.tracing import by_register
from cbsim.policy.lookup.network import add_weights, as_input, hidden_pair
from cbsim.policy.network import cpu_multiplies_pairs, dot_pair, pair_words
from tests.kernel.test_packing import check_packing

ROWS = 2**16 // LANES  # enough for every 16-bit number


@by_register
def _shift(values: Rows, indices: Rows, bits: Rows, halves: Rows, row: int) -> None:
    store(bits, row, bit_at(load(indices, row)))
    store(halves, row, halved(load(values, row) & 0x7FFF, load(indices, row)))


@stage
def _run(x, y, pairs, indices, dense_words, lookup_words, out):
    for row in range(len(x)):
        store(out[0], row, popcount(load(x, row)))
        store(out[1], row, multiply_high(load(x, row), load(y, row)))
        store(out[2], row, dot_pair(load(pairs, row), dense_words, row & ~3, row & 3))
        sums = load(x, row) & 0
        for _ in range(2):  # twice, so that large weights saturate
            sums = add_weights(sums, as_input(load(indices, row)), lookup_words, 8 * row)
        store(out[3], row, hidden_pair(sums))
        _shift(x, indices, out[4], out[5], row)
        store(out[6], row, look_up(y, load(x, row) & 0x7FFF))


def check_primitives():
    rng, shape = np.random.default_rng(0), (ROWS, LANES)
    x, y = (rng.permutation(2**16).astype(np.uint16).reshape(shape) for _ in range(2))
    first, second = rng.integers(0, 128, (2, *shape))
    weights = rng.integers(-127, 128, (2, ROWS), np.int8)  # [input, unit], with a unit for each row
    indices = rng.integers(0, TABLE_SIZE, shape, np.int16)
    tables = rng.integers(-127, 128, (ROWS, 2, TABLE_SIZE), np.int8)  # two units for each row
    out = np.zeros((7, *shape), np.int16)
    _run(
        x.view(np.int16),
        y.view(np.int16),
        (first + 256 * second).astype(np.int16),
        indices,
        pair_words(weights, cpu_multiplies_pairs()),
        tables.ravel().view(np.int32),
        out,
    )
    units = (2 * np.take_along_axis(tables, indices[:, None], axis=2).astype(int)).clip(0, 127)
    np.testing.assert_array_equal(out[0], np.bitwise_count(x), "popcount")
    np.testing.assert_array_equal(out[1].view(np.uint16), (x.astype(int) * y) >> 16, "multiply_high")
    np.testing.assert_array_equal(
        out[2], first * weights[0, :, None] + second * weights[1, :, None], "dot_pair"
    )
    np.testing.assert_array_equal(out[3], units[:, 0] + 256 * units[:, 1], "add_weights")
    np.testing.assert_array_equal(out[4].view(np.uint16), 1 << indices.astype(int), "bit_at")
    np.testing.assert_array_equal(out[5], (x & 0x7FFF) >> indices, "halved")
    np.testing.assert_array_equal(out[6].view(np.uint16), y.take(x & 0x7FFF), "look_up")
    check_packing(rng.random((5, LANES)) < 0.4)

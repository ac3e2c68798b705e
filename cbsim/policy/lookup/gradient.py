"""Backpropagation through a lookup network, for training.

The work is adding up many short rows of weights, picked by the inputs. NumPy is slow at that, so it is
compiled.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numpy.typing import NDArray

from cbsim.kernel.simd.jit import inline, stage
from cbsim.kernel.simd.llvm import TABLE_SIZE
from cbsim.kernel.simd.tracing import primitive
from cbsim.policy.lookup.network import UNITS_A_PASS, padded_width
from cbsim.policy.network import HIDDEN_CEILING, OUTPUTS, Float32s, Network


def lookup_gradient(
    network: Network, inputs: NDArray[np.uint8], wanted: NDArray[np.bool_], at_outputs: Float32s
) -> Network:
    """Return the gradient of the weights, given that of the outputs, as [position, suit, output].

    Only the suits that are marked in `wanted[position, suit]` are used.
    """
    width, seat_inputs = network.width, len(network.seat)
    extra_units = (0, padded_width(width) - width)
    rows = np.pad(np.concatenate([network.seat, network.suit]), [(0, 0), (0, 0), extra_units])
    output = np.pad(network.output.T.copy(), [(0, 0), extra_units])
    for_rows = np.zeros_like(rows)
    for_output = np.zeros_like(output)
    sums = np.empty((4, rows.shape[2]), np.float32)
    positions = np.flatnonzero(wanted.view(np.int32))  # those with any suit wanted: four flags make one word
    _backpropagate(
        rows, output, seat_inputs, inputs, positions, wanted, at_outputs, sums, for_rows, for_output
    )
    return Network(for_rows[:seat_inputs, :, :width], for_rows[seat_inputs:, :, :width], for_output.T[:width])


def _add_block(b: Any, target: Any, to: Any, source: Any, start: Any) -> None:
    block = ir.VectorType(ir.FloatType(), UNITS_A_PASS)
    total = target.pointer(to, block)
    b.store(b.fadd(b.load(total, align=4), b.load(source.pointer(start, block), align=4)), total, align=4)


@primitive(_add_block)
def add_block(target: Float32s, to: int, source: Float32s, start: int) -> None:
    """Add block number `start` of `source` to block `to` of `target`. A block is `UNITS_A_PASS` floats."""


@inline
def _add_row(target: Float32s, to: int, source: Float32s, row: int, blocks: int) -> None:
    for block in range(blocks):
        add_block(target, to * blocks + block, source, row * blocks + block)


# The rows of `sums`. Below, `at_x` and `for_x` both mean the gradient with respect to x.
_SEAT_SUMS, _HIDDEN, _AT_HIDDEN, _AT_SEAT_SUMS = range(4)


@stage
def _backpropagate(
    rows: Float32s,
    output: Float32s,
    seat_inputs: int,
    inputs: NDArray[np.uint8],
    positions: NDArray[np.intp],
    wanted: NDArray[np.bool_],
    at_outputs: Float32s,
    sums: Float32s,
    for_rows: Float32s,
    for_output: Float32s,
) -> None:
    width, zero, ceiling = rows.shape[2], np.float32(0), np.float32(HIDDEN_CEILING)
    blocks = width // UNITS_A_PASS
    for position in positions:
        seat = inputs[position, 0]
        for unit in range(width):
            sums[_SEAT_SUMS, unit] = sums[_AT_SEAT_SUMS, unit] = zero
        for number in range(seat_inputs):
            _add_row(sums, _SEAT_SUMS, rows, TABLE_SIZE * number + seat[number], blocks)
        for section in range(4):
            if not wanted[position, section]:
                continue
            suit = inputs[position, 1 + section]
            for unit in range(width):
                sums[_HIDDEN, unit], sums[_AT_HIDDEN, unit] = sums[_SEAT_SUMS, unit], zero
            for number in range(seat_inputs, len(rows)):
                _add_row(sums, _HIDDEN, rows, TABLE_SIZE * number + suit[number - seat_inputs], blocks)
            for index in range(OUTPUTS):
                gradient = at_outputs[position, section, index]
                for unit in range(width if gradient else 0):
                    total = sums[_HIDDEN, unit]
                    hidden = zero if total < zero else ceiling if total > ceiling else total
                    for_output[index, unit] += gradient * hidden
                    sums[_AT_HIDDEN, unit] += output[index, unit] * (gradient if hidden == total else zero)
            for number in range(seat_inputs, len(rows)):
                _add_row(for_rows, TABLE_SIZE * number + suit[number - seat_inputs], sums, _AT_HIDDEN, blocks)
            _add_row(sums, _AT_SEAT_SUMS, sums, _AT_HIDDEN, blocks)
        for number in range(seat_inputs):
            _add_row(for_rows, TABLE_SIZE * number + seat[number], sums, _AT_SEAT_SUMS, blocks)

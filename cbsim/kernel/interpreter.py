"""The interpreter that runs users' expressions and strategies, 32 deals at a time.

A *program* is a list of instructions with no jumps, which `expressions/program.py` assembles. One instruction
acts on all 32 lanes, so decoding it costs little, and a new expression needs no compile.

A program reads and writes two sets of rows: the deal's, and those of what a seat sees, which are the table
during the play and the observation before it. It works in *registers*, each of which is a row of 16-bit
lanes. Numbers that may not fit those go in *wide* registers, as 64-bit floats that hold whole numbers.
"""

import functools
from collections.abc import Callable
from enum import IntEnum, auto
from typing import Any

import numpy as np
from llvmlite import ir
from numpy.typing import NDArray

from cbsim.kernel.buffers import Buffer
from cbsim.kernel.simd.jit import Prototype, stage
from cbsim.kernel.simd.lanes import (
    Lanes,
    Rows,
    load,
    maximum,
    minimum,
    popcount,
    scratch,
    store,
    up_to,
    where,
)
from cbsim.kernel.simd.llvm import LANES, VECTOR, broadcast, call_intrinsic
from cbsim.kernel.simd.tracing import primitive

Code = NDArray[np.int64]  # [instruction, column]
Results = NDArray[np.float64]  # [result, lane], or [group, result, lane]

# An instruction's columns. It has up to three operands, and each is a register XOR a constant. Register 0
# always holds 0, so an operand can also be just a constant, or a register with its bits inverted.
OPERATION, TARGET, A, A_CONSTANT, B, B_CONSTANT, C, C_CONSTANT, COLUMNS = range(9)
REGISTERS, WIDE_REGISTERS = 512, 64
_WIDE_ROWS = 4 * WIDE_REGISTERS


class Op(IntEnum):
    """What an instruction does. Unless a comment says otherwise, it writes in the register TARGET."""

    STOP = 0
    LOAD_DEAL = auto()  # the row A_CONSTANT
    LOAD_SEEN = auto()
    STORE_DEAL = auto()  # in the row TARGET
    STORE_SEEN = auto()
    AND = auto()
    OR = auto()
    XOR = auto()
    ADD = auto()
    SUBTRACT = auto()
    MULTIPLY = auto()
    MINIMUM = auto()
    MAXIMUM = auto()
    EQUAL = auto()  # comparisons give masks
    LESS = auto()
    WHERE = auto()
    SHIFT_LEFT = auto()
    SHIFT_RIGHT = auto()
    POPCOUNT = auto()  # of the bits that both operands have
    UP_TO = auto()
    NARROW = auto()  # from a wide register
    # The rest have a wide register as their target, and all but WIDEN have them as operands too.
    WIDEN = auto()
    WIDE_CONSTANT = auto()  # A_CONSTANT
    WIDE_ADD = auto()
    WIDE_SUBTRACT = auto()
    WIDE_MULTIPLY = auto()
    WIDE_MINIMUM = auto()
    WIDE_MAXIMUM = auto()
    WIDE_DIVIDE = auto()  # rounding down
    ADD_TO_RESULT = auto()  # whose number is TARGET


_FLOATS = ir.VectorType(ir.DoubleType(), LANES)


def _load_floats(b: Any, array: Any, index: Any) -> Any:
    return b.load(array.pointer(index, _FLOATS), align=8)


def _store_floats(b: Any, array: Any, index: Any, value: Any) -> None:
    b.store(value, array.pointer(index, _FLOATS), align=8)


def _wide_operation(emit: Callable[[Any, Any, Any], Any]) -> Callable[[Rows, int, int, int], None]:
    """Return a compiled function that applies an operation to two wide registers, and writes a third."""

    def emit_whole(b: Any, wide: Any, target: Any, x: Any, y: Any) -> None:
        _store_floats(b, wide, target, emit(b, _load_floats(b, wide, x), _load_floats(b, wide, y)))

    @primitive(emit_whole)
    def apply(wide: Rows, target: int, x: int, y: int) -> None: ...

    return apply


_wide_add = _wide_operation(ir.IRBuilder.fadd)
_wide_subtract = _wide_operation(ir.IRBuilder.fsub)
_wide_multiply = _wide_operation(ir.IRBuilder.fmul)
_wide_minimum = _wide_operation(lambda b, x, y: b.select(b.fcmp_ordered("<", x, y), x, y))
_wide_maximum = _wide_operation(lambda b, x, y: b.select(b.fcmp_ordered(">", x, y), x, y))
_wide_divide = _wide_operation(
    lambda b, x, y: call_intrinsic(b, f"llvm.floor.v{LANES}f64", _FLOATS, b.fdiv(x, y))
)


@primitive(lambda b, wide, target, value: _store_floats(b, wide, target, b.sitofp(value, _FLOATS)))
def _widen(wide: Rows, target: int, value: Lanes) -> None: ...


@primitive(
    lambda b, wide, target, n: _store_floats(b, wide, target, broadcast(b, b.sitofp(n, _FLOATS.element)))
)
def _wide_constant(wide: Rows, target: int, number: int) -> None: ...


@primitive(lambda b, wide, source: b.fptosi(_load_floats(b, wide, source), VECTOR))
def _narrow(wide: Rows, source: int) -> Lanes:
    """Return a wide register's numbers in 16 bits."""


def _emit_addition(b: Any, results: Any, target: Any, wide: Any, source: Any) -> None:
    _store_floats(b, results, target, b.fadd(_load_floats(b, results, target), _load_floats(b, wide, source)))


@primitive(_emit_addition)
def _add_to_result(results: Results, target: int, wide: Rows, source: int) -> None: ...


def _interpret(code: Code, deal: Rows, seen: Rows, results: Results) -> None:
    """Run a program on one group of deals. It must end with STOP."""
    registers, wide = scratch(REGISTERS), scratch(_WIDE_ROWS)
    store(registers, 0, 0)
    number = np.uint64(0)  # unsigned, which spares numba its check for a negative index
    while True:
        op, target = code[number, OPERATION], code[number, TARGET]
        first, second = code[number, A], code[number, B]
        a = load(registers, first) ^ code[number, A_CONSTANT]
        b = load(registers, second) ^ code[number, B_CONSTANT]
        if op == Op.STOP:
            return
        if op == Op.LOAD_DEAL:
            store(registers, target, load(deal, code[number, A_CONSTANT]))
        elif op == Op.LOAD_SEEN:
            store(registers, target, load(seen, code[number, A_CONSTANT]))
        elif op == Op.STORE_DEAL:
            store(deal, target, a)
        elif op == Op.STORE_SEEN:
            store(seen, target, a)
        elif op == Op.AND:
            store(registers, target, a & b)
        elif op == Op.OR:
            store(registers, target, a | b)
        elif op == Op.XOR:
            store(registers, target, a ^ b)
        elif op == Op.ADD:
            store(registers, target, a + b)
        elif op == Op.SUBTRACT:
            store(registers, target, a - b)
        elif op == Op.MULTIPLY:
            store(registers, target, a * b)
        elif op == Op.MINIMUM:
            store(registers, target, minimum(a, b))
        elif op == Op.MAXIMUM:
            store(registers, target, maximum(a, b))
        elif op == Op.EQUAL:
            store(registers, target, a == b)
        elif op == Op.LESS:
            store(registers, target, a < b)
        elif op == Op.WHERE:
            store(registers, target, where(a, b, load(registers, code[number, C]) ^ code[number, C_CONSTANT]))
        elif op == Op.SHIFT_LEFT:
            store(registers, target, a << (b & 15))
        elif op == Op.SHIFT_RIGHT:
            store(registers, target, a >> (b & 15))
        elif op == Op.POPCOUNT:
            store(registers, target, popcount(a & b))
        elif op == Op.UP_TO:
            store(registers, target, up_to(a))
        elif op == Op.NARROW:
            store(registers, target, _narrow(wide, first))
        elif op == Op.WIDEN:
            _widen(wide, target, a)
        elif op == Op.WIDE_CONSTANT:
            _wide_constant(wide, target, code[number, A_CONSTANT])
        elif op == Op.WIDE_ADD:
            _wide_add(wide, target, first, second)
        elif op == Op.WIDE_SUBTRACT:
            _wide_subtract(wide, target, first, second)
        elif op == Op.WIDE_MULTIPLY:
            _wide_multiply(wide, target, first, second)
        elif op == Op.WIDE_MINIMUM:
            _wide_minimum(wide, target, first, second)
        elif op == Op.WIDE_MAXIMUM:
            _wide_maximum(wide, target, first, second)
        elif op == Op.WIDE_DIVIDE:
            _wide_divide(wide, target, first, second)
        elif op == Op.ADD_TO_RESULT:
            _add_to_result(results, target, wide, first)
        number += np.uint64(1)


NO_RESULTS = np.zeros((0, LANES))
_EXAMPLE_ROWS = np.zeros((2, 2), np.int16)
_PROTOTYPE = Prototype(np.zeros((2, 2), np.int64), _EXAMPLE_ROWS, _EXAMPLE_ROWS, NO_RESULTS)
# Stages call the interpreter by its address, so it is compiled once, and only if a run has a program.
call_interpreter = _PROTOTYPE.call


@functools.cache
def interpreter_address() -> int:
    return _PROTOTYPE.address(_interpret)


def run_program(code: Code, deals: Buffer, seen: Buffer | None = None, results: Results = NO_RESULTS) -> None:
    """Run a program on every deal.

    It adds to `results`, which either has a part for each group, or is one [result, lane] for them all.
    """
    by_group = results if results.ndim == 3 else results[None]
    _run_on_groups(interpreter_address(), code, deals, deals if seen is None else seen, by_group)


@stage
def _run_on_groups(interpreter: int, code: Code, deals: Buffer, seen: Buffer, results: Results) -> None:
    for group in range(len(deals)):
        call_interpreter(
            interpreter, code, deals[group], seen[group], results[group if len(results) > 1 else 0]
        )

"""`Lanes`: 32 signed 16-bit ints, one for each of 32 deals, with the operators of a plain int.

A comparison gives a mask: all ones (-1) in the lanes where it holds, and 0 in the others. `>>` keeps
the sign. All of this exists only inside compiled code.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

from cbsim.engine.llvm import (
    LANES,
    VECTOR,
    call,
    cpu_has,
    define_operator,
    multiply_pairs,
    primitive,
    stack_rows,
    vector,
    x86,
)

Rows = NDArray[np.int16]


class Lanes:
    def _operator(self, other: "Lanes | int") -> "Lanes": ...
    def __invert__(self) -> "Lanes": ...
    def __neg__(self) -> "Lanes": ...

    __and__ = __rand__ = __or__ = __ror__ = __xor__ = __rxor__ = _operator
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = _operator
    __lshift__ = __rlshift__ = __rshift__ = __lt__ = __le__ = __gt__ = __ge__ = _operator
    __eq__ = __ne__ = _operator  # type: ignore[assignment]


Operand = Lanes | int


def _comparison(test: str) -> Callable[[Any, Any, Any], Any]:
    return lambda b, x, y: b.sext(b.icmp_signed(test, x, y), VECTOR)


for _name, _emit in {
    "and": ir.IRBuilder.and_,
    "or": ir.IRBuilder.or_,
    "xor": ir.IRBuilder.xor,
    "add": ir.IRBuilder.add,
    "sub": ir.IRBuilder.sub,
    "mul": ir.IRBuilder.mul,
    "lshift": ir.IRBuilder.shl,
    "rshift": ir.IRBuilder.ashr,
}.items():
    define_operator(getattr(operator, f"__{_name}__"), _emit)
    define_operator(getattr(operator, f"__i{_name}__"), _emit)
for _name, _test in {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}.items():
    define_operator(getattr(operator, _name), _comparison(_test))
define_operator(operator.invert, lambda b, x: b.xor(x, VECTOR([-1] * LANES)), operands=1)
define_operator(operator.neg, lambda b, x: b.sub(VECTOR(None), x), operands=1)


def _flags(b: Any, mask: Any) -> Any:
    return b.icmp_signed("<", mask, VECTOR(None))


def _named(name: str) -> Callable[..., Any]:
    return lambda b, *operands: call(b, f"llvm.{name}.v{LANES}i16", VECTOR, *operands)


def _multiply_high(b: Any, x: Any, y: Any) -> Any:
    # LLVM finds this instruction by itself only when nothing is hoisted out of the pattern below.
    wide, names = vector(32), {"avx512bw": "avx512.pmulhu.w.512", "avx2": "avx2.pmulhu.w"}
    return x86(b, names, 16, x, y) or b.trunc(
        b.lshr(b.mul(b.zext(x, wide), b.zext(y, wide)), wide([16] * LANES)), VECTOR
    )


def _total(b: Any, x: Any) -> Any:
    wide_sum = call(b, f"llvm.vector.reduce.add.v{LANES}i32", ir.IntType(32), b.sext(x, vector(32)))
    return b.sext(wide_sum, ir.IntType(64))


def _count(b: Any, cards: Any) -> Any:
    # Short of an instruction for it, LLVM counts each byte and then takes three steps to add them up.
    if not cpu_has("avx512bitalg"):
        halves = vector(8, 2 * LANES)
        by_byte = b.bitcast(call(b, f"llvm.ctpop.v{2 * LANES}i8", halves, b.bitcast(cards, halves)), VECTOR)
        if summed := multiply_pairs(b, by_byte, VECTOR([0x0101] * LANES)):
            return summed
    return _named("ctpop")(b, cards)


def _up_to(b: Any, cards: Any) -> Any:
    for step in (1, 2, 4, 8):
        cards = b.or_(cards, b.lshr(cards, VECTOR([step] * LANES)))
    return cards


def _highest(b: Any, cards: Any) -> Any:
    cards = _up_to(b, cards)
    return b.xor(cards, b.lshr(cards, VECTOR([1] * LANES)))


@primitive(lambda b, value: value)
def each(value: Operand) -> Lanes:
    """The value in every lane."""


@primitive(lambda b, mask, yes, no: b.select(_flags(b, mask), yes, no))
def where(mask: Lanes, yes: Operand, no: Operand) -> Lanes: ...


@primitive(
    lambda b, mask: call(b, f"llvm.vector.reduce.or.v{LANES}i1", ir.IntType(1), _flags(b, mask)),
    types.boolean,
)
def anywhere(mask: Lanes) -> bool: ...


@primitive(_total, types.int64)
def total(value: Lanes) -> int:
    """The sum over the lanes."""


@primitive(_named("smin"))
def least(x: Operand, y: Operand) -> Lanes: ...


@primitive(_named("smax"))
def most(x: Operand, y: Operand) -> Lanes: ...


@primitive(_multiply_high)
def multiply_high(x: Lanes, y: Operand) -> Lanes:
    """The top half of the unsigned product."""


@primitive(lambda b, x, y: b.sext(b.icmp_unsigned(">", x, b.xor(y, VECTOR([-1] * LANES))), VECTOR))
def carries(x: Lanes, y: Lanes) -> Lanes:
    """Where the unsigned sum overflows."""


@primitive(_count)
def count(cards: Lanes) -> Lanes: ...


@primitive(lambda b, cards: b.and_(cards, b.sub(VECTOR(None), cards)))
def lowest(cards: Lanes) -> Lanes: ...


@primitive(_up_to)
def up_to(cards: Lanes) -> Lanes:
    """Every rank up to the highest of these cards."""


@primitive(_highest)
def highest(cards: Lanes) -> Lanes: ...


@primitive(
    lambda b, card: b.sub(
        _named("umin")(b, card, VECTOR([1] * LANES)), b.or_(b.add(card, card), VECTOR([1] * LANES))
    )
)
def above(card: Lanes) -> Lanes:
    """Every rank above one card; every rank if there is no card."""


@primitive(lambda b, cards, other: b.select(b.icmp_signed("!=", cards, VECTOR(None)), cards, other))
def prefer(cards: Lanes, otherwise: Operand) -> Lanes:
    """These cards if there are any."""


@primitive(lambda b, rows, row: b.load(rows.pointer(row), align=2), indices=(1,))
def load(rows: Rows, row: int) -> Lanes: ...


@primitive(lambda b, rows, row, value: b.store(value, rows.pointer(row), align=2), types.none, indices=(1,))
def store(rows: Rows, row: int, value: Operand) -> None: ...


# Uninitialised rows on the stack, for the life of the calling function. Their number is a constant.
scratch: Callable[[int], Rows] = intrinsic(prefer_literal=True)(stack_rows)

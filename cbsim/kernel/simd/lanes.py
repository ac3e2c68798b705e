"""`Lanes`: a vector of 32 signed 16-bit ints, one for each of 32 deals, with the operators of a plain int.

The 32 deals cannot branch apart, so code uses masks in place of `if`. A comparison gives a *mask*: all ones
(-1) in the lanes where it holds, and 0 in the others. So `value & mask` means "value if true, else 0", and
subtracting a mask adds one where it holds. `>>` keeps the sign.

Where a function here takes `cards`, each lane holds some cards of one suit as bits, with higher ranks in
higher bits. Negating one card's bit gives that rank and all above it, so `cards & -JACK` keeps the jack and
better. All of this exists only inside compiled code.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

from cbsim.kernel.simd.jit import inline
from cbsim.kernel.simd.llvm import (
    LANES,
    call_intrinsic,
    cpu_has,
    filled,
    look_up_bytes,
    multiply_pairs,
    native_instruction,
    rolled_loop,
    vector_type,
)
from cbsim.kernel.simd.tracing import Lanes as Lanes
from cbsim.kernel.simd.tracing import define_operator, primitive, stack_rows, traced

Rows = NDArray[np.int16]  # [row, lane]: each row is one `Lanes`
Operand = Lanes | int


def _negated(b: Any, x: Any) -> Any:
    return b.sub(filled(x, 0), x)


def _comparison(test: str) -> Callable[[Any, Any, Any], Any]:
    return lambda b, x, y: b.sext(b.icmp_signed(test, x, y), x.type)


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
    define_operator(_name, _emit)
for _name, _test in {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}.items():
    define_operator(_name, _comparison(_test))
define_operator("invert", lambda b, x: b.xor(x, filled(x, -1)), operands=1)
define_operator("neg", _negated, operands=1)


def _mask_bits(b: Any, mask: Any) -> Any:
    return b.icmp_signed("<", mask, filled(mask, 0))


def _lane_intrinsic(name: str) -> Callable[..., Any]:
    return lambda b, x, *others: call_intrinsic(b, f"llvm.{name}.v{x.type.count}i16", x.type, x, *others)


def _multiply_high(b: Any, x: Any, y: Any) -> Any:
    # LLVM can recognise the portable code below as this one instruction, but not once it has moved part of
    # that code out of a loop. So ask for the instruction by name.
    names = {"avx512bw": "x86.avx512.pmulhu.w.512", "avx2": "x86.avx2.pmulhu.w"}
    if native := native_instruction(b, names, (16, 16), x, y):
        return native
    wide = vector_type(32, x.type.count)
    product = b.mul(b.zext(x, wide), b.zext(y, wide))
    return b.trunc(b.lshr(product, filled(product, 16)), x.type)


def _sum_lanes(b: Any, x: Any) -> Any:
    wide_sum = call_intrinsic(
        b, f"llvm.vector.reduce.add.v{LANES}i32", ir.IntType(32), b.sext(x, vector_type(32))
    )
    return b.sext(wide_sum, ir.IntType(64))


def _popcount(b: Any, cards: Any) -> Any:
    # On a CPU with no 16-bit popcount, LLVM counts each byte and takes three instructions to add the two
    # counts. Multiplying both bytes by 1 and adding them takes one.
    if not cpu_has("avx512bitalg"):
        halves = vector_type(8, 2 * cards.type.count)
        by_byte = b.bitcast(
            call_intrinsic(b, f"llvm.ctpop.v{halves.count}i8", halves, b.bitcast(cards, halves)), cards.type
        )
        if summed := multiply_pairs(b, by_byte, filled(cards, 0x0101)):
            return summed
    return _lane_intrinsic("ctpop")(b, cards)


def _shifts_lanes_apart() -> bool:
    """Return whether the CPU can shift each lane by its own amount. x86 cannot before AVX-512."""
    return cpu_has("avx512bw") or (not cpu_has("ssse3") and not cpu_has("avx2"))


def _bit_at(b: Any, number: Any) -> Any:
    if _shifts_lanes_apart():
        return b.shl(filled(number, 1), number)
    # Each byte of a lane looks up its own half of the answer.
    powers = number.type([0x0201, 0x0804, 0x2010, -0x7FC0, 0, 0, 0, 0] * (number.type.count // 8))
    return look_up_bytes(b, powers, b.xor(b.mul(number, filled(number, 0x0101)), filled(number, 0x0800)))


def _halved(b: Any, value: Any, times: Any) -> Any:
    if _shifts_lanes_apart():
        return b.lshr(value, times)
    return _multiply_high(b, b.add(value, value), _bit_at(b, b.xor(times, filled(times, 15))))


def _up_to(b: Any, cards: Any) -> Any:
    for step in (1, 2, 4, 8):
        cards = b.or_(cards, b.lshr(cards, filled(cards, step)))
    return cards


def _highest(b: Any, cards: Any) -> Any:
    cards = _up_to(b, cards)
    return b.xor(cards, b.lshr(cards, filled(cards, 1)))


def _above(b: Any, card: Any) -> Any:
    # This is -2 * card, which has every higher bit set; or -1 where there is no card.
    ones = filled(card, 1)
    return b.sub(_lane_intrinsic("umin")(b, card, ones), b.or_(b.add(card, card), ones))


def _any_lane(b: Any, mask: Any) -> Any:
    return call_intrinsic(b, f"llvm.vector.reduce.or.v{LANES}i1", ir.IntType(1), _mask_bits(b, mask))


@primitive(lambda b, value: value)
def splat(value: Operand) -> Lanes:
    """Return the value in every lane."""


@primitive(_negated)
def mask_if(flag: bool) -> Lanes:
    """Return a mask that holds in every lane or in none."""


@primitive(lambda b, mask, yes, no: b.select(_mask_bits(b, mask), yes, no))
def where(mask: Lanes, yes: Operand, no: Operand) -> Lanes:
    """Return `yes` in the lanes where the mask holds, and `no` in the others."""


@primitive(_any_lane)
def any_lane(mask: Lanes) -> bool:
    """Return whether a mask holds in any lane. This is how code skips work that no deal needs."""


@primitive(_sum_lanes)
def sum_lanes(value: Lanes) -> int: ...


@primitive(_lane_intrinsic("smin"))
def minimum(x: Operand, y: Operand) -> Lanes: ...


@primitive(_lane_intrinsic("smax"))
def maximum(x: Operand, y: Operand) -> Lanes: ...


@primitive(_multiply_high)
def multiply_high(x: Lanes, y: Operand) -> Lanes:
    """Return the top 16 bits of the unsigned product. With random bits as `x`, that is a draw below `y`."""


@primitive(lambda b, x, y: b.sext(b.icmp_unsigned(">", x, b.xor(y, filled(y, -1))), x.type))
def carries(x: Lanes, y: Lanes) -> Lanes:
    """Return a mask of the lanes where adding the two as unsigned numbers overflows."""


@primitive(_bit_at)
def bit_at(number: Lanes) -> Lanes:
    """Return `1 << number`, for a number from 0 to 15. With AVX2 this is faster than that operator."""


@primitive(_halved)
def halved(value: Lanes, times: Lanes) -> Lanes:
    """Return `value >> times`, likewise. The value must not be negative."""


@primitive(_popcount)
def popcount(cards: Lanes) -> Lanes:
    """Return the number of set bits, which is the number of cards."""


@primitive(_lane_intrinsic("bitreverse"))
def reverse_bits(cards: Lanes) -> Lanes:
    """Reverse the order of the cards, so that the cheap `lowest` finds the highest."""


@primitive(lambda b, cards: b.and_(cards, _negated(b, cards)))
def lowest(cards: Lanes) -> Lanes:
    """Return the lowest of these cards, or 0."""


@primitive(_up_to)
def up_to(cards: Lanes) -> Lanes:
    """Return every rank up to and including the highest of these cards."""


@primitive(_highest)
def highest(cards: Lanes) -> Lanes:
    """Return the highest of these cards, or 0."""


@primitive(_above)
def above(card: Lanes) -> Lanes:
    """Return every rank above one card, or every rank if there is no card."""


@primitive(lambda b, cards, other: b.select(b.icmp_signed("!=", cards, filled(cards, 0)), cards, other))
def or_else(cards: Lanes, otherwise: Operand) -> Lanes:
    """Return these cards where there are any, as Python's `or` would."""


@traced
def bit_number(card: Lanes) -> Lanes:
    """Return the position of a card's bit, counting from 0 for the lowest rank. No card gives 16."""
    return popcount(card - 1)


@inline
def nth_bit(bits: Lanes, nth: Lanes) -> Lanes:
    """Return the nth set bit, counting from 0 at the lowest."""
    while True:  # `nth` is seldom above four, so clear four low bits between checks
        for cleared in range(4):
            bits &= bits + (nth > cleared)  # a mask is -1, and x & (x - 1) clears the lowest bit
        nth -= 4
        if not any_lane(nth > 0):
            return lowest(bits)


@primitive(lambda b, rows, row: b.load(rows.lanes(row), align=2))
def load(rows: Rows, row: int) -> Lanes: ...


@primitive(lambda b, rows, row, value: b.store(value, rows.lanes(row), align=2))
def store(rows: Rows, row: int, value: Operand) -> None: ...


@traced
def store_where(mask: Lanes, rows: Rows, row: int, value: Operand) -> None:
    """Store the value in the lanes where the mask holds, and leave the others as they are."""
    store(rows, row, where(mask, value, load(rows, row)))


def _look_up(b: Any, values: Any, indices: Any) -> Any:
    lanes = cgutils.alloca_once_value(b, indices)
    with rolled_loop(b, LANES // 4) as number:
        for lane in (b.add(b.mul(number, number.type(4)), number.type(each)) for each in range(4)):
            place = b.gep(b.bitcast(lanes, indices.type.element.as_pointer()), [lane])
            b.store(b.load(values.pointer(b.zext(b.load(place), number.type), indices.type.element)), place)
    return b.load(lanes)


@primitive(_look_up)
def look_up(values: NDArray[np.int16], index: Lanes) -> Lanes:
    """Return `values.flat[index]` for each lane. It goes lane by lane, and so is slow beside the others."""


@inline
def table_entry(table: NDArray[np.int64], row: Lanes, column: int) -> Lanes:
    """Return `table[row, column]`, where the row differs in each lane. This suits a table of a few rows."""
    value = splat(table[0, column])
    for index in range(1, len(table)):
        value = where(row == index, table[index, column], value)
    return value


# `scratch(n)` returns n uninitialised rows on the calling function's stack, and `scratch(groups, n)` returns
# n for each group. The numbers must be constants.
scratch: Callable[..., Rows] = intrinsic(prefer_literal=True)(stack_rows)

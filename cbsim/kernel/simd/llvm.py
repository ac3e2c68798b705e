"""Helpers that emit LLVM vector code, using a CPU's own instruction where LLVM would not find it.

Each such instruction has a portable fallback that gives just the same result. `tests/kernel/test_cpus.py`
checks that for every kind of CPU that the machine can run.
"""

import functools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from llvmlite import ir
from numba.core import cgutils

from cbsim.kernel.simd.cache import compile_target

# Fixed, so that a seed gives the same deals everywhere. LLVM splits the vector to fit the CPU.
LANES = 32
TABLE_SIZE = 16  # the bytes that a lookup instruction chooses among


@functools.cache
def vector_type(bits: int, length: int = LANES) -> Any:
    return ir.VectorType(ir.IntType(bits), length)


VECTOR = vector_type(16)
BYTES = vector_type(8, 2 * LANES)


@functools.cache  # llvmlite is slow to make one, and to write it out
def constant(vector: Any, *numbers: int) -> Any:
    """Return a constant vector of this type, given each of its elements or one for all."""
    return vector(list(numbers) if len(numbers) > 1 else list(numbers) * vector.count)


def filled(like: Any, number: int) -> Any:
    """Return a constant vector of the same type as another, with this number in every element."""
    return constant(like.type, number)


def shuffle(builder: Any, vector: Any, order: Iterable[int]) -> Any:
    """Emit a vector of the elements at these indices."""
    indices = list(order)
    return builder.shuffle_vector(vector, vector, constant(vector_type(32, len(indices)), *indices))


def broadcast(builder: Any, scalar: Any, length: int = LANES) -> Any:
    """Emit a vector with this scalar in every element."""
    first = builder.insert_element(constant(ir.VectorType(scalar.type, length), 0), scalar, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, constant(vector_type(32, length), 0))


def call_intrinsic(builder: Any, name: str, returns: Any, *args: Any) -> Any:
    """Emit a call to one of LLVM's intrinsics."""
    shape = ir.FunctionType(returns, [arg.type for arg in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, shape, name), args)


@contextmanager
def rolled_loop(builder: Any, times: int) -> Iterator[Any]:
    """Emit a loop that runs so many times, and that LLVM will not unroll. Give its counter."""
    word = ir.IntType(64)
    if times == 1:
        yield word(0)
        return
    before, body, after = builder.block, builder.append_basic_block(), builder.append_basic_block()
    builder.branch(body)
    builder.position_at_end(body)
    number = builder.phi(word)
    yield number
    following = builder.add(number, word(1))
    number.add_incoming(word(0), before)
    number.add_incoming(following, builder.block)
    hints = ir.MDValue(builder.module, [], name=str(len(builder.module.metadata)))
    # By LLVM's rules, a loop's list of hints begins with itself.
    hints.operands = hints, builder.module.add_metadata(["llvm.loop.unroll.disable"])
    builder.cbranch(builder.icmp_signed("<", following, word(times)), body, after).set_metadata(
        "llvm.loop", hints
    )
    builder.position_at_end(after)


def cpu_has(feature: str) -> bool:
    triple, _, features = compile_target()
    if feature == "neon":  # every 64-bit ARM has it, though not every one lists it
        return triple.startswith(("aarch64", "arm64"))
    return f"+{feature}" in features.split(",")


def register_lanes() -> int:
    """Return how many lanes fit in one of the CPU's vector registers."""
    return 32 if cpu_has("avx512bw") else 16 if cpu_has("avx2") else 8


def native_instruction(builder: Any, names: Mapping[str, str], bits: tuple[int, int], x: Any, y: Any) -> Any:
    """Emit the first of these instructions that the CPU has, or return None if it has none of them.

    `names` maps a CPU feature to an LLVM intrinsic. `bits` has the size of the elements that it takes, and of
    those that it gives. A vector that is wider than the CPU's registers gets one instruction for each.
    """
    feature = next(filter(cpu_has, names), None)
    if feature is None:
        return None
    step = register_lanes()
    takes, gives = (vector_type(size, step * 16 // size) for size in bits)
    pieces = []
    for start in range(0, x.type.count, step):
        operands = [builder.bitcast(_part(builder, each, start, step), takes) for each in (x, y)]
        pieces.append(call_intrinsic(builder, f"llvm.{names[feature]}", gives, *operands))
    return builder.bitcast(joined(builder, pieces), x.type)


def _part(builder: Any, vector: Any, start: int, length: int) -> Any:
    return vector if length == vector.type.count else shuffle(builder, vector, range(start, start + length))


def joined(builder: Any, pieces: Sequence[Any]) -> Any:
    """Emit one vector that has the elements of these, end to end."""
    if len(pieces) == 1:
        return pieces[0]
    low, high = joined(builder, pieces[: len(pieces) // 2]), joined(builder, pieces[len(pieces) // 2 :])
    length = 2 * low.type.count
    return builder.shuffle_vector(low, high, constant(vector_type(32, length), *range(length)))


PAIR_MULTIPLIES = {
    "avx512bw": "x86.avx512.pmaddubs.w.512",
    "avx2": "x86.avx2.pmadd.ub.sw",
    "ssse3": "x86.ssse3.pmadd.ub.sw.128",
}
_LOOKUPS = {
    "avx512bw": "x86.avx512.pshuf.b.512",
    "avx2": "x86.avx2.pshuf.b",
    "ssse3": "x86.ssse3.pshuf.b.128",
    "neon": "aarch64.neon.tbl1.v16i8",
}


def multiply_pairs(builder: Any, unsigned: Any, signed: Any) -> Any:
    """Treat each lane as two bytes, multiply them pairwise and add the products (x86's `pmaddubsw`).

    Return None if the CPU has no such instruction.
    """
    return native_instruction(builder, PAIR_MULTIPLIES, (8, 16), unsigned, signed)


def look_up_bytes(builder: Any, tables: Any, indices: Any) -> Any:
    """Look up bytes in tables of sixteen (x86's `pshufb`, or ARM's `tbl`).

    Both vectors are read as runs of sixteen bytes. Each index, from 0 to 15, is replaced with that entry of
    the matching run of `tables`.
    """
    if native := native_instruction(builder, _LOOKUPS, (8, 8), tables, indices):
        return native
    tables, indices = builder.bitcast(tables, BYTES), builder.bitcast(indices, BYTES)
    starts = [byte - byte % TABLE_SIZE for byte in range(BYTES.count)]
    found = BYTES(None)
    for entry in range(TABLE_SIZE):
        is_wanted = builder.icmp_unsigned("==", indices, BYTES([entry] * BYTES.count))
        found = builder.select(
            is_wanted, shuffle(builder, tables, (start + entry for start in starts)), found
        )
    return builder.bitcast(found, VECTOR)

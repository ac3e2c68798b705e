"""Teaches numba a vector type, and ties Python declarations to the LLVM code that implements them."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, models, register_model

from cbsim.simd.cache import compile_target

F = TypeVar("F", bound=Callable[..., object])
Emit = Callable[..., Any]

# Fixed, so that a seed gives the same deals everywhere. LLVM splits the vector to fit the CPU.
LANES = 32


def vector_type(bits: int, length: int = LANES) -> Any:
    return ir.VectorType(ir.IntType(bits), length)


VECTOR = vector_type(16)


class LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__("Lanes")


lanes_type = LanesType()


@register_model(LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, VECTOR)


def broadcast(builder: Any, scalar: Any, length: int = LANES) -> Any:
    """Emit a vector with this scalar in every element."""
    first = builder.insert_element(ir.VectorType(scalar.type, length)(None), scalar, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, vector_type(32, length)(None))


def call_intrinsic(builder: Any, name: str, returns: Any, *args: Any) -> Any:
    """Emit a call to one of LLVM's intrinsics."""
    shape = ir.FunctionType(returns, [arg.type for arg in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, shape, name), args)


def cpu_has(feature: str) -> bool:
    return f"+{feature}" in compile_target()[2].split(",")


def x86_instruction(builder: Any, names: Mapping[str, str], bits: int, x: Any, y: Any) -> Any:
    """Emit the widest of these instructions that the CPU has, piece by piece. Return None if it has none.

    `names` maps a CPU feature to an intrinsic that takes elements of so many bits and gives lanes.
    """
    feature = next(filter(cpu_has, names), None)
    if feature is None:
        return None
    step = {"avx512bw": 32, "avx2": 16}.get(feature, 8)

    def piece(value: Any, start: int) -> Any:
        lanes = builder.shuffle_vector(value, value, vector_type(32, step)(list(range(start, start + step))))
        return builder.bitcast(lanes, vector_type(bits, step * 16 // bits))

    pieces = [
        call_intrinsic(
            builder,
            f"llvm.x86.{names[feature]}",
            vector_type(16, step),
            piece(x, start),
            piece(y, start),
        )
        for start in range(0, LANES, step)
    ]
    while len(pieces) > 1:
        step *= 2
        joined = vector_type(32, step)(list(range(step)))
        pieces = [builder.shuffle_vector(*pieces[n : n + 2], joined) for n in range(0, len(pieces), 2)]
    return pieces[0]


def multiply_pairs(builder: Any, unsigned: Any, signed: Any) -> Any:
    """Multiply bytes, and add each lane's two products. Return None if the CPU has no such instruction."""
    names = {
        "avx512bw": "avx512.pmaddubs.w.512",
        "avx2": "avx2.pmadd.ub.sw",
        "ssse3": "ssse3.pmadd.ub.sw.128",
    }
    return x86_instruction(builder, names, 8, unsigned, signed)


class ArrayArgument:
    """An array argument, read as a run of vectors or words."""

    def __init__(self, context: Any, builder: Any, array_type: Any, value: Any) -> None:
        self._context, self._builder = context, builder
        self._array = context.make_array(array_type)(context, builder, value)

    def pointer(self, index: Any, item: Any = VECTOR) -> Any:
        builder = self._builder
        # numba's own bounds checks do not see these accesses.
        if self._context.enable_boundscheck:
            length = builder.extract_value(self._array.shape, 0)
            cgutils.do_boundscheck(self._context, builder, index, length, 0)
        return builder.gep(builder.bitcast(self._array.data, item.as_pointer()), [index])


def _lowering(emit: Emit, indices: tuple[int, ...]) -> Emit:
    """Return numba's implementation of a function: convert its arguments, and then `emit` its code."""

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        def convert(position: int, value: Any, kind: Any) -> Any:
            if isinstance(kind, types.Array):
                return ArrayArgument(context, builder, kind, value)
            if position in indices:
                return context.cast(builder, value, kind, types.int64)
            if kind == lanes_type:
                return value
            return broadcast(builder, context.cast(builder, value, kind, types.int16))

        operands = [convert(n, *pair) for n, pair in enumerate(zip(args, signature.args, strict=True))]
        result = emit(builder, *operands)
        return context.get_dummy_value() if signature.return_type == types.none else result

    return lower


def _declare(function: object, returns: Any, applies: Callable[[Any], bool]) -> None:
    """Tell numba what a function returns, for the argument types to which it `applies`."""

    class Typing(AbstractTemplate):
        key = function

        def generic(self, args: Any, keywords: Any) -> Any:
            return returns(*map(types.unliteral, args)) if applies(args) else None

    infer_global(function, types.Function(Typing))


def primitive(emit: Emit, returns: Any = lanes_type, indices: tuple[int, ...] = ()) -> Callable[[F], F]:
    """Implement the declared function with `emit(builder, *operands)`.

    Arrays arrive as `ArrayArgument`, the arguments at `indices` as 64-bit ints, and all others as vectors.
    """

    def implement(function: F) -> F:
        _declare(function, returns, lambda args: True)
        lower_builtin(function, types.VarArg(types.Any))(_lowering(emit, indices))
        return function

    return implement


def define_operator(function: object, emit: Emit, operands: int = 2) -> None:
    """Give an operator a meaning for lanes. An int operand is copied to every lane."""

    def applies(args: Any) -> bool:
        return lanes_type in args and all(isinstance(arg, LanesType | types.Integer) for arg in args)

    _declare(function, lanes_type, applies)
    pairs = [(lanes_type, lanes_type), (lanes_type, types.Integer), (types.Integer, lanes_type)]
    for kinds in pairs if operands == 2 else [(lanes_type,)]:
        lower_builtin(function, *kinds)(_lowering(emit, ()))


def stack_rows(_: Any, rows: Any) -> Any:
    """Type and implement `lanes.scratch`, as a numba intrinsic."""
    array_type = types.Array(types.int16, 2, "C")

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        from numba.np.arrayobj import populate_array

        with builder.goto_entry_block():
            memory = builder.alloca(ir.ArrayType(VECTOR, rows.literal_value))
            memory.align = 64
        array, size = context.make_array(array_type)(context, builder), ir.IntType(64)
        populate_array(
            array,
            data=builder.bitcast(memory, array.data.type),
            shape=[size(rows.literal_value), size(LANES)],
            strides=[size(2 * LANES), size(2)],
            itemsize=size(2),
            meminfo=None,
        )
        return array._getvalue()

    return (array_type(rows), lower) if isinstance(rows, types.IntegerLiteral) else None

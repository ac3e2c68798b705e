"""Tracing: compiling a Python function by running it once, on stand-in values that emit LLVM code.

This is how numba is taught the `Lanes` type. It also compiles far faster than numba does, so a helper that
need not branch on its arguments is marked `traced`, and not `inline`. Because a traced function runs as plain
Python at compile time, its loops are unrolled and it may use classes and closures.
"""

import functools
import math
import operator
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, TypeVar, cast

from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, models, register_model

from cbsim.kernel.simd.jit import declare
from cbsim.kernel.simd.llvm import (
    LANES,
    VECTOR,
    broadcast,
    constant,
    register_lanes,
    rolled_loop,
    vector_type,
)

F = TypeVar("F", bound=Callable[..., object])
Emit = Callable[..., Any]

_WORD = ir.IntType(64)
_builder: ContextVar[Any] = ContextVar("builder")
# While a `by_register` function is traced: the lanes in a register, and which register's worth is in hand.
_piece: ContextVar[tuple[int, Any] | None] = ContextVar("piece", default=None)


class _Value:
    """A stand-in for a value that will be known only when the compiled code runs."""

    def __init__(self, value: Any) -> None:
        self.value = value  # LLVM's

    def __bool__(self) -> bool:
        raise TypeError("a traced function cannot branch on its arguments. Use `where`, or make it `inline`")


class Lanes(_Value):
    """A vector of 32 16-bit ints. Its operators are only declared here, and `lanes.py` defines them."""

    def _operator(self, other: "Lanes | int") -> "Lanes": ...
    def __invert__(self) -> "Lanes": ...
    def __neg__(self) -> "Lanes": ...

    __and__ = __rand__ = __or__ = __ror__ = __xor__ = __rxor__ = _operator
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = _operator
    __lshift__ = __rlshift__ = __rshift__ = __lt__ = __le__ = __gt__ = __ge__ = _operator
    __eq__ = __ne__ = _operator  # type: ignore[assignment]


def _scalar_operator(emit: Emit, reflected: bool = False) -> Callable[[Any, Any], Any]:
    def apply(scalar: Any, other: Any) -> Any:
        if isinstance(other, Lanes):
            return NotImplemented
        operands = _as_word(scalar), _as_word(other)
        return _Scalar(emit(_builder.get(), *(operands[::-1] if reflected else operands)))

    return apply


class _Scalar(_Value):
    """An int or bool argument, with enough arithmetic to work out a row number. To compare it, `splat` it."""

    __add__ = __radd__ = _scalar_operator(ir.IRBuilder.add)
    __mul__ = __rmul__ = _scalar_operator(ir.IRBuilder.mul)
    __and__ = _scalar_operator(ir.IRBuilder.and_)
    __xor__ = _scalar_operator(ir.IRBuilder.xor)
    __rshift__ = _scalar_operator(ir.IRBuilder.ashr)
    __sub__ = _scalar_operator(ir.IRBuilder.sub)
    __rsub__ = _scalar_operator(ir.IRBuilder.sub, reflected=True)

    def __eq__(self, other: object) -> Any:
        return NotImplemented if isinstance(other, Lanes) else bool(self)


class _Array:
    """An array argument, read as a run of vectors or words."""

    def __init__(self, context: Any, builder: Any, array_type: Any, value: Any) -> None:
        self._context, self._builder = context, builder
        self._model, self._value = context.data_model_manager[array_type], value

    def _field(self, name: str) -> Any:
        return self._builder.extract_value(self._value, self._model.get_field_position(name))

    def pointer(self, index: Any, item: Any = VECTOR) -> Any:
        builder = self._builder
        # numba's own bounds checks do not see these accesses.
        if self._context.enable_boundscheck:
            items_in_all = builder.mul(self._field("nitems"), self._field("itemsize"))
            length = builder.udiv(items_in_all, _WORD(self._context.get_abi_sizeof(item)))
            # Unsigned, so that one comparison also catches a negative index.
            with builder.if_then(builder.icmp_unsigned(">=", index, length), likely=False):
                self._context.call_conv.return_user_exc(builder, IndexError, ("row is out of bounds",))
        return builder.gep(builder.bitcast(self._field("data"), item.as_pointer()), [index])

    def lanes(self, row: Any) -> Any:
        """Return a pointer to a row, or within a `by_register` function to the part of it that is in hand."""
        if (piece := _piece.get()) is None:
            return self.pointer(row)
        width, number = piece
        builder = self._builder
        return builder.gep(builder.bitcast(self.pointer(row), vector_type(16, width).as_pointer()), [number])


class _Fields:
    """A named tuple argument, whose fields are read only as they are needed."""

    def __init__(self, read: Callable[[str], Any]) -> None:
        self._read = read

    def __getattr__(self, name: str) -> Any:
        return self._read(name)


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__("Lanes")


_lanes_type = _LanesType()
_NUMBA_TYPES = {Lanes: _lanes_type, None: types.none, bool: types.boolean, int: types.int64}


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, VECTOR)


def _as_word(operand: Any) -> Any:
    return operand.value if isinstance(operand, _Scalar) else _WORD(int(operand))


def _as_vector(operand: Any) -> Any:
    if isinstance(operand, Lanes):
        return operand.value
    builder = _builder.get()
    width, _ = _piece.get() or (LANES, None)
    if not isinstance(operand, _Scalar):
        return constant(vector_type(16, width), (int(operand) + 0x8000) % 0x10000 - 0x8000)
    return broadcast(builder, builder.trunc(operand.value, VECTOR.element), width)


def _lowering(function: Callable[..., Any]) -> Emit:
    """Return the callback with which numba generates code for a call to this function, by tracing it."""

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        def wrap(value: Any, kind: Any) -> Any:
            if isinstance(kind, types.Array):
                return _Array(context, builder, kind, value)
            if isinstance(kind, types.BaseNamedTuple):
                return _Fields(
                    lambda name: wrap(
                        builder.extract_value(value, kind.fields.index(name)), kind[kind.fields.index(name)]
                    )
                )
            if kind == _lanes_type:
                return Lanes(value)
            return _Scalar(context.cast(builder, value, kind, types.int64))

        token = _builder.set(builder)
        try:
            result = function(*map(wrap, args, signature.args))
        finally:
            _builder.reset(token)
        return context.get_dummy_value() if result is None else result.value

    return lower


class _WatchedRows(set[int]):
    """Stands in for an array of rows, and collects the numbers of those that are used."""


def _dry_run(args: tuple[Any, ...]) -> Lanes:
    if isinstance(args[0], _WatchedRows):
        args[0].add(args[1])
    return Lanes(None)


def rows_read(use: Callable[[Any], object]) -> set[int]:
    """Return which rows some traced code uses, of the array that it is given. This emits no code."""
    rows, token = _WatchedRows(), _builder.set(None)
    try:
        use(rows)
    finally:
        _builder.reset(token)
    return rows


def traced(function: F) -> F:
    """Compile a helper by tracing. Only compiled code may call it, and it must return `Lanes` or nothing."""
    returns = _NUMBA_TYPES[function.__annotations__["return"]]
    declare(function, lambda args: returns)
    lower_builtin(function, types.VarArg(types.Any))(_lowering(function))
    return function


def by_register(function: F) -> F:
    """Trace a long helper as a loop that takes as many lanes at a time as fit in one of the CPU's registers.

    With AVX2 that halves the code, so that it stays in the CPU's cache of decoded instructions, and fewer
    values spill to the stack. The helper must take no `Lanes`, return nothing, and never look across the
    lanes.
    """

    @functools.wraps(function)
    def in_a_loop(*args: Any) -> None:
        if (builder := _builder.get()) is None:
            function(*args)
            return
        width = register_lanes()
        with rolled_loop(builder, LANES // width) as number:
            token = _piece.set((width, number))
            try:
                function(*args)
            finally:
                _piece.reset(token)

    return cast(F, traced(in_a_loop))


def primitive(emit: Emit) -> Callable[[F], F]:
    """Implement a function that has no body, with the LLVM code that `emit(builder, *operands)` writes.

    The function's annotations say how each operand reaches `emit`: an `int` as a 64-bit integer, an array as
    an object with a `pointer` method, and anything else as a vector.
    """

    def implement(declared: F) -> F:
        *parameters, returns = declared.__annotations__.values()

        @functools.wraps(declared)
        def apply(*args: Any) -> Any:
            if _builder.get() is None:
                return _dry_run(args)
            operands = [
                arg if isinstance(arg, _Array) else _as_word(arg) if kind is int else _as_vector(arg)
                for arg, kind in zip(args, parameters, strict=True)
            ]
            result = emit(_builder.get(), *operands)
            return None if returns is None else Lanes(result) if returns is Lanes else _Scalar(result)

        return cast(F, traced(apply))

    return implement


def define_operator(name: str, emit: Emit, operands: int = 2) -> None:
    """Give lanes the operator with this name, such as "add". An int operand is copied to every lane."""

    def apply(*args: Any) -> Lanes:
        builder = _builder.get()
        return Lanes(builder and emit(builder, *map(_as_vector, args)))

    def return_type(args: Any) -> Any:
        applies = _lanes_type in args and all(isinstance(arg, _LanesType | types.Integer) for arg in args)
        return _lanes_type if applies else None

    setattr(Lanes, f"__{name}__", apply)
    functions = [getattr(operator, f"__{name}__")]
    if in_place := getattr(operator, f"__i{name}__", None):
        setattr(Lanes, f"__r{name}__", lambda x, y: apply(y, x))
        functions.append(in_place)
    pairs = [(_lanes_type, _lanes_type), (_lanes_type, types.Integer), (types.Integer, _lanes_type)]
    for function in functions:
        declare(function, return_type)
        for kinds in pairs if operands == 2 else [(_lanes_type,)]:
            lower_builtin(function, *kinds)(_lowering(apply))


def stack_rows(_: Any, rows: Any, inner_rows: Any = None) -> Any:
    """Type and implement `lanes.scratch`, as a numba intrinsic."""
    sizes = [each for each in (rows, inner_rows) if isinstance(each, types.Integer)]
    if not all(isinstance(each, types.IntegerLiteral) for each in sizes):
        return None
    shape = [*(each.literal_value for each in sizes), LANES]
    array_type = types.Array(types.int16, len(shape), "C")

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        from numba.np.arrayobj import populate_array

        with builder.goto_entry_block():
            memory = builder.alloca(ir.ArrayType(VECTOR, math.prod(shape[:-1])))
            memory.align = 64
        array = context.make_array(array_type)(context, builder)
        populate_array(
            array,
            data=builder.bitcast(memory, array.data.type),
            shape=list(map(_WORD, shape)),
            strides=[_WORD(2 * math.prod(shape[axis + 1 :])) for axis in range(len(shape))],
            itemsize=_WORD(2),
            meminfo=None,
        )
        return array._getvalue()

    return array_type(rows, inner_rows or types.Omitted(None)), lower

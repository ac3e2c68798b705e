"""The decorators that compile cbsim's functions with numba: `stage` for entry points, `inline` for helpers.

`tracing.py` adds a third, `traced`, for helpers that do not branch. `Prototype` lets one compiled function
call another by address.

Compiled code allocates nothing, which spares it numba's reference counting. It also uses so little of Python
that most of numba's passes are left out, and it is optimised only once its helpers are linked in. That is
what keeps the first run short.
"""

import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, ClassVar, ParamSpec, TypeVar, cast

import numba
from llvmlite import binding
from numba import types
from numba.core import codegen, compiler, compiler_lock, registry, typed_passes, untyped_passes
from numba.core.llvm_bindings import create_pass_builder
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import intrinsic, lower_builtin

from cbsim.kernel.simd.cache import StageCache, compile_target
from cbsim.kernel.simd.lowering import FunctionLowering, HelperLowering, call_helper

P = ParamSpec("P")
R = TypeVar("R")

_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_PASSES = (
    untyped_passes.TranslateByteCode,
    untyped_passes.FixupArgs,
    untyped_passes.IRProcessing,
    untyped_passes.ReconstructSSA,
    typed_passes.NopythonTypeInference,
    typed_passes.PreLowerStripPhis,
)


@functools.cache
def _any_cpu_with_these_features() -> Any:
    """Return LLVM's target for optimising.

    Told the name of the CPU, LLVM would unroll loops for some, which takes long and gains nothing.
    """
    triple, _, features = compile_target()
    return binding.Target.from_triple(triple).create_target_machine(features=features)


class _Library(codegen.JITCodeLibrary):
    """A numba code library that LLVM optimises once, at the end. numba's own is optimised three times."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        builder = create_pass_builder(
            _any_cpu_with_these_features(), opt=numba.config.OPT, loop_vectorize=True
        )
        builder.getModulePassManager().run(self._final_module, builder)


class _HelperLibrary(_Library):
    """A helper's code library. It is not optimised, since it is only ever linked into one that will be."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


@contextmanager
def _jit_enabled() -> Iterator[None]:
    """Compile in spite of NUMBA_DISABLE_JIT, which is for the user's own code. Ours cannot run as Python."""
    with compiler_lock.global_compiler_lock:
        was_disabled, numba.config.DISABLE_JIT = numba.config.DISABLE_JIT, 0
        try:
            yield
        finally:
            numba.config.DISABLE_JIT = was_disabled


class _Remembering:
    """numba's typing context, with a memory, so that each `&` is not matched again with every overload."""

    _signatures: ClassVar[dict[object, Any]] = {}

    def __init__(self, context: Any) -> None:
        self._context = context

    def __getattr__(self, name: str) -> Any:
        return getattr(self._context, name)

    def resolve_function_type(self, function: Any, args: Any, keywords: Any) -> Any:
        key = function, tuple(args), tuple(dict(keywords).items())
        if key not in self._signatures:
            self._signatures[key] = self._context.resolve_function_type(function, args, keywords)
        return self._signatures[key]


class _Pipeline(compiler.CompilerBase):
    """numba's compiler, cut down to the passes in `_PASSES`."""

    def compile_extra(self, function: Callable[..., object]) -> Any:
        with _jit_enabled():  # numba compiles its own helpers, such as min and max, on the way
            return super().compile_extra(function)

    def define_pipelines(self) -> list[Any]:
        state = self.state
        state.typingctx = _Remembering(state.typingctx)
        library = _HelperLibrary if state.flags.no_compile else _Library
        state.library = library(state.targetctx.codegen(), state.func_id.func_qualname)
        state.library.enable_object_caching()
        passes = compiler.PassManager("cbsim")
        lowering = HelperLowering if state.flags.no_compile else FunctionLowering
        for each in (*_PASSES, lowering, typed_passes.NoPythonBackend):
            passes.add_pass(each, each.name())
        passes.finalize()
        return [passes]


def _compile(function: Callable[..., object], args: tuple[Any, ...], is_helper: bool) -> Any:
    """Compile a function that Python will not call."""
    target, flags = registry.cpu_target, compiler.Flags()
    target.options.parse_as_flags(flags, _OPTIONS | {"nopython": True, "no_cpython_wrapper": True})
    flags.forceinline = flags.no_compile = is_helper
    contexts = target.typing_context, target.target_context
    with compiler_lock.global_compiler_lock:
        compiled = compiler.compile_extra(
            *contexts, function, args, None, flags, {}, pipeline_class=_Pipeline
        )
        compiled.library._ensure_finalized()
    return compiled


def declare(function: object, return_type: Callable[[tuple[Any, ...]], Any]) -> None:
    """Make a function callable from compiled code, by telling numba its type.

    `return_type` is given the types of the arguments. It gives the type of the result, or None to refuse
    them.
    """

    class Typing(AbstractTemplate):
        key = function

        def generic(self, args: Any, keywords: Any) -> Any:
            plain = tuple(map(types.unliteral, args))
            returns = return_type(plain)
            return None if returns is None else returns(*plain)

    infer_global(function, types.Function(Typing))


def stage(function: Callable[P, R]) -> Callable[P, R]:
    """Compile a function for Python to call. It compiles on first use, is cached, and releases the GIL."""
    with _jit_enabled():
        dispatcher = numba.njit(nogil=True, pipeline_class=_Pipeline, **_OPTIONS)(function)
    dispatcher._cache = StageCache(function, lambda args: dispatcher._compiler.compile(args, None))
    # numba would search every installed package for its own extensions, even to load from the cache.
    dispatcher._compilation_chain_init_hook = lambda: None
    return cast(Callable[P, R], dispatcher)


def inline(function: Callable[P, R]) -> Callable[P, R]:
    """Compile a helper into each compiled function that calls it. Python cannot call it."""
    compiled = functools.cache(lambda args: _compile(function, args, is_helper=True))

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        helper = compiled(signature.args)
        context.add_linking_libs([helper.library])
        return call_helper(context, builder, helper.fndesc, args)

    declare(function, lambda args: compiled(args).signature.return_type)
    lower_builtin(function, types.VarArg(types.Any))(lower)
    return function


class Prototype:
    """The signature of a family of compiled functions that are called by address, like C function pointers.

    A stage that takes an address need not contain every function that it might call, so only those that a run
    really uses are compiled. Build a prototype from example arguments. Python then gets an address from
    `address`, and compiled code calls it with `call(address, *arguments)`. The functions return nothing.
    """

    def __init__(self, *examples: object) -> None:
        self._args = tuple(map(numba.typeof, examples))
        self._compiled: dict[Callable[..., None], Any] = {}
        self.call: Callable[..., None] = intrinsic(self._typing())

    def address(self, function: Callable[..., None], variant: str = "") -> int:
        """Compile a function, or load it from the cache, and return its address.

        Closures share a name, so `variant` must describe the values that one captures, to tell them apart in
        the cache.
        """
        with compiler_lock.global_compiler_lock:
            if function not in self._compiled:
                cache = StageCache(function, lambda _: _compile(function, self._args, is_helper=False))
                self._compiled[function] = cache.load_overload((self._args, variant))
            compiled = self._compiled[function]
            return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))

    def _typing(self) -> Callable[..., Any]:
        def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            convention = context.call_conv
            function = builder.inttoptr(
                args[0], convention.get_function_type(types.none, self._args).as_pointer()
            )
            values = [builder.extract_value(args[1], index) for index in range(len(self._args))]
            status, _ = convention.call_function(builder, function, types.none, self._args, values)
            with builder.if_then(status.is_error, likely=False):
                convention.return_status_propagate(builder, status)
            return context.get_dummy_value()

        def call(_: Any, address: Any, *args: Any) -> Any:
            return types.none(types.int64, types.StarArgTuple.from_types(self._args)), lower

        return call

"""How numba turns cbsim's functions into LLVM code, with less of the plumbing that LLVM must then remove.

numba passes each field of an array or a named tuple as an argument of its own, and keeps most variables in
memory. With the rules and the players handed down through a dozen helpers, that was half of all the code, and
so half of the wait on a first run.
"""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, compiler_machinery, lowering, typed_passes
from numba.core import ir as numba_ir


def _declare_helper(context: Any, module: Any, description: Any) -> Any:
    """Declare a helper. It returns as numba's own functions do, but takes each argument whole."""
    plain = context.call_conv.get_function_type(description.restype, ())
    shape = ir.FunctionType(
        plain.return_type, [*plain.args, *map(context.get_value_type, description.argtypes)]
    )
    function = cgutils.get_or_insert_function(module, shape, description.mangled_name)
    function.attributes.add("alwaysinline")
    return function


def call_helper(context: Any, builder: Any, description: Any, args: Any) -> Any:
    """Emit a call to a helper, and pass on any exception, such as a failed bounds check."""
    function = _declare_helper(context, builder.module, description)
    result = cgutils.alloca_once(builder, function.args[0].type.pointee)
    status = builder.call(function, [result, builder.function.args[1], *args])
    with builder.if_then(builder.icmp_signed(">", status, status.type(0)), likely=False):
        builder.ret(status)
    return context.get_returned_value(builder, description.restype, builder.load(result))


class _Lowerer(lowering.Lower):
    def _find_singly_assigned_variable(self) -> None:
        """Keep the arguments out of memory too, unless they are assigned again."""
        super()._find_singly_assigned_variable()
        assignments = [each for block in self.blocks.values() for each in block.find_insts(numba_ir.Assign)]
        names = [each.target.name for each in assignments]
        arguments = [each.target.name for each in assignments if isinstance(each.value, numba_ir.Arg)]
        self._singly_assigned_vars.update(name for name in arguments if names.count(name) == 1)


class _HelperLowerer(_Lowerer):
    def setup_function(self, description: Any) -> None:
        self.function = _declare_helper(self.context, self.module, description)
        self.entry_block = self.function.append_basic_block("entry")
        self.builder, self.call_helper = ir.IRBuilder(self.entry_block), None

    def extract_function_arguments(self) -> None:
        self.fnargs = self.call_conv.get_arguments(self.function)


@compiler_machinery.register_pass(mutates_CFG=True, analysis_only=False)
class FunctionLowering(typed_passes.NativeLowering):
    _name = "cbsim_function_lowering"
    lowering_class = _Lowerer


@compiler_machinery.register_pass(mutates_CFG=True, analysis_only=False)
class HelperLowering(typed_passes.NativeLowering):
    _name = "cbsim_helper_lowering"
    lowering_class = _HelperLowerer

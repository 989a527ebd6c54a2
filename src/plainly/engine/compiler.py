"""Has Numba optimize a kernel once, as a whole, and index arrays without a test of the sign.

Left alone, it optimizes and assembles every function twice, and again inside each caller.
"""

from types import SimpleNamespace
from typing import Any

from llvmlite.binding import Linkage, create_new_module_pass_manager
from numba import types
from numba.core import ir
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler, DefaultPassBuilder
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.typed_passes import InlineOverloads


class _Library(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_functions(self, module: Any) -> None:
        """Only shrink the code, which is optimized later as a whole."""
        module.data_layout = self._codegen._data_layout
        passes = create_new_module_pass_manager()
        passes.add_sroa_pass()
        passes.add_simplify_cfg_pass()
        passes.add_instruction_combine_pass()
        passes.add_simplify_cfg_pass()
        passes.run(module, self._codegen._pass_builder())


class _PartLibrary(_Library):
    """Code that only other kernels call: it is linked into them, and never run by itself."""

    def finalize(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, _name: str) -> int:
        return 0

    @property
    def codegen(self) -> Any:
        # There is no machine code to hand a Python environment to.
        return SimpleNamespace(set_env=lambda _name, _environment: None)


class _EntryLibrary(_Library):
    def finalize(self) -> None:
        """Link each part once, however many others call it."""
        parts = self._linking_libraries
        for part in parts:  # the list grows on the way
            if isinstance(part, _PartLibrary):
                parts += [called for called in part._linking_libraries if called not in parts]
        super().finalize()

    def _optimize_final_module(self) -> None:
        # Private functions lose their unused arguments, which are most of a tuple of arrays.
        for function in self._final_module.functions:
            if not function.is_declaration and function.linkage == Linkage.linkonce_odr:
                function.linkage = Linkage.internal
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)


def _unsigned(index: Any, written: Any) -> Any:
    """The type of an index. Only a negative constant still counts from the end."""
    if isinstance(index, types.BaseTuple):
        return types.BaseTuple.from_types(list(map(_unsigned, index, written)))
    from_the_end = isinstance(written, types.IntegerLiteral) and written.literal_value < 0
    return types.uintp if isinstance(index, types.Integer) and not from_the_end else index


@register_pass(mutates_CFG=False, analysis_only=False)
class _UnsignedIndices(FunctionPass):  # type: ignore[misc]
    """Numba tests every index for its sign, which also keeps most loops from vectorizing."""

    _name = "plainly_unsigned_indices"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for node, signature in list(state.calltypes.items()):
            is_access = isinstance(node, ir.SetItem) or getattr(node, "op", None) == "getitem"
            if is_access and isinstance(signature.args[0], types.Array):
                array, index, *value = signature.args
                index = _unsigned(index, state.typemap[node.index.name])
                del state.calltypes[node]  # the mapping refuses to replace a value
                state.calltypes[node] = signature.replace(args=(array, index, *value))
        return True


class KernelCompiler(Compiler):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        passes = DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(_UnsignedIndices, InlineOverloads)
        passes.finalize()
        return [passes]

    def compile_extra(self, function: Any) -> Any:
        is_part = self.state.flags.no_cpython_wrapper
        library = _PartLibrary if is_part else _EntryLibrary
        self.state.library = library(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(function)

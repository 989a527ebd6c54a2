"""The one way that code gets compiled.

A kernel is a plain function with annotations, which are its only signature. It releases the
GIL and never allocates: callers pass in every array, scratch space too. That spares reference
counting, which otherwise costs more than the work in a small kernel. An index that is not a
constant must not be negative.
"""

from collections.abc import Callable
from functools import cached_property, partial, update_wrapper
from typing import Any, TypeVar, cast

import numba
from numba import types

from plainly.engine.compiler import KernelCompiler
from plainly.engine.kernel_cache import load_or_compile, source_hashes
from plainly.engine.signatures import conforms, signature_of

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {
    "_nrt": False,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
    "no_rewrites": True,
    "pipeline_class": KernelCompiler,
}


class Kernel(partial[Any]):
    """Compiles on first use: as an entry point for Python, or as a part of another kernel.

    It is a `partial` of its entry point, so that a call runs no Python code.
    """

    def __init__(self, function: Callable[..., Any], *, inline: bool, nogil: bool = True) -> None:
        self._function = function
        self._inline, self._nogil = inline, nogil
        self._checked = self._check_and_run  # kept, since it is replaced while it runs
        self._call_through(self._checked)
        source_hashes(function.__code__.co_filename)
        update_wrapper(self, function, updated=())

    def compile(self) -> Any:
        """Do now what the first call would."""
        return self._compiled

    def _call_through(self, run: Callable[..., Any]) -> None:
        self.__setstate__((run, (), None, self.__dict__))  # type: ignore[attr-defined]

    def _check_and_run(self, *arguments: Any) -> Any:
        """Entry points skip Numba's dispatch, which would compile read-only arrays apart."""
        expected = self._signature.args
        if not conforms(arguments, types.Tuple(expected)):
            raise TypeError(f"{self._function.__name__} takes {expected}")
        entry_point = self._compiled.entry_point
        if not numba.config.BOUNDSCHECK:  # with bounds checks on, every call is checked
            self._call_through(entry_point)
        return entry_point(*arguments)

    @cached_property
    def _signature(self) -> Any:
        return signature_of(self._function)

    @cached_property
    def _compiled(self) -> Any:
        def compile_now() -> Any:
            dispatcher = numba.njit(nogil=self._nogil, **_OPTIONS)(self._function)
            dispatcher.compile(self._signature)
            return dispatcher.overloads[self._signature.args]

        return load_or_compile(self._function, compile_now)

    @cached_property
    def _numba_type_(self) -> Any:
        """What Numba sees when another kernel calls this one."""
        self._callee = numba.njit(
            self._signature, no_cpython_wrapper=True, forceinline=self._inline, **_OPTIONS
        )(self._function)
        return types.Dispatcher(self._callee)


def kernel(function: Function) -> Function:
    """Compile `function` when it is first called."""
    return cast(Function, Kernel(function, inline=False))


def inline_kernel(function: Function) -> Function:
    """A kernel that is copied into its callers: for small, hot ones with large arguments."""
    return cast(Function, Kernel(function, inline=True))


def brief_kernel(function: Function) -> Function:
    """An inline kernel that keeps the GIL, since winning that back costs more than its work."""
    return cast(Function, Kernel(function, inline=True, nogil=False))

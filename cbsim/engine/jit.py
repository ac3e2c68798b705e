"""The two ways in which cbsim compiles a function.

A kernel allocates nothing, which spares it numba's reference counting.
"""

from collections.abc import Callable
from typing import ParamSpec, TypeVar, cast

import numba
from numba.extending import register_jitable

from cbsim.engine.cache import KernelCache

P = ParamSpec("P")
R = TypeVar("R")

_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """A stage that Python calls: compiled on first use, cached on disk, and run without the GIL."""
    dispatcher = numba.njit(nogil=True, **_OPTIONS)(function)
    dispatcher._cache = KernelCache(function)
    return cast(Callable[P, R], dispatcher)


def inline(function: Callable[P, R]) -> Callable[P, R]:
    """A helper that only compiled code calls."""
    register_jitable(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function)
    return function

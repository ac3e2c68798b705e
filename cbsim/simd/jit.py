"""The two ways in which cbsim compiles a function.

Compiled code allocates nothing, which spares it numba's reference counting.
"""

from collections.abc import Callable
from typing import ParamSpec, TypeVar, cast

import numba
from numba.extending import register_jitable

from cbsim.simd.cache import StageCache

P = ParamSpec("P")
R = TypeVar("R")

_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def stage(function: Callable[P, R]) -> Callable[P, R]:
    """Mark a function that Python calls. It compiles on first use, is cached, and runs without the GIL."""
    dispatcher = numba.njit(nogil=True, **_OPTIONS)(function)
    dispatcher._cache = StageCache(function)
    return cast(Callable[P, R], dispatcher)


def inline(function: Callable[P, R]) -> Callable[P, R]:
    """Mark a helper that only compiled code calls."""
    register_jitable(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function)
    return function

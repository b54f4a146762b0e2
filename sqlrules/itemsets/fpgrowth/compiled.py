"""How kernels are compiled: free of the GIL, and cached on disk."""

from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

F = TypeVar("F", bound=Callable[..., Any])

Ints: TypeAlias = NDArray[np.int32]
Longs: TypeAlias = NDArray[np.int64]
Records: TypeAlias = NDArray[Any]


def kernel(function: F) -> F:
    """A function that Python calls. Numba caches it beside the source, or else in the user's cache folder."""
    try:
        return cast(F, numba.njit(function, nogil=True, cache=True, error_model="numpy"))
    except RuntimeError:  # neither place can be written, so each process compiles for itself
        return cast(F, numba.njit(function, nogil=True, error_model="numpy"))


def step(function: F) -> F:
    """A part of a kernel. Numba checks only the kernel's own file for changes, so clear __pycache__ after one."""
    return cast(F, numba.njit(function, nogil=True, error_model="numpy", no_cpython_wrapper=True, forceinline=True))

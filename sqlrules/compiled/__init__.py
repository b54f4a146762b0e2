"""Kernels: loops that Numba compiles once, and that later processes load as machine code, without importing Numba.

A kernel takes numbers, arrays and named tuples of those, and gives nothing, a number or a tuple of numbers. It runs
free of the GIL, allocates nothing and raises nothing.

The package takes a function marked with `@kernel`, and gives a callable that runs its machine code. Start reading at
`calling`.
"""

from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from sqlrules.compiled.calling import Kernel
from sqlrules.compiled.steps import bit_count, lowest_bit, prefetch, step

__all__ = [
    "Floats",
    "Ints",
    "Longs",
    "Ranks",
    "Records",
    "bit_count",
    "kernel",
    "lowest_bit",
    "prefetch",
    "signed",
    "step",
    "unsigned",
]

F = TypeVar("F", bound=Callable[..., Any])

Ints: TypeAlias = NDArray[np.int32]
Longs: TypeAlias = NDArray[np.int64]
Floats: TypeAlias = NDArray[np.float64]
Ranks: TypeAlias = NDArray[np.uint32]  # Ranks are unsigned, so that indexing with one needs no check for a negative.
Records: TypeAlias = NDArray[Any]

# Kernels use these casts to avoid extra compiling: a step is compiled anew for each type of its arguments, and each
# literal has a type of its own.
signed = cast(Callable[[Any], int], np.int64)
unsigned = cast(Callable[[Any], int], np.uint64)


def kernel(function: F) -> F:
    """Turn a function into a kernel, which Python can call. It is compiled, or loaded, on its first call."""
    return cast(F, Kernel(function))

"""How kernels are compiled: free of the GIL, and cached on disk."""

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.extending import intrinsic
from numpy.typing import NDArray

F = TypeVar("F", bound=Callable[..., Any])

Ints: TypeAlias = NDArray[np.int32]
Longs: TypeAlias = NDArray[np.int64]
Ranks: TypeAlias = NDArray[np.uint32]  # unsigned, so that using one as an index needs no check for a negative
Records: TypeAlias = NDArray[Any]

# Casts inside kernels. A step is compiled anew for each type of its arguments, and each literal is a type.
signed = cast(Callable[[Any], int], np.int64)
unsigned = cast(Callable[[Any], int], np.uint64)

_SOURCES = b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py"))))
SOURCES_DIGEST = f"{zlib.crc32(_SOURCES):08x}"

# Kernels allocate nothing, so they go without Numba's runtime, which would count references to each array in a tuple.
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "_nrt": False}


def kernel(function: F) -> F:
    """A function that Python calls. Numba caches it beside the source, or else in the user's cache folder."""
    # Numba notices changes to a kernel's own file only, and names the cache after the function.
    function.__qualname__ += f"_{SOURCES_DIGEST}"
    try:
        return cast(F, numba.njit(function, cache=True, **_OPTIONS))
    except RuntimeError:  # neither place can be written, so each process compiles for itself
        return cast(F, numba.njit(function, **_OPTIONS))


def step(function: F) -> F:
    """A part of a kernel."""
    return cast(F, numba.njit(function, no_cpython_wrapper=True, forceinline=True, **_OPTIONS))


def _bit_count(_: object, word: Any) -> Any:
    return word(word), lambda _context, builder, _signature, values: builder.ctpop(values[0])


def _prefetch(_: object, array: Any, index: Any) -> Any:
    def build(context: Any, builder: Any, _signature: object, values: Any) -> None:
        address = builder.gep(context.make_array(array)(context, builder, values[0]).data, [values[1]])
        pointer, flag = ir.IntType(8).as_pointer(), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [pointer, flag, flag, flag])
        function = builder.module.declare_intrinsic("llvm.prefetch", [pointer], kind)
        builder.call(function, [builder.bitcast(address, pointer), flag(0), flag(3), flag(1)])  # to read, soon, data

    return numba.void(array, index), build


# Two instructions of the processor that Numba has no name for.
bit_count: Callable[[int], int] = intrinsic(_bit_count)
prefetch: Callable[[NDArray[Any], int], None] = intrinsic(_prefetch)

"""How kernels are compiled: free of the GIL, and cached on disk."""

import threading
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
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
Floats: TypeAlias = NDArray[np.float64]
Ranks: TypeAlias = NDArray[np.uint32]  # unsigned, so that using one as an index needs no check for a negative
Records: TypeAlias = NDArray[Any]

# Casts inside kernels. A step is compiled anew for each type of its arguments, and each literal is a type.
signed = cast(Callable[[Any], int], np.int64)
unsigned = cast(Callable[[Any], int], np.uint64)

# Kernels allocate nothing, so they go without Numba's runtime, which would count references to each array in a tuple.
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "_nrt": False}


class Kernel:
    """A compiled function that Python calls. Numba caches it beside the source, or else in the user's cache folder."""

    def __init__(self, function: Callable[..., Any]) -> None:
        # Numba notices changes to a kernel's own file only, and names the cache after the function.
        function.__qualname__ += f"_{_digest(Path(function.__code__.co_filename).parent)}"
        self._name, self._loading = function.__qualname__, threading.Lock()
        try:
            self.compiled = numba.njit(function, cache=True, **_OPTIONS)
        except RuntimeError:  # neither place can be written, so each process compiles for itself
            self.compiled = numba.njit(function, **_OPTIONS)

    def __call__(self, *arguments: Any) -> Any:
        if not self.compiled.overloads:
            with self._loading:
                self._load(tuple(map(numba.typeof, arguments)))
        return self.compiled(*arguments)

    def _load(self, signature: tuple[Any, ...]) -> None:
        """Numba checks nothing that it has cached, and damaged machine code would crash the process."""
        for file in self._code_files():
            with suppress(OSError):  # no checksum yet, or another process is at the same work
                if file.with_suffix(".crc").read_bytes() != _checksum(file):
                    file.unlink()
        try:
            self.compiled.compile(signature)
        except Exception:  # unpickling a damaged index can raise anything
            self.compiled.recompile()  # which empties it
            self.compiled.compile(signature)
        for file in self._code_files():
            with suppress(OSError):
                recorded, checksum = file.with_suffix(".crc"), _checksum(file)
                if not recorded.exists() or recorded.read_bytes() != checksum:
                    recorded.write_bytes(checksum)

    def _code_files(self) -> list[Path]:
        folder = self.compiled.stats.cache_path
        return list(Path(folder).glob(f"*.{self._name}-*.nbc")) if folder else []


def kernel(function: F) -> F:
    return cast(F, Kernel(function))


def step(function: F) -> F:
    """A part of a kernel."""
    return cast(F, numba.njit(function, no_cpython_wrapper=True, forceinline=True, **_OPTIONS))


@cache
def _digest(folder: Path) -> str:
    """Of all that a kernel may be made of: its own package, and this module."""
    sources = b"".join(map(Path.read_bytes, [Path(__file__), *sorted(folder.glob("*.py"))]))
    return f"{zlib.crc32(sources):08x}"


def _checksum(file: Path) -> bytes:
    return zlib.crc32(file.read_bytes()).to_bytes(4)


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

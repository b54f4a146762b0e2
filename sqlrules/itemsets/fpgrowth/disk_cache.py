"""Recovering from damage to Numba's cache. Numba checks nothing, and damaged machine code would crash the process."""

import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from sqlrules.itemsets.fpgrowth.compiled import CACHED_KERNELS, SOURCES_DIGEST


def load_kernels(call_each: Callable[[], None]) -> None:
    """Have `call_each` load the kernels, compiling those whose files are damaged."""
    for file in _code_files():
        with suppress(OSError):  # no checksum yet, or another process is at the same work
            if file.with_suffix(".crc").read_bytes() != _checksum(file):
                file.unlink()
    try:
        call_each()
    except Exception:  # unpickling a damaged index can raise anything
        for kernel in CACHED_KERNELS:
            if not kernel.signatures:
                kernel.recompile()  # empties its index
        call_each()
    for file in _code_files():
        with suppress(OSError):
            recorded, checksum = file.with_suffix(".crc"), _checksum(file)
            if not recorded.exists() or recorded.read_bytes() != checksum:
                recorded.write_bytes(checksum)


def _code_files() -> Iterator[Path]:
    for folder in {kernel.stats.cache_path for kernel in CACHED_KERNELS}:
        yield from Path(folder).glob(f"*_{SOURCES_DIGEST}-*.nbc")


def _checksum(file: Path) -> bytes:
    return zlib.crc32(file.read_bytes()).to_bytes(4)

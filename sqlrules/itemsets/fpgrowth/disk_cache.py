"""Recovering from damage to Numba's cache. Numba checks nothing, and damaged machine code would crash the process."""

import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from sqlrules.itemsets.fpgrowth.compiled import SOURCES_DIGEST


def load_kernels(kernels: Sequence[Any], call_each: Callable[[], None]) -> None:
    """Have `call_each` load the kernels, compiling those whose files are damaged."""
    for file in _code_files(kernels):
        with suppress(OSError):  # no checksum yet, or another process is at the same work
            if file.with_suffix(".crc").read_bytes() != _checksum(file):
                file.unlink()
    try:
        call_each()
    except Exception:  # unpickling a damaged index can raise anything
        for kernel in kernels:
            if not kernel.signatures:
                kernel.recompile()  # empties its index
        call_each()
    for file in _code_files(kernels):
        with suppress(OSError):
            recorded, checksum = file.with_suffix(".crc"), _checksum(file)
            if not recorded.exists() or recorded.read_bytes() != checksum:
                recorded.write_bytes(checksum)


def _code_files(kernels: Sequence[Any]) -> Iterator[Path]:
    for folder in {kernel.stats.cache_path for kernel in kernels} - {None}:  # None if no cache can be written
        yield from Path(folder).glob(f"*_{SOURCES_DIGEST}-*.nbc")


def _checksum(file: Path) -> bytes:
    return zlib.crc32(file.read_bytes()).to_bytes(4)

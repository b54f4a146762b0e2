"""A compiled kernel, kept in a file and linked into the process."""

import json
import os
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple
from uuid import uuid4

from llvmlite import binding

from sqlrules.compiled import environment

_PACKAGE = Path(__file__).parent


class MachineCode(NamedTuple):
    """A kernel's compiled code, with what is needed to call it."""

    entry: str  # This is the symbol of the kernel's function.
    parameters: list[str]  # These are LLVM's types, with an address as "i64".
    returns: str  # This is the `struct` format of the returned values.
    code: bytes  # These are the bytes of an object file.

    def link(self) -> tuple[Any, int]:
        """Load the code, and return the engine that must be kept alive to hold it, and the address to call."""
        engine = binding.create_mcjit_compiler(binding.parse_assembly(""), environment.this_machine())
        engine.add_object_file(binding.ObjectFileRef.from_data(self.code))
        engine.finalize_object()
        return engine, engine.get_function_address(self.entry)


class CacheFile:
    """The file that keeps one kernel's code: in NUMBA_CACHE_DIR if set, else in the package or the user's cache."""

    def __init__(self, name: str, variant: str, source_folder: Path) -> None:
        chosen = os.environ.get("NUMBA_CACHE_DIR")
        users = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "sqlrules")
        folders = [Path(chosen)] if chosen else [_PACKAGE / "__pycache__", users]
        file_name = f"{name}-{zlib.crc32(f'{variant} {environment.description()}'.encode()):08x}.kernel"
        self._paths = [folder / file_name for folder in folders]
        self._source_digest = _digest(source_folder)

    def read(self) -> MachineCode | None:
        """Return the cached code, or None if it is missing, was made from other source, or is damaged."""
        for path in self._paths:
            with suppress(OSError):
                checksum, _, contents = path.read_bytes().partition(b"\n")
                if checksum == self._checksum(contents):
                    header, _, code = contents.partition(b"\n")
                    return MachineCode(**json.loads(header), code=code)
        return None

    def write(self, compiled: MachineCode) -> None:
        """Save the code in the first folder that can be written. If there is none, each process compiles anew."""
        header = {name: value for name, value in compiled._asdict().items() if name != "code"}
        contents = json.dumps(header).encode() + b"\n" + compiled.code
        for path in self._paths:
            with suppress(OSError):
                path.parent.mkdir(parents=True, exist_ok=True)
                draft = path.with_suffix(f".{uuid4().hex}")
                draft.write_bytes(self._checksum(contents) + b"\n" + contents)
                draft.replace(path)
                return

    def _checksum(self, contents: bytes) -> bytes:
        return b"%08x" % zlib.crc32(contents, self._source_digest)


@cache
def _digest(folder: Path) -> int:
    """Return a checksum of a kernel's source: the files in `folder`, this package, and the release's version."""
    files = [_PACKAGE.with_name("version.py"), *sorted(_PACKAGE.glob("*.py")), *sorted(folder.glob("*.py"))]
    return zlib.crc32(b"".join(map(Path.read_bytes, files)))

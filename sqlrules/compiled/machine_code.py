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
    entry: str  # the function's symbol
    parameters: list[str]  # their types in LLVM, with an address as "i64"
    returns: str  # a format of `struct`
    code: bytes  # an object file

    def link(self) -> tuple[Any, int]:
        """An engine that holds the code for as long as it lives, and the address of the entry."""
        engine = binding.create_mcjit_compiler(binding.parse_assembly(""), environment.this_machine())
        engine.add_object_file(binding.ObjectFileRef.from_data(self.code))
        engine.finalize_object()
        return engine, engine.get_function_address(self.entry)


class CacheFile:
    """Where one kernel's code is kept: beside the package, or else in the user's cache folder."""

    def __init__(self, name: str, variant: str, source_folder: Path) -> None:
        chosen = os.environ.get("NUMBA_CACHE_DIR")
        users = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "sqlrules")
        folders = [Path(chosen)] if chosen else [_PACKAGE / "__pycache__", users]
        file_name = f"{name}-{zlib.crc32(f'{variant} {environment.description()}'.encode()):08x}.kernel"
        self._paths = [folder / file_name for folder in folders]
        self._source_digest = _digest(source_folder)

    def read(self) -> MachineCode | None:
        """None if there is none, or it was made from other source, or it is damaged and would crash the process."""
        for path in self._paths:
            with suppress(OSError):
                checksum, _, contents = path.read_bytes().partition(b"\n")
                if checksum == self._checksum(contents):
                    header, _, code = contents.partition(b"\n")
                    return MachineCode(**json.loads(header), code=code)
        return None

    def write(self, compiled: MachineCode) -> None:
        """Where no folder can be written, each process compiles for itself."""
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
    """Of all that a kernel may be made of: its own package, this one, and the rest of the release."""
    files = [_PACKAGE.with_name("version.py"), *sorted(_PACKAGE.glob("*.py")), *sorted(folder.glob("*.py"))]
    return zlib.crc32(b"".join(map(Path.read_bytes, files)))

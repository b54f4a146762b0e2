"""Folders for scratch files, and the removal of those that a killed run left behind.

A run keeps a file in its folder locked. The system frees the lock however the run ends, so a folder whose lock is
free has been abandoned.
"""

import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

_NAME = re.compile(r"\.?sqlrules-[0-9a-f]{16}\.tmp")
_LOCK = "lock"


def temporary_folder() -> AbstractContextManager[Path]:
    """Make a private folder in the system's temporary folder, and remove it when the block ends."""
    return _locked_folder(Path(tempfile.gettempdir()), prefix="", mode=0o700)


def draft_folder(parent: Path) -> AbstractContextManager[Path]:
    """Make a hidden folder in `parent` for the length of a block, from which a finished file can be renamed."""
    return _locked_folder(parent, prefix=".", mode=0o777)


def remove_abandoned(parent: Path | None = None) -> None:
    """Remove the folders that killed runs left in `parent`, or else in the system's temporary folder."""
    with suppress(OSError), os.scandir(parent or tempfile.gettempdir()) as entries:
        for entry in entries:
            if _NAME.fullmatch(entry.name) and entry.is_dir(follow_symlinks=False):
                with suppress(OSError):  # The folder is in use, or is another user's.
                    _remove_unless_locked(Path(entry.path))


@contextmanager
def _locked_folder(parent: Path, prefix: str, mode: int) -> Iterator[Path]:
    remove_abandoned(parent)
    while True:
        folder = parent / f"{prefix}sqlrules-{os.urandom(8).hex()}.tmp"
        folder.mkdir(mode)
        with ExitStack() as held:
            held.callback(shutil.rmtree, folder, ignore_errors=True)
            with suppress(FileNotFoundError):
                _lock(held.enter_context((folder / _LOCK).open("ab")))
            # Another run may have removed the folder just before it was locked.
            if (folder / _LOCK).exists():
                yield folder
                return


if sys.platform == "win32":

    def _lock(file: BinaryIO) -> None:
        """An open file needs no lock, because Windows refuses to delete it."""

    def _remove_unless_locked(folder: Path) -> None:
        (folder / _LOCK).unlink()
        shutil.rmtree(folder)

else:
    import fcntl

    def _lock(file: BinaryIO) -> None:
        with suppress(OSError):  # On a file system without locks, no other run can take this lock either.
            fcntl.flock(file, fcntl.LOCK_EX)

    def _remove_unless_locked(folder: Path) -> None:
        if folder.stat().st_uid == os.geteuid():
            with (folder / _LOCK).open("ab") as file:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                shutil.rmtree(folder)

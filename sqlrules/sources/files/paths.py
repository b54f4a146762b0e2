"""Find the files that a path, a folder or a pattern names, and choose paths for scratch files."""

import glob
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatch
from pathlib import Path

from sqlrules.db.session import Session
from sqlrules.errors import SqlRulesError
from sqlrules.sources import remote
from sqlrules.sources.files.formats import is_parquet


@dataclass(frozen=True)
class FoundFiles:
    """The files that a source names, and those that were passed over."""

    files: list[Path]  # The files are sorted by path.
    description: str  # This path or pattern finds the files from any folder.
    left_out: list[Path] = field(default_factory=list)  # The user may have expected these files to be read.


def find(source: str) -> FoundFiles:
    """Return the files that a path, a folder of Parquet files or a pattern names. Raise an error if there are none."""
    if "\0" in source:
        raise SqlRulesError(f"There is no file {source!r}.")
    given = os.path.expanduser(source)
    path = Path(given).absolute()
    if os.path.isfile(given):
        return FoundFiles([path], str(path))
    if os.path.isdir(given):
        if (found := in_folder(path)).files:
            return found
        raise SqlRulesError(
            f"{path} is a folder without Parquet files. Name its files with a pattern, such as {path / '*.csv'}."
        )
    if os.path.exists(given):
        raise SqlRulesError(f"{path} is a pipe or a device, which cannot be read twice. Save it to a file first.")
    if remote.is_remote(source):
        raise remote.refusal(source)
    # Brackets are more often part of a name than of a pattern.
    for pattern in (given.replace("[", "[[]"), given):
        if (found := _matching(os.path.join(glob.escape(os.getcwd()), pattern))).files:
            return found
    raise SqlRulesError(f"There is no file {path}. Check the path.")


def in_folder(folder: Path) -> FoundFiles:
    """Find a folder's Parquet files at any depth and with any extension, except those that their writer has hidden."""
    files, left_out = [], []
    for file in sorted(_files_below(folder), key=str):
        if not any(map(_is_hidden, file.relative_to(folder).parts)) and is_parquet(file):
            files.append(file)
        elif not _is_marker(file):
            left_out.append(file)
    return FoundFiles(files, str(folder), left_out)


def literal(path: Path) -> str:
    """Escape a path for DuckDB, which reads every path as a pattern."""
    return glob.escape(str(path))


def scratch_file(session: Session) -> Path:
    """Return a new path in the session's scratch folder, without creating the file."""
    return session.scratch_folder / os.urandom(8).hex()


def _files_below(folder: Path) -> Iterator[Path]:
    """Yield the files at any depth of a folder, skipping lost+found and names that start with a dot.

    A folder that cannot be listed raises an error, because its rows would otherwise be silently missing.
    """
    for entry in folder.iterdir():
        if entry.name.startswith(".") or entry.name == "lost+found":
            continue
        if entry.is_dir():
            yield from _files_below(entry)
        elif entry.is_file():
            yield entry


def _matching(pattern: str) -> FoundFiles:
    """Find the files that a pattern matches. A hidden name matches only if the pattern spells out its underscore."""
    spelled_out = [part for part in Path(pattern).parts if part.startswith("_")]
    files, left_out = [], []
    for file in map(Path, sorted(glob.glob(pattern, recursive=True))):
        # Excel keeps a lock file, ~$name, beside each open workbook.
        if not file.is_file() or file.name.startswith("~$"):
            continue
        # A name such as _may.csv is a person's choice, and hides nothing.
        names = file.parts if file.suffix.lower() in ("", ".parquet") else file.parent.parts
        if all(any(fnmatch(name, part) for part in spelled_out) for name in names if _is_hidden(name)):
            files.append(file)
        elif not _is_marker(file):
            left_out.append(file)
    return FoundFiles(files, pattern, left_out)


def _is_hidden(name: str) -> bool:
    """Return whether a name starts with _, as Spark and Hive mark unfinished work and their own records.

    A name such as _day=1 is a partition, and is not hidden.
    """
    return name.startswith("_") and "=" not in name


def _is_marker(file: Path) -> bool:
    """Return whether a file plainly holds no rows, because it is empty or has a name like _SUCCESS or _metadata."""
    return (file.name.startswith("_") and not file.suffix) or not file.stat().st_size

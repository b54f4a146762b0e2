"""Finding the files that are meant, and making room for scratch files."""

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
    files: list[Path]  # in the order of their names
    description: str  # a path or a pattern that finds them from any folder
    left_out: list[Path] = field(default_factory=list)  # what the user may have expected among them


def find(source: str) -> FoundFiles:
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
    """The Parquet files at any depth, whatever their extension, without those that their writer has hidden."""
    files, left_out = [], []
    for file in sorted(_files_below(folder), key=str):
        if not any(map(_is_hidden, file.relative_to(folder).parts)) and is_parquet(file):
            files.append(file)
        elif not _is_marker(file):
            left_out.append(file)
    return FoundFiles(files, str(folder), left_out)


def literal(path: Path) -> str:
    """A path as DuckDB must be given it, to whom every path is a pattern."""
    return glob.escape(str(path))


def scratch_file(session: Session) -> Path:
    return session.scratch_folder / os.urandom(8).hex()


def _files_below(folder: Path) -> Iterator[Path]:
    """A folder that cannot be listed raises an error, because its rows would be missing in silence."""
    for entry in folder.iterdir():
        if entry.name.startswith(".") or entry.name == "lost+found":
            continue
        if entry.is_dir():
            yield from _files_below(entry)
        elif entry.is_file():
            yield entry


def _matching(pattern: str) -> FoundFiles:
    """The files that a pattern matches. It matches a hidden name only if it spells out the underscore."""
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
    """Spark and Hive give such names to unfinished work and to their own records. _day=1 is a partition."""
    return name.startswith("_") and "=" not in name


def _is_marker(file: Path) -> bool:
    """Whether a file plainly holds no rows, as _SUCCESS and _metadata do."""
    return (file.name.startswith("_") and not file.suffix) or not file.stat().st_size

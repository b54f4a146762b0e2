"""The file that an export or a report goes to: written whole or not at all, and never over the data."""

import glob
import os
import re
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TypeAlias

from sqlrules.db.catalog import fold
from sqlrules.db.render import snippet, sql
from sqlrules.errors import SqlRulesError, listing
from sqlrules.store.stored import Reading

FilePath: TypeAlias = str | os.PathLike[str]

_WORD = re.compile(r"'((?:[^']|'')*)'|\"((?:[^\"]|\"\")*)\"|([\w.]+)")


def checked_path(reading: Reading, path: FilePath, extensions: Collection[str]) -> Path:
    if not isinstance(path, str | os.PathLike) or "\0" in os.fsdecode(path):
        raise SqlRulesError(f"path must be the name of a file, not {path!r}.")
    target = Path(os.path.expanduser(os.fsdecode(path)))
    if target.suffix.lower() not in extensions:
        raise SqlRulesError(f"Cannot tell the format of {str(path)!r}. End the name in one of {listing(extensions)}.")
    if not target.parent.is_dir():
        raise SqlRulesError(f"The folder {target.parent} does not exist. Create it, or check the path.")
    if target.exists():
        if not target.is_file():
            raise SqlRulesError(f"{target} is not a plain file. Choose another name.")
        databases = reading.session.run(snippet("SELECT path FROM duckdb_databases() WHERE path IS NOT NULL"))
        if any(_is_file(target, name) for (name,) in databases):
            raise SqlRulesError(f"{target} is the database. Choose another name.")
        if any(_is_file(target, name) for name in _source_files(reading)):
            raise SqlRulesError(f"{target} is read by the source that was mined. Choose another name.")
    return target


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A new file that takes the place of `path` if the block ends well."""
    target = path.resolve()  # a link keeps pointing at its file
    draft = target.with_name(f".sqlrules-{os.urandom(6).hex()}.tmp")
    try:
        file = draft.open("xb")
        try:
            with file:
                if target.exists():
                    shutil.copymode(target, draft)
                yield file
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        if error.errno is None:  # Arrow passes on a query's failure in this class
            raise
        raise SqlRulesError(
            f"Cannot write {path}: {error.strerror}. Check that the folder is writable and has room, "
            "and that no program has the file open."
        ) from error


def _is_file(target: Path, name: str) -> bool:
    return os.path.exists(name) and target.samefile(name)


def _source_files(reading: Reading) -> Iterator[str]:
    """Whatever could name a file in the source: the source itself, or a word of its query or of the views behind it."""
    views = reading.session.run(sql("output/views"))
    names, unread = {reading.stored.source}, [reading.stored.source]
    while unread:
        code = unread.pop()
        names |= {
            text.replace("''", "'") or name.replace('""', '"') or bare for text, name, bare in _WORD.findall(code)
        }
        tables = {fold(part) for name in names for part in (name, *name.split("."))}
        unread += [definition for name, definition in views if fold(name) in tables]
        views = [view for view in views if fold(view[0]) not in tables]
    for name in map(os.path.expanduser, names):
        yield name
        if Path(name).suffix or os.sep in name:
            yield from glob.iglob(name, recursive=True)

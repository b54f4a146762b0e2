"""The file that an export or a report goes to: written whole or not at all, and never over the data."""

import os
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TypeAlias

from sqlrules.db.addresses import is_url, scheme_of
from sqlrules.db.render import SqlFile
from sqlrules.db.scratch_folders import draft_folder
from sqlrules.errors import SqlRulesError, listing
from sqlrules.sources.files.paths import in_folder
from sqlrules.sources.query_files import expand, files_behind
from sqlrules.store.stored import OpenResult, stored_results

SQL = SqlFile("output/export")

FilePath: TypeAlias = str | os.PathLike[str]


def checked_name(path: FilePath, extensions: Collection[str]) -> Path:
    """Return a path to write to, after checking that it is local, has one of some extensions, and has a folder."""
    if not isinstance(path, str | os.PathLike) or "\0" in os.fsdecode(path):
        raise SqlRulesError(f"path must be the name of a file, not {path!r}.")
    if is_url(name := os.fsdecode(path)):
        raise SqlRulesError(
            f"path is a URL ({scheme_of(name)}://...), and sqlrules writes only local files. Write a local file and "
            "upload it, or send the result's table there with DuckDB's COPY."
        )
    target = Path(os.path.expanduser(name))
    if target.suffix.lower() not in extensions:
        raise SqlRulesError(f"Cannot tell the format of {str(path)!r}. End the name in one of {listing(extensions)}.")
    if not target.parent.is_dir():
        raise SqlRulesError(f"The folder {target.parent} does not exist. Create it, or check the path.")
    return target


def checked_path(result: OpenResult, path: FilePath, extensions: Collection[str]) -> Path:
    """Return the path to write to, after checking its name and that it would replace no database or source."""
    target = checked_name(path, extensions)
    if target.exists():
        if not target.is_file():
            raise SqlRulesError(f"{target} is not a plain file. Choose another name.")
        if not (os.access(target, os.W_OK) and target.stat().st_mode & 0o222):
            raise SqlRulesError(f"{target} is read-only. Choose another name, or make it writable.")
        databases = result.session.run(SQL.query("database_files"))
        if any(_is_file(target, name) for (name,) in databases):
            raise SqlRulesError(f"{target} is the database. Choose another name.")
        if any(_is_file(target, name) for name in _source_files(result)):
            raise SqlRulesError(f"{target} is read by the source that was mined. Choose another name.")
    return target


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Open a new file, which takes the place of `path` only if the block ends without an error."""
    target = path.resolve()  # A symbolic link keeps pointing at its file.
    try:
        with draft_folder(target.parent) as folder:
            draft = folder / "draft"
            with draft.open("xb") as file:
                if target.exists():
                    shutil.copymode(target, draft)
                yield file
            draft.replace(target)
    except OSError as error:
        if error.errno is None:  # Arrow passes on a query's failure as an OSError.
            raise
        raise SqlRulesError(
            f"Cannot write {path}: {error.strerror}. Check that the folder is writable and has room, "
            "and that no program has the file open."
        ) from error


def _is_file(target: Path, name: str) -> bool:
    return os.path.exists(name) and target.samefile(name)


def _source_files(result: OpenResult) -> Iterator[str]:
    """Yield the files that any stored result was mined from, and those that its source would name now."""
    session = result.session
    for stored in stored_results(session):
        if stored.recorded_run:
            source = stored.run.source
            for name in [source, *stored.run.source_files, *files_behind(session, source)]:
                yield from expand(name)
            for folder in filter(os.path.isdir, stored.run.source_files):
                yield from map(str, in_folder(Path(folder)).files)

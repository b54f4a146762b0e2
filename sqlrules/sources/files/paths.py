"""Telling a file from a table, finding the files that are meant, and making room for scratch files."""

import glob
import os
import re
from pathlib import Path

from sqlrules.db.session import Session
from sqlrules.errors import SqlRulesError

_FILE_LIKE = re.compile(r"[/\\*]|\.(csv|tsv|tab|psv|txt|dat|gz|parquet|jsonl?|ndjson|xls[xmb]?|ods)$", re.IGNORECASE)


def looks_like_path(source: str) -> bool:
    return bool(_FILE_LIKE.search(source))


def find(source: str) -> tuple[list[Path], str]:
    """The files in the order of their names, and a path or pattern that finds them from any folder."""
    if "://" in source:
        raise SqlRulesError(f"{source} is not a local file. Download it, or read it in a SELECT as the source.")
    if "\0" in source:
        raise SqlRulesError(f"There is no file {source!r}.")
    given = os.path.expanduser(source)
    path = Path(given).absolute()
    if os.path.isfile(given):
        return [path], str(path)
    if os.path.isdir(given):
        raise SqlRulesError(f"{path} is a folder. Name its files with a pattern, such as {path / '*.csv'}.")
    if os.path.exists(given):
        raise SqlRulesError(f"{path} is a pipe or a device, which cannot be read twice. Save it to a file first.")
    pattern = os.path.join(glob.escape(os.getcwd()), given)
    # Excel keeps a lock file, ~$name, beside each open workbook.
    found = [Path(each) for each in sorted(glob.glob(pattern, recursive=True)) if os.path.isfile(each)]
    if found := [each for each in found if not each.name.startswith("~$")]:
        return found, pattern
    raise SqlRulesError(f"There is no file {path}. Check the path.")


def literal(path: Path) -> str:
    """A path as DuckDB must be given it, to whom every path is a pattern."""
    return glob.escape(str(path))


def scratch_file(session: Session) -> Path:
    import tempfile

    return Path(session.cleanups.enter_context(tempfile.TemporaryDirectory(prefix="sqlrules-")), "scratch")

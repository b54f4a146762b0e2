"""Finding the files that are meant, and making room for scratch files."""

import glob
import os
import tempfile
from pathlib import Path

from sqlrules.db.session import Session
from sqlrules.errors import SqlRulesError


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
    # Brackets are more often part of a name than of a pattern.
    patterns, absence = [given.replace("[", "[[]"), given], f"There is no file {path}. Check the path."
    if os.path.isdir(given):
        if (path / "_delta_log").exists() or any(path.glob("metadata/*.metadata.json")):
            raise SqlRulesError(f"{path} is a Delta or Iceberg table, whose files hold old rows. Pass a frame.")
        patterns = [os.path.join(glob.escape(given), "**", "*.parquet")]
        absence = f"{path} is a folder without Parquet files. Name its files with a pattern, such as {path / '*.csv'}."
    elif os.path.exists(given):
        raise SqlRulesError(f"{path} is a pipe or a device, which cannot be read twice. Save it to a file first.")
    for pattern in (os.path.join(glob.escape(os.getcwd()), each) for each in patterns):
        found = map(Path, sorted(glob.glob(pattern, recursive=True)))
        # Excel keeps a lock file, ~$name, beside each open workbook.
        if files := [each for each in found if each.is_file() and not each.name.startswith("~$")]:
            return files, pattern
    raise SqlRulesError(absence)


def literal(path: Path) -> str:
    """A path as DuckDB must be given it, to whom every path is a pattern."""
    return glob.escape(str(path))


def scratch_file(session: Session) -> Path:
    return Path(session.cleanups.enter_context(tempfile.TemporaryDirectory(prefix="sqlrules-")), "scratch")

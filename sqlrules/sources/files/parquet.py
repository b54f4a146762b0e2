"""Read Parquet files as one table, with the columns that their folders' names give."""

import re
from pathlib import Path

from duckdb.sqltypes import DuckDBPyType

from sqlrules.db import build
from sqlrules.db.catalog import match_name
from sqlrules.db.render import Query, Sql, SqlFile, identifier
from sqlrules.db.session import Session
from sqlrules.errors import SqlRulesError
from sqlrules.sources.files import paths

SQL = SqlFile("sources/files")

# Each table format is known by what it keeps in the table's top folder.
_TABLE_FORMATS = {"Delta": "_delta_log", "Hudi": ".hoodie", "Iceberg": "metadata/[v0-9]*.metadata.json*"}
_DUCKLAKE_FILE = re.compile(r"ducklake-[0-9a-f-]{36}")


def refuse_table_formats(files: list[Path]) -> None:
    """Refuse the files of a Delta, Hudi, Iceberg or DuckLake table, which may hold deleted or replaced rows."""
    folders = {file.parent.resolve() for file in files}
    for folder in sorted({above for each in folders for above in (each, *each.parents)}):
        for name, sign in _TABLE_FORMATS.items():
            if any(folder.glob(sign)):
                raise _refusal(name, folder)
    for file in files:
        if _DUCKLAKE_FILE.match(file.name):
            raise _refusal("DuckLake", file.parent)


def rows(session: Session, files: list[Path]) -> Query:
    """Return a query of the files' rows, with a column for each folder key such as the store in store=7.

    If the files have a column of the same name, that column is read instead.
    """
    names = build.array(map(paths.literal, files))
    plain, partitioned = SQL.query("parquet", files=names), SQL.query("partitioned_parquet", files=names)
    keys = {part.partition("=")[0] for file in files for part in file.parent.parts if "=" in part}
    if not keys:
        return plain
    in_files = session.columns(plain)
    if not any(match_name(key, in_files) for key in keys):
        return partitioned
    from_folders = [
        build.aliased(_folder_value(session, names, len(files), name, kind), name)
        for name, kind in session.columns(partitioned).items()
        if not match_name(name, in_files)
    ]
    return SQL.query("parquet_with_folders", files=names, columns=from_folders) if from_folders else plain


def _folder_value(session: Session, names: Sql, file_count: int, key: str, kind: DuckDBPyType) -> Sql:
    """Return an expression for the value that a row's folder gives to `key`."""
    by_file = {row[0]: row[1] for row in session.run(SQL.query("folder_values", files=names, key=identifier(key)))}
    return SQL.expression("folder_value", values=build.array(map(by_file.get, range(file_count))), type=kind)


def _refusal(table_format: str, folder: Path) -> SqlRulesError:
    return SqlRulesError(
        f"These files belong to the {table_format} table {folder}, and may hold rows that were deleted or replaced. "
        f"Read the table with a {table_format} reader, and pass that frame or SELECT as the source."
    )

"""Opening a file or a glob, by what the files turn out to be."""

import re
from pathlib import Path

import duckdb
from duckdb.sqltypes import DuckDBPyType

from sqlrules.db import build
from sqlrules.db.catalog import match_name
from sqlrules.db.render import Query, SqlFile, identifier, snippet
from sqlrules.db.session import Session
from sqlrules.errors import SqlRulesError, listing
from sqlrules.sources.files import baskets, cells, delimited, paths, workbook
from sqlrules.sources.files.column_types import with_types
from sqlrules.sources.files.decoding import as_utf8
from sqlrules.sources.shapes import numbered
from sqlrules.sources.source import Source
from sqlrules.sources.wanted import WantedColumns

SQL = SqlFile("sources/files")

_SIGNATURES = {b"PAR1\x15": "Parquet", b"PK\x03\x04": "workbook", b"\xd0\xcf\x11\xe0": "workbook"}
_OPTIONS = {"Parquet": (), "JSON": ("encoding",), "workbook": ("sheet",), "text": ("delimiter", "encoding")}


def open_files(session: Session, source: str, wanted: WantedColumns) -> Source:
    files, description = paths.find(source)
    kinds = {_kind(file) for file in files}
    if len(kinds) > 1:
        raise SqlRulesError(f"{source} matches files of several kinds: {listing(sorted(kinds))}. Narrow the pattern.")
    (kind,), options = kinds, wanted.options
    for name in ("delimiter", "encoding", "sheet"):
        if getattr(options, name) is not None and name not in _OPTIONS[kind]:
            session.note(f"{name} was not used: it does not apply to a {kind} file.")
    if kind == "Parquet":
        return _open_parquet(session, files, description)
    if kind == "JSON":
        return _open_json(session, files, description, wanted)
    if options.shape == "baskets":
        if options.basket or options.item or options.columns:
            raise SqlRulesError(
                "A file of baskets has no header, so basket, item and columns name nothing in it. "
                "Leave them out, or use shape='lines' if each row has one item."
            )
        read = workbook.basket_rows if kind == "workbook" else delimited.basket_rows
        return baskets.load(session, ((file, read(session, file, wanted)) for file in files), description)
    load = workbook.load if kind == "workbook" else delimited.load
    return with_types(
        session, cells.combine(session, [load(session, file, wanted) for file in files]), wanted, description
    )


def holds_cells(source: str) -> bool:
    try:
        return _kind(paths.find(source)[0][0]) in ("text", "workbook")
    except SqlRulesError:  # a table may have the name; if not, opening it says what is wrong
        return False


def _kind(file: Path) -> str:
    with file.open("rb") as stream:
        start = stream.read(8)
    if not start:
        raise SqlRulesError(f"The file {file} is empty.")
    if kind := next((kind for signature, kind in _SIGNATURES.items() if start.startswith(signature)), None):
        return kind
    if file.suffix.lower() == ".parquet":
        return "Parquet"
    return "JSON" if re.search(r"\.(jsonl?|ndjson)(\.gz)?$", file.name, re.IGNORECASE) else "text"


def _open_parquet(session: Session, files: list[Path], description: str) -> Source:
    """Folders such as store=7 give columns too, unless one would take the place of a column in the files."""
    names = build.array(map(paths.literal, files))
    query = SQL.query("parquet", files=names)
    columns = _bind(session, query, description, "Parquet")
    folders = {part.partition("=")[0] for file in files for part in file.absolute().parent.parts if "=" in part}
    if folders and not any(match_name(folder, columns) for folder in folders):
        query = SQL.query("partitioned_parquet", files=names)
        columns = _bind(session, query, description, "Parquet")
    return Source(session.view(query), columns, description, repeatable=True)


def _open_json(session: Session, files: list[Path], description: str, wanted: WantedColumns) -> Source:
    decoded = [paths.literal(as_utf8(session, file, wanted.options.encoding, keep_bom=False)) for file in files]
    query = SQL.query("json_records", files=build.array(decoded))
    columns = _bind(session, query, description, "JSON")
    if mixed := [name for name in wanted.used(list(columns)) if "JSON" in str(columns[name])]:
        session.note(f"These fields mix types or are empty, and were read as text: {listing(mixed)}.")
    # A JSON value would keep its quotes as text.
    plain = {"JSON": "$name ->> '$$' AS $name", "JSON[]": "list_transform($name, lambda x: x ->> '$$') AS $name"}
    fields = [snippet(plain.get(str(kind), "$name"), name=identifier(name)) for name, kind in columns.items()]
    query = build.select("json_fields", query, fields)
    table = session.table(query if wanted.options.basket else numbered(query))
    return Source(table, session.columns(table), description, repeatable=True)


def _bind(session: Session, query: Query, description: str, kind: str) -> dict[str, DuckDBPyType]:
    try:
        return session.columns(query)
    except (duckdb.Error, UnicodeError) as error:
        raise SqlRulesError(f"Cannot read {description} as {kind}: {str(error).splitlines()[0]}") from error

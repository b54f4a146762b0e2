"""Open a file, a folder or a pattern with the reader that suits the files' format."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import duckdb
from duckdb.sqltypes import VARCHAR, DuckDBPyType

from sqlrules.db import build, types, user_sql
from sqlrules.db.render import Sql, SqlFile, identifier, snippet
from sqlrules.db.session import Session
from sqlrules.errors import SqlRulesError, listing
from sqlrules.options.declaration import FILE_NAMES, SourceKind
from sqlrules.sources.files import baskets, cells, delimited, parquet, paths, workbook
from sqlrules.sources.files.column_types import with_types
from sqlrules.sources.files.decoding import decode
from sqlrules.sources.files.formats import kind_of
from sqlrules.sources.files.wrapped_json import unwrapped
from sqlrules.sources.first_lines import fill_down
from sqlrules.sources.shapes import numbered
from sqlrules.sources.source import ITEMS, POSITION, Cells, Source, among, fields_of, loose_name
from sqlrules.sources.split import trimmed
from sqlrules.sources.wanted import WantedColumns

SQL = SqlFile("sources/files")


def open_files(session: Session, source: str, wanted: WantedColumns) -> Source:
    """Open the files that a path, a folder or a pattern names as one `Source`. All must be of one kind."""
    found = paths.find(source)
    files, description = found.files, found.description
    if found.left_out:
        session.note(
            "These files were left out, because a name in their path starts with _ or they are not Parquet: "
            f"{listing(map(str, found.left_out), most=3)}."
        )
    kinds = {kind_of(file, wanted.options.delimiter) for file in files}
    if len(kinds) > 1:
        names = " and ".join(sorted(FILE_NAMES[kind] for kind in kinds))
        raise SqlRulesError(f"{source} matches files of several kinds: {names}. Narrow the pattern.")
    (kind,) = kinds
    if kind is SourceKind.PARQUET:
        opened = _open_parquet(session, files, description)
    elif kind is SourceKind.JSON:
        opened = _open_json(session, files, description, wanted)
    else:
        opened = _open_cells(session, files, description, wanted, kind)
    return replace(opened, files=(description,))


def finish_file(session: Session, source: Source, wanted: WantedColumns) -> Source:
    """Tidy a file's table and give its columns types. Both steps need to know which columns are the keys."""
    assert source.cells
    if source.cells.may_have_strays:
        cells.drop_strays(session, source.table, wanted, source.cells.where)
    fill_down(session, source.table, wanted)
    typed = with_types(session, source.table, wanted, source.description, source.cells.has_point)
    return replace(typed, files=source.files, is_loaded=True, unnested=source.unnested)


def _open_cells(
    session: Session, files: list[Path], description: str, wanted: WantedColumns, kind: SourceKind
) -> Source:
    """Open text files or workbooks: load each as text cells, and combine them."""
    options, has_columns = wanted.options, baskets.has_columns(wanted)
    of_baskets = options.shape == "baskets" and not options.item and not (options.split and has_columns)
    parts, has_point = [], True
    for file in files:
        session.report("Reading the file")
        text = (
            workbook.as_text(session, file, wanted) if kind is SourceKind.WORKBOOK else decode(session, file, options)
        )
        part, separator = (baskets.load if of_baskets else delimited.load)(session, text, wanted)
        text.path.unlink()
        parts.append(part)
        has_point &= separator == ","
    table = cells.combine(session, parts[0], parts[1:])
    if of_baskets and not has_columns:
        columns = [build.aliased(identifier(POSITION), "basket"), build.aliased(identifier(ITEMS), "items")]
        table = session.view(build.select("baskets", table, columns))
        return Source(table, session.columns(table), description, repeatable=True, of_baskets=True)
    loaded = Cells(text.where if len(files) == 1 else description, has_point, may_have_strays=True)
    return Source(table, session.columns(table), description, repeatable=True, cells=loaded)


def _open_parquet(session: Session, files: list[Path], description: str) -> Source:
    if files != [Path(description)]:  # A file that was named by itself is read as it is.
        parquet.refuse_table_formats(files)
    with _reading(description, "Parquet"):
        query = parquet.rows(session, files)
        columns = session.columns(query)
    return Source(session.view(query), columns, description, repeatable=True)


def _open_json(session: Session, files: list[Path], description: str, wanted: WantedColumns) -> Source:
    """Open JSON files, letting DuckDB find the fields and their nesting.

    Values that DuckDB takes for dates, and keys that it would round, are read as text.
    """
    texts = [decode(session, file, wanted.options) for file in files]
    copies = build.array(paths.literal(unwrapped(session, text, wanted)) for text in texts)
    with _reading(description, "JSON"):
        guessed = session.columns(SQL.query("json_guessed", files=copies))
    used, keys = (
        wanted.used(list(guessed)),
        [loose_name(key) for key in (*wanted.keys, wanted.options.segment, "json") if key],
    )
    if mixed := [name for name in wanted.required(list(guessed)) if "JSON" in str(guessed[name])]:
        session.note(f"These fields mix types or are empty, and were read as text: {listing(mixed)}.")
    kinds = {name: _unguessed(guessed[name], loose_name(name), keys) for name in used}
    fields = build.struct({name: str(kind) for name, kind in kinds.items()})
    columns = [build.aliased(_tidied(identifier(name), kind), name) for name, kind in kinds.items()]
    query = SQL.query("json_fields", files=copies, fields=fields, records=list(guessed) != ["json"], columns=columns)
    table = session.table(query if wanted.has_key else numbered(query))
    if nested := [name for name in user_sql.compared_with_dates(wanted.code(used)) if not among(used, [name])]:
        session.note(f"The nested field {listing(nested)} compares as a date only if it is written as 2024-01-31.")
    loaded = Cells(description, has_point=True, may_have_strays=False)
    return Source(table, session.columns(table), description, repeatable=True, cells=loaded)


def _unguessed(kind: DuckDBPyType, path: str, keys: list[str]) -> DuckDBPyType:
    """Return the type in which to read a JSON field: DuckDB's guess if that is safe, and otherwise text."""
    is_key = any(f"{path}.".startswith(f"{key}.") for key in keys)
    if kind.id == "list":
        return duckdb.list_type(_unguessed(types.member(kind), path, keys))
    if kind.id == "struct" and (is_key or any(key.startswith(f"{path}.") for key in keys)):
        fields = fields_of(kind).items()
        return duckdb.struct_type({name: _unguessed(each, f"{path}.{loose_name(name)}", keys) for name, each in fields})
    is_sure = kind.id in {*types.INTEGERS, "boolean", "struct", "map"} or (kind.id == "double" and not is_key)
    return kind if is_sure else VARCHAR


def _tidied(value: Sql, kind: DuckDBPyType) -> Sql:
    if kind.id == "list":
        return snippet("list_transform($value, lambda x: $x)", value=value, x=_tidied(snippet("x"), types.member(kind)))
    return trimmed(value) if kind == VARCHAR else value


@contextmanager
def _reading(description: str, kind: str) -> Iterator[None]:
    try:
        yield
    except (duckdb.Error, UnicodeError) as error:
        raise SqlRulesError(f"Cannot read {description} as {kind}: {str(error).splitlines()[0]}") from error

"""Tell what kind of source a user gave, and open it."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

import duckdb

from sqlrules.db import user_sql
from sqlrules.db.catalog import Catalog
from sqlrules.db.connect import Access, Database, is_missing
from sqlrules.db.render import Query
from sqlrules.db.session import Session
from sqlrules.errors import SqlRulesError, listing
from sqlrules.options.declaration import SourceKind
from sqlrules.options.source import SourceOptions
from sqlrules.sources import cursors, remote
from sqlrules.sources.columns import finding
from sqlrules.sources.files import paths
from sqlrules.sources.files.formats import kind_of
from sqlrules.sources.query_files import files_behind
from sqlrules.sources.source import Source
from sqlrules.sources.wanted import WantedColumns

_FILE_LIKE = re.compile(r"[/\\*]|\.(csv|tsv|tab|psv|txt|dat|gz|parquet|jsonl?|ndjson|xls[xmb]?|ods)$", re.IGNORECASE)


def is_spark_frame(source: object) -> bool:
    """Return whether a source is a Spark DataFrame, judging by class names so that pyspark is never imported."""
    return any(kind.__name__ == "DataFrame" and kind.__module__.startswith("pyspark.") for kind in type(source).__mro__)


def gather(source: object) -> object:
    """Read an iterable or a cursor into memory, and return any other source unchanged.

    Call this before the job starts, because an iterable or a cursor may work only on the caller's thread.
    """
    if isinstance(source, str | os.PathLike | duckdb.DuckDBPyRelation) or is_spark_frame(source):
        return source
    if cursors.is_cursor(source):
        return cursors.fetch(source)
    if not isinstance(source, Iterable):
        return source
    from sqlrules.sources import frames, iterables

    return source if frames.is_frame(source) else iterables.collect(source)


def open_source(session: Session, source: object, wanted: WantedColumns) -> Source:
    """Open any kind of source as a relation with named columns. A table wins over a file of the same name."""
    if isinstance(source, Source):
        return source
    if isinstance(source, str) and (opened := _open_in_database(session, source)):
        return opened
    if isinstance(source, str | os.PathLike):
        from sqlrules.sources.files.opening import open_files

        return open_files(session, os.fsdecode(source), wanted)
    if is_spark_frame(source):
        raise SqlRulesError("Only mine and mine_itemsets read a Spark DataFrame. Write it to Parquet, and pass that.")
    from sqlrules.sources import frames, iterables

    if isinstance(source, cursors.NamedRows) and not (_names_columns(wanted.options) or _has_sales_columns(source)):
        session.note("Each row was read as one basket. If a row is one item of a basket, name basket and item.")
        source = map(tuple, source.rows)
    is_of_items = frames.is_matrix(source) and wanted.options.shape not in ("onehot", "wide")
    source = iterables.collect(source) if is_of_items else gather(source)
    if isinstance(source, iterables.BasketList):
        table = session.register("baskets", source.table)
        return Source(table, session.columns(table), "<iterable>", repeatable=True, of_baskets=True)
    if isinstance(source, duckdb.DuckDBPyRelation):
        try:
            table = session.register("relation", source)
            opened = Source(table, session.columns(table), "<relation>", repeatable=False)
        except duckdb.InvalidInputException:  # The relation belongs to another connection, which must run it.
            opened = frames.open_frame(session, source, wanted)
        return replace(opened, files=files_behind(session, source.sql_query()))
    if frames.is_frame(source):
        return frames.open_frame(session, source, wanted)
    raise SqlRulesError(f"source must be a table, a SELECT, a file, a frame or baskets, not {type(source).__name__}.")


def _open_in_database(session: Session, source: str) -> Source | None:
    """Open the query, table or view that the text names. Return None if the text names a file instead."""
    if user_sql.is_query(source) and not _means_file(source):
        query = Query("query", user_sql.query(session, source))
        return Source(session.view(query), session.columns(query), source, False, files=files_behind(session, source))
    catalog = Catalog(session)
    for entry in catalog.candidates(source):
        files = files_behind(session, source) if entry.is_view else ()
        return Source(entry.table, session.columns(entry.table), source, repeatable=not entry.is_view, files=files)
    if _means_file(source):
        return None
    known = sorted(catalog.shortest_name(entry.table) for entry in catalog.entries)
    raise SqlRulesError(f"There is no table or view {source!r}. The database has: {listing(known)}.")


def query_needs_tables(code: str) -> bool:
    """Return whether a query reads a table of the database, rather than only files or values."""
    with duckdb.connect() as empty:
        try:
            user_sql.query(Session(empty), code)
        except SqlRulesError as error:
            return isinstance(error.__cause__, duckdb.CatalogException)
    return False


def access_for(database: Database, source: object) -> Access:
    """Say how to open a database for a run. A missing file is created only if the source does not live in it."""
    return "create" if is_missing(database) and not _lives_in_database(source) else "write"


def _lives_in_database(source: object) -> bool:
    if not isinstance(source, str) or _means_file(source):
        return False
    return not user_sql.is_query(source) or query_needs_tables(source)


def is_file_of_cells(source: object) -> bool:
    """Return whether a source is a text file or a workbook, whose columns have names only if it has a header."""
    return source_kind(source) in (SourceKind.TEXT, SourceKind.WORKBOOK)


def source_kind(source: object) -> SourceKind | None:
    """Return the kind of a source. Return None for a file that cannot be found or read; opening it will say why."""
    if is_spark_frame(source):
        return SourceKind.SPARK
    if not (isinstance(source, str | os.PathLike) and _means_file(source)):
        return SourceKind.TABLE
    with suppress(SqlRulesError, OSError):
        return kind_of(paths.find(os.fsdecode(source)).files[0], delimiter=",")
    return None


def prepare(source: object, options: SourceOptions) -> object:
    """Return the source as `gather` gives it, after refusing the options that cannot apply to it."""
    source = gather(source)
    check_given(source, options)
    options.check_fit_for_shape()
    return source


def check_given(source: object, options: SourceOptions) -> None:
    """Refuse the options that the user gave for this source but that cannot apply to it.

    The source must have been through `gather`. Options that are inherited from a stored result are not checked: those
    that do not apply are ignored.
    """
    if kind := source_kind(source):
        options.check_fit_for(kind)
    if kind is SourceKind.TABLE and not isinstance(source, str):
        from sqlrules.sources.iterables import AS_MATRIX, EXAMPLE, BasketList

        if isinstance(source, BasketList) and _names_columns(options):
            raise SqlRulesError(
                f"An iterable such as {EXAMPLE} has one basket per element and no columns, so leave out basket, item, "
                f"columns, split and shape. For named columns, give a frame or an iterable of dicts. {AS_MATRIX}"
            )


def _has_sales_columns(rows: cursors.NamedRows) -> bool:
    return all(finding.is_suggested(key, list(rows.names)) for key in ("basket", "item"))


def _names_columns(options: SourceOptions) -> bool:
    named = options.basket or options.item or options.columns or options.split
    return bool(named) or options.shape not in (None, "baskets")


def _means_file(source: object) -> bool:
    """Return whether a source is an existing path, or looks like a path or an address. Tables are not looked up."""
    if not isinstance(source, str):
        return isinstance(source, os.PathLike)
    is_file_like = bool(_FILE_LIKE.search(source)) or remote.is_remote(source)
    return os.path.exists(source) or (is_file_like and not user_sql.is_query(source))

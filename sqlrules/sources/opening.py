"""Telling what kind of source a user gave, and opening it."""

import os
from collections.abc import Iterable
from dataclasses import replace

import duckdb

from sqlrules.db import user_sql
from sqlrules.db.catalog import Catalog
from sqlrules.db.render import Query
from sqlrules.db.session import Session
from sqlrules.errors import SqlRulesError, listing
from sqlrules.options import SourceOptions
from sqlrules.sources.files import paths
from sqlrules.sources.query_files import files_behind
from sqlrules.sources.source import Source
from sqlrules.sources.wanted import WantedColumns

_FILE_OPTIONS = ("delimiter", "encoding", "sheet", "decimal", "date_order")


def is_spark_frame(source: object) -> bool:
    """Told by the names of its classes, so that no other source makes us import pyspark."""
    return any(kind.__name__ == "DataFrame" and kind.__module__.startswith("pyspark.") for kind in type(source).__mro__)


def gather(source: object) -> object:
    """Take in a Python iterable. Call this before the job starts: an iterable may be bound to the caller's thread."""
    if isinstance(source, str | os.PathLike | duckdb.DuckDBPyRelation) or not isinstance(source, Iterable):
        return source
    from sqlrules.sources import frames, iterables

    return source if frames.is_frame(source) else iterables.collect(source)


def open_source(session: Session, source: object, wanted: WantedColumns) -> Source:
    if isinstance(source, str):
        is_file = _means_file(source)
        if not is_file and user_sql.is_query(source):
            return _open_query(session, source)
        if table := _open_table(session, source, optional=is_file):
            return table
    if isinstance(source, str | os.PathLike):
        from sqlrules.sources.files.opening import open_files

        opened = open_files(session, os.fsdecode(source), wanted)
        return replace(opened, files=(opened.description,))
    if is_spark_frame(source):
        raise SqlRulesError(
            "Only mine and mine_itemsets read a Spark DataFrame. Write it to Parquet and pass the files."
        )
    from sqlrules.sources import frames, iterables

    source = gather(source)
    if isinstance(source, iterables.BasketList):
        return iterables.open_baskets(session, source)
    if isinstance(source, duckdb.DuckDBPyRelation):
        return replace(frames.open_relation(session, source, wanted), files=files_behind(session, source.sql_query()))
    if frames.is_frame(source):
        return frames.open_frame(session, source, wanted)
    raise SqlRulesError(
        "source must be a table, a view, a SELECT, a file, a frame or an iterable of baskets, "
        f"not {type(source).__name__}."
    )


def _open_query(session: Session, code: str) -> Source:
    query = Query("query", user_sql.query(session, code))
    return Source(
        session.view(query), session.columns(query), code, repeatable=False, files=files_behind(session, code)
    )


def _open_table(session: Session, name: str, optional: bool) -> Source | None:
    catalog = Catalog(session)
    entry = next(iter(catalog.candidates(name)), None)
    if entry is None:
        if optional:
            return None
        known = sorted(catalog.shortest_name(entry.table) for entry in catalog.entries)
        raise SqlRulesError(f"There is no table or view {name!r}. The database has: {listing(known)}.")
    columns = session.columns(entry.table)
    files = files_behind(session, name) if entry.is_view else ()
    return Source(entry.table, columns, name, repeatable=not entry.is_view, files=files)


def query_needs_tables(code: str) -> bool:
    """Whether a query names a table, rather than only files or values."""
    with duckdb.connect() as empty:
        try:
            user_sql.query(Session(empty), code)
        except SqlRulesError as error:
            return isinstance(error.__cause__, duckdb.CatalogException)
    return False


def lives_in_database(source: object) -> bool:
    if not isinstance(source, str) or _means_file(source):
        return False
    return not user_sql.is_query(source) or query_needs_tables(source)


def is_file_of_cells(source: object) -> bool:
    """Whether a source is a text file or a workbook, whose columns have names only if it has a header."""
    if not isinstance(source, str | os.PathLike) or not _means_file(source):
        return False
    from sqlrules.sources.files.opening import holds_cells

    return holds_cells(os.fsdecode(source))


def prepare(source: object, options: SourceOptions) -> object:
    """`gather` a source to mine, and refuse options that cannot apply to it."""
    options.check_fit_for_shape()
    source = gather(source)
    check_given(source, options)
    return source


def check_given(source: object, options: SourceOptions) -> None:
    """Refuse options that were given for this very source, already gathered, and cannot apply to it.

    Options that are inherited from a stored result are not checked: those that do not apply are passed over.
    """
    for name in _FILE_OPTIONS:
        if getattr(options, name) is not None and not _means_file(source):
            raise SqlRulesError(f"{name} says how to read a file, and the source is none. Leave it out.")
    if not isinstance(source, str | os.PathLike):
        from sqlrules.sources import iterables

        iterables.check_options(source, options)


def _means_file(source: object) -> bool:
    """Whether a source is a file, unless a table has its name."""
    if not isinstance(source, str):
        return isinstance(source, os.PathLike)
    return os.path.isfile(source) or (paths.looks_like_path(source) and not user_sql.is_query(source))

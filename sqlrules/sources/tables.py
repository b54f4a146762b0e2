"""Sources that live in the database: tables, views and queries."""

import duckdb

from sqlrules.db import user_sql
from sqlrules.db.catalog import Catalog
from sqlrules.db.session import Session
from sqlrules.errors import SqlRulesError, listing
from sqlrules.sources.query_files import files_behind
from sqlrules.sources.source import Source


def open_query(session: Session, code: str) -> Source:
    query = user_sql.query(session, code)
    return Source(
        session.view("query", query), session.columns(query), code, repeatable=False, files=files_behind(session, code)
    )


def open_table(session: Session, name: str, optional: bool = False) -> Source | None:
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

"""Telling what kind of source a user gave, and opening it."""

from sqlrules.db import user_sql
from sqlrules.db.session import Session
from sqlrules.errors import SqlRulesError
from sqlrules.options import SourceOptions
from sqlrules.sources import tables
from sqlrules.sources.source import Source


def open_source(session: Session, source: object, options: SourceOptions) -> Source:
    if not isinstance(source, str):
        raise SqlRulesError(f"source must be a table, a view or a SELECT, not {type(source).__name__}.")
    return tables.open_query(session, source) if user_sql.is_query(source) else tables.open_table(session, source)


def lives_in_database(source: object) -> bool:
    return isinstance(source, str) and (not user_sql.is_query(source) or tables.query_needs_tables(source))

"""Creating and dropping the macro `sqlrules_recommend`, which stands beside stored rules. Callers supply its query."""

from collections.abc import Callable

import duckdb

from sqlrules.db.catalog import TEMP
from sqlrules.db.render import Query, Sql, SqlFile, Table, identifier, snippet, whole
from sqlrules.db.session import Session
from sqlrules.store.tables import temp_keyword

SQL = SqlFile("store/macro")

NAME = "sqlrules_recommend"
REVISION = 3  # Raise this with any change to sql/recommending/query.sql, so that a run replaces the stored macro.

_COMMENT = "What to offer a cart, from a table of rules: sqlrules_recommend('rules', ['milk'], 5). [Made by sqlrules.]"
_MARK = f"sqlrules_revision_{REVISION}"
_USERS_OWN = 0  # This stands in place of a revision for a macro that the user made.


def creation(macro: Table | Sql, temp: Sql, query: Query) -> Sql:
    """Return the statement that creates the macro with `query` as its body."""
    return SQL.statement("create_macro", temp=temp, macro=macro, query=whole(query), revision=snippet(_MARK))


def provide(session: Session, database: str, body: Callable[[], Query]) -> None:
    """Create the macro in a database, or replace an older one of ours. A user's macro is never replaced or hidden."""
    macro = Table(database, "main", NAME)
    revision = _stored_revision(session, macro)
    if revision is None and database == TEMP[0]:
        revision = _USERS_OWN if _stored_revision(session, None) == _USERS_OWN else None
    if revision is None or _USERS_OWN < revision < REVISION:
        session.run(creation(macro, temp_keyword(macro), body()))
        session.run(SQL.statement("comment_on_macro", macro=macro, comment=_COMMENT))


def withdraw(session: Session, database: str) -> None:
    """Drop our macro, unless `install` has put it there for the rules of `sqlrules_mine`."""
    macro = Table(database, "main", NAME)
    is_installed = session.value(SQL.query("stored_revision", name="sqlrules_mine", database=database, comment=None))
    if not is_installed and _stored_revision(session, macro) not in (None, _USERS_OWN):
        session.run(snippet("DROP MACRO TABLE $macro", macro=macro))


def _stored_revision(session: Session, macro: Table | None) -> int | None:
    """Return the revision of the macro at a place, or else on the search path. Return None if there is no macro."""
    try:
        # A call without arguments fails with the signature, in a hundredth of the time of duckdb_functions().
        session.columns(snippet("FROM $macro()", macro=macro or identifier(NAME)))
    except duckdb.Error as error:
        if isinstance(error, duckdb.CatalogException) and f"name {NAME} does not exist" in str(error):
            return None
        if f"{_MARK} :=" in str(error):
            return REVISION
    query = SQL.query("stored_revision", name=NAME, database=macro and macro.catalog, comment=_COMMENT)
    revision: int | None = session.value(query)
    return revision

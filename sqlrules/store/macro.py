"""The stored macro `sqlrules_recommend`, and the query behind it, which `Result.recommend` runs too."""

from functools import cache

import duckdb

from sqlrules.db.catalog import TEMP, Catalog, fold
from sqlrules.db.render import Sql, Table, Value, identifier, snippet, sql
from sqlrules.db.session import Session
from sqlrules.store import layout

NAME = "sqlrules_recommend"

_COMMENT = "What to offer a cart, from a table of rules: sqlrules_recommend('rules', ['milk'], 5). [Made by sqlrules.]"


def recommendation(rules: Table | Sql, cart: Sql, n: Value, rank_by: Value) -> Sql:
    return sql(
        "store/recommend",
        rules=rules,
        cart=cart,
        n=n,
        rank_by=rank_by,
        best_first=sql("store/best_first", rank_by=rank_by),
        holds_needed=sql("store/in_cart", item=snippet("needed")),
        holds_item=sql("store/in_cart", item=snippet("item")),
    )


def provide(session: Session, database: str) -> None:
    """Create the macro in a database, unless that would replace or hide one of that name."""
    macro = Table(database, "main", NAME)
    if _exists(session, macro):
        return
    temporary = database == TEMP[0]
    if temporary and _exists(session, identifier(NAME)) and not all(_found(session).values()):
        return
    temp = snippet("TEMP" if temporary else "")
    session.run(sql("store/macro", temp=temp, macro=macro, query=_definition(), comment=_COMMENT))


def withdraw(session: Session, database: str) -> None:
    """Drop our macro from a database that has no rules left."""
    for entry in Catalog(session).entries:
        if entry.table.catalog == database and fold(entry.table.name).endswith(layout.MEASURES) and layout.owner(entry):
            return
    macro = Table(database, "main", NAME)
    if _found(session).get(macro):
        session.run(snippet("DROP MACRO TABLE $macro", macro=macro))


@cache
def _definition() -> Sql:
    return recommendation(snippet("query_table(rule_table)"), snippet("cart"), snippet("n"), snippet("rank_by"))


def _exists(session: Session, macro: Table | Sql) -> bool:
    """Binding a call takes a hundredth of the time of duckdb_functions(). Wrong arguments fail in another way."""
    try:
        session.columns(snippet("FROM $macro()", macro=macro))
    except duckdb.Error as error:
        return not (isinstance(error, duckdb.CatalogException) and f"name {NAME} does not exist" in str(error))
    return True


def _found(session: Session) -> dict[Table, bool]:
    """Every table macro of our name, and whether it is ours."""
    rows = session.run(sql("store/macros", name=NAME))
    return {Table(database, schema, NAME): comment == _COMMENT for database, schema, comment in rows}

"""The stored macro `sqlrules_recommend`, and the query behind it, which `Result.recommend` runs too."""

import duckdb

from sqlrules.db.catalog import TEMP
from sqlrules.db.render import Query, Relation, Sql, SqlFile, Table, Value, identifier, snippet, whole
from sqlrules.db.session import Session
from sqlrules.rules import measures
from sqlrules.store.tables import temp_keyword

SQL = SqlFile("store/macro")

NAME = "sqlrules_recommend"
REVISION = 3  # raise it with any change to the query: a run then replaces the stored macro

_COMMENT = "What to offer a cart, from a table of rules: sqlrules_recommend('rules', ['milk'], 5). [Made by sqlrules.]"
_MARK = f"sqlrules_revision_{REVISION}"
_USERS_OWN = 0  # in place of a revision


def offers(rules: Relation | Sql, cart: Sql) -> Query:
    return SQL.query(
        "sqlrules_offers",
        rules=rules,
        cart=cart,
        cart_holds_needed=SQL.expression("cart_holds", item=snippet("needed")),
        cart_holds_item=SQL.expression("cart_holds", item=snippet("item")),
    )


def recommendation(offers: Relation, is_wanted: Sql, rank_by: Value) -> Query:
    return SQL.query(
        "recommend",
        offers=offers,
        score=SQL.expression("optional_score"),
        best_rule_first=best_rule_first(measure(rank_by, snippet("rule_score"))),
        rank_by=rank_by,
        is_wanted=is_wanted,
    )


def measure(rank_by: Value, score: Sql) -> Sql:
    """The stored macro cannot rank by `adjusted_lift`: it must bind to rules that lack the column."""
    if rank_by == "adjusted_lift":
        return measures.for_ranking("adjusted_lift")
    return SQL.expression("named_measure", rank_by=rank_by, score=score)


def best_rule_first(measure: Sql) -> Sql:
    return SQL.expression("best_rule_first", measure=measure)


def creation(macro: Table | Sql, temp: Sql) -> Sql:
    offered = offers(snippet("query_table(rule_table)"), snippet("cart"))
    query = recommendation(offered, SQL.expression("checked_rank"), snippet("rank_by"))
    return SQL.statement("create_macro", temp=temp, macro=macro, query=whole(query), revision=snippet(_MARK))


def provide(session: Session, database: str) -> None:
    """Create the macro in a database, or replace an older one of ours. A user's is never replaced or hidden."""
    macro = Table(database, "main", NAME)
    revision = _stored_revision(session, macro)
    if revision is None and database == TEMP[0]:
        revision = _USERS_OWN if _stored_revision(session, None) == _USERS_OWN else None
    if revision is None or _USERS_OWN < revision < REVISION:
        session.run(creation(macro, temp_keyword(macro)))
        session.run(SQL.statement("comment_on_macro", macro=macro, comment=_COMMENT))


def withdraw(session: Session, database: str) -> None:
    """Drop our macro, unless `install` has put it there for the rules of `sqlrules_mine`."""
    macro = Table(database, "main", NAME)
    is_installed = session.value(SQL.query("stored_revision", name="sqlrules_mine", database=database, comment=None))
    if not is_installed and _stored_revision(session, macro) not in (None, _USERS_OWN):
        session.run(snippet("DROP MACRO TABLE $macro", macro=macro))


def _stored_revision(session: Session, macro: Table | None) -> int | None:
    """Of the macro at a place, or else of the one on the search path. None if there is none."""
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

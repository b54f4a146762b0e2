"""The query that recommends for one cart. `Result.recommend` runs it, and `sqlrules_recommend` stores it as a macro."""

from sqlrules.db.render import Query, Relation, Sql, SqlFile, Value, snippet
from sqlrules.rules import measures

SQL = SqlFile("recommending/query")


def offers_for_cart(rules: Relation | Sql, cart: Sql) -> Query:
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


def macro_body() -> Query:
    """Return the query in terms of the stored macro's parameters."""
    offered = offers_for_cart(snippet("query_table(rule_table)"), snippet("cart"))
    return recommendation(offered, SQL.expression("checked_rank"), snippet("rank_by"))

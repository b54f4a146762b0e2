"""The query that recommends for one cart. `Result.recommend` runs it, and `sqlrules_recommend` stores it as a macro."""

from sqlrules.db.render import Query, Relation, Sql, SqlFile, Value, snippet
from sqlrules.rules import measures

SQL = SqlFile("recommending/query")


def offers_for_cart(rules: Relation | Sql, cart: Sql) -> Query:
    """Return a row for each rule that applies to the cart and each item of its consequent that the cart lacks."""
    return SQL.query(
        "sqlrules_offers",
        rules=rules,
        cart=cart,
        cart_holds_needed=SQL.expression("cart_holds", item=snippet("needed")),
        cart_holds_item=SQL.expression("cart_holds", item=snippet("item")),
    )


def recommendation(offers: Relation, is_wanted: Sql, rank_by: Value) -> Query:
    """Return each offered item once, with its rank and its best rule, if it meets the condition `is_wanted`."""
    return SQL.query(
        "recommend",
        offers=offers,
        score=SQL.expression("optional_score"),
        best_rule_first=best_rule_first(measure(rank_by, snippet("rule_score"))),
        rank_by=rank_by,
        is_wanted=is_wanted,
    )


def measure(rank_by: Value, score: Sql) -> Sql:
    """Return the expression for the measure that `rank_by` names.

    `adjusted_lift` is kept out of the shared SQL, because the stored macro must bind to rules that lack that column.
    """
    if rank_by == "adjusted_lift":
        return measures.for_ranking("adjusted_lift")
    return SQL.expression("named_measure", rank_by=rank_by, score=score)


def best_rule_first(measure: Sql) -> Sql:
    """Return the ORDER BY keys that sort rules by a measure and break every tie."""
    return SQL.expression("best_rule_first", measure=measure)


def macro_body() -> Query:
    """Return the query in terms of the stored macro's parameters."""
    offered = offers_for_cart(snippet("query_table(rule_table)"), snippet("cart"))
    return recommendation(offered, SQL.expression("checked_rank"), snippet("rank_by"))

"""`non_redundant`: drop a rule if a part of its antecedent predicts the consequent at least as confidently."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlrules.db.render import Sql, Table, snippet, sql
from sqlrules.db.session import Session
from sqlrules.itemsets.encode import Encoded


@contextmanager
def without_redundant(session: Session, encoded: Encoded, itemsets: Table, query: Sql) -> Iterator[Sql]:
    """Most redundant rules lose to a part of one item fewer. Only the others are compared with all parts."""
    rules = session.table("unjudged", query)
    remaining = snippet("FROM $rules", rules=rules)

    def beaten(among: Sql, parts: str) -> Sql:
        with_parts = sql(parts, rules=among, dictionary=encoded.dictionary)
        return sql("rules/beaten", parts=with_parts, itemsets=itemsets)

    losers = session.table("redundant", beaten(remaining, "rules/nearest_parts"))
    remaining = snippet(
        "FROM $rules ANTI JOIN $losers USING (antecedent_key, consequent_key)", rules=rules, losers=losers
    )
    if session.value(snippet("SELECT max(len(antecedent)) > 2 FROM ($remaining)", remaining=remaining)):
        losers = session.append(losers, "redundant", beaten(remaining, "rules/smaller_parts"))
    yield remaining
    session.drop(rules, losers)

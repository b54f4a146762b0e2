"""`non_redundant`: drop a rule if a part of its antecedent predicts the consequent at least as confidently."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlrules.db.planning import fan_out
from sqlrules.db.render import Query, Sql, Table, snippet, sql
from sqlrules.db.session import Session
from sqlrules.transactions.items import FrequentItems


@contextmanager
def without_redundant(session: Session, items: FrequentItems, itemsets: Table, query: Sql) -> Iterator[Sql]:
    """Most redundant rules lose to a part of one item fewer. Only the others are compared with all parts."""
    rules = session.table("unjudged", query)

    numbered = fan_out(session, rules, [snippet("*, rowid AS row")])

    def beaten(among: Query | Sql, parts: str) -> Sql:
        return sql("rules/beaten", parts=sql(parts, rules=among, dictionary=items.dictionary), itemsets=itemsets)

    losers = session.table("redundant", beaten(numbered, "rules/nearest_parts"))
    survivors = snippet("(FROM $numbered ANTI JOIN $losers USING (row))", numbered=numbered, losers=losers)
    session.append(losers, "redundant", beaten(survivors, "rules/smaller_parts"))
    yield snippet("FROM $rules WHERE rowid NOT IN (FROM $losers)", rules=rules, losers=losers)
    session.drop(rules, losers)

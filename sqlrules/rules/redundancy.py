"""`non_redundant`."""

from sqlrules.db.planning import fan_out
from sqlrules.db.render import SqlFile, Table, snippet
from sqlrules.db.session import Scratch, Session
from sqlrules.transactions.items import FrequentItems

SQL = SqlFile("rules/redundancy")


def non_redundant(session: Session, items: FrequentItems, itemsets: Table, rules: Scratch) -> Scratch:
    """Without the rules for which a part of the antecedent predicts the consequent at least as confidently.

    Most of those lose to a part of one item fewer. Only the others are compared with all parts.
    """
    for block in ("nearest_generalisations", "further_generalisations"):
        numbered = fan_out(session, rules, [snippet("*, rowid AS row")])
        keyed = SQL.query("with_item_keys", rules=numbered, itemsets=itemsets, dictionary=items.dictionary)
        dominated = SQL.query("dominated", generalisations=SQL.query(block, rules=keyed), itemsets=itemsets)
        rules = session.table(SQL.query("other_rules", rules=rules, rows=dominated))
    return rules

"""`across` and `non_redundant`."""

from sqlrules.db import types
from sqlrules.db.planning import fan_out
from sqlrules.db.render import Query, Sql, SqlFile, Table, identifier, snippet
from sqlrules.db.session import Scratch, Session
from sqlrules.transactions.catalogue import Catalogue
from sqlrules.transactions.items import FrequentItems

SQL = SqlFile("rules/filters")


def item_values(catalogue: Catalogue, option: str) -> Query:
    """(segment, item, value, lines) for the column that an option names."""
    kind, column = catalogue.types[option], identifier(option)
    values = snippet("unnest($list)", list=column) if kind.id in types.LISTS else column
    value = types.exact(snippet("value"), types.member(kind))
    return SQL.query("item_values", occurrences=catalogue.occurrences, values=values, value=value)


def is_across(session: Session, catalogue: Catalogue, items: FrequentItems) -> Sql:
    """Whether a rule's two sides share no value of the `across` column."""
    by_id = session.table(SQL.query("across_values", values=item_values(catalogue, "across"), items=items.table))
    return SQL.expression("shares_no_value", across_values=by_id)


def non_redundant(session: Session, items: FrequentItems, itemsets: Table, rules: Scratch) -> Query:
    """Without the rules for which a part of the antecedent predicts the consequent at least as confidently.

    Most of those lose to a part of one item fewer. Only the others are compared with all parts.
    """
    numbered = fan_out(session, rules, [snippet("*, rowid AS row")])
    nearest = SQL.query("nearest_generalisations", rules=numbered, dictionary=items.dictionary)
    dominated = session.table(SQL.query("dominated", generalisations=nearest, itemsets=itemsets))
    further = SQL.query("further_generalisations", rules=numbered, dictionary=items.dictionary, dominated=dominated)
    session.append(dominated, SQL.query("dominated", generalisations=further, itemsets=itemsets))
    return SQL.query("other_rules", rules=rules, rows=dominated)

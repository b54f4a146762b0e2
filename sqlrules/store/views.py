"""The queries behind a result's views. `Result` runs the same ones, on the rows that its filters leave."""

from sqlrules.db import types
from sqlrules.db.render import Query, Sql, SqlFile, Table, snippet
from sqlrules.rules.measures import with_measures
from sqlrules.store.layout import BaseTables

SQL = SqlFile("store/views")


def rule_items(tables: BaseTables) -> Query:
    """Return a row for each item of each rule, with the side that it is on."""
    rule_key = snippet("rule_id" if tables.segment_type is None else "segment, rule_id")
    return SQL.query("rule_items", rules=tables.main, rule_key=rule_key)


def theme_items(tables: BaseTables) -> Query:
    """Return a row for each item of each theme."""
    theme_key = snippet("theme" if tables.segment_type is None else "segment, theme")
    return SQL.query("theme_items", themes=tables.main, theme_key=theme_key)


def measures(tables: BaseTables) -> Query:
    """Return the rules with the further measures that follow from their counts."""
    return with_measures(tables.main, tables.run, _same_segment(tables))


def itemsets_of_rules(tables: BaseTables, itemsets: Table) -> Query:
    """Return the itemsets that are a side of one of the rules, or both of its sides together."""
    segment = None if tables.segment_type is None else snippet("segment")
    return SQL.query("itemsets_of_rules", rules=tables.main, itemsets=itemsets, segment=segment)


def _same_segment(tables: BaseTables) -> Sql | bool:
    if tables.segment_type is None:
        return True
    own = types.exact(snippet("rule.segment"), tables.segment_type)
    return snippet("$own IS NOT DISTINCT FROM run.segment", own=own)

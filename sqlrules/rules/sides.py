"""What a rule's left side may be: `antecedent`, `max_antecedent`, `across`, and a generator for `non_redundant`.

Whatever fails one of these fails with more items on either side too, so they also stop a consequent from growing.
"""

from dataclasses import dataclass

from sqlrules.db import build, types
from sqlrules.db.render import Query, Relation, Sql, SqlFile, Table, identifier, snippet
from sqlrules.db.session import Scratch, Session
from sqlrules.itemsets import condense
from sqlrules.options.mining import RuleOptions
from sqlrules.transactions.catalogue import Catalogue
from sqlrules.transactions.constraints import ItemConstraints
from sqlrules.transactions.items import FrequentItems

SQL = SqlFile("rules/sides")


@dataclass(frozen=True)
class SideConstraints:
    """The tables that say which itemsets may stand on a rule's left. A table is None if no option needs it."""

    antecedents: Table | None  # It holds the keys of the allowed antecedents.
    value_counts: Table | None  # It holds each itemset's number of values in the `across` column.

    @property
    def any(self) -> bool:
        return bool(self.antecedents or self.value_counts)

    def allow(self, rules: Relation, left_key: Sql, name: str) -> Relation:
        """Keep the rules whose consequent may have the itemset with the key `left_key` on its left."""
        if self.antecedents:
            rules = SQL.query("with_allowed_antecedent", rules=rules, antecedents=self.antecedents, left_key=left_key)
            rules = rules.named(f"{name}_by_antecedent")
        if self.value_counts:
            rules = SQL.query("sharing_no_value", rules=rules, value_counts=self.value_counts, left_key=left_key)
            rules = rules.named(f"{name}_by_values")
        return rules


def side_constraints(
    session: Session,
    catalogue: Catalogue,
    items: FrequentItems,
    itemsets: Scratch,
    constraints: ItemConstraints,
    options: RuleOptions,
) -> SideConstraints:
    """Build the tables that the options on a rule's left side need."""
    conditions = []
    if options.max_antecedent:
        conditions.append(snippet("len(ids) <= $most", most=options.max_antecedent))
    if options.antecedent:
        unlisted = snippet("NOT ($listed)", listed=constraints.lists("antecedent"))
        conditions.append(snippet("NOT $any", any=items.holds_any(unlisted, snippet("ids"))))
    candidates: Relation = itemsets
    # With one item on the right, there is too little to prune.
    if options.non_redundant and constraints.longest_consequent(options) != 1:
        generators = condense.pick(session, items, itemsets, "generators")
        candidates = SQL.query("generators_and_items", generators=generators, itemsets=itemsets)

    antecedents = value_counts = None
    if conditions or candidates is not itemsets:
        allowed = build.all_of(conditions)
        query = SQL.query("antecedents", itemsets=candidates, allowed=allowed, segments=items.thresholds)
        antecedents = session.table(query)
    if options.across:
        by_id = session.table(SQL.query("across_values", values=item_values(catalogue, "across"), items=items.table))
        query = SQL.query("value_counts", itemsets=itemsets, across_values=by_id, segments=items.thresholds)
        value_counts = session.table(query)
    return SideConstraints(antecedents, value_counts)


def item_values(catalogue: Catalogue, option: str) -> Query:
    """Return rows of (segment, item, value, lines): each item's values in the column that an option names."""
    kind, column = catalogue.types[option], identifier(option)
    values = snippet("unnest($list)", list=column) if kind.id in types.LISTS else column
    value = types.exact(snippet("value"), types.member(kind))
    return SQL.query("item_values", occurrences=catalogue.occurrences, values=values, value=value)

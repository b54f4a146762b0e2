"""The thresholds, and the items that may reach them, numbered: the engines see nothing of the user's types."""

from dataclasses import dataclass

from sqlrules.db import types
from sqlrules.db.render import Sql, SqlFile, Table, Value, snippet
from sqlrules.db.session import Scratch, Session
from sqlrules.options.mining import Support
from sqlrules.transactions import search_weights
from sqlrules.transactions.constraints import ItemConstraints
from sqlrules.transactions.interface import Transactions
from sqlrules.transactions.search_weights import SearchWeights
from sqlrules.transactions.statistics import Statistics

SQL = SqlFile("transactions/items")


@dataclass(frozen=True)
class FrequentItems:
    """`id` numbers the (segment, item) pairs from 1 in the order of results; `rank` does so commonest first.

    No two segments share a number, so the engines mine them all at once without knowing of them.
    """

    thresholds: Scratch  # segment_no, segment, baskets, min_count
    table: (
        Scratch  # id, rank, segment_no, segment, item, key, count, baskets; in search weights: total_weight, min_weight
    )
    dictionary: Table  # one row of lists, for looking up by id: item_by_id, key_by_id
    conflicts: Scratch | None  # rank, other: an item and its ancestor, which no itemset may hold together
    weights: SearchWeights

    def holds_any(self, condition: Sql, ids: Sql) -> Sql:
        """Whether a list of ids has an item that meets a condition."""
        return SQL.expression("holds_any", items=self.table, condition=condition, ids=ids)


def least_count(support: Value, baskets: Value) -> Sql:
    """The least count that has a support among so many baskets."""
    return SQL.expression("least_count", support=support, baskets=baskets)


def fixed_thresholds(session: Session, statistics: Statistics, support: Support | None, count: int) -> Scratch:
    """Give each segment the `min_count` that meets both thresholds. With "auto", that is the lowest to try."""
    for_support = least_count(0.0 if support in ("auto", None) else support, snippet("baskets"))
    return session.table(SQL.query("thresholds", segments=statistics.segments, count=count, for_support=for_support))


def frequent_items(
    session: Session,
    transactions: Transactions,
    thresholds: Scratch,
    constraints: ItemConstraints,
    may_weigh: bool = True,
) -> FrequentItems:
    """`may_weigh` lets search weights prune by the item constraints."""
    statistics, catalogue = transactions.statistics, transactions.catalogue
    weights = search_weights.choose(session, statistics, constraints.required if may_weigh else ())
    if weights.required:
        weighed = SQL.query(
            "constrained_item_weights",
            item_counts=statistics.item_counts,
            qualifying=transactions.count_items_with(weights.required),
            weight=weights.of(snippet("counted.count"), snippet("qualifying.count::HUGEINT")),
        )
    else:
        weighed = SQL.query("item_weights", item_counts=statistics.item_counts)
    numbered = SQL.query(
        "items",
        item_weights=weighed,
        thresholds=thresholds,
        usable=constraints.usable,
        text=types.as_text(snippet("item"), catalogue.item_type),
        total_weight=weights.of(snippet("baskets"), snippet("baskets")),
        min_weight=weights.least(snippet("min_count::HUGEINT")),
    )
    table = session.table(numbered)
    dictionary = session.table(SQL.query("dictionary", items=table))
    pairs = catalogue.same_row_pairs
    conflicts = session.table(SQL.query("conflicts", pairs=pairs, items=table)) if pairs else None
    return FrequentItems(thresholds, table, dictionary, conflicts, weights)


def all_items(session: Session, transactions: Transactions, frequent: FrequentItems | None = None) -> Scratch:
    """(id, segment_no, segment, item, is_ancestor) for every item. Frequent ones keep their ids; the rest follow."""
    statistics, catalogue = transactions.statistics, transactions.catalogue
    nodes = SQL.query("nodes", occurrences=catalogue.occurrences) if catalogue.same_row_pairs else None
    query = SQL.query(
        "all_items",
        nodes=nodes or SQL.query("leaves", item_counts=statistics.item_counts),
        segments=statistics.segments,
        frequent=frequent.table if frequent else SQL.query("no_frequent_items", item_counts=statistics.item_counts),
    )
    return session.table(query)

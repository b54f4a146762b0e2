"""Set the thresholds and number the items that may reach them, so that the engines see only integers."""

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
    """The items that may be frequent, numbered, with the threshold of each segment.

    `id` numbers the (segment, item) pairs from 1 in the order of results; `rank` does so commonest first.

    No two segments share a number, so the engines mine them all at once without knowing of them.
    """

    thresholds: Scratch  # Columns: segment_no, segment, baskets, min_count.
    # Columns: id, rank, segment_no, segment, item, key, count, baskets, and the search weights total_weight
    # and min_weight.
    table: Scratch
    dictionary: Table  # Its one row has the lists item_by_id and key_by_id, for looking up by id.
    conflicts: Scratch | None  # Each (rank, other) is an item and its ancestor, which no itemset may hold together.
    weights: SearchWeights

    def holds_any(self, condition: Sql, ids: Sql) -> Sql:
        """Return the SQL condition that the list `ids` has an item that meets `condition`."""
        return SQL.expression("holds_any", items=self.table, condition=condition, ids=ids)


def least_count(support: Value, baskets: Value) -> Sql:
    """Return the SQL for the least count that reaches `support` in the given number of baskets."""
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
    """Number the items that the constraints allow and that have enough lines to reach the thresholds.

    With `may_weigh`, search weights may prune by the item constraints too.
    """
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
    """Number every item. Frequent items keep their ids, and the others follow.

    The table has the columns id, segment_no, segment, item and is_ancestor.
    """
    statistics, catalogue = transactions.statistics, transactions.catalogue
    nodes = SQL.query("nodes", occurrences=catalogue.occurrences) if catalogue.same_row_pairs else None
    query = SQL.query(
        "all_items",
        nodes=nodes or SQL.query("leaves", item_counts=statistics.item_counts),
        segments=statistics.segments,
        frequent=frequent.table if frequent else SQL.query("no_frequent_items", item_counts=statistics.item_counts),
    )
    return session.table(query)

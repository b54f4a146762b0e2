"""What an engine is asked for, and what it gives."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from sqlrules.db.render import Query, Relation, Sql, SqlFile, snippet
from sqlrules.db.session import Scratch, Session
from sqlrules.itemsets.limits import ENDLESS
from sqlrules.transactions.items import FrequentItems

SQL = SqlFile("itemsets/search")


@dataclass(frozen=True)
class Search:
    """The itemsets that are wanted.

    An engine finds all frequent itemsets of `items` up to `depth`, or raises Overflow if they pass `max_results`.
    The items bring their thresholds, the pairs that may not stand together, and the weights that prune by item
    constraints. No engine prunes by `keep`, `containing` or `min_length`: condense.py applies those to what was found.
    """

    items: FrequentItems
    max_results: int
    max_length: int = ENDLESS
    keep: str = "all"
    containing: Sql | None = None  # a condition that one of an itemset's items must meet
    min_length: int = 1

    @property
    def depth(self) -> int:
        """The size of the longest itemsets that must be counted."""
        return min(ENDLESS, self.max_length + spare_length(self.keep))


@dataclass(frozen=True)
class FrequentItemsets:
    table: Scratch  # segment_no, key, ids (ascending), count
    engine: str


# A search of some transactions: the planner's `find_itemsets`, or the one in spark/.
FindItemsets: TypeAlias = Callable[[Search], FrequentItemsets]


def spare_length(keep: str) -> int:
    """Whether an itemset is closed or maximal shows in its supersets, so the search goes one item further."""
    return int(keep in ("closed", "maximal"))


def as_itemsets(found: Relation, items: FrequentItems) -> Query:
    """An engine's rows, as those of `FrequentItemsets.table`."""
    return SQL.query("itemsets", found=found, count=items.weights.count_in(snippet("count")))


def no_itemsets(session: Session) -> Scratch:
    return session.table(SQL.query("no_itemsets").named("itemsets"))

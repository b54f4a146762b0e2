"""The request that an engine takes, `Search`, and the result that it gives, `FrequentItemsets`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from sqlrules.db.render import Query, Relation, Sql, SqlFile, snippet
from sqlrules.db.session import Scratch, Session
from sqlrules.itemsets.limits import ENDLESS
from sqlrules.transactions.items import FrequentItems

SQL = SqlFile("itemsets/search")


@dataclass(frozen=True)
class Consequents:
    """The items that may stand alone on a rule's right side. A search then finds only such rules' itemsets."""

    table: Scratch  # Columns: each item's rank, and the min_count and any max_length of its rules.
    singles: Scratch  # This table holds all frequent itemsets of one item.
    min_confidence: float
    non_redundant: bool


@dataclass(frozen=True)
class Search:
    """A description of the itemsets that an engine must find.

    An engine finds all frequent itemsets of `items` up to `depth`, or raises Overflow if they pass `max_results`.
    The items bring their thresholds, the pairs that may not stand together, and the weights that prune by item
    constraints. For `keep`, FP-growth searches directly, and finds candidates. condense.py picks from either by `keep`,
    `containing` and `min_length`.
    """

    items: FrequentItems
    max_results: int
    max_length: int | None = None
    engine: str = "auto"
    keep: str = "all"
    containing: Sql | None = None  # One of an itemset's items must meet this condition.
    min_length: int = 1
    spare_candidates: int = 10_000_000  # A direct search may find this many candidates beyond `max_results`.
    consequents: Consequents | None = None  # Only local FP-growth reads this.

    @property
    def depth(self) -> int:
        """The size of the longest itemsets that must be counted."""
        return min(ENDLESS, (self.max_length or ENDLESS) + spare_length(self.keep))

    @property
    def can_be_direct(self) -> bool:
        """Whether FP-growth can search directly for what `keep` asks for, without finding all frequent itemsets."""
        return self.keep != "all" and not self.items.conflicts

    @property
    def room(self) -> int:
        """The most itemsets that FP-growth may find, including the spare candidates of a direct search."""
        return self.max_results + self.spare_candidates * self.can_be_direct


@dataclass(frozen=True)
class FrequentItemsets:
    """The table of itemsets that a search found, and the name of the engine that found them."""

    table: Scratch  # Columns: segment_no, key, ids (ascending), count, and after a direct search parent_key.
    engine: str


# This function runs a search on given transactions, by the planner's `find_itemsets` or the one in spark/.
FindItemsets: TypeAlias = Callable[[Search], FrequentItemsets]


def spare_length(keep: str) -> int:
    """Return how many items beyond `max_length` a search must go.

    That is 1 for closed and maximal itemsets, which are judged by their supersets, and otherwise 0.
    """
    return int(keep in ("closed", "maximal"))


def as_itemsets(found: Relation, items: FrequentItems) -> Query:
    """Return a query that gives an engine's rows the columns of `FrequentItemsets.table`."""
    return SQL.query("itemsets", found=found, count=items.weights.count_in(snippet("count")))


def as_candidates(found: Relation, items: FrequentItems) -> Query:
    """Return a query that gives a direct search's rows the columns of `FrequentItemsets.table`, with parent_key."""
    return SQL.query("candidates", found=found, count=items.weights.count_in(snippet("count")))


def no_itemsets(session: Session) -> Scratch:
    return session.table(SQL.query("no_itemsets").named("itemsets"))

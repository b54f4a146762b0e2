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
class Consequents:
    """Narrows a search to the itemsets of the rules that have one of these items, alone, on the right."""

    table: Scratch  # rank, and the min_count and any max_length of its rules
    singles: Scratch  # all frequent itemsets of one item
    min_confidence: float
    non_redundant: bool


@dataclass(frozen=True)
class Search:
    """The itemsets that are wanted.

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
    containing: Sql | None = None  # a condition that one of an itemset's items must meet
    min_length: int = 1
    spare_candidates: int = 10_000_000  # that a direct search may find beyond `max_results`
    consequents: Consequents | None = None  # for local FP-growth only

    @property
    def depth(self) -> int:
        """The size of the longest itemsets that must be counted."""
        return min(ENDLESS, (self.max_length or ENDLESS) + spare_length(self.keep))

    @property
    def can_be_direct(self) -> bool:
        """Whether what `keep` asks for can be found without all frequent itemsets."""
        return self.keep != "all" and not self.items.conflicts

    @property
    def room(self) -> int:
        """The most that FP-growth may find."""
        return self.max_results + self.spare_candidates * self.can_be_direct


@dataclass(frozen=True)
class FrequentItemsets:
    table: Scratch  # segment_no, key, ids (ascending), count; from a direct search, also parent_key
    engine: str


# A search of some transactions: the planner's `find_itemsets`, or the one in spark/.
FindItemsets: TypeAlias = Callable[[Search], FrequentItemsets]


def spare_length(keep: str) -> int:
    """Whether an itemset is closed or maximal shows in its supersets, so the search goes one item further."""
    return int(keep in ("closed", "maximal"))


def as_itemsets(found: Relation, items: FrequentItems) -> Query:
    """An engine's rows, as those of `FrequentItemsets.table`."""
    return SQL.query("itemsets", found=found, count=items.weights.count_in(snippet("count")))


def as_candidates(found: Relation, items: FrequentItems) -> Query:
    """The same for a direct search."""
    return SQL.query("candidates", found=found, count=items.weights.count_in(snippet("count")))


def no_itemsets(session: Session) -> Scratch:
    return session.table(SQL.query("no_itemsets").named("itemsets"))

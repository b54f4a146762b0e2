"""Search weights let engines prune by the item constraints, although they only add weights and compare the sums.

When every result must hold an item of some lists, a basket *qualifies* if it does. An itemset is of use only if it is
frequent among the qualifying baskets, yet its count is over all baskets. So a basket's search weight holds two numbers:
its weight in the low 32 bits and, if it qualifies, again in the high bits, which decide what is frequent.

Only this module knows that layout. Columns named `count` hold plain counts, which `count_in` extracts from the sums.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from sqlrules.db.render import Sql, SqlFile, Table, Value, snippet, to_sql
from sqlrules.db.session import Session
from sqlrules.transactions.statistics import Statistics

if TYPE_CHECKING:
    from numpy.typing import NDArray

SQL = SqlFile("transactions/items")

_HIGH = 2**32
_MOST_BASKETS = 2**31 - 1
_COMMON_SHARE = 0.5  # For items in a larger share of the baskets, the weights cost more work than they spare.


@dataclass(frozen=True)
class SearchWeights:
    """The SQL that packs and unpacks search weights, for the item lists that a basket needs to qualify."""

    required: tuple[Table, ...] = ()  # Without any list, a search weight is the plain weight.

    def of(self, count: Value, qualifying: Value) -> Sql:
        """Return the search weight of `count` baskets, of which `qualifying` qualify."""
        if not self.required:
            return to_sql(count)
        return snippet("$count + $qualifying * $high", count=count, qualifying=qualifying, high=_HIGH)

    def least(self, min_count: Sql) -> Sql:
        """Return the least search weight that a frequent itemset has."""
        return self.of(0, min_count) if self.required else min_count

    def count_in(self, weight: Sql) -> Sql:
        """Return the plain number of baskets in a sum of search weights."""
        return snippet("($weight) % $high", weight=weight, high=_HIGH) if self.required else weight


def of_arrays(weights: "NDArray[Any]", qualifies: "NDArray[Any]") -> "NDArray[Any]":
    """Return each basket's search weight, as `SearchWeights.of` does, but for baskets in NumPy arrays."""
    packed: NDArray[Any] = weights * (1 + _HIGH * qualifies)
    return packed


def choose(session: Session, statistics: Statistics, required: tuple[Table, ...]) -> SearchWeights:
    """Choose packed weights if the counts fit their bits and some required list is rare, and plain ones otherwise."""

    def is_rare(listed: Table) -> bool:
        lines = session.value(SQL.query("listed_lines", item_counts=statistics.item_counts, listed=listed))
        return bool(lines <= _COMMON_SHARE * statistics.baskets)

    worthwhile = statistics.baskets <= _MOST_BASKETS and any(map(is_rare, required))
    return SearchWeights(required if worthwhile else ())

"""`Transactions` is what later stages may ask about the baskets, whether those are in DuckDB or on a cluster."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from sqlrules.db.render import Query, Relation, Table
from sqlrules.errors import SqlRulesError
from sqlrules.transactions.catalogue import Catalogue
from sqlrules.transactions.statistics import Statistics

if TYPE_CHECKING:
    from sqlrules.counting.integer_baskets import IntegerBaskets


class NoLinesInDuckDB(SqlRulesError):
    """A feature needs to join the lines of a basket in SQL, but the baskets are elsewhere."""


@dataclass
class Transactions(ABC):
    """The baskets of a run. Sums over them are fields, and whatever must look inside a basket is a method."""

    statistics: Statistics
    catalogue: Catalogue

    quick_to_search: ClassVar[bool]  # This is true if searches are cheap enough to run several, as for better advice.
    way_to_ignore_case: ClassVar[str]  # A note names this as the way to merge items that differ only in case.

    def leave_snapshot(self) -> None:  # noqa: B027
        """End the run's own transaction before work that makes and drops many scratch tables. See `Session.commit`."""

    @abstractmethod
    def lines_in_baskets(self, feature: str) -> Table:
        """Return the table of lines. If it is not in DuckDB, raise `NoLinesInDuckDB` with the name of the feature."""

    @abstractmethod
    def integer_baskets(self, items: Table) -> "IntegerBaskets":
        """Return the baskets with each item replaced by its id in `items`, a table that `all_items` made."""

    @abstractmethod
    def count_items_with(self, required: tuple[Table, ...]) -> Relation:
        """Count each item's lines in the baskets that hold an item of every required list.

        The columns are segment, item and count.
        """

    @abstractmethod
    def commonest_item(self) -> Query:
        """Return a query of one row: the count of the item with the most lines, and the baskets of its segment."""

    @abstractmethod
    def common_pair(self) -> Query:
        """Find the commonest item that is ever bought with another, and the item most often bought with it.

        The query has at most one row: the pair's count, the partner's count, and the baskets of their segment.
        """

"""What the later stages may know and ask about the baskets, wherever those are."""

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
    """Sums over the baskets are always at hand. Whatever must look inside a basket is a method."""

    statistics: Statistics
    catalogue: Catalogue

    quick_to_search: ClassVar[bool]  # whether a few small searches are a fair price for better advice
    way_to_ignore_case: ClassVar[str]

    def leave_snapshot(self) -> None:  # noqa: B027
        """Before work that makes and drops many scratch tables: see `Session.commit`."""

    @abstractmethod
    def lines_in_baskets(self, feature: str) -> Table:
        """The table of `sources.lines.Lines`, or NoLinesInDuckDB, which names the feature."""

    @abstractmethod
    def integer_baskets(self, items: Table) -> "IntegerBaskets":
        """The baskets with every item as its id in `items.all_items`."""

    @abstractmethod
    def count_items_with(self, required: tuple[Table, ...]) -> Relation:
        """(segment, item, count): each item's lines in the baskets that hold an item of every required list."""

    @abstractmethod
    def commonest_item(self) -> Query:
        """One row: how many baskets hold the item with the most lines, and how many its segment has."""

    @abstractmethod
    def common_pair(self) -> Query:
        """The commonest item that is ever bought with another, and its best partner.

        At most one row: the pair's count, the partner's count, and the baskets of their segment.
        """

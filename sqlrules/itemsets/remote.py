"""The few steps that read whole baskets, for baskets that are not in DuckDB."""

from typing import TYPE_CHECKING, Protocol

from sqlrules.db.render import Sql, Table
from sqlrules.db.session import Scratch

if TYPE_CHECKING:
    from sqlrules.itemsets.encode import Encoded
    from sqlrules.itemsets.limits import Limits


class Remote(Protocol):
    def focus(self, required: list[Table], scale: int) -> Scratch:
        """From now on, a basket with an item of each list weighs `scale + 1` times as much. Gives the item counts."""

    def fpgrowth(self, encoded: "Encoded", limits: "Limits") -> Scratch:
        """The frequent itemsets, or Overflow."""

    def commonest_item(self) -> Sql:
        """A query that gives what sql/notes/commonest_item.sql does."""

    def commonest_pair(self) -> Sql:
        """A query that gives what sql/notes/commonest_pair.sql does."""

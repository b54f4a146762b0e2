"""Deliver an answer: return it to the caller as an Arrow table, or write it to a table of the database."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

from sqlrules import checks
from sqlrules.db.render import Query, snippet
from sqlrules.db.session import Scratch, Session
from sqlrules.errors import TooManyResults
from sqlrules.store import places, publish
from sqlrules.store.layout import Layout

if TYPE_CHECKING:
    import pyarrow as pa


@dataclass(frozen=True)
class Destination:
    """The place an answer goes to: the table `into`, or else the caller, who gets at most `max_results` rows."""

    into: str | None
    max_results: int

    @classmethod
    def of(cls, database: object, into: str | None, max_results: int) -> Self:
        places.check_lasts(database, into)
        return cls(into, checks.whole("max_results", max_results))

    def check_fits(self, rows: int) -> None:
        """Refuse an answer of more than `max_results` rows, unless it is written to a table."""
        if not self.into and rows > self.max_results:
            raise TooManyResults(
                f"The answer has more than max_results={self.max_results:,} rows. Write it to a table with into, "
                "narrow the rules with filter or the baskets with where, or raise max_results."
            )

    def collect(self, session: Session, queries: Iterable[Query], so_far: Scratch | None = None) -> Scratch:
        """Gather the rows of one or more queries in a scratch table, and raise as soon as there are too many."""
        found = so_far
        for query in queries:
            if not self.into:
                room = self.max_results - (found.rows if found else 0)
                query = Query("within_limit", snippet("FROM $query LIMIT $rows", query=query, rows=room + 1))
            found = session.append(found, query)
            self.check_fits(found.rows)
        assert found
        return found

    def deliver(self, session: Session, layout: Layout, work: Callable[[], Query]) -> "pa.Table | None":
        """Run `work` in one transaction, then return its rows, or write them to `into` and return None.

        The table is written after that transaction, so that no other writer has to wait for the work.
        """
        claim = publish.claim(session, self.into, layout) if self.into else None
        with session.transaction():
            answer = work()  # This query reads only scratch tables, never the source.
        (part,) = layout.parts
        if claim is None:
            return session.arrow(publish.columns_of(part, answer))
        publish.publish(session, claim, {part.name: publish.Contents(answer)})
        return None

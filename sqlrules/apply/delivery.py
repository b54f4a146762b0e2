"""Where an answer goes: back to the caller as an Arrow table, or into a table of the database."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self, cast

from duckdb.sqltypes import DuckDBPyType

from sqlrules import checks
from sqlrules.db import types
from sqlrules.db.render import Sql, identifier, snippet
from sqlrules.db.session import Scratch, Session
from sqlrules.errors import TooManyResults
from sqlrules.store import layout, places, publish

if TYPE_CHECKING:
    import pyarrow as pa


@dataclass(frozen=True)
class Answer:
    query: Sql  # it reads scratch tables only, never the source
    about: str
    columns: dict[str, str]  # comments, where they are not those of a result


@dataclass(frozen=True)
class Destination:
    into: str | None
    max_results: int

    @classmethod
    def of(cls, database: object, into: str | None, max_results: int) -> Self:
        places.check_lasts(database, into)
        return cls(into, checks.whole("max_results", max_results))

    def check_fits(self, rows: int) -> None:
        if not self.into and rows > self.max_results:
            raise TooManyResults(
                f"The answer has more than max_results={self.max_results:,} rows. Write it to a table with into, "
                "narrow the rules with filter or the baskets with where, or raise max_results."
            )

    def gather(self, session: Session, queries: Iterable[Sql]) -> Scratch:
        """The rows of all the queries, of which there is at least one. It stops at the first row too many."""
        found = None
        for query in queries:
            if not self.into:
                room = self.max_results - (found.rows if found else 0)
                query = snippet("FROM ($query\n) LIMIT $rows", query=query, rows=room + 1)
            found = session.append(found, "found", query)
            self.check_fits(found.rows)
        assert found
        return found

    def deliver(self, session: Session, work: Callable[[], Answer]) -> "pa.Table | None":
        """Work on one snapshot. A table is written afterwards, so that no other writer waits for the work."""
        place = places.claim_for_applied(session, self.into) if self.into else None
        with session.transaction():
            answer = work()
        if place is None:
            return session.arrow(answer.query)
        columns = [
            snippet("$value AS $name", value=_uncollated(identifier(name), kind), name=identifier(name))
            for name, kind in session.columns(answer.query).items()
        ]
        query = snippet("SELECT $columns FROM ($answer\n)", columns=columns, answer=answer.query)
        publish.publish_applied(session, place, query, answer.about, layout.COLUMNS | answer.columns)
        return None


def _uncollated(value: Sql, kind: DuckDBPyType) -> Sql:
    """Our collation would stick to a stored column, and clash with that of the user's key in a join."""
    if kind.id != "struct" or not all(name for name, _ in kind.children):
        return types.uncollated(value, kind)
    fields = []
    for name, child in kind.children:
        field = _uncollated(snippet("$value[$name]", value=value, name=name), cast(DuckDBPyType, child))
        fields.append(snippet("$name := $field", name=identifier(name), field=field))
    return snippet("CASE WHEN $value IS NOT NULL THEN struct_pack($fields) END", value=value, fields=fields)

"""The rows of an export, and what all formats do with them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from duckdb.sqltypes import DuckDBPyType

from sqlrules.db import build, types
from sqlrules.db.render import Query, Sql, SqlFile, identifier, snippet
from sqlrules.db.session import Session
from sqlrules.store.stored import OpenResult

SQL = SqlFile("output/export")

if TYPE_CHECKING:
    import pyarrow as pa

_BATCH_ROWS = 65_536
# Spreadsheets keep 15 digits of a number, and many readers of JSON hardly more.
_LARGEST_EXACT = 10**15 - 1


@dataclass(frozen=True)
class ExportColumn:
    """One column of an export, with the SQL that reads it."""

    name: str
    type: DuckDBPyType
    is_users: bool  # It is true for the user's own values, of any type, and false for counts and measures.

    @property
    def value(self) -> Sql:
        return identifier(self.name)

    @property
    def kind(self) -> DuckDBPyType:
        """The column's type or, if it holds lists, the type of their members."""
        return types.member(self.type)

    @property
    def is_list(self) -> bool:
        return self.type.id in types.LISTS

    @property
    def as_text(self) -> Sql:
        return self.value if self.kind.id == "varchar" else types.members_as_text(self.value, self.type)


class ExportRows:
    """One part of a result, best first, with its labels."""

    def __init__(self, result: OpenResult, part: str) -> None:
        self._result, self.part = result, part
        self.session: Session = result.session
        self.count = result.count(part)

    @cached_property
    def columns(self) -> list[ExportColumn]:
        ours = self._result.computed_columns(self.part)
        return [ExportColumn(name, kind, name not in ours) for name, kind in self.session.columns(self._query).items()]

    def select(self, cell: Callable[[ExportColumn], Sql]) -> Query:
        """Return a query of the rows in which `cell` gives the expression for each column."""
        return build.select("cells", self._query, [build.aliased(cell(each), each.name) for each in self.columns])

    def portable(self, column: ExportColumn) -> Sql:
        """Return a column as numbers if every program reads those exactly, and otherwise as text."""
        if column.name == "rule_id" or (column.is_users and not self._fits_a_number(column)):
            return column.as_text
        return column.value

    @contextmanager
    def batches(
        self, query: Query, size: int = _BATCH_ROWS
    ) -> Iterator[tuple["pa.Schema", Iterator["pa.RecordBatch"]]]:
        """Stream a query of these rows. Python writes the files, as a failed COPY would abort a transaction."""

        def reported(reader: "pa.RecordBatchReader") -> Iterator["pa.RecordBatch"]:
            written = 0
            for batch in reader:
                self.session.report("Writing the file", written / max(self.count, 1))
                yield batch
                written += len(batch)
            self.session.check_cancelled()

        with self.session.stream(query, size) as reader:
            yield reader.schema, reported(reader)

    @cached_property
    def _query(self) -> Query:
        return self._result.labelled_part(self.part)

    def _fits_a_number(self, column: ExportColumn) -> bool:
        if column.kind.id not in types.INTEGERS:
            return False
        values = snippet("unnest($list)", list=column.value) if column.is_list else column.value
        rows = self._result.part(self.part)
        return not self.session.run(SQL.query("large_number", rows=rows, values=values, largest=_LARGEST_EXACT))

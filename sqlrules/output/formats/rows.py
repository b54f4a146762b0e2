"""The rows of an export, and what all formats do with them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Self

from duckdb.sqltypes import DuckDBPyType

from sqlrules.db import types
from sqlrules.db.render import Sql, identifier, snippet, whole
from sqlrules.db.session import Session
from sqlrules.output.labels import labelled
from sqlrules.store.stored import OpenResult

if TYPE_CHECKING:
    import pyarrow as pa

_BATCH_ROWS = 65_536
# Spreadsheets keep 15 digits of a number, and many readers of JSON hardly more.
_LARGEST_EXACT = 10**15 - 1


@dataclass(frozen=True)
class ExportColumn:
    name: str
    value: Sql
    kind: DuckDBPyType  # of a list, its members' type
    is_list: bool
    is_users: bool  # whether it holds the user's own values, of any type, and not counts or measures

    @classmethod
    def of(cls, name: str, kind: DuckDBPyType, is_users: bool = True) -> Self:
        return cls(name, identifier(name), types.member(kind), kind.id in types.LISTS, is_users)

    @property
    def as_text(self) -> Sql:
        if self.kind.id == "varchar":
            return self.value
        if not self.is_list:
            return types.as_text(self.value, self.kind)
        each = types.as_text(snippet("member"), self.kind)
        return snippet("list_transform($list, lambda member: $each)", list=self.value, each=each)


class ExportRows:
    """One part of a result, best first, with its labels."""

    def __init__(self, result: OpenResult, part: str) -> None:
        self._reading, self.part = result, part
        self.session: Session = result.session
        self.count = result.count(part)

    @cached_property
    def columns(self) -> list[ExportColumn]:
        ours = self._reading.computed_columns(self.part)
        return [
            ExportColumn.of(name, kind, name not in ours) for name, kind in self.session.columns(self._query).items()
        ]

    def select(self, cell: Callable[[ExportColumn], Sql]) -> Sql:
        cells = [snippet("$cell AS $name", cell=cell(column), name=column.value) for column in self.columns]
        return snippet("SELECT $cells FROM ($rows)", cells=cells, rows=self._query)

    def portable(self, column: ExportColumn) -> Sql:
        """A column as numbers where every program reads those exactly, and otherwise as text."""
        if column.name == "rule_id" or (column.is_users and not self._fits_a_number(column)):
            return column.as_text
        return column.value

    @contextmanager
    def batches(self, query: Sql, size: int = _BATCH_ROWS) -> Iterator[tuple["pa.Schema", Iterator["pa.RecordBatch"]]]:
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
    def _query(self) -> Sql:
        return labelled(self._reading, whole(self._reading.sorted_part(self.part)))

    def _fits_a_number(self, column: ExportColumn) -> bool:
        if column.kind.id not in types.INTEGERS:
            return False
        query = snippet(
            "SELECT 1 FROM (SELECT $values AS value FROM $part) WHERE abs(CAST(value AS DOUBLE)) > $largest LIMIT 1",
            values=snippet("unnest($list)", list=column.value) if column.is_list else column.value,
            part=self._reading.part(self.part),
            largest=_LARGEST_EXACT,
        )
        return not self.session.run(query)

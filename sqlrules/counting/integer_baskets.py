"""All baskets as integers, in DuckDB or on Spark, for counts that SQL would be slow at. They come in batches."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from functools import cached_property, partial
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from sqlrules.counting.batch import NO_BUYER, Batch
from sqlrules.db.arrow import from_numpy, to_numpy
from sqlrules.db.job import interruptibly
from sqlrules.db.planning import in_chunks
from sqlrules.db.render import Relation, Sql, SqlFile, Table, snippet
from sqlrules.db.session import Session

SQL = SqlFile("counting/baskets")

Columns: TypeAlias = tuple[NDArray[Any], ...]
# A function that counts something in one batch. It must pickle, to run on Spark.
# It yields rows of whole numbers, some at a time: one or more keys, and a count.
# The rows of one first key are adjacent, ascend by their other keys, and have no keys twice.
BatchCount: TypeAlias = Callable[[Batch], Iterable[Columns]]

_BATCH_SHARE = 0.2  # A batch may take this share of memory_limit.
_BYTES_PER_LINE = 40  # A line takes this much while its batch is being read.


class IntegerBaskets(ABC):
    """Baskets of item ids, on which `sum` runs a count one batch at a time."""

    threads = 1  # A count of one batch may use this many threads.

    def __init__(self, session: Session, items: Table) -> None:
        self.session = session
        self.items = items  # Columns: id (from 1), segment_no, is_ancestor. It has every item of every segment.
        segments, ancestors = session.arrow(SQL.query("items_by_id", items=items)).columns
        self.segment_of = np.append(0, to_numpy(segments)).astype(np.int64)
        self.is_ancestor = np.append(0, to_numpy(ancestors)).astype(bool)

    def hold_in_memory(self) -> bool:
        """Keep all baskets in this process as one batch, and say whether that is possible.

        The counts are then complete, so small ones can be dropped at once. That saves more than the baskets take.
        """
        return False

    @abstractmethod
    def sum(self, count: BatchCount, keys: int, least: int = 1) -> Columns:
        """Run a count on every batch, and sum its rows by their `keys` key columns.

        Return the rows whose sum reaches `least`, in the order that a count of one batch must keep.
        """


class LocalBaskets(IntegerBaskets):
    """Baskets in DuckDB. They are read once if they fit in a share of the memory, and else anew for each count."""

    def __init__(
        self, session: Session, items: Table, lines: Relation, line_count: int, weighted: bool, buyers: bool
    ) -> None:
        """Plan the batches. `lines` has the columns basket (an integer), id, weight and customer."""
        super().__init__(session, items)
        self.threads = session.resources.threads
        self._lines, self._weighted, self._has_buyers = lines, weighted, buyers
        if buyers:
            self._lines = SQL.query("with_buyers", lines=lines, buyers=session.table(SQL.query("buyers", lines=lines)))
        batches = int(line_count * _BYTES_PER_LINE / (session.resources.memory * _BATCH_SHARE)) + 1
        # All baskets of one buyer are in one batch, so that counts of buyers add up.
        self._batches = in_chunks(snippet("hash(coalesce(buyer, basket))" if buyers else "hash(basket)"), batches)
        self._is_held = batches == 1

    def hold_in_memory(self) -> bool:
        self._is_held = True
        return True

    def sum(self, count: BatchCount, keys: int, least: int = 1) -> Columns:
        session = self.session
        if self._is_held:
            rows = self._run(count, self._all_baskets, keys)
            enough = rows[-1] >= least
            return rows if enough.all() else tuple(column[enough] for column in rows)
        with session.scope():
            partial_sums = None
            for in_batch in self._batches:
                rows = self._run(count, self._read(in_batch), keys)
                registered = session.register("batch_counts", as_table(rows))
                partial_sums = session.append(partial_sums, SQL.query("batch_counts", rows=registered))
                session.drop(registered)
            return as_columns(session.arrow(SQL.query("summed_counts", rows=partial_sums, least=least)))

    @cached_property
    def _all_baskets(self) -> Batch:
        """Read all baskets into one batch. They are read in parts, as reading takes several times the final room."""
        return Batch.of_batches(list(map(self._read, self._batches)))

    def _run(self, count: BatchCount, batch: Batch, keys: int) -> Columns:
        def run() -> Columns:
            return joined(self.session.until_cancelled(count(batch)), keys + 1)

        return interruptibly(self.session, run)

    def _read(self, in_batch: Sql) -> Batch:
        columns = [snippet("basket"), snippet("id")]
        columns += [snippet("weight")] if self._weighted else []
        columns += [snippet("coalesce(buyer, $none) AS buyer", none=NO_BUYER)] if self._has_buyers else []
        lines = self.session.arrow(SQL.query("batch_lines", lines=self._lines, columns=columns, in_batch=in_batch))
        return interruptibly(self.session, partial(_to_batch, lines))


class RemainingBaskets(IntegerBaskets):
    """A view of other baskets from which some items are left out."""

    def __init__(self, whole: IntegerBaskets, left_out: NDArray[Any]) -> None:
        super().__init__(whole.session, whole.items)
        self._whole, self._is_left_out = whole, np.isin(np.arange(len(self.segment_of)), left_out)

    def sum(self, count: BatchCount, keys: int, least: int = 1) -> Columns:
        return self._whole.sum(partial(_on_remainder, count, self._is_left_out), keys, least)


def _on_remainder(count: BatchCount, is_left_out: NDArray[np.bool_], batch: Batch) -> Iterable[Columns]:
    return count(batch.without(is_left_out))


def joined(parts: Iterable[Columns], width: int) -> Columns:
    """Concatenate parts that each have `width` columns. If there is no part, the columns are empty."""
    columns = zip([np.empty(0, np.int32)] * width, *parts, strict=True)
    return tuple(map(np.concatenate, columns))


def as_table(rows: Columns) -> pa.Table:
    names = [*(f"key_{place}" for place in range(len(rows) - 1)), "count"]
    return pa.table([from_numpy(column.astype(np.int64)) for column in rows], names)


def as_columns(table: pa.Table) -> Columns:
    return tuple(to_numpy(column).copy() for column in table.columns)


def _to_batch(lines: pa.Table) -> Batch:
    numbered = lines["basket"].combine_chunks().dictionary_encode()
    places, baskets = to_numpy(numbered.indices).copy(), len(numbered.dictionary)

    def of_baskets(column: str, default: int) -> NDArray[np.int64]:
        values = np.full(baskets, default, np.int64)
        if column in lines.column_names:
            values[places] = to_numpy(lines[column])
        return values

    ids = to_numpy(lines["id"]).astype(np.int32)
    return Batch.of_lines(places, ids, of_baskets("weight", 1), of_baskets("buyer", NO_BUYER))

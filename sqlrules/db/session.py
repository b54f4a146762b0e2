"""The one place that runs SQL. A session also owns one call's scratch tables and transaction."""

import logging
import os
import threading
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import duckdb
from duckdb.sqltypes import DuckDBPyType

from sqlrules.db import build, types
from sqlrules.db.render import Query, Relation, Sql, SqlFile, Table, identifier, script, snippet, text, to_sql, whole
from sqlrules.db.scratch_folders import temporary_folder
from sqlrules.masking import masked

if TYPE_CHECKING:
    import pyarrow as pa

SQL = SqlFile("db/catalog")


def _mask_record(record: logging.LogRecord) -> bool:
    record.msg, record.args = masked(record.getMessage()), ()
    return True


log = logging.getLogger("sqlrules")
log.addFilter(_mask_record)

T = TypeVar("T")
Row = tuple[Any, ...]

SCRATCH_PREFIX = "sqlrules_scratch_"


class Cancelled(BaseException):
    """The exception that unwinds the working thread after Ctrl-C."""


@dataclass(frozen=True)
class Scratch(Table):
    """A TEMP table that lasts for one call, with the number of rows that it was made with."""

    rows: int


@dataclass(frozen=True)
class Resources:
    """The connection's own `threads` and `memory_limit`, which the work outside DuckDB follows too."""

    threads: int
    memory: int


class Session:
    """One call's use of a connection: it runs statements, and holds scratch objects, notes and progress."""

    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self.connection = connection
        self.cancelled = threading.Event()
        self.cleanups = ExitStack()  # These undo whatever else the call made, such as scratch files.
        self.notes: list[str] = []
        self.stage = "Reading the source"
        self.done: float | None = None
        self._names = (f"{SCRATCH_PREFIX}{os.urandom(3).hex()}{number}_" for number in count())
        self._drops: dict[str, Sql] = {}
        self._registered: list[str] = []
        self.has_own_transaction = self._shielded = False
        # Two statements share an id only inside a transaction. Probing with BEGIN would abort an open one.
        self.in_callers_transaction = self._transaction_id() == self._transaction_id()

    def run(self, statement: Query | Sql) -> list[Row]:
        return self.connection.execute(self._announce(statement)).fetchall()

    def row(self, query: Query | Sql) -> Row:
        return self.run(query)[0]

    def value(self, query: Query | Sql) -> Any:
        return self.row(query)[0]

    def count(self, relation: Relation) -> int:
        return int(self.value(snippet("SELECT count(*) FROM $relation", relation=relation)))

    def columns(self, query: Relation | Sql) -> dict[str, DuckDBPyType]:
        """Return the names and types of the columns without running the query.

        A failure here does not abort an open transaction.
        """
        relation = self.connection.sql(f"FROM {query.quoted}" if isinstance(query, Table) else text(query))
        return dict(zip(relation.columns, relation.types, strict=True))

    def arrow(self, query: Query | Sql) -> "pa.Table":
        """Return a query's rows as an Arrow table, whatever the connection's `arrow_*` settings are."""
        from sqlrules.db.arrow_types import DEFAULT_TYPES

        relation = self.connection.sql(self._announce(query))
        columns = dict(zip(relation.columns, relation.types, strict=True))
        if any(types.holds(kind, types.NOT_IN_ARROW) for kind in columns.values()):
            cells = [build.aliased(types.for_arrow(identifier(name), kind), name) for name, kind in columns.items()]
            relation = relation.project(text(to_sql(cells)))
        return DEFAULT_TYPES.of_table(relation.to_arrow_table())

    @contextmanager
    def stream(self, query: Query | Sql, batch_rows: int) -> Iterator["pa.RecordBatchReader"]:
        """Yield a reader of a query's rows in Arrow batches. No other statement may run until the block ends."""
        from sqlrules.db.arrow_types import DEFAULT_TYPES

        with self.connection.sql(self._announce(query)).to_arrow_reader(batch_rows) as reader:
            yield DEFAULT_TYPES.of_stream(reader)

    def table(self, query: Query) -> Scratch:
        """Store a query's rows in a scratch table that is named after the query."""
        name = self._new_table(query.name)
        self._drops[name.name] = snippet("DROP TABLE IF EXISTS $name", name=name)
        rows = self.value(snippet("CREATE TEMP TABLE $name AS\n$query", name=name, query=whole(query)))
        return Scratch(name.catalog, name.schema, name.name, rows)

    def stored(self, rows: Relation) -> Scratch:
        """Store the rows in a scratch table, unless they are already in one."""
        if isinstance(rows, Scratch):
            return rows
        return self.table(rows if isinstance(rows, Query) else build.select("copy", rows))

    def append(self, table: Scratch | None, query: Query) -> Scratch:
        """Add a query's rows to a scratch table, or store them in a new one if `table` is None."""
        if table is None:
            return self.table(query)
        added = self.value(snippet("INSERT INTO $table\n$query", table=table, query=whole(query)))
        return replace(table, rows=table.rows + added)

    def view(self, query: Query) -> Table:
        """Create a scratch view of a query, which lasts until it is dropped or the session closes."""
        name = self._new_table(query.name)
        self._drops[name.name] = snippet("DROP VIEW IF EXISTS $name", name=name)
        self.run(snippet("CREATE TEMP VIEW $name AS\n$query", name=name, query=whole(query)))
        return name

    def freeze(self, view: Table) -> None:
        """Make a scratch view read a copy of its present rows, so that later queries all see the same rows."""
        copy = self.table(build.select("frozen", view))
        self.run(snippet("CREATE OR REPLACE TEMP VIEW $view AS FROM $copy", view=view, copy=copy))

    def register(self, purpose: str, data: object) -> Table:
        """Make an Arrow table, a frame or a relation readable from SQL, without copying it."""
        name = self._new_table(purpose)
        self.connection.register(name.name, data)
        self._registered.append(name.name)
        return name

    def drop(self, *tables: Table) -> None:
        """Drop scratch tables and views early. The session drops any others when it closes."""
        self._drop_named([table.name for table in tables])

    @contextmanager
    def scope(self) -> Iterator[list[Table]]:
        """Drop the scratch objects that a block makes, except those that it adds to the yielded list."""
        before, outlasting = {*self._drops, *self._registered}, list[Table]()
        yield outlasting
        kept = before | {table.name for table in outlasting}
        self._drop_named([name for name in (*reversed(self._drops), *self._registered) if name not in kept])

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Run a block in a transaction, so that it reads one snapshot and makes all its writes or none.

        If a transaction is already open, the block joins it.
        """
        if self.in_callers_transaction or self.has_own_transaction:
            yield
            return
        self.has_own_transaction = True  # After a failure, `close` rolls back, where no interrupt can reach it.
        self.run(snippet("BEGIN"))
        yield
        self.commit()

    def commit(self) -> None:
        """Commit the session's own transaction, if one is open.

        Committing early frees memory, because DuckDB keeps dropped tables until their transaction ends.
        """
        if self.has_own_transaction:
            self.run(snippet("COMMIT"))
            self.has_own_transaction = False

    @contextmanager
    def indivisible(self) -> Iterator[None]:
        """Hold off Ctrl-C during a block in the caller's transaction, where half-done work cannot be rolled back."""
        self._shielded = self.in_callers_transaction
        try:
            yield
        finally:
            self._shielded = False

    @cached_property
    def resources(self) -> Resources:
        return Resources(*self.row(SQL.query("resources")))

    @cached_property
    def scratch_folder(self) -> Path:
        """A folder for scratch files, which is removed when the session closes."""
        return self.cleanups.enter_context(temporary_folder())

    @cached_property
    def schemas(self) -> list[Row]:
        return self.run(SQL.query("schemas"))

    def report(self, stage: str, done: float | None = None) -> None:
        """Tell the progress display what is going on, and what fraction of it is done."""
        self.check_cancelled()
        self.stage, self.done = stage, done

    def note(self, message: str) -> None:
        """Keep a message that is not an error, to show it to the user once when the call ends."""
        if (message := masked(message)) not in self.notes:
            self.notes.append(message)

    def check_cancelled(self) -> None:
        """Raise Cancelled if the user has pressed Ctrl-C, except in a block that `indivisible` protects."""
        if self.cancelled.is_set() and not self._shielded:
            raise Cancelled

    def until_cancelled(self, steps: Iterable[T]) -> Iterator[T]:
        """Yield each step, checking for Ctrl-C before each one."""
        for step in steps:
            self.check_cancelled()
            yield step

    def close(self) -> None:
        """Roll back the session's unfinished transaction and drop its scratch objects. The connection stays open."""
        self.cancelled.clear()
        # Nothing runs in an aborted transaction; the caller's rollback then takes the scratch with it.
        with self.cleanups:
            if self.has_own_transaction:
                with suppress(duckdb.Error):
                    self.run(snippet("ROLLBACK"))
            with suppress(duckdb.Error):
                for name in self._registered:
                    self.connection.unregister(name)
                if self._drops:
                    self.run(script(reversed(self._drops.values())))

    def _drop_named(self, names: list[str]) -> None:
        for name in names:
            if name in self._registered:
                self._registered.remove(name)
                self.connection.unregister(name)
            else:
                self.run(self._drops[name])
                del self._drops[name]

    def _new_table(self, purpose: str) -> Table:
        return Table("temp", "main", next(self._names) + purpose)

    def _announce(self, statement: Query | Sql) -> str:
        self.check_cancelled()
        code = text(statement)
        log.debug("%s;", code)
        return code

    def _transaction_id(self) -> object:
        return self.connection.execute("SELECT current_transaction_id()").fetchall()

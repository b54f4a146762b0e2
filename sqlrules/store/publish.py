"""Writing and dropping a result of any kind: all of its objects in one transaction, or none."""

import re
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import TypeAlias

from sqlrules.db import build
from sqlrules.db.catalog import TEMP
from sqlrules.db.render import Query, Relation, Sql, SqlFile, identifier
from sqlrules.db.session import Session
from sqlrules.store import additions, kinds, macro, tables
from sqlrules.store.layout import BaseTables, Layout, Part
from sqlrules.store.marks import FORMAT, Mark
from sqlrules.store.places import Inventory, OwnObject, Place
from sqlrules.version import __version__

SQL = SqlFile("store/tables")

_OUR_COMMENT = re.compile(r' \[(Part of the sqlrules result|Written by sqlrules as) ".*"\.\]$', re.DOTALL)

# Two transactions that both create the shared macro would conflict, so a process writes one result at a time.
_writing = threading.Lock()


@dataclass(frozen=True)
class Claim:
    """A place that was free for a layout when the work began."""

    place: Place
    layout: Layout
    started: float = field(default_factory=time.perf_counter)


@dataclass(frozen=True)
class Contents:
    """The rows to store in one table. They come from scratch tables, never the source, and may have spare columns."""

    source: Relation
    rows: int = 0  # The number of rows, if it is known, decides whether numbers are compressed.


# An analysis gives the rows of each of its tables, by the name of the part.
Tables: TypeAlias = dict[str, Contents]


def claim(session: Session, into: str, layout: Layout) -> Claim:
    """Return the place for a new result. Fail now, rather than after the work, if it could not be stored there."""
    inventory = Inventory(session)
    claimed = Claim(inventory.locate(into), layout)
    _check_replaceable(session, inventory, claimed)
    return claimed


def publish(
    session: Session, claimed: Claim, contents: Mapping[str, Contents], macro_body: Callable[[], Query] | None = None
) -> None:
    """Replace what stands at the claimed place. `contents` has each table of the layout, by its part's name.

    A result that holds rules needs `macro_body`, which gives the query of the macro that is stored beside them.
    """
    session.report("Writing the result")
    place, layout = claimed.place, claimed.layout
    with _exclusive_transaction(session) as inventory:
        earlier, restorations = _check_replaceable(session, inventory, claimed)
        tables.drop_objects(session, (own.entry for own in earlier.values()))
        # A view names its tables without a schema, so it cannot be bound while a TEMP table has one of their names.
        is_hidden = place.schema != TEMP and any(
            inventory.catalog.at(TEMP, place.name + suffix) for suffix in ("", kinds.RUN.suffix)
        )
        now = datetime.now(UTC).replace(tzinfo=None).isoformat()
        for part in layout.parts:
            mark = Mark(FORMAT, place.name, part.suffix, layout.kind.name, layout.column_names(part.suffix), now)
            table = place.table(part.suffix)
            if part.view:
                query = part.view(_base_tables(session, place))
                session.run(tables.view_creation(table, query, mark.condition, can_bind=not is_hidden))
            else:
                query = columns_of(part, _finished(part, contents[part.name].source, claimed, now))
                columns, rows = session.columns(query), contents[part.name].rows
                session.run(tables.table_creation(table, query, columns, rows, mark.condition))
            comment = _comment(part, place, earlier.get(part.suffix))
            tables.write_comments(
                session, table, bool(part.view), comment, [] if part.view and is_hidden else part.columns
            )
        for statement in restorations:
            session.run(statement)
        if layout.kind.holds_rules:
            assert macro_body
            macro.provide(session, place.schema[0], macro_body)
        elif any(map(_holds_rules, earlier.values())):
            _withdraw_unused_macro(session, place)
    if is_hidden:
        session.note(f"On this connection, your TEMP table hides part of the result {place.name!r} from SQL.")


def drop(session: Session, name: str) -> None:
    """Drop all objects of a result, and the macro too if no other rules in its database need it."""
    with _exclusive_transaction(session) as inventory:
        place = inventory.find(name)
        inventory.check_writable(place)
        tables.drop_objects(session, (own.entry for own in inventory.objects_at(place).values()))
        _withdraw_unused_macro(session, place)


def columns_of(part: Part, source: Relation) -> Query:
    """Select just the columns of a part from a relation, in their stored order."""
    return build.select("stored_columns", source, (identifier(column.name) for column in part.columns))


@contextmanager
def _exclusive_transaction(session: Session) -> Iterator[Inventory]:
    """Open a transaction that Ctrl-C cannot leave half done, and yield the catalog as that transaction sees it."""
    while not _writing.acquire(timeout=0.05):
        session.check_cancelled()
    try:
        with session.transaction(), session.indivisible():
            yield Inventory(session)
    finally:
        _writing.release()


def _check_replaceable(
    session: Session, inventory: Inventory, claimed: Claim
) -> tuple[dict[str, OwnObject], list[Sql]]:
    """Return the objects to replace, and the statements that restore what the user added. Fail if any is in the way."""
    inventory.check_free(claimed.place, claimed.layout)
    earlier = inventory.objects_at(claimed.place)
    return earlier, additions.statements_to_restore(session, inventory.catalog, claimed.place, earlier, claimed.layout)


def _finished(part: Part, source: Relation, claimed: Claim, now: str) -> Relation:
    """Return a part's rows. For the run table, add the format, the release and the times."""
    if part.name != kinds.RUN.name:
        return source
    seconds = time.perf_counter() - claimed.started
    return SQL.query("finished_run", run=source, format=FORMAT, version=__version__, now=now, seconds=seconds)


def _base_tables(session: Session, place: Place) -> BaseTables:
    """Name the tables that views read, without schema or catalog, so that a view works under any name of the file."""
    segment_type = session.columns(place.table(kinds.RUN.suffix)).get("segment")
    return BaseTables(identifier(place.name), identifier(place.name + kinds.RUN.suffix), segment_type)


def _comment(part: Part, place: Place, earlier: OwnObject | None) -> str:
    """Return the comment for a part. A comment that the user wrote in place of ours is kept."""
    if earlier and earlier.entry.comment and not _OUR_COMMENT.search(earlier.entry.comment):
        return earlier.entry.comment
    return f'{part.comment} [Part of the sqlrules result "{place.name}".]'


def _holds_rules(own: OwnObject) -> bool:
    kind = kinds.KINDS.get(own.mark.kind)
    return kind is None or kind.holds_rules  # A newer release's kind may need the macro too.


def _withdraw_unused_macro(session: Session, place: Place) -> None:
    database = place.schema[0]
    if not any(_holds_rules(main) for main in Inventory(session).main_tables() if main.entry.table.catalog == database):
        macro.withdraw(session, database)

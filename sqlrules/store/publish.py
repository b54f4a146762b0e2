"""Writing and dropping a result: all of its objects in one transaction, or none."""

import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

from duckdb.sqltypes import DuckDBPyType

from sqlrules.db import types
from sqlrules.db.catalog import TEMP, Catalog, Entry
from sqlrules.db.render import Sql, Table, identifier, joined, snippet, sql
from sqlrules.db.session import Session
from sqlrules.store import layout, macro, places, views
from sqlrules.store.contents import Contents
from sqlrules.store.places import AppliedPlace, Place

# Compressing numbers takes as long as all the rest of writing them. In a table of this size it would save
# some tens of megabytes, and is left out; a smaller one gains no time, and a larger one needs the room.
_UNCOMPRESSED_ROWS = range(50_000, 3_000_000)

# Two transactions that both create the shared macro would conflict, so a process writes one result at a time.
_writing = threading.Lock()


@contextmanager
def writing(session: Session) -> Iterator[Catalog]:
    """A transaction that Ctrl-C cannot leave half done, with the catalog as that transaction sees it."""
    while not _writing.acquire(timeout=0.05):
        session.check_cancelled()
    try:
        with session.transaction(), session.indivisible():
            yield Catalog(session)
    finally:
        _writing.release()


def publish(session: Session, place: Place, contents: Contents, started: float) -> None:
    session.report("Writing the result")
    rules, run = identifier(place.name), identifier(place.name + layout.RUN)
    # A view names its tables without schema or catalog, so that it works under any name of the file.
    view_queries = (
        {
            layout.ITEMS: views.items(rules, contents.segmented),
            layout.MEASURES: views.measures(rules, run, contents.segmented),
        }
        if contents.kind == "rules"
        else {}
    )
    with writing(session) as catalog:
        places.check_free(catalog, place, [*contents.tables, *view_queries, layout.RUN])
        earlier = place.objects(catalog)
        drop_objects(session, earlier)

        def comment(suffix: str) -> str:
            return layout.comment(place.name, contents.kind, suffix)

        for suffix, query in contents.tables.items():
            create_table(
                session, place.table(suffix), query, comment(suffix), layout.COLUMNS, contents.rows.get(suffix, 0)
            )
        now = datetime.now(UTC).replace(tzinfo=None).isoformat()
        query = sql("store/finished_run", run=contents.run, now=now, seconds=time.perf_counter() - started)
        create_table(session, place.table(layout.RUN), query, comment(layout.RUN), layout.COLUMNS)
        hidden = place.schema != TEMP and any(catalog.at(TEMP, place.name + each) for each in (layout.MAIN, layout.RUN))
        for suffix, query in view_queries.items():
            _create_view(session, place.table(suffix), query, comment(suffix), hidden)
        if contents.kind == "rules":
            macro.provide(session, place.schema[0])
        elif any(entry.is_view for entry in earlier):  # itemsets have taken the place of rules
            macro.withdraw(session, place.schema[0])
    if hidden:
        session.note(f"On this connection, your TEMP table hides part of the result {place.name!r} from SQL.")


def publish_applied(session: Session, place: AppliedPlace, query: Sql, about: str, columns: dict[str, str]) -> None:
    session.report("Writing the table")
    with writing(session) as catalog:
        places.check_free(catalog, place, [layout.MAIN])
        drop_objects(session, place.objects(catalog))
        create_table(session, place.table(), query, layout.applied_comment(place.name, about), columns)


def drop(session: Session, name: str) -> None:
    with writing(session) as catalog:
        place = places.find(catalog, name, or_applied=True)
        places.check_writable(catalog, place)
        drop_objects(session, place.objects(catalog))
        macro.withdraw(session, place.schema[0])


def drop_objects(session: Session, entries: Iterable[Entry]) -> None:
    for entry in entries:
        session.run(snippet("DROP VIEW $name" if entry.is_view else "DROP TABLE $name", name=entry.table))


def create_table(
    session: Session, table: Table, query: Sql, comment: str, column_comments: dict[str, str], rows: int = 0
) -> None:
    if rows in _UNCOMPRESSED_ROWS:
        columns = [_uncompressed(name, kind) for name, kind in session.columns(query).items()]
        create = snippet("($columns);\nINSERT INTO $table", columns=columns, table=table)
    else:
        create = snippet("AS")
    session.run(
        snippet("CREATE $temp TABLE $table $how\n$query", temp=_temp(table), table=table, how=create, query=query)
    )
    _comment(session, "TABLE", table, comment, column_comments)


def _uncompressed(name: str, kind: DuckDBPyType) -> Sql:
    numbers = str(kind).removesuffix("[]").lower() in types.NUMBERS
    how = snippet("USING COMPRESSION uncompressed" if numbers else "")
    return snippet("$name $type $how", name=identifier(name), type=kind, how=how)


def _create_view(session: Session, view: Table, query: Sql, comment: str, hidden: bool) -> None:
    """If a user's TEMP table hides the view's own, the view cannot be bound here, nor its columns commented."""
    later = snippet("WITH (DEFER_BINDING)" if hidden else "")
    session.run(
        snippet("CREATE $temp VIEW $view $later AS\n$query", temp=_temp(view), view=view, later=later, query=query)
    )
    _comment(session, "VIEW", view, comment, {} if hidden else layout.COLUMNS)


def _comment(session: Session, kind: str, table: Table, comment: str, column_comments: dict[str, str]) -> None:
    columns = session.columns(snippet("FROM $table", table=table)) if column_comments else {}
    statements = [
        snippet(
            "COMMENT ON COLUMN $table.$name IS $text", table=table, name=identifier(name), text=column_comments[name]
        )
        for name in columns
    ]
    statements.append(snippet("COMMENT ON $kind $table IS $text", kind=snippet(kind), table=table, text=comment))
    session.run(joined(";", statements))


def _temp(table: Table) -> Sql:
    return snippet("TEMP" if table.catalog == TEMP[0] else "")

"""Writing and dropping a result: all of its objects in one transaction, or none."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

from sqlrules.db.catalog import TEMP, Catalog
from sqlrules.db.render import Sql, identifier, sql
from sqlrules.db.session import Session
from sqlrules.store import additions, layout, macro, places, views
from sqlrules.store.contents import Contents
from sqlrules.store.places import AppliedPlace, Place
from sqlrules.store.tables import create_table, create_view, drop_objects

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
            layout.ITEMS: views.items(rules, contents.segment_type is not None),
            layout.MEASURES: views.measures(rules, run, contents.segment_type),
        }
        if contents.kind == "rules"
        else {}
    )
    with writing(session) as catalog:
        places.check_free(catalog, place, [*contents.tables, *view_queries, layout.RUN])
        indexes = additions.indexes_to_restore(session, catalog, place, [*contents.tables, layout.RUN])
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
        for index in indexes:
            session.run(index)
        hidden = place.schema != TEMP and any(catalog.at(TEMP, place.name + each) for each in (layout.MAIN, layout.RUN))
        for suffix, query in view_queries.items():
            create_view(session, place.table(suffix), query, comment(suffix), hidden)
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

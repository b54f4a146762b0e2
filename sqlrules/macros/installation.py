"""Storing the macros in a database, and dropping them. A user's own macro is never replaced, hidden or dropped."""

from pathlib import Path

from sqlrules.db.catalog import TEMP, Catalog, fold
from sqlrules.db.connect import MEMORY, Database, pin
from sqlrules.db.job import run_job
from sqlrules.db.render import Table, snippet
from sqlrules.db.session import Session
from sqlrules.errors import SqlRulesError
from sqlrules.macros.script import ITEMSETS, MINE, REVISION, mining_macro
from sqlrules.recommending.query import macro_body
from sqlrules.store import macro
from sqlrules.store.stored import stored_results
from sqlrules.store.tables import temp_keyword

NAMES = (MINE, ITEMSETS, macro.NAME)

_USERS_OWN = 0  # This stands for the revision of a macro that the user wrote.


def install(database: Database, temp: bool) -> None:
    if database == MEMORY:
        raise SqlRulesError(f"In {MEMORY!r} the macros would vanish at once. Give a database file, or a connection.")
    pinned = pin(database)
    if temp and isinstance(pinned, Path):
        raise SqlRulesError("With temp=True the macros would vanish when the file is closed. Pass a connection.")

    def job(session: Session) -> None:
        with session.transaction(), session.indivisible():
            home = TEMP[0] if temp else _writable_database(session)
            macro.provide(session, home, macro_body)
            for name in NAMES:
                _provide(session, Table(home, "main", name))

    run_job(pinned, "write", job)


def uninstall(database: Database, name: str | None = None) -> list[str]:
    """Drop the named macro, or else all macros of sqlrules, and return the names of those that were dropped.

    Without a name, `sqlrules_recommend` stays as long as the database holds stored rules.
    """

    def job(session: Session) -> list[str]:
        with session.transaction(), session.indivisible():
            home = _writable_database(session)
            places = [Table(home, "main", each) for each in ([fold(name)] if name else _unneeded(session))]
            ours = [place for place in places if _revision(session, place.name, home) not in (None, _USERS_OWN)]
            if not ours:
                raise SqlRulesError(f"There is no {f'macro {name!r}' if name else 'macro'} that sqlrules installed.")
            for place in ours:
                session.run(snippet("DROP MACRO TABLE $macro", macro=place))
            return [place.name for place in ours]

    return run_job(database, "write", job)


def _provide(session: Session, place: Table) -> None:
    # A TEMP macro would hide one of its name in any database.
    revision = _revision(session, place.name, None if place.catalog == TEMP[0] else place.catalog)
    if revision == _USERS_OWN:
        session.note(f"The macro {place.name} is your own, so it was left as it is. Rename it to get that of sqlrules.")
    elif place.name != macro.NAME and (place.catalog == TEMP[0] or (revision or 0) <= REVISION):
        session.run(mining_macro(place.name, place, temp_keyword(place)))


def _unneeded(session: Session) -> tuple[str, ...]:
    return (MINE, ITEMSETS) if any(stored.kind.holds_rules for stored in stored_results(session)) else NAMES


def _revision(session: Session, name: str, database: str | None) -> int | None:
    revision: int | None = session.value(macro.SQL.query("stored_revision", name=name, database=database, comment=None))
    return revision


def _writable_database(session: Session) -> str:
    catalog = Catalog(session)
    database = catalog.searched[0][0]
    if database in catalog.read_only:
        raise SqlRulesError(
            f"The database {database!r} is open read-only. Open it for writing, "
            "or keep the macros on a connection of yours with temp=True."
        )
    return database

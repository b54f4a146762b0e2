"""Listing and dropping the results of a database, which only the command line offers."""

from sqlrules.db.connect import Database
from sqlrules.db.job import run_job
from sqlrules.db.session import Session
from sqlrules.store import publish
from sqlrules.store.stored import Stored, stored_results


def mined_results(database: Database) -> list[Stored]:
    def job(session: Session) -> list[Stored]:
        with session.transaction():
            return sorted((each for each in stored_results(session) if each.recorded_run), key=lambda each: each.name)

    return run_job(database, "read", job)


def drop_result(database: Database, name: str) -> None:
    run_job(database, "write", lambda session: publish.drop(session, name))

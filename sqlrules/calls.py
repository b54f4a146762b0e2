"""What each public function and command does, as a job on a session."""

from sqlrules import pipeline
from sqlrules.advice.profile.figures import Profile
from sqlrules.advice.profile.survey import survey
from sqlrules.db.connect import MEMORY, Access, Database, is_missing, pin
from sqlrules.db.job import run_job
from sqlrules.db.session import Session
from sqlrules.options import Options, SourceOptions
from sqlrules.result import Result
from sqlrules.sources.opening import is_spark_frame, lives_in_database, prepare
from sqlrules.store import places, publish
from sqlrules.store.places import Inventory
from sqlrules.store.stored import Stored, read_stored, stored_results


def mine(kind: str, database: Database, source: object, into: str, options: Options, progress: bool | None) -> Result:
    if kind == "rules":
        options.check_fit_for_rules()
    pinned = pin(database)
    places.check_lasts(pinned, into)
    source = source if is_spark_frame(source) else prepare(source, options)

    def job(session: Session) -> Result:
        stored = pipeline.run(session, kind, source, into, options)
        return Result(pinned, stored, tuple(session.notes))

    return run_job(pinned, access_for_mining(pinned, source), job, progress)


def access_for_mining(database: Database, source: object) -> Access:
    """A missing file is created only if the source does not live in it."""
    return "create" if is_missing(database) and not lives_in_database(source) else "write"


def profile(database: Database, source: object, options: SourceOptions, progress: bool | None) -> Profile:
    source = prepare(source, options)
    return run_job(
        database_for_profile(database, source), "read", lambda session: survey(session, source, options), progress
    )


def database_for_profile(database: Database, source: object) -> Database:
    """A file that mining would create is not needed yet."""
    return MEMORY if access_for_mining(database, source) == "create" else database


def load(database: Database, name: str) -> Result:
    pinned = pin(database)

    def job(session: Session) -> Result:
        with session.transaction():
            inventory = Inventory(session)
            return Result(pinned, read_stored(session, inventory, inventory.find(name)))

    return run_job(pinned, "read", job)


def mined_results(database: Database) -> list[Stored]:
    def job(session: Session) -> list[Stored]:
        with session.transaction():
            return sorted((each for each in stored_results(session) if each.recorded_run), key=lambda each: each.name)

    return run_job(database, "read", job)


def drop(database: Database, name: str) -> None:
    run_job(database, "write", lambda session: publish.drop(session, name))

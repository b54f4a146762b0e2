"""Running one call: in a worker thread, so that Ctrl-C is prompt and progress can be drawn."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from typing import TypeVar
from weakref import WeakValueDictionary

import duckdb

from sqlrules.db.connect import Access, Database, connect
from sqlrules.db.failures import explained_errors
from sqlrules.db.scratch_folders import remove_abandoned
from sqlrules.db.session import Session, log
from sqlrules.db.termination import Terminated, tidy_termination
from sqlrules.db.threads import in_background
from sqlrules.progress import Display

T = TypeVar("T")

_POLL_SECONDS = 0.05

# A connection has one transaction and one open result, so calls that share one take turns.
_turns: WeakValueDictionary[int, threading.Semaphore] = WeakValueDictionary()
_turns_guard = threading.Lock()


def run_job(database: Database, access: Access, job: Callable[[Session], T], progress: bool | None = None) -> T:
    """Run `job` on a new session, tidy up, log the session's notes, and return the job's result.

    Errors of DuckDB and of the system are raised as SqlRulesError.
    """
    if access != "read":
        remove_abandoned()
    with tidy_termination(), explained_errors(), connect(database, access) as connection, _turn(connection):
        session = Session(connection)
        try:
            outcome = _supervise(session, job, Display(progress))
        finally:
            _despite_ctrl_c(session.close)
    for note in session.notes:
        log.warning("Note: %s", note)
    return outcome


def interruptibly(session: Session, work: Callable[[], T]) -> T:
    """Run work that cannot be stopped, such as a kernel, on another thread, and stop waiting for it on Ctrl-C."""
    return await_outcome(session, in_background(work))


def await_outcome(session: Session, future: Future[T]) -> T:
    """Return a future's result. On Ctrl-C, stop waiting and leave its work running."""
    while not wait([future], _POLL_SECONDS).done:
        session.check_cancelled()
    return future.result()


def _supervise(session: Session, job: Callable[[Session], T], display: Display) -> T:
    future: Future[T] = Future()
    try:
        in_background(lambda: job(session), future)
        with display:
            while not wait([future], _POLL_SECONDS).done:
                display.show(session.stage, session.done)
    except BaseException as reason:
        _stop(session, future, is_ending=isinstance(reason, Terminated))
        raise
    return future.result()


def _stop(session: Session, future: Future[T], is_ending: bool) -> None:
    session.cancelled.set()
    if not future.cancel() and session.in_callers_transaction and not is_ending:
        # An interrupt would abort the caller's work, so let the statement end, unless Ctrl-C comes again.
        with suppress(KeyboardInterrupt):
            wait([future])
    while not future.done():
        with suppress(KeyboardInterrupt):
            session.connection.interrupt()
            wait([future], _POLL_SECONDS)


def _despite_ctrl_c(work: Callable[[], None]) -> None:
    """Run work to its end on another thread, where Ctrl-C cannot cut it short."""
    future: Future[None] = Future()
    try:
        in_background(work, future).result()
    except KeyboardInterrupt:
        if future.cancel():
            work()
        else:
            wait([future])
        raise


def _turn(connection: duckdb.DuckDBPyConnection) -> threading.Semaphore:
    with _turns_guard:
        return _turns.setdefault(id(connection), threading.Semaphore())

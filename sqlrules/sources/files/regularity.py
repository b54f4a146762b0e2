"""Making sure that DuckDB can read a text file before the session does, as a failure would abort its transaction."""

from codecs import BOM_UTF8
from concurrent.futures import wait
from dataclasses import replace

import duckdb

from sqlrules.db.job import await_outcome
from sqlrules.db.render import SqlFile
from sqlrules.db.session import Session
from sqlrules.db.threads import in_background
from sqlrules.sources.files.cells import CsvFile

SQL = SqlFile("sources/files")

_CHUNK = 1 << 20


def verified(session: Session, csv_file: CsvFile) -> CsvFile | None:
    return _by_its_marks(session, csv_file) or (csv_file if _passes_trial(session, csv_file) else None)


def _by_its_marks(session: Session, csv_file: CsvFile) -> CsvFile | None:
    """ASCII without quotes is regular if only separators and line ends remain of it, the same on each line.

    That is several times cheaper to see than a trial.
    """
    mark = csv_file.delimiter.encode()
    ordinary = bytes(set(range(32, 127)) - {*mark, *b'"'})
    has_spaces = False
    with csv_file.path.open("rb") as stream:
        end = b"\r\n" if stream.readline(_CHUNK).endswith(b"\r\n") else b"\n"
        skeleton = mark * (csv_file.width - 1) + end
        stream.seek(0)
        if csv_file.header and stream.readline(_CHUNK).removeprefix(BOM_UTF8).translate(None, ordinary) != skeleton:
            return None
        while chunk := stream.read(_CHUNK) + stream.readline(_CHUNK):
            session.check_cancelled()
            lines = chunk.count(end)
            if not chunk.endswith(end) or chunk.translate(None, ordinary) != skeleton * lines:
                return None
            has_spaces = has_spaces or b" " in chunk
    return replace(csv_file, bare=not has_spaces)


def _passes_trial(session: Session, csv_file: CsvFile) -> bool:
    with session.connection.cursor() as cursor:
        trial = Session(cursor)
        future = in_background(lambda: trial.run(SQL.query("trial", fields=csv_file.query)))
        try:
            await_outcome(session, future)
        except (duckdb.Error, UnicodeError):
            return False
        finally:
            trial.cancelled.set()
            while not wait([future], 0.01).done:
                cursor.interrupt()
    return True

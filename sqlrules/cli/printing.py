"""Print an answer on the command line: its first rows for a reader, or all of them for a program."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from sqlrules.db.connect import Database
from sqlrules.db.job import run_job
from sqlrules.db.render import SqlFile
from sqlrules.db.session import Session
from sqlrules.grid import Grid, preview

SQL = SqlFile("output/export")

if TYPE_CHECKING:
    import pyarrow as pa

MOST_SHOWN = 1000
_BATCH_ROWS = 50_000


def print_text(database: Database, rows: "pa.Table", write: Callable[[str], None]) -> None:
    """Write the first `MOST_SHOWN` rows as a text table, with a note if there are more."""

    def job(session: Session) -> Grid:
        shown = session.register("shown", rows.slice(0, MOST_SHOWN))
        if rows.num_rows > MOST_SHOWN:
            session.note(
                f"These are the first {MOST_SHOWN:,} of {rows.num_rows:,} rows. For all, use --into or --json."
            )
        return preview(session, shown, MOST_SHOWN)

    write(run_job(database, "read", job).to_text())


def print_json(database: Database, rows: "pa.Table", write: Callable[[bytes], None]) -> None:
    """Write all rows as JSON Lines, in bytes, since JSON is UTF-8 whatever the encoding of standard output."""

    def job(session: Session) -> None:
        table = session.register("rows", rows)
        answer = SQL.query("rule_id_as_text", rows=table) if "rule_id" in rows.column_names else table
        with session.stream(SQL.query("json_lines", rows=answer), _BATCH_ROWS) as batches:
            for batch in batches:
                session.check_cancelled()
                write(b"\n".join(batch.column(0).to_pylist()))

    run_job(database, "read", job, progress=False)

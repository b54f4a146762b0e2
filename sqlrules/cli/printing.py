"""An answer on the command line: the first rows for the eye, or all of them for a program."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from sqlrules.db import types
from sqlrules.db.connect import Database
from sqlrules.db.job import run_job
from sqlrules.db.render import Sql, Table, identifier, snippet, sql
from sqlrules.db.session import Session
from sqlrules.output.grid import Grid

if TYPE_CHECKING:
    import pyarrow as pa

MOST_SHOWN = 1000
_BATCH_ROWS = 50_000


def print_text(database: Database, rows: "pa.Table", write: Callable[[str], None]) -> None:
    def job(session: Session) -> Grid:
        shown = session.register("shown", rows.slice(0, MOST_SHOWN))
        if rows.num_rows > MOST_SHOWN:
            session.note(
                f"These are the first {MOST_SHOWN:,} of {rows.num_rows:,} rows. For all, use --into or --json."
            )
        elif not rows.num_rows:
            session.note(
                "There are no rows. A rule applies only where all of its antecedent is held, spelled as mined."
            )
        return Grid(
            rows.column_names,
            session.run(snippet("SELECT $cells FROM $shown", cells=_cells(session, shown), shown=shown)),
        )

    write(run_job(database, "read", job).to_text())


def print_json(database: Database, rows: "pa.Table", write: Callable[[bytes], None]) -> None:
    """As bytes, since JSON is UTF-8 whatever the encoding of standard output."""

    def job(session: Session) -> None:
        query = sql("apply/json_lines", rows=session.register("rows", rows))
        with session.stream(query, _BATCH_ROWS) as batches:
            for batch in batches:
                session.check_cancelled()
                write("\n".join(batch.column(0).to_pylist()).encode())

    run_job(database, "read", job, progress=False)


def _cells(session: Session, rows: Table) -> list[Sql]:
    """Numbers stay numbers, for their alignment. All else is shown as DuckDB shows it."""
    shown = {"list": "CAST($name AS VARCHAR[])", **dict.fromkeys(types.NUMBERS, "$name")}
    kinds = session.columns(rows)
    return [
        snippet(shown.get(kind.id, "CAST($name AS VARCHAR)"), name=identifier(name)) for name, kind in kinds.items()
    ]

"""Help for DuckDB's planner, where its guesses cost much. Nothing here changes an answer."""

from collections.abc import Sequence

from sqlrules.db import build
from sqlrules.db.render import Query, Sql, SqlFile, snippet, to_sql
from sqlrules.db.session import Scratch, Session

SQL = SqlFile("db/planning")

_ROW_GROUP = 122_880
_FEW_ROWS = 4_000
_MOST_SLICES = 8


def fan_out(session: Session, table: Scratch, columns: Sequence[Sql] = ()) -> Query:
    """A table as the source of far more rows than it has. A statement can have one of these.

    DuckDB gives each thread a whole row group, so a table with few of those is read in slices.
    """
    slices = min(session.resources.threads, _MOST_SLICES, table.rows // _FEW_ROWS)
    if slices < 2 or table.rows >= 2 * slices * _ROW_GROUP:
        return SQL.query("fanned_out", rows=build.select("unsliced", table, columns) if columns else table)
    conditions = in_chunks(snippet("rowid // 256"), slices)
    each = [build.select(f"slice_{number}", table, columns, where) for number, where in enumerate(conditions)]
    return SQL.query("fanned_out", rows=build.union_all("slices", each))


def in_chunks(number: Sql, chunks: int) -> list[Sql]:
    """Conditions that divide rows by a number that is never negative."""
    if chunks == 1:
        return [to_sql(True)]  # a real condition would lower the planner's estimate
    # With `=`, the planner expects a single row of a unique column, and so builds its joins on the largest side.
    condition = "$number % $chunks IS NOT DISTINCT FROM $chunk"
    return [snippet(condition, number=number, chunks=chunks, chunk=chunk) for chunk in range(chunks)]

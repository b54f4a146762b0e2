"""Hints for DuckDB's planner, in places where its wrong estimates are slow. No hint changes a result."""

from collections.abc import Sequence

from sqlrules.db import build
from sqlrules.db.render import Query, Sql, SqlFile, snippet, to_sql
from sqlrules.db.session import Scratch, Session

SQL = SqlFile("db/planning")

_ROW_GROUP = 122_880
_FEW_ROWS = 4_000
_MOST_SLICES = 8


def fan_out(session: Session, table: Scratch, columns: Sequence[Sql] = ()) -> Query:
    """Return a table's rows for a step that makes many rows from each, in a form that DuckDB plans well.

    DuckDB gives each thread a whole row group, so a table with few row groups is read in slices. A statement can
    hold only one such query, because its steps have fixed names.
    """
    slices = min(session.resources.threads, _MOST_SLICES, table.rows // _FEW_ROWS)
    if slices < 2 or table.rows >= 2 * slices * _ROW_GROUP:
        return SQL.query("fanned_out", rows=build.select("unsliced", table, columns) if columns else table)
    conditions = in_chunks(snippet("rowid // 256"), slices)
    each = [build.select(f"slice_{number}", table, columns, where) for number, where in enumerate(conditions)]
    return SQL.query("fanned_out", rows=build.union_all("slices", each))


def in_chunks(number: Sql, chunks: int) -> list[Sql]:
    """Return a condition for each of `chunks` chunks, which divide the rows by a `number` that is never negative."""
    if chunks == 1:
        return [to_sql(True)]  # A real condition would lower the planner's estimate.
    # With `=`, the planner expects a single row of a unique column, and so builds its joins on the largest side.
    condition = "$number % $chunks IS NOT DISTINCT FROM $chunk"
    return [snippet(condition, number=number, chunks=chunks, chunk=chunk) for chunk in range(chunks)]

"""Help for DuckDB's planner, where its guesses cost much. Nothing here changes an answer."""

from sqlrules.db.render import Sql, joined, snippet, sql
from sqlrules.db.session import Scratch, Session

_ROW_GROUP = 122_880
_FEW_ROWS = 4_000
_MOST_SLICES = 8


def fan_out(session: Session, table: Scratch, columns: str = "*") -> Sql:
    """A table as the source of far more rows than it has, in parentheses.

    DuckDB gives each thread a whole row group, so a table with few of those is read in slices.
    """
    slices = min(session.resources.threads, _MOST_SLICES, table.rows // _FEW_ROWS)
    rows = snippet("SELECT $columns FROM $table", columns=snippet(columns), table=table)
    if slices > 1 and table.rows < 2 * slices * _ROW_GROUP:
        each = "$rows WHERE rowid // 256 % $slices = $slice"
        rows = joined("UNION ALL", [snippet(each, rows=rows, slices=slices, slice=n) for n in range(slices)])
    return snippet("($rows)", rows=sql("db/fan_out", rows=rows))

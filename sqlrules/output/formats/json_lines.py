"""JSON Lines: one object to a row."""

from typing import BinaryIO

from sqlrules.db.render import Sql, snippet
from sqlrules.output.formats.rows import ExportColumn, ExportRows

_UNBOUNDED = ("conviction", "odds_ratio")


def write(rows: ExportRows, file: BinaryIO) -> None:
    def cell(column: ExportColumn) -> Sql:
        if column.name in _UNBOUNDED:  # JSON has no such number
            return snippet("if(isinf($value), to_json('Infinity'), to_json($value))", value=column.value)
        return rows.portable(column)

    query = snippet("SELECT encode(to_json(line) || chr(10)) FROM ($cells) AS line", cells=rows.select(cell))
    with rows.batches(query) as (_, batches):
        for batch in batches:
            file.writelines(batch.column(0).to_pylist())

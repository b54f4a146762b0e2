"""Writing a result to a file, in the format that its extension names. A format is a function in `_WRITERS`."""

import codecs
from pathlib import Path
from typing import BinaryIO

from sqlrules.db import types
from sqlrules.db.render import Sql, SqlFile, snippet
from sqlrules.measures import MAY_BE_INFINITE
from sqlrules.output.destination import FilePath, checked_path, replacing
from sqlrules.output.export_rows import ExportColumn, ExportRows
from sqlrules.output.xlsx import write_xlsx
from sqlrules.store.stored import OpenResult

SQL = SqlFile("output/export")

# Parquet has no type that holds every value of these.
_NOT_IN_PARQUET = types.NOT_IN_ARROW | {"interval"}


def export(result: OpenResult, path: FilePath, part: str | None = None) -> Path:
    """Write one part of a result to a file, best rows first, and return the file's path."""
    target = checked_path(result, path, _WRITERS)
    result.session.report("Sorting the result")
    rows = ExportRows(result, result.stored.kind.name if part is None else part)
    with replacing(target) as file:
        _WRITERS[target.suffix.lower()](rows, file)
    return target


def _write_csv(rows: ExportRows, file: BinaryIO) -> None:
    """Write CSV in which no spreadsheet finds a formula, and from which every label can be read back."""
    from pyarrow import csv

    def cell(column: ExportColumn) -> Sql:
        if column.is_list:
            return SQL.expression("csv_json", value=rows.portable(column))
        if not column.is_users:
            return column.value
        if column.kind.id in types.NUMBERS:
            return column.as_text
        as_json = SQL.expression("csv_json", value=column.as_text)
        return SQL.expression("csv_text", value=column.as_text, as_json=as_json)

    # Without the mark, Excel reads the file in the computer's own code page.
    file.write(codecs.BOM_UTF8 + ",".join(column.name for column in rows.columns).encode() + b"\n")
    with (
        rows.batches(rows.select(cell)) as (schema, batches),
        csv.CSVWriter(file, schema, write_options=csv.WriteOptions(include_header=False)) as writer,
    ):
        for batch in batches:
            writer.write_batch(batch)


def _write_parquet(rows: ExportRows, file: BinaryIO) -> None:
    from pyarrow import parquet

    query = rows.select(lambda column: column.as_text if column.kind.id in _NOT_IN_PARQUET else column.value)
    with rows.batches(query) as (schema, batches), parquet.ParquetWriter(file, schema) as writer:
        for batch in batches:
            writer.write_batch(batch)


def _write_json_lines(rows: ExportRows, file: BinaryIO) -> None:
    def cell(column: ExportColumn) -> Sql:
        if column.name in MAY_BE_INFINITE:  # JSON has no infinite number.
            return snippet("if(isinf($value), to_json('Infinity'), to_json($value))", value=column.value)
        return rows.portable(column)

    with rows.batches(SQL.query("json_lines", rows=rows.select(cell))) as (_, batches):
        for batch in batches:
            file.writelines(line + b"\n" for line in batch.column(0).to_pylist())


_WRITERS = {
    ".csv": _write_csv,
    ".parquet": _write_parquet,
    ".jsonl": _write_json_lines,
    ".ndjson": _write_json_lines,
    ".json": _write_json_lines,
    ".xlsx": write_xlsx,
}

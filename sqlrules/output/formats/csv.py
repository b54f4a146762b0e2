"""CSV that no spreadsheet runs, and from which every label can be read back."""

import codecs
from typing import BinaryIO

from sqlrules.db import types
from sqlrules.db.render import Sql, snippet, sql
from sqlrules.output.formats.rows import ExportColumn, ExportRows


def write(rows: ExportRows, file: BinaryIO) -> None:
    from pyarrow import csv

    def cell(column: ExportColumn) -> Sql:
        if column.is_list:
            return _json(rows.portable(column))
        if not column.is_users:
            return column.value
        if column.kind.id in types.NUMBERS:
            return column.as_text
        return sql("output/csv_text", value=column.as_text, as_json=_json(column.as_text))

    # Without the mark, Excel reads the file in the computer's own code page.
    file.write(codecs.BOM_UTF8 + ",".join(column.name for column in rows.columns).encode() + b"\n")
    with (
        rows.batches(rows.select(cell)) as (schema, batches),
        csv.CSVWriter(file, schema, write_options=csv.WriteOptions(include_header=False)) as writer,
    ):
        for batch in batches:
            writer.write_batch(batch)


def _json(value: Sql) -> Sql:
    """JSON without a semicolon. In many countries Excel starts a new cell at one, even between quotes."""
    escape = r"""replace(CAST(to_json($value) AS VARCHAR) COLLATE "binary", ';', '\u003b')"""
    return snippet(escape, value=value)

"""Parquet, with every column in its own type."""

from typing import BinaryIO

from sqlrules.db.render import Sql
from sqlrules.output.formats.rows import ExportColumn, ExportRows

# Parquet has no type that holds every value of these.
_AS_TEXT = frozenset({"hugeint", "uhugeint", "bignum", "bit", "interval", "time with time zone"})


def write(rows: ExportRows, file: BinaryIO) -> None:
    from pyarrow import parquet

    with rows.batches(rows.select(_cell)) as (schema, batches), parquet.ParquetWriter(file, schema) as writer:
        for batch in batches:
            writer.write_batch(batch)


def _cell(column: ExportColumn) -> Sql:
    return column.as_text if column.kind.id in _AS_TEXT else column.value

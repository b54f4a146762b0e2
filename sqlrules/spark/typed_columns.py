"""Read the quantity, the buyer and the time of a DataFrame's rows, as sources/typed_columns.py does in DuckDB.

Text is read by Spark's casts, which know fewer ways to write a number or a date than a local run does.
"""

from pyspark.sql import Column, DataFrame, types
from pyspark.sql import functions as f

from sqlrules.sources.columns.sample import MISSING
from sqlrules.sources.files.column_types import Unreadable
from sqlrules.sources.source import NOBODY
from sqlrules.spark.cluster import Cluster

_TIMES = (types.DateType, types.TimestampType, types.TimestampNTZType)
_ENDS_IN_ZONE = r":\d\d(\.\d+)? ?(Z|UTC|[-+][\d:]+)$"


def as_text(rows: DataFrame, name: str) -> Column:
    """Return a column as text that compares by its bytes and does not depend on the session's time zone."""
    column, kind = f.col(name), rows.schema[name].dataType
    if isinstance(kind, types.BinaryType):
        return f.hex(column)
    return (_in_utc(column) if isinstance(kind, types.TimestampType) else column).cast(types.StringType())


def buyer(rows: DataFrame, name: str) -> Column:
    """Return the buyer of a row, which is NULL for the same unknown customers as in `sources.source.buyer`."""
    column, kind = f.col(name), rows.schema[name].dataType
    if isinstance(kind, types.NumericType):
        return f.when((column > 0) & ~f.isnan(column) | (column < -1), column)
    if isinstance(kind, types.StringType):
        return f.when(~f.lower(column).isin(*NOBODY), column)
    return column


def quantity(cluster: Cluster, rows: DataFrame, name: str) -> Column:
    """Return a column as a number, or raise `Unreadable`."""
    if isinstance(rows.schema[name].dataType, types.NumericType):
        return f.col(name).cast("double")
    text = as_text(rows, name)
    with_minus = f.regexp_replace(f.trim(text), r"^\((.+)\)$", "-$1")
    with_point = f.regexp_replace(with_minus, r"^(-?\d+),(\d\d?)$", "$1.$2")
    return _checked(cluster, rows, text, with_point.try_cast("double"), "number")


def time(cluster: Cluster, rows: DataFrame, names: list[str]) -> Column:
    """Return a column of dates, with any column of times of day, as one timestamp, or raise `Unreadable`."""
    day = _timestamp(cluster, rows, names[0])
    if len(names) == 1:
        return day
    text = as_text(rows, names[1])
    without_date = f.regexp_replace(text, r"^\d{4}-\d\d-\d\d ", "")
    clock = f.concat(f.lit("1970-01-01 "), without_date).try_cast("timestamp_ntz")
    since_midnight = _checked(cluster, rows, text, clock, "time") - _epoch()
    return day.cast("date").cast("timestamp_ntz") + f.coalesce(since_midnight, f.expr("INTERVAL '0' SECOND"))


def _timestamp(cluster: Cluster, rows: DataFrame, name: str) -> Column:
    column, kind = f.col(name), rows.schema[name].dataType
    if isinstance(kind, _TIMES):
        return _in_utc(column) if isinstance(kind, types.TimestampType) else column.cast("timestamp_ntz")
    text = as_text(rows, name)
    dashed = f.regexp_replace(text, r"^(\d{4})(\d\d)(\d\d)$", "$1-$2-$3")
    value = f.when(text.rlike(_ENDS_IN_ZONE), _in_utc(text.try_cast("timestamp")))
    return _checked(cluster, rows, text, value.otherwise(dashed.try_cast("timestamp_ntz")), "date")


def _checked(cluster: Cluster, rows: DataFrame, text: Column, value: Column, kind: str) -> Column:
    """Return the value that was read from a text, or raise `Unreadable` if most rows that have a text have no value."""
    stray = f.when(value.isNull() & ~f.lower(f.trim(text)).isin(*MISSING), text)
    read, strays, example = cluster.row(rows.select(f.count(value), f.count(stray), f.min(stray)))
    if strays > read:
        raise Unreadable(f"Most of its values are no {kind} that Spark can cast, such as {example!r}.")
    return value


def _in_utc(instant: Column) -> Column:
    """Return an instant as a timestamp without a zone. A cast would depend on the session's time zone."""
    return _epoch() + f.unix_micros(instant) * f.expr("INTERVAL '0.000001' SECOND")


def _epoch() -> Column:
    return f.expr("TIMESTAMP_NTZ '1970-01-01 00:00:00'")

"""Read the quantity and the time of the lines as a number and a timestamp, only when a step needs them.

A column that the user named must be readable. One that was only found is passed over if it is not.
"""

from duckdb.sqltypes import DuckDBPyType

from sqlrules.db import build, types
from sqlrules.db.render import Sql, Table, identifier, snippet
from sqlrules.db.session import Session
from sqlrules.errors import SqlRulesError
from sqlrules.options.source import SourceOptions
from sqlrules.sources.files.column_types import Unreadable, read_as

# The lines hold the source's date, and any time of day, under these names and in their own types.
TIME_COLUMNS = ("sold_on", "time_of_day")


def quantity(session: Session, rows: Table, options: SourceOptions) -> Sql | None:
    """Return SQL for the column `quantity` as a number."""
    column, kind = identifier("quantity"), session.columns(rows)["quantity"]
    if kind.id in types.NUMBERS:
        return column
    try:
        return _from_text(session, rows, "quantity", "number", options)
    except Unreadable as error:
        pass_over(session, "quantity", options, error)
        return None


def time(session: Session, rows: Table, options: SourceOptions, judged_on: Table | None = None) -> Sql | None:
    """Return SQL for the time of a row as a TIMESTAMP.

    If the rows are too few to show whether the day or the month comes first, all those of `judged_on` decide.
    """
    kinds = session.columns(rows)
    try:
        parts = [_part_of_time(session, rows, name, kinds[name], options) for name in TIME_COLUMNS if name in kinds]
    except Unreadable as error:
        if judged_on:
            return time(session, judged_on, options)
        pass_over(session, "time", options, error)
        return None
    if len(parts) == 1:
        return parts[0]
    return snippet("CAST($day AS DATE) + coalesce(CAST($clock AS TIME), TIME '00:00')", day=parts[0], clock=parts[1])


def _part_of_time(session: Session, rows: Table, name: str, kind: DuckDBPyType, options: SourceOptions) -> Sql:
    column = identifier(name)
    if kind.id == "timestamp with time zone":  # A cast would depend on the caller's time zone.
        return snippet("make_timestamp(epoch_us($column))", column=column)
    if kind.id.startswith(("date", "timestamp")):
        return snippet("CAST($column AS TIMESTAMP)", column=column)
    if name == "time_of_day":
        return column if kind.id.startswith("time") else _from_text(session, rows, name, "time", options)
    return snippet("CAST($day AS TIMESTAMP)", day=_from_text(session, rows, name, "date", options))


def _from_text(session: Session, rows: Table, name: str, wanted: str, options: SourceOptions) -> Sql:
    text = snippet("CAST($column AS VARCHAR)", column=identifier(name))
    return read_as(session, build.select("texts_of_column", rows, [build.aliased(text, "cell")]), text, wanted, options)


def pass_over(session: Session, option: str, options: SourceOptions, error: Unreadable) -> None:
    """Add a note that a found column cannot be read, or raise an error if the user named it."""
    problem = f"{option}={getattr(options, option)!r} cannot be read. {error}"
    if option not in options.automatic:
        raise SqlRulesError(problem) from error
    session.note(f"The column that was found as {problem} It was not used.")

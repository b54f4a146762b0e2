"""Give a column to each nested field that an option names, such as `items.name`."""

from dataclasses import replace

from duckdb.sqltypes import VARCHAR, DuckDBPyType

from sqlrules.db import build, types, user_sql
from sqlrules.db.render import Sql, SqlFile, identifier, snippet
from sqlrules.db.session import Session
from sqlrules.errors import SqlRulesError, listing
from sqlrules.sources.shapes import numbered
from sqlrules.sources.source import POSITION, Source, among, fields_of, find_name
from sqlrules.sources.split import trimmed
from sqlrules.sources.wanted import WantedColumns

SQL = SqlFile("sources/shapes")


def with_fields(session: Session, source: Source, wanted: WantedColumns) -> Source:
    """Return the source with a column for each field of the records that options name.

    A list of records is unnested, so that each record gives a row, and the user's SQL sees one record at a time.
    """
    opened = source
    for name in filter(None, [*wanted.named, wanted.options.segment, wanted.options.customer]):
        steps = name.split(".")
        for depth in range(1, len(steps)):
            outer = find_name(".".join(steps[:depth]), source.names)
            if outer and not among(source.names, [name, ".".join(steps[: depth + 1])]):
                source = _with_fields_of(session, source, outer, is_keyed=bool(wanted.options.basket))
    if source is opened:
        return source
    _refuse_amount_of_row(source, wanted)
    # Finishing a file changes its table, which therefore cannot be a view.
    return replace(source, table=session.table(build.select("fields", source.table))) if source.cells else source


def _with_fields_of(session: Session, source: Source, outer: str, is_keyed: bool) -> Source:
    kind, table, unnested = source.columns[outer], source.table, source.unnested
    fields = {name: field for name, field in fields_of(kind).items() if not among(source.names, [f"{outer}.{name}"])}
    if not fields:
        return source
    if kind.id in types.LISTS:
        if unnested and not outer.startswith(f"{unnested[-1]}."):
            raise SqlRulesError(
                f"Only one list can give the lines, but the options name fields of {listing([unnested[-1], outer])}. "
                "Take what you need from the other in a SELECT."
            )
        if not is_keyed and POSITION not in source.columns:
            table = session.view(numbered(table))
        records = SQL.expression("unnested", items=identifier(outer), basket=True)
        table = session.view(SQL.query("row_for_each_record", source=table, column=identifier(outer), records=records))
        unnested = (*unnested, outer)
    columns = [build.aliased(_field(source, outer, *field), f"{outer}.{field[0]}") for field in fields.items()]
    table = session.view(build.select("fields", table, [snippet("*"), *columns]))
    return replace(source, table=table, columns=session.columns(table), unnested=unnested)


def _field(source: Source, outer: str, name: str, kind: DuckDBPyType) -> Sql:
    value = snippet("struct_extract($record, $name)", record=identifier(outer), name=name)
    return trimmed(value) if source.cells and kind == VARCHAR else value


def _refuse_amount_of_row(source: Source, wanted: WantedColumns) -> None:
    """Refuse an amount that belongs to a whole row, because it would count once for each of the row's records."""
    amount = wanted.expressions.get("amount")
    mentioned = user_sql.names_in([amount]) if amount and source.unnested else None
    if mentioned and not among(source.unnested, [name.partition(".")[0] for name in mentioned]):
        raise SqlRulesError(
            f"amount needs a value for each item, but {amount} belongs to a whole row. "
            f"Use a field of {source.unnested[-1]!r}."
        )

"""From a source to its lines. No later stage knows where they came from."""

from collections.abc import Mapping
from dataclasses import dataclass

from duckdb.sqltypes import DuckDBPyType

from sqlrules.db import types, user_sql
from sqlrules.db.render import Sql, Table, all_of, identifier, snippet, sql
from sqlrules.db.session import Session
from sqlrules.errors import SqlRulesError
from sqlrules.options import SourceOptions
from sqlrules.sources import hierarchy, weights
from sqlrules.sources.opening import open_source
from sqlrules.sources.source import Column, Source


@dataclass(frozen=True)
class Lines:
    """One row per item of a basket, repeats and NULL items included.

    A basket is a distinct (`segment`, `basket`). Without those options, `segment` is NULL and `weight` is 1.
    Text is collated by bytes.
    """

    table: Table  # segment, basket, item, weight, and whatever else was asked for
    types: dict[str, DuckDBPyType]
    rows: Table  # the same columns before any row was left out
    kin: Sql | None  # with levels: (segment, item, other) for each two nodes that stand on one row
    options: SourceOptions  # as given, with what the data decided filled in
    description: str

    @property
    def segmented(self) -> bool:
        return self.options.segment is not None

    @property
    def weighted(self) -> bool:
        return self.options.weight is not None


def read_lines(
    session: Session,
    source: object,
    options: SourceOptions,
    columns: Mapping[str, str | None] = {},
    expressions: Mapping[str, str | None] = {},
) -> Lines:
    """Read a source. `columns` and `expressions` map further options to what they name in it, to carry along."""
    opened = open_source(session, source, options)
    levels = [opened.column("levels", name) for name in options.levels]
    carried = {
        **{option: _exact(opened.column(option, name)) for option, name in columns.items() if name},
        **{
            option: types.exact(*user_sql.expression(session, option, code, opened.table))
            for option, code in expressions.items()
            if code
        },
        **hierarchy.ancestor_columns(levels),
    }
    query = sql(
        "sources/rows",
        source=opened.table,
        segment=_exact(opened.column("segment", options.segment)) if options.segment else None,
        basket=_basket_key(opened, options),
        item=_item(opened, options),
        weight=weights.column(opened, options),
        carried=[snippet("$value AS $name", value=value, name=identifier(name)) for name, value in carried.items()],
        where=user_sql.condition(session, "where", options.where, opened.table) if options.where else True,
    )
    # Counting reads the lines more than once, so anything that could differ between reads is stored.
    user_code = filter(None, [options.where, *expressions.values()])
    repeatable = opened.repeatable and all(map(user_sql.is_repeatable, user_code))
    rows = session.view("rows", query) if repeatable else session.table("rows", query)

    lines = session.view("lines", sql("sources/lines", rows=rows))
    if options.weight:
        lines = weights.checked(session, lines, options.weight)
    if options.max_basket_size:
        lines = _without_large_baskets(session, lines, options.max_basket_size)
    lines, kin = hierarchy.widen(session, lines, len(levels)) if levels else (lines, None)
    kinds = session.columns(snippet("FROM $lines", lines=lines))
    return Lines(lines, kinds, rows, kin, options, opened.description)


def _exact(column: Column) -> Sql:
    return types.exact(column.sql, column.type)


def _basket_key(source: Source, options: SourceOptions) -> Sql:
    if not options.basket:
        raise SqlRulesError("Name the column that says which basket a row belongs to, with basket (--basket).")
    parts = list({part.name: part for part in (source.column("basket", n) for n in options.basket)}.values())
    if len(parts) == 1:
        return _exact(parts[0])
    return snippet(
        "CASE WHEN $complete THEN struct_pack($fields) END",
        complete=all_of(snippet("$part IS NOT NULL", part=part.sql) for part in parts),
        fields=[snippet("$name := $value", name=part.sql, value=_exact(part)) for part in parts],
    )


def _item(source: Source, options: SourceOptions) -> Sql:
    if not options.item:
        raise SqlRulesError("Name the column that holds the items, with item (--item).")
    item = source.column("item", options.item)
    return hierarchy.as_node(item) if options.levels else _exact(item)


def _without_large_baskets(session: Session, lines: Table, limit: int) -> Table:
    large = session.table("large_baskets", sql("sources/large_baskets", lines=lines, limit=limit))
    return session.view("lines", sql("sources/without_baskets", lines=lines, baskets=large))

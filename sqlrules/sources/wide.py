"""Read `shape="wide"`, in which each cell gives an item `column=value`, and `bins` cuts numbers into ranges."""

from dataclasses import replace
from itertools import pairwise

from sqlrules.db import build, types
from sqlrules.db.render import Sql, SqlFile, Table, snippet
from sqlrules.db.session import Session
from sqlrules.errors import SqlRulesError
from sqlrules.options.source import SourceOptions
from sqlrules.sources.source import Source, SourceColumn, among, item_text

SQL = SqlFile("sources/shapes")


def with_edges(session: Session, source: Source, options: SourceOptions, rows: Table, weight: Sql) -> SourceOptions:
    """Return the options with each number of bins replaced by edges that share out the rows' weight evenly."""
    edges: dict[str, int | tuple[float, ...]] = {}
    for name, bins in (options.bins or {}).items():
        column = source.column("bins", name)
        # A column has no type if all its values are missing, as they may be in a small batch of new records.
        if column.type.id not in types.NUMBERS | {"null"}:
            raise SqlRulesError(f"bins needs numbers, but {column.name!r} is {column.type}.{source.doubt(column.name)}")
        if not options.columns and among([name], [*options.basket, options.segment, options.weight]):
            raise SqlRulesError(f"bins names {name!r}, which is the basket, segment or weight, and so gives no item.")
        if isinstance(bins, int):
            query = SQL.query("bin_edges", rows=rows, value=_number(column), weight=weight, bins=bins)
            bins = tuple(edge for (edge,) in session.run(query))
        edges[name] = bins
    return replace(options, bins=edges or None)


def items(source: Source, columns: list[SourceColumn], options: SourceOptions) -> Sql:
    """Return SQL for the list of a row's `column=value` items, in which a NULL cell gives NULL."""
    values = {column.name: item_text(column.sql, column.type) for column in columns}
    for name, edges in (options.bins or {}).items():
        assert isinstance(edges, tuple)
        column, names = source.column("bins", name), build.array(range_names(edges))
        values[column.name] = SQL.expression("range_name", value=_number(column), edges=build.array(edges), names=names)
    return build.array(snippet("$prefix || $value", prefix=f"{name}=", value=value) for name, value in values.items())


def range_names(edges: tuple[float, ...]) -> list[str]:
    """Return the names of the ranges below, between and above the edges.

    >>> range_names((18.0, 40.5))
    ['(-inf, 18)', '[18, 40.5)', '[40.5, inf)']
    """
    ends = ["-inf", *(repr(edge).removesuffix(".0") for edge in edges), "inf"]
    return [f"{'(' if low == '-inf' else '['}{low}, {high})" for low, high in pairwise(ends)]


def _number(column: SourceColumn) -> Sql:
    # A FLOAT is cast through text, so that its 0.1 equals the edge 0.1.
    value = snippet("CAST($value AS VARCHAR)", value=column.sql) if column.type.id == "float" else column.sql
    return snippet("nullif(CAST($value AS DOUBLE), 'NaN'::DOUBLE)", value=value)

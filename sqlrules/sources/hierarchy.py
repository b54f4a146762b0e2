"""Apply the option `levels`, which adds an item's ancestors, such as its category, to each basket that holds it."""

from duckdb.sqltypes import VARCHAR, DuckDBPyType

from sqlrules.db import build, types
from sqlrules.db.render import Query, Sql, SqlFile, Table, identifier, snippet
from sqlrules.db.session import Session
from sqlrules.sources.source import item_text

SQL = SqlFile("sources/lines")


def ancestor_columns(levels: dict[str, tuple[Sql, DuckDBPyType]]) -> dict[str, Sql]:
    """Return an expression for each level that spells the ancestor as an item, such as `category=dairy`."""
    return {
        _name(place): types.exact(snippet("$prefix || $value", prefix=f"{name}=", value=item_text(*level)), VARCHAR)
        for place, (name, level) in enumerate(levels.items())
    }


def with_ancestors(session: Session, lines: Table, depth: int) -> tuple[Table, Query]:
    """Return the lines with an added row for each ancestor, and a query of the related pairs.

    Two items or ancestors are related if they stand on the same row of the source.
    """
    ancestors = [identifier(_name(place)) for place in range(depth)]
    nodes = build.array([identifier("item"), *ancestors])
    widened = session.view(SQL.query("with_ancestors", lines=lines, nodes=nodes, ancestors=ancestors, depth=depth))
    return widened, SQL.query("same_row_pairs", lines=lines, nodes=nodes, ancestors=ancestors)


def _name(place: int) -> str:
    return f"ancestor_{place}"

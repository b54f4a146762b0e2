"""`levels`: each line also stands for its item's ancestors."""

from duckdb.sqltypes import VARCHAR, DuckDBPyType

from sqlrules.db import types
from sqlrules.db.render import Query, Sql, SqlFile, Table, array, identifier, snippet, sql
from sqlrules.db.session import Session
from sqlrules.sources.item_text import item_text

SQL = SqlFile("sources/hierarchy")


def as_node(value: Sql, kind: DuckDBPyType) -> Sql:
    return item_text(value, kind)


def ancestor_columns(levels: dict[str, tuple[Sql, DuckDBPyType]]) -> dict[str, Sql]:
    """Each ancestor as an item that reads `category=dairy`."""
    return {
        _name(place): types.exact(snippet("$prefix || $value", prefix=f"{name}=", value=as_node(*level)), VARCHAR)
        for place, (name, level) in enumerate(levels.items())
    }


def widen(session: Session, lines: Table, depth: int) -> tuple[Table, Query]:
    """The lines with a row for each ancestor, and a query of the pairs of nodes that share a row."""
    ancestors = [identifier(_name(place)) for place in range(depth)]
    nodes = array([identifier("item"), *ancestors])
    widened = session.view("lines", sql("sources/widen", lines=lines, nodes=nodes, ancestors=ancestors, depth=depth))
    return widened, SQL.query("same_row_pairs", lines=lines, nodes=nodes, ancestors=ancestors)


def _name(place: int) -> str:
    return f"ancestor_{place}"

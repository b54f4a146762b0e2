"""Apply the option `attributes`, which adds facts about a basket, such as `day=Mon`, to its items."""

from collections.abc import Iterable

from duckdb.sqltypes import VARCHAR

from sqlrules.db import build, types
from sqlrules.db.render import Sql, SqlFile, Table, identifier, snippet
from sqlrules.db.session import Session
from sqlrules.sources.source import Source, item_text

SQL = SqlFile("sources/lines")

_OF_BASKET = ("segment", "basket", "weight", "by", "customer", "time")  # An attribute has no label and no amount.


def attribute_columns(source: Source, names: Iterable[str]) -> dict[str, Sql]:
    """Return an expression for each attribute that spells its value as an item."""
    columns = [source.column("attributes", name) for name in names]
    items = [
        snippet("$name || '=' || $value", name=each.name, value=item_text(each.sql, each.type)) for each in columns
    ]
    return {f"attribute_{place}": types.exact(item, VARCHAR) for place, item in enumerate(items)}


def with_attributes(session: Session, lines: Table, attributes: Iterable[str]) -> Table:
    """Return the lines with an added row for each attribute of a basket. `attributes` names their columns."""
    columns = list(map(identifier, attributes))
    of_basket = [identifier(name) for name in session.columns(lines) if name in _OF_BASKET]
    return session.view(
        SQL.query("with_attributes", lines=lines, columns=columns, attributes=build.array(columns), of_basket=of_basket)
    )

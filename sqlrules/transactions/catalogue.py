"""What is known about the items, and about the source that they came from. Nothing here tells of baskets."""

from dataclasses import dataclass

from duckdb.sqltypes import DuckDBPyType

from sqlrules.db import build
from sqlrules.db.render import Query, Sql, SqlFile, Table, identifier, snippet
from sqlrules.db.session import Session
from sqlrules.options.source import SourceOptions
from sqlrules.sources.lines import Lines

SQL = SqlFile("transactions/items")


@dataclass(frozen=True)
class Catalogue:
    # segment, item, weight, and with those options labels, across and is_ancestor. A row stands for `weight` lines.
    occurrences: Table
    types: dict[str, DuckDBPyType]  # of those columns
    same_row_pairs: Query | None  # with levels: (segment, item, other) for each two nodes that stand on one row
    options: SourceOptions  # as given, with what the data decided filled in
    description: str
    files: list[str]

    @property
    def item_type(self) -> DuckDBPyType:
        return self.types["item"]

    @property
    def is_item(self) -> Sql:
        """A condition on a line or an occurrence: it is of an item itself, not of an ancestor."""
        return snippet("NOT is_ancestor" if self.same_row_pairs else "true")

    @property
    def labels(self) -> Query:
        """(segment, item, label), if the option was given."""
        return SQL.query("labels", occurrences=self.occurrences, is_item=self.is_item)


def catalogue_of(session: Session, lines: Lines, weight: Sql) -> Catalogue:
    """`weight` says how many lines a row of `lines` stands for."""
    types = {name: kind for name, kind in lines.types.items() if name not in ("basket", "weight")}
    occurrences = build.select("occurrences", lines.table, [*map(identifier, types), build.aliased(weight, "weight")])
    return Catalogue(
        session.view(occurrences),
        types,
        lines.same_row_pairs,
        lines.options,
        lines.description,
        list(lines.source.files),
    )

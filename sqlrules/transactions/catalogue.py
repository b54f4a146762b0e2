"""The catalogue describes the items and the source that they came from, without any basket."""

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
    """The items of a source with their types, labels and ancestors, and the options that the source was read with."""

    # Columns: segment, item, weight, and labels, across and is_ancestor if the options call for them.
    # A row stands for `weight` lines.
    occurrences: Table
    types: dict[str, DuckDBPyType]  # These are the types of the columns of `occurrences`.
    # With levels, this gives (segment, item, other) for each two items or ancestors on one row.
    same_row_pairs: Query | None
    options: SourceOptions  # These are the options as given, completed by what was detected in the data.
    description: str
    files: list[str]

    @property
    def item_type(self) -> DuckDBPyType:
        return self.types["item"]

    @property
    def is_item(self) -> Sql:
        """The SQL condition that a line or an occurrence is of an item itself, not of an ancestor."""
        return snippet("NOT is_ancestor" if self.same_row_pairs else "true")

    @property
    def labels(self) -> Query:
        """The query of each item's commonest label, which needs the `labels` option. Columns: segment, item, label."""
        return SQL.query("labels", occurrences=self.occurrences, is_item=self.is_item)


def catalogue_of(session: Session, lines: Lines, weight: Sql) -> Catalogue:
    """Build the catalogue of some lines. `weight` says how many lines each of their rows stands for."""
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

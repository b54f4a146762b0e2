"""A user's source as a relation with named columns, whatever it was to begin with."""

from dataclasses import dataclass

from duckdb.sqltypes import DuckDBPyType

from sqlrules.db.catalog import match_name
from sqlrules.db.render import Sql, Table, identifier
from sqlrules.errors import SqlRulesError, listing


@dataclass(frozen=True)
class Column:
    name: str
    type: DuckDBPyType

    @property
    def sql(self) -> Sql:
        return identifier(self.name)


@dataclass(frozen=True)
class Source:
    table: Table
    columns: dict[str, DuckDBPyType]
    description: str  # for the run table: a name, a query or a path, or <a kind> if it cannot be read again
    repeatable: bool  # whether it is cheap to read twice, and gives the same rows both times

    def column(self, option: str, name: str) -> Column:
        found = match_name(name, self.columns)
        if found is None:
            raise SqlRulesError(
                f"{option}: the source has no column {name!r}. Its columns are {listing(self.columns)}."
            )
        return Column(found, self.columns[found])

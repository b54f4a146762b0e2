"""Finding tables and schemas by name, as DuckDB would, without a statement that can fail."""

import string
from collections.abc import Iterable
from dataclasses import dataclass

from sqlrules.db.render import SqlFile, Table
from sqlrules.db.session import SCRATCH_PREFIX, Session
from sqlrules.db.user_sql import name_parts
from sqlrules.errors import SqlRulesError

SQL = SqlFile("db/catalog")

_ASCII_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)

Schema = tuple[str, str]  # A schema is named by its catalog and its own name.

TEMP: Schema = ("temp", "main")


@dataclass(frozen=True)
class Entry:
    """A table or view that the connection sees."""

    table: Table
    is_view: bool
    comment: str | None
    definition: str  # This is the CREATE statement of the table or view.

    @property
    def schema(self) -> Schema:
        return self.table.catalog, self.table.schema


def fold(name: str) -> str:
    """Put a name's ASCII letters in lower case, because DuckDB ignores their case when it matches names."""
    return name.translate(_ASCII_LOWER)


def match_name(name: str, names: Iterable[str]) -> str | None:
    """Return the first of `names` that DuckDB would take for `name`, or None."""
    return next((each for each in names if fold(each) == fold(name)), None)


class Catalog:
    """The tables, views and schemas that the connection sees at one moment."""

    def __init__(self, session: Session) -> None:
        # A schema inside a schema would pass for a top-level one of its name, so those are kept out of sight.
        nested = {oid for *_, oid in session.schemas}
        schemas = [row[:-1] for row in session.schemas if row[-1] is None]
        if len(nested) > 1 and session.value(SQL.query("uses_nested_schema")):
            raise SqlRulesError(
                "The search path has a schema inside a schema, which sqlrules does not search or write. "
                "USE a top-level schema, and give a table in a nested one as a SELECT."
            )
        self.entries = [
            Entry(Table(catalog, schema, name), is_view, comment, definition or "")
            for catalog, schema, oid, name, is_view, comment, definition in session.run(SQL.query("objects"))
            if not (oid in nested or (catalog == TEMP[0] and name.startswith(SCRATCH_PREFIX)))
        ]
        self.schemas: list[Schema] = [(catalog, schema) for catalog, schema, *_ in schemas]
        self.searched: list[Schema] = [(catalog, schema) for catalog, schema, place, _ in schemas if place]
        self.read_only = {catalog for catalog, *_, read_only in schemas if read_only}

    def schemas_named(self, qualifiers: list[str]) -> list[Schema]:
        """Return the schemas that the leading parts of a qualified name could mean, likeliest first."""
        wanted = [fold(part) for part in qualifiers]
        if not wanted:
            return self.searched
        if len(wanted) == 2:
            return [schema for schema in self.schemas if [fold(part) for part in schema] == wanted]
        catalogs = [catalog for catalog, _ in self.searched]
        nearby = [(c, s) for each in catalogs for c, s in self.schemas if c == each and [fold(s)] == wanted]
        defaults = [*self.searched, *(schema for schema in [*self.schemas, TEMP] if schema[1] == "main")]
        return nearby + [schema for schema in defaults if [fold(schema[0])] == wanted]

    def at(self, schema: Schema, name: str) -> Entry | None:
        """Return the table or view of this name in one schema, or None."""
        here = (entry for entry in self.entries if entry.schema == schema)
        return next((entry for entry in here if fold(entry.table.name) == fold(name)), None)

    def candidates(self, name: str) -> list[Entry]:
        """Return every table and view that a name could mean, in the order in which DuckDB looks."""
        *qualifiers, last = name_parts(name)
        places = [(schema, last) for schema in self.schemas_named(qualifiers)] if qualifiers else []
        # A name such as "sales 2026.q1" may also be one name, typed without quotes.
        places += [(schema, name if qualifiers else last) for schema in [TEMP, *self.searched]]
        return [entry for schema, each in places if (entry := self.at(schema, each))]

    def shortest_name(self, table: Table) -> str:
        """Return a table's name as a user would type it, without the current database and schema."""
        parts = [table.catalog, table.schema, table.name]
        if (table.catalog, table.schema) == TEMP:
            parts = ["temp", table.name]
        elif table.catalog == self.searched[0][0]:
            parts = parts[2:] if table.schema == self.searched[0][1] else parts[1:]
        return ".".join('"' + part.replace('"', '""') + '"' if {".", '"'} & set(part) else part for part in parts)

"""A user's source as a relation with named columns, whatever it was to begin with."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field

from duckdb.sqltypes import VARCHAR, DuckDBPyType

from sqlrules.db import types
from sqlrules.db.catalog import match_name
from sqlrules.db.render import Sql, Table, identifier, snippet
from sqlrules.errors import SqlRulesError, listing

POSITION = "sqlrules_position"  # a column that numbers the rows from 1, where baskets have no key
ITEMS = "sqlrules_items"  # a column that lists a row's items, where they were found in reading it
AS_TEXT = "sqlrules_text "  # starts the name of a file's column as a key or an item, where SQL sees it with a type

FLOATS = ("float", "double")
_TIMESTAMPS = ("timestamp", "timestamp_s", "timestamp_ms", "timestamp_ns")


class MissingColumn(SqlRulesError):
    """An option names a column that the source lacks."""

    option = ""


@dataclass(frozen=True)
class SourceColumn:
    name: str
    type: DuckDBPyType
    prefix: str = ""  # before its name in the source's table

    @property
    def sql(self) -> Sql:
        return identifier(self.prefix + self.name)

    @property
    def exact(self) -> Sql:
        return types.exact(self.sql, self.type)


@dataclass(frozen=True)
class Source:
    table: Table
    columns: dict[str, DuckDBPyType]
    description: str  # for the run table: a name, a query or a path, or <a kind> if it cannot be read again
    repeatable: bool  # whether it is cheap to read twice, and gives the same rows both times
    of_baskets: bool = False  # whether it is just (`basket`, `items`), whatever the options name
    files: tuple[str, ...] = ()  # the absolute paths or patterns of the files that it reads
    doubts: dict[str, str] = field(default_factory=dict)  # why a column of a file stayed text

    @property
    def names(self) -> list[str]:
        return [name for name in self.columns if not name.startswith((POSITION, ITEMS, AS_TEXT))]

    def column(self, option: str, name: str) -> SourceColumn:
        found = find_name(name, self.names)
        if found is None:
            error = MissingColumn(
                f"{option}: the source has no column {name!r}. Its columns are {listing(self.names)}."
            )
            error.option = option
            raise error
        return SourceColumn(found, self.columns[found]) if option in ("weight", "bins") else self.as_name(found)

    def as_name(self, name: str) -> SourceColumn:
        """A column whose values name baskets or items."""
        prefix = AS_TEXT if AS_TEXT + name in self.columns else ""
        return SourceColumn(name, self.columns[prefix + name], prefix)

    def doubt(self, name: str) -> str:
        return f" {self.doubts[name]}" if name in self.doubts else ""


def item_text(value: Sql, kind: DuckDBPyType) -> Sql:
    """A value as the text of an item, such as the 3 in `floor=3`: the same whatever kind of source held it."""
    if kind.id in FLOATS:  # a frame turns whole numbers into floats as soon as one is missing
        text = snippet(
            r"nullif(regexp_replace(CAST($value + 0 AS VARCHAR), '\.0$$|^-(nan)', '\1'), 'nan')", value=value
        )
    elif kind.id in _TIMESTAMPS:  # and holds dates as midnights
        text = snippet("regexp_replace(CAST($value AS VARCHAR), ' 00:00:00$$', '')", value=value)
    else:
        text = types.as_text(value, kind)
    return types.exact(text, VARCHAR)


def tidy_name(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name.replace("\ufeff", "")).split())


def loose_name(name: str) -> str:
    """What two spellings of one header have in common."""
    return tidy_name(name).casefold()


def find_name(name: str, names: list[str]) -> str | None:
    """The column that DuckDB would match, or else the only one that differs just in case and spacing."""
    if (found := match_name(name, names)) is not None:
        return found
    near = [each for each in names if loose_name(each) == loose_name(name)]
    return near[0] if len(near) == 1 else None


def among(names: Iterable[str], wanted: Iterable[str | None]) -> list[str]:
    keys = {loose_name(name) for name in wanted if name}
    return [name for name in names if loose_name(name) in keys]

"""An opened source, which is a relation with named columns, and the rules for finding its columns by name."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field

from duckdb.sqltypes import VARCHAR, DuckDBPyType

from sqlrules.db import types
from sqlrules.db.catalog import match_name
from sqlrules.db.render import Sql, Table, identifier, snippet
from sqlrules.errors import SqlRulesError, listing

POSITION = "sqlrules_position"  # This column numbers the rows from 1 when baskets have no key.
ITEMS = "sqlrules_items"  # This column lists a row's items, if opening the source has already found them.
# This prefix names the text copy of a file's column. Keys and items use the copy, and SQL sees the typed column.
AS_TEXT = "sqlrules_text "

NOBODY = ("", "0", "0.0", "-1", "-", "na", "n/a", "nan", "null", "none", "unknown", "anonymous", "guest", "walk-in")
FLOATS = ("float", "double")
_TIMESTAMPS = ("timestamp", "timestamp_s", "timestamp_ms", "timestamp_ns")


class MissingColumn(SqlRulesError):
    """An option names a column that the source lacks."""

    option = ""


@dataclass(frozen=True)
class SourceColumn:
    """One column of an opened source, with its name and type."""

    name: str
    type: DuckDBPyType
    prefix: str = ""  # This prefix stands before the column's name in the source's table.

    @property
    def sql(self) -> Sql:
        return identifier(self.prefix + self.name)

    @property
    def exact(self) -> Sql:
        """Return the column's SQL, with any text in it compared by its bytes."""
        return types.exact(self.sql, self.type)


@dataclass(frozen=True)
class Cells:
    """What must be remembered of a text file, a workbook or JSON until its key columns are known."""

    where: str  # Messages name the file by this.
    has_point: bool  # This is true if the file surely uses a decimal point.
    may_have_strays: bool  # This is true if headers, remarks and totals may stand among the rows.


@dataclass(frozen=True)
class Source:
    """A table, query, file, frame or iterable that has been opened as a DuckDB relation."""

    table: Table
    columns: dict[str, DuckDBPyType]
    # The run table stores this name, query or path. A source that cannot be read again has its kind, as in <matrix>.
    description: str
    repeatable: bool  # This is true if the source is cheap to read twice, and gives the same rows both times.
    of_baskets: bool = False  # This is true if the columns are just `basket` and `items`, whatever the options name.
    files: tuple[str, ...] = ()  # These are the absolute paths or patterns of the files that the source reads.
    doubts: dict[str, str] = field(default_factory=dict)  # This says, by column, why a file's column stayed text.
    cells: Cells | None = None  # This is set while a file's table is still as it was loaded. See `finish_file`.
    is_loaded: bool = False  # This is true if a file's rows are in a scratch table, however costly their types are.
    unnested: tuple[str, ...] = ()  # These are the lists of records that were unnested, so that each gives a row.

    @property
    def can_be_checked(self) -> bool:
        """Return whether a check may read the rows before the job does. A user's query must run only once."""
        return self.repeatable or self.is_loaded

    @property
    def names(self) -> list[str]:
        """Return the names of the user's columns, without those that reading has added."""
        return [name for name in self.columns if not name.startswith((POSITION, ITEMS, AS_TEXT))]

    def column(self, option: str, name: str) -> SourceColumn:
        """Return the column that an option names, or raise `MissingColumn`."""
        found = find_name(name, self.names)
        if found is None:
            error = MissingColumn(
                f"{option}: the source has no column {name!r}. Its columns are {listing(self.names)}."
            )
            error.option = option
            raise error
        return (
            SourceColumn(found, self.columns[found])
            if option in ("weight", "bins", "quantity", "time")
            else self.as_name(found)
        )

    def as_name(self, name: str) -> SourceColumn:
        """Return a column for use as a basket key or an item. If a file's column has a text copy, that copy is used."""
        prefix = AS_TEXT if AS_TEXT + name in self.columns else ""
        return SourceColumn(name, self.columns[prefix + name], prefix)

    def doubt(self, name: str) -> str:
        """Return the reason why a file's column stayed text, to append to a message, or "" if there is none."""
        return f" {self.doubts[name]}" if name in self.doubts else ""


def item_text(value: Sql, kind: DuckDBPyType) -> Sql:
    """Return SQL that spells a value as an item, such as the 3 in `floor=3`, alike for every kind of source."""
    if kind.id in FLOATS:  # A frame turns whole numbers into floats as soon as one is missing.
        text = snippet(
            r"nullif(regexp_replace(CAST($value + 0 AS VARCHAR), '\.0$$|^-(nan)', '\1'), 'nan')", value=value
        )
    elif kind.id in _TIMESTAMPS:  # A frame holds dates as timestamps at midnight.
        text = snippet("regexp_replace(CAST($value AS VARCHAR), ' 00:00:00$$', '')", value=value)
    else:
        text = types.as_text(value, kind)
    return types.exact(text, VARCHAR)


def buyer(column: SourceColumn) -> Sql:
    """Return SQL for the buyer of a row. What a till writes for an unknown customer, such as "guest", is NULL."""
    if column.type.id in types.NUMBERS:
        return snippet("CASE WHEN $value > 0 AND NOT isnan($value) OR $value < -1 THEN $value END", value=column.sql)
    if types.plain(column.type) != VARCHAR:
        return column.exact
    known = snippet("CASE WHEN lower($value) NOT IN ($nobody) THEN $value END", value=column.exact, nobody=NOBODY)
    return types.exact(known, VARCHAR)


def tidy_name(name: str) -> str:
    """Return a column name without a byte order mark or extra spaces, and with its accents composed."""
    return " ".join(unicodedata.normalize("NFC", name.replace("\ufeff", "")).split())


def loose_name(name: str) -> str:
    """Return a column name in a form for comparing, which ignores letter case and extra spaces."""
    return tidy_name(name).casefold()


def find_name(name: str, names: list[str]) -> str | None:
    """Return the name that DuckDB would match, or else the only one that differs just in case and spacing, or None."""
    if (found := match_name(name, names)) is not None:
        return found
    near = [each for each in names if loose_name(each) == loose_name(name)]
    return near[0] if len(near) == 1 else None


def among(names: Iterable[str], wanted: Iterable[str | None]) -> list[str]:
    """Return the `names` that are in `wanted`, ignoring letter case and extra spaces."""
    keys = {loose_name(name) for name in wanted if name}
    return [name for name in names if loose_name(name) in keys]


def outer_column(name: str, names: list[str]) -> str:
    """Return the column that holds a nested field such as `items.name`. Any other name is returned as it is."""
    return name if among(names, [name]) else name.partition(".")[0]


def fields_of(kind: DuckDBPyType) -> dict[str, DuckDBPyType]:
    """Return the fields of a record, or of the records in a list. Any other type has none."""
    record = types.member(kind)
    children = record.children if record.id == "struct" else []
    return {name: child for name, child in children if isinstance(child, DuckDBPyType)}

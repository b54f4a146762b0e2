"""How a kind of result is described: its tables and views, and their columns. `kinds` has the descriptions."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

from duckdb.sqltypes import DuckDBPyType

from sqlrules.db.render import Query, Sql, Table


@dataclass(frozen=True)
class Column:
    """One column of a result's table or view, with the comment that is stored on it."""

    name: str
    comment: str
    needs: str | None = None  # A result has this only if it was made with the named option.
    # This is true of items and the like, which may have any type, and false of counts and measures.
    holds_users_values: bool = False
    # For a column of items, this names the column of labels that frames, answers and exports add.
    labels: str | None = None

    def meaning(self, comment: str) -> Self:
        """Return a copy of the column with another comment."""
        return replace(self, comment=comment)


@dataclass(frozen=True)
class BaseTables:
    """The main table and the run table, from which a result's views are derived."""

    main: Table | Sql
    run: Table | Sql
    segment_type: DuckDBPyType | None  # This is None without segments.


@dataclass(frozen=True, eq=False)
class Part:
    """One table or view of a result. Its name in the database is the result's name followed by its suffix."""

    name: str  # The argument `part` takes this name.
    suffix: str
    comment: str
    columns: Sequence[Column]
    # These keys, such as "lift DESC", put a segment's best rows first. A part that is not for export has none.
    order: Sequence[str] = ()
    needs: str | None = None  # A result has this only if it was made with the named option.
    view: Callable[[BaseTables], Query] | None = None
    # This function selects the table's rows that belong to a filtered main table.
    narrow: Callable[[BaseTables, Table], Query] | None = None

    @property
    def item_columns(self) -> dict[str, str]:
        """Map each column of items to the name of the column for its labels."""
        return {column.name: column.labels for column in self.columns if column.labels}


@dataclass(frozen=True)
class Excerpt:
    """The caption and the columns with which `print` shows a main table's best rows."""

    caption: str
    columns: Sequence[str]  # A column that the result lacks is skipped.
    abridged: str | None = None  # The long lists of this column are cut short.


@dataclass(frozen=True, eq=False)
class Kind:
    """A kind of result, such as rules or themes, with every part that it can have."""

    name: str
    parts: Sequence[Part]  # The main table comes first, and a view after the tables that it reads.
    filtered_on: str | None = None  # `filter` sees the columns of this part, or by default of the main table.
    holds_rules: bool = False  # A result with rules can be applied to baskets, and comes with the macro.
    excerpt: Excerpt | None = None  # Without an excerpt, `print` shows all columns of the first rows.

    @property
    def main(self) -> Part:
        return self.parts[0]

    @property
    def is_mined(self) -> bool:
        """Tell whether this kind is mined from a source, and so has a run table, or is the answer of a method."""
        return any(part.name == "run" for part in self.parts)

    @property
    def needs(self) -> set[str]:
        """Return the options that add columns to the main table."""
        return {column.needs for column in self.main.columns if column.needs}

    def layout(self, given: Collection[str]) -> "Layout":
        """Return the parts and columns that a result has if the options `given` are set."""
        wanted = {None, *given}

        def columns(part: Part) -> Iterator[Column]:
            for column in part.columns:
                if column.needs in wanted:
                    yield column
                    # An answer has no table of labels, so it stores them as a column.
                    if column.labels and "labels" in given and not self.is_mined:
                        yield Column(column.labels, f"`{column.name}`, by label.", holds_users_values=True)

        return Layout(self, [replace(part, columns=list(columns(part))) for part in self.parts if part.needs in wanted])


@dataclass(frozen=True)
class Layout:
    """The parts and columns that one result has, given its kind and its options."""

    kind: Kind
    parts: Sequence[Part]

    def column_names(self, suffix: str) -> list[str]:
        return [column.name for part in self.parts if part.suffix == suffix for column in part.columns]

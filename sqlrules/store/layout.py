"""How a kind of result is described: its tables and views, and their columns. `kinds` has the descriptions."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

from duckdb.sqltypes import DuckDBPyType

from sqlrules.db.render import Query, Sql, Table


@dataclass(frozen=True)
class Column:
    name: str
    comment: str
    needs: str | None = None  # the option without which it is left out
    holds_users_values: bool = False  # of any type, such as items, and not counts or measures
    labels: str | None = None  # of a column of items: the column that frames, answers and exports add for their labels

    def meaning(self, comment: str) -> Self:
        return replace(self, comment=comment)


@dataclass(frozen=True)
class BaseTables:
    """What a result's other parts can be derived from."""

    main: Table | Sql
    run: Table | Sql
    segment_type: DuckDBPyType | None  # None without segments


@dataclass(frozen=True, eq=False)
class Part:
    """One table or view of a result. It is named as the result is, plus its suffix."""

    name: str  # as `part=` takes it
    suffix: str
    comment: str
    columns: Sequence[Column]
    order: Sequence[str] = ()  # best first within a segment, such as "lift DESC"; empty if it is not for export
    needs: str | None = None  # the option without which it is left out
    view: Callable[[BaseTables], Query] | None = None
    narrow: Callable[[BaseTables, Table], Query] | None = None  # a table's rows that belong to a filtered main table

    @property
    def item_columns(self) -> dict[str, str]:
        """Its columns of items, each with the name of the column for their labels."""
        return {column.name: column.labels for column in self.columns if column.labels}


@dataclass(frozen=True)
class Excerpt:
    """What `print` shows of a main table's best rows."""

    caption: str
    columns: Sequence[str]  # as far as the result has them
    abridged: str | None = None  # a column whose long lists are cut short


@dataclass(frozen=True, eq=False)
class Kind:
    name: str
    parts: Sequence[Part]  # the main table first; a view after the tables that it reads
    filtered_on: str | None = None  # the part whose columns `filter` sees, if not the main table
    holds_rules: bool = False  # whether it can be applied to baskets, and so comes with the macro
    excerpt: Excerpt | None = None  # without one, `print` shows all columns of the first rows

    @property
    def main(self) -> Part:
        return self.parts[0]

    @property
    def is_mined(self) -> bool:
        """Whether it comes from a source, and has a run table, rather than from a method of another result."""
        return any(part.name == "run" for part in self.parts)

    @property
    def needs(self) -> set[str]:
        """The options that bear on its main table's columns."""
        return {column.needs for column in self.main.columns if column.needs}

    def layout(self, given: Collection[str]) -> "Layout":
        """The parts and columns that a result has if the options `given` are set."""
        wanted = {None, *given}

        def columns(part: Part) -> Iterator[Column]:
            for column in part.columns:
                if column.needs in wanted:
                    yield column
                    if column.labels and "labels" in given and not self.is_mined:  # an answer has no table of labels
                        yield Column(column.labels, f"`{column.name}`, by label.", holds_users_values=True)

        return Layout(self, [replace(part, columns=list(columns(part))) for part in self.parts if part.needs in wanted])


@dataclass(frozen=True)
class Layout:
    kind: Kind
    parts: Sequence[Part]

    def column_names(self, suffix: str) -> list[str]:
        return [column.name for part in self.parts if part.suffix == suffix for column in part.columns]

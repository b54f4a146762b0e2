"""Reading a stored result back."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

from duckdb.sqltypes import VARCHAR, DuckDBPyType

from sqlrules import checks
from sqlrules.db import build, types, user_sql
from sqlrules.db.render import Query, Relation, Sql, SqlFile, Table, identifier, snippet
from sqlrules.db.session import Session
from sqlrules.errors import SqlRulesError
from sqlrules.options.mining import RuleOptions
from sqlrules.store import kinds
from sqlrules.store.labels import Labels
from sqlrules.store.layout import BaseTables, Kind, Part
from sqlrules.store.places import Inventory, Place, check_format

SQL = SqlFile("store/stored")


@dataclass(frozen=True)
class Run:
    """A run table, with its counts summed over the segments."""

    finished_at: datetime
    source: str  # This is empty if the user has blanked it.
    source_files: list[str]
    options: dict[str, Any]  # An option that is newer than the run has its default.
    engine: str | None
    seconds: float
    segments: int
    baskets: int
    skipped_rows: int
    itemsets: int | None
    rules: int | None


@dataclass(frozen=True)
class Stored:
    """The description of a stored result: its place, kind, columns and run. It holds no rows."""

    place: Place
    name: str  # This is the shortest name that finds the result, as a user would write it.
    kind: Kind
    columns: dict[str, list[str]]  # Each part that the result has lists the columns that sqlrules wrote.
    written_at: str
    recorded_run: Run | None  # This is None for a table that a method wrote with `into`.

    @property
    def run(self) -> Run:
        if self.recorded_run is None:
            raise SqlRulesError(f"{self.name!r} holds applied rules, and this needs a result that was mined.")
        return self.recorded_run

    @property
    def segmented(self) -> bool:
        return "segment" in self.columns[self.kind.main.name]

    @property
    def given(self) -> set[str]:
        """Return the options, such as segment or labels, that gave this result columns which its answers have too."""
        main = self.kind.main
        needs = {column.needs for column in main.columns if column.needs and column.name in self.columns[main.name]}
        return needs | ({"labels"} & self.columns.keys())

    def table(self, part: str) -> Table | None:
        """Return the table or view of a part, or None if the result lacks that part."""
        suffixes = [each.suffix for each in self.kind.parts if each.name == part and part in self.columns]
        return self.place.table(suffixes[0]) if suffixes else None


def read_stored(session: Session, inventory: Inventory, place: Place) -> Stored:
    """Describe the result at a place. Raise an error if its main table or its run table is gone."""
    name, objects = inventory.catalog.shortest_name(place.table()), inventory.objects_at(place)
    dropped = SqlRulesError(f"The result {name!r} has been dropped, in whole or in part. Mine it again.")
    if "" not in objects:
        raise dropped
    mark = objects[""].mark
    check_format(name, mark.format)
    kind, run = kinds.KINDS[mark.kind], None
    if kind.is_mined:
        run = _read_run(session, name, place.table(kinds.RUN.suffix)) if kinds.RUN.suffix in objects else None
        if run is None:
            raise dropped
    columns = {part.name: objects[part.suffix].mark.columns for part in kind.parts if part.suffix in objects}
    return Stored(place, name, kind, columns, mark.written_at, run)


def stored_results(session: Session) -> Iterator[Stored]:
    """Yield every result in the attached databases. For one that cannot be read, add a note instead."""
    inventory = Inventory(session)
    for main in inventory.main_tables():
        try:
            yield read_stored(session, inventory, Place(main.entry.schema, main.mark.result))
        except SqlRulesError as error:
            session.note(str(error))


def _read_run(session: Session, name: str, table: Table) -> Run | None:
    stored_format = session.value(SQL.query("format", run=table))
    check_format(name, stored_format)
    for finished_at, source, files, written, *rest in session.run(SQL.query("run", run=table)):
        options = vars(RuleOptions()) | json.loads(written)
        if stored_format == 1 and options["rank_by"] == "lift":  # Format 1 wrote "lift" even if it was not given.
            options["rank_by"] = None
        return Run(finished_at, source, files, options, *rest)
    return None


class OpenResult:
    """A stored result on an open session, narrowed by any filters."""

    def __init__(self, session: Session, stored: Stored, filters: tuple[str, ...]) -> None:
        self.session, self.filters = session, filters
        self.stored = read_stored(session, Inventory(session), stored.place)
        if self.stored.written_at != stored.written_at:
            raise SqlRulesError(
                f"The result {stored.name!r} has been replaced by a later run. Open that one with sqlrules.load."
            )
        self.labels = stored.table("labels")
        self.run = stored.place.table(kinds.RUN.suffix)
        self.main = self._filtered(stored.place.table()) if filters else stored.place.table()

    @property
    def own_columns(self) -> list[str]:
        """Return the columns of the main table that sqlrules wrote, without any that the user added."""
        return self.stored.columns[self.stored.kind.main.name]

    @cached_property
    def item_type(self) -> DuckDBPyType:
        columns = self.session.columns(self.stored.place.table())
        listed = [types.member(columns[name]) for name in ("antecedent", "items") if name in self.own_columns]
        return listed[0] if listed else columns.get("item", VARCHAR)

    @cached_property
    def segment_type(self) -> DuckDBPyType:
        return self.session.columns(self.stored.place.table())["segment"] if self.stored.segmented else VARCHAR

    @property
    def segment(self) -> Sql:
        """Return the expression for a row's segment, compared by its bytes, or NULL without segments."""
        return types.exact(snippet("segment"), self.segment_type) if self.stored.segmented else snippet("NULL")

    @property
    def rules(self) -> Table:
        """Return the filtered table of rules. Raise an error if the result holds no rules."""
        if not self.stored.kind.holds_rules:
            raise self._lacks("rules")
        return self.main

    def part(self, name: str | None) -> Relation:
        """Return the rows of one part that belong to the filtered main table, or by default that table itself."""
        part = self._described(name)
        table = self.stored.place.table(part.suffix)
        if part.view:
            return part.view(self._base_tables(self.main))
        if part.narrow and self.filters:
            return part.narrow(self._base_tables(self.main), table)
        return table if part.suffix else self.main

    def sorted_part(self, name: str | None) -> Query:
        """Return a part's rows in an order that is the same for every run: best or commonest first."""
        rows = self.part(name)
        by_segment = ["segment ASC"] if self.stored.segmented else []
        return SQL.query(
            "sorted_rows", rows=rows, keys=self._sort_keys(rows, [*by_segment, *self._described(name).order])
        )

    @cached_property
    def best_first(self) -> list[Sql]:
        """Return the keys that sort the main table's rows best first, whatever their segment."""
        return self._sort_keys(self.main, self.stored.kind.main.order)

    def item_columns(self, name: str | None = None) -> dict[str, str]:
        """Map each of a part's columns of items to the name of the column for its labels."""
        return self._described(name).item_columns

    def labelled(self, rows: Query, item_columns: Mapping[str, str]) -> Query:
        """Return the rows with labels beside their items, or unchanged if the result has no labels."""
        if self.labels is None:
            return rows
        return Labels(self.session, self.labels, self.segment, self.item_type).beside(rows, item_columns)

    def labelled_part(self, name: str | None) -> Query:
        """Return a part's rows sorted and labelled, as frames and exports have them."""
        return self.labelled(self.sorted_part(name), self.item_columns(name))

    def computed_columns(self, name: str) -> list[str]:
        """List a part's counts and measures.

        Every other column holds the user's values, as does any that they added.
        """
        part, written = self._described(name), self.stored.given | {None}
        return [column.name for column in part.columns if column.needs in written and not column.holds_users_values]

    def count(self, part: str | None = None) -> int:
        return self.session.count(self.part(part))

    def _described(self, name: str | None) -> Part:
        if name is None:
            return self.stored.kind.main
        checks.OneOf(*kinds.EXPORTED_PARTS)("part", name)
        for part in self.stored.kind.parts:
            if part.name == name:
                return part
        raise self._lacks(name)

    def _sort_keys(self, rows: Relation, order: Sequence[str]) -> list[Sql]:
        """Return the ORDER BY keys for `order`. Skip a column that the rows lack, or that the user added."""
        columns = self.session.columns(rows)
        unwritten = {column.name for column in self.stored.kind.main.columns} - set(self.own_columns)
        return [
            snippet(
                "$value $direction NULLS LAST",
                value=types.sort_key(identifier(column), columns[column]),
                direction=snippet(direction),
            )
            for column, direction in map(str.split, order)
            if column in columns and column not in unwritten
        ]

    def _lacks(self, part: str) -> SqlRulesError:
        name, kind = self.stored.name, self.stored.kind.name
        return SqlRulesError(f"{name!r} holds {kind} only, and this needs {part!r}. Use mine to get rules.")

    def _base_tables(self, main: Table) -> BaseTables:
        return BaseTables(main, self.run, self.segment_type if self.stored.segmented else None)

    def _filtered(self, main: Table) -> Table:
        """Return the rows of the main table that meet the filters, as a view or a scratch table.

        A query would not do: a named step of a later statement could hide a table that a condition names.
        """
        session, seen = self.session, main
        if (name := self.stored.kind.filtered_on) and (view := self._described(name).view):
            seen = session.view(view(self._base_tables(main)))
        # Labels are slow to join, so that is done only for a condition that may name them, and only once.
        needs_labels = self.labels is not None and any("label" in code.lower() for code in self.filters)
        if needs_labels:
            seen = session.view(self.labelled(build.select("unlabelled", seen), self.item_columns()))
        conditions = build.all_of(user_sql.condition(session, "filter", code, seen) for code in self.filters)
        filtered = build.select("filtered", seen, map(identifier, session.columns(main)), conditions)
        return session.table(filtered) if needs_labels else session.view(filtered)

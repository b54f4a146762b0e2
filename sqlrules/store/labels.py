"""Putting labels beside the items of many rows."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from duckdb.sqltypes import DuckDBPyType

from sqlrules.db import build, types
from sqlrules.db.render import Query, Relation, Sql, SqlFile, Table, identifier, snippet
from sqlrules.db.session import Session

SQL = SqlFile("store/labels")


@dataclass(frozen=True)
class Labels:
    """A result's table of labels, with what it takes to join that to the items of other rows."""

    session: Session
    table: Table
    segment: Sql  # This expression gives the segment of a label, and of a row to be labelled.
    item_type: DuckDBPyType

    def beside(self, rows: Query, item_columns: Mapping[str, str]) -> Query:
        """Return the rows in the same order, with each of `item_columns` followed by a column of its labels."""
        kinds = self.session.columns(rows)
        # A column that the user added keeps its name.
        lists = item_lists(self.session, rows, [name for name, labels in item_columns.items() if labels not in kinds])
        if not lists:
            return rows
        sides = self.session.table(
            SQL.query(
                "side_labels",
                rows=rows,
                labels=self.table,
                segment=self.segment,
                item_lists=build.array(lists.values()),
                items_key=self._key(snippet("items")),
                item_key=self._key(snippet("item")),
                item_text=types.as_text(snippet("item"), self.item_type),
            )
        )
        joined, columns = SQL.query("in_order", rows=rows), []
        for name, kind in kinds.items():
            columns.append(identifier(name))
            if name in lists:
                labels = identifier(f"sqlrules_{name}_labels")
                step = SQL.query("with_labels", rows=joined, sides=sides, key=self._key(lists[name]), name=labels)
                joined = step.named(f"with_{name}_labels")
                cell = labels if kind.id in types.LISTS else snippet("$labels[1]", labels=labels)
                columns.append(build.aliased(cell, item_columns[name]))
        return SQL.query("labelled", rows=joined, columns=columns)

    def _key(self, items: Sql) -> Sql:
        return SQL.expression("key", segment=self.segment, items=items)


def item_lists(session: Session, rows: Relation, names: Iterable[str]) -> dict[str, Sql]:
    """Return an expression for each named column of items that gives it as a list, even if it holds one item."""
    kinds = session.columns(rows)
    return {
        name: identifier(name) if kinds[name].id in types.LISTS else build.array([identifier(name)]) for name in names
    }

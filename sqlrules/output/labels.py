"""Putting labels beside the items of many rows."""

from collections.abc import Iterable

from sqlrules.db import build, types
from sqlrules.db.render import Query, Relation, Sql, SqlFile, identifier, snippet
from sqlrules.store.stored import OpenResult

SQL = SqlFile("output/labels")


def labelled(result: OpenResult, rows: Query, part: str | None = None) -> Query:
    """Rows of a part in the same order, each column of items followed by its labels, if the result has any."""
    if result.labels is None:
        return rows
    label_names = result.item_columns(part)
    lists = item_lists(result, rows, label_names)
    sides = result.session.table(
        SQL.query(
            "side_labels",
            rows=rows,
            labels=result.labels,
            segment=result.segment,
            item_lists=build.array(lists.values()),
            items_key=_key(result, snippet("items")),
            item_key=_key(result, snippet("item")),
            item_text=types.as_text(snippet("item"), result.item_type),
        )
    )
    joined, columns = SQL.query("in_order", rows=rows), []
    for name, kind in result.session.columns(rows).items():
        columns.append(identifier(name))
        if name in lists:
            labels = identifier(f"sqlrules_{name}_labels")
            step = SQL.query("with_labels", rows=joined, sides=sides, key=_key(result, lists[name]), name=labels)
            joined = step.named(f"with_{name}_labels")
            cell = labels if kind.id in types.LISTS else snippet("$labels[1]", labels=labels)
            columns.append(build.aliased(cell, label_names[name]))
    return SQL.query("labelled", rows=joined, columns=columns)


def item_lists(result: OpenResult, rows: Relation, names: Iterable[str]) -> dict[str, Sql]:
    """Some columns of items, each as a list, even if it holds one item."""
    kinds = result.session.columns(rows)
    return {
        name: identifier(name) if kinds[name].id in types.LISTS else build.array([identifier(name)]) for name in names
    }


def _key(result: OpenResult, items: Sql) -> Sql:
    return SQL.expression("key", segment=result.segment, items=items)

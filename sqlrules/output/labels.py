"""Putting labels beside the items of many rows."""

from sqlrules.db import types
from sqlrules.db.render import Sql, identifier, joined, snippet, sql
from sqlrules.store.stored import OpenResult

# Each column that holds items, and the column that holds their labels.
LABEL_COLUMNS = {
    "antecedent": "antecedent_labels",
    "consequent": "consequent_labels",
    "items": "labels",
    "item": "label",
}


def labelled(result: OpenResult, rows: Sql) -> Sql:
    """A query's rows in the same order, each column of items followed by its labels, if the result has any."""
    if result.labels is None:
        return rows
    session, segment = result.session, segment_of(result)
    kinds = session.columns(rows)
    lists = {name: snippet("[item]") if name == "item" else identifier(name) for name in kinds if name in LABEL_COLUMNS}
    side = "SELECT $key AS key, $segment AS segment, $items AS items FROM ($rows)"
    sides = (snippet(side, key=_key(segment, each), segment=segment, items=each, rows=rows) for each in lists.values())
    item = snippet("item")
    query = sql(
        "output/side_labels",
        sides=joined("UNION ALL", sides),
        labels=result.labels,
        item_key=_key(segment, item),
        item_text=types.as_text(item, result.item_type),
    )
    table = session.table("side_labels", query)
    columns, joins = [], []
    for name in kinds:
        columns.append(identifier(name))
        if name in lists:
            alias = identifier(LABEL_COLUMNS[name])
            columns.append(
                snippet("$alias.labels[1] AS $alias" if name == "item" else "$alias.labels AS $alias", alias=alias)
            )
            join = "LEFT JOIN $table AS $alias ON $alias.key = $key"
            joins.append(snippet(join, table=table, alias=alias, key=_key(segment, lists[name])))
    return sql("output/labelled", columns=columns, rows=rows, joins=joined("", joins))


def segment_of(result: OpenResult) -> Sql:
    return types.exact(snippet("segment"), result.segment_type) if result.stored.segmented else snippet("NULL")


def _key(segment: Sql, items: Sql) -> Sql:
    """A number, as no collation can make two of those equal."""
    return snippet("md5_number(json_array($segment, $items))", segment=segment, items=items)

"""A result as the frame that mlxtend would give, for code that was written against it."""

from typing import TYPE_CHECKING

from sqlrules.db import types
from sqlrules.db.render import snippet, sql
from sqlrules.errors import SqlRulesError, require
from sqlrules.store.stored import Reading

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa


def to_mlxtend(reading: Reading) -> "pd.DataFrame":
    """The frame of `association_rules`, or for itemsets that of `fpgrowth`. Segments add a first column."""
    pandas = require("pandas", "to_mlxtend", "pandas")
    if reading.item_type.id in ("struct", "map", *types.LISTS):
        raise SqlRulesError(f"mlxtend's frozensets cannot hold items of type {reading.item_type}. Use to_pandas.")
    segment = reading.segment_column
    if reading.stored.kind == "rules":
        sets = ["antecedents", "consequents"]
        query = sql("output/mlxtend_rules", segment=segment, measures=reading.sorted_part("measures"))
    else:
        sets = ["itemsets"]
        itemsets = reading.sorted_part("itemsets")
        query = snippet("SELECT $segment support, items AS itemsets FROM ($rows)", segment=segment, rows=itemsets)
    table = reading.session.arrow(query)
    frame = table.drop_columns(sets).to_pandas()
    for name in sets:
        frame[name] = pandas.Series(_frozensets(reading, table[name]), dtype=object)
    return frame[table.column_names]


def _frozensets(reading: Reading, lists: "pa.ChunkedArray") -> list[frozenset[object]]:
    """Equal sets are one object, since rules share their sides and a set is large."""
    known: dict[frozenset[object], frozenset[object]] = {}
    sets: list[frozenset[object]] = []
    for chunk in lists.chunks:
        reading.session.report("Making the frame")
        sets += (known.setdefault(each, each) for each in map(frozenset, chunk.to_pylist()))
    return sets

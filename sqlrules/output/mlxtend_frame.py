"""A result as the frame that mlxtend would give, for code that was written against it."""

from typing import TYPE_CHECKING

from sqlrules.db import types
from sqlrules.db.render import Query, snippet, sql, whole
from sqlrules.errors import SqlRulesError, require
from sqlrules.output import frames
from sqlrules.store.stored import OpenResult

if TYPE_CHECKING:
    import pandas as pd


def to_mlxtend(result: OpenResult) -> "pd.DataFrame":
    """The frame of `association_rules`, or for itemsets that of `fpgrowth`. Segments add a first column."""
    pandas = require("pandas", "to_mlxtend", "pandas")
    if result.item_type.id in ("struct", "map", *types.LISTS):
        raise SqlRulesError(f"mlxtend's frozensets cannot hold items of type {result.item_type}. Use to_pandas.")
    segment = result.segment_column
    if result.stored.kind.holds_rules:
        query = sql("output/mlxtend_rules", segment=segment, measures=whole(result.sorted_part("measures")))
    else:
        itemsets = whole(result.sorted_part("itemsets"))
        query = snippet("SELECT $segment support, items AS itemsets FROM ($rows)", segment=segment, rows=itemsets)
    known: dict[frozenset[object], frozenset[object]] = {}

    def as_set(side: list[object]) -> frozenset[object]:
        """Equal sets are one object, since rules share their sides and a set is large."""
        items = frozenset(side)
        return known.setdefault(items, items)

    return frames.to_pandas(pandas, frames.arrow_for_frame(result.session, Query("mlxtend", query)), as_set)

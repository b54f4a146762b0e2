"""A result as the frame that mlxtend would give, for code that was written against it."""

from typing import TYPE_CHECKING

from sqlrules.db import types
from sqlrules.db.render import snippet, sql
from sqlrules.errors import SqlRulesError, require
from sqlrules.output.pandas_frame import to_frame
from sqlrules.store.stored import Reading

if TYPE_CHECKING:
    import pandas as pd


def to_mlxtend(reading: Reading) -> "pd.DataFrame":
    """The frame of `association_rules`, or for itemsets that of `fpgrowth`. Segments add a first column."""
    pandas = require("pandas", "to_mlxtend", "pandas")
    if reading.item_type.id in ("struct", "map", *types.LISTS):
        raise SqlRulesError(f"mlxtend's frozensets cannot hold items of type {reading.item_type}. Use to_pandas.")
    segment = reading.segment_column
    if reading.stored.kind == "rules":
        query = sql("output/mlxtend_rules", segment=segment, measures=reading.sorted_part("measures"))
    else:
        itemsets = reading.sorted_part("itemsets")
        query = snippet("SELECT $segment support, items AS itemsets FROM ($rows)", segment=segment, rows=itemsets)
    known: dict[frozenset[object], frozenset[object]] = {}

    def as_sets(sides: list[list[object]]) -> list[frozenset[object]]:
        """Equal sets are one object, since rules share their sides and a set is large."""
        reading.session.report("Making the frame")
        return [known.setdefault(each, each) for each in map(frozenset, sides)]

    return to_frame(pandas, reading.session.arrow(query), as_sets)

"""What `print(result)` and a notebook show: the counts, and the excerpt that the result's kind describes."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import accumulate

from sqlrules.db import build, types
from sqlrules.db.render import SqlFile, snippet
from sqlrules.errors import counted
from sqlrules.grid import Grid, preview
from sqlrules.masking import masked
from sqlrules.output.excerpt import ShownRow, shown_rows
from sqlrules.output.names import distinct_names
from sqlrules.output.size_warning import warning_on_lift
from sqlrules.store.labels import item_lists
from sqlrules.store.layout import Excerpt
from sqlrules.store.stored import OpenResult

SQL = SqlFile("output/summary")

SHOWN = 10

_LIST_WIDTH = 70  # A list of items is cut to about this many characters.


@dataclass(frozen=True)
class Summary:
    """What is shown of a result: the lines of a heading, and a few rows under a caption."""

    heading: list[str]
    caption: str
    grid: Grid


def summarize(result: OpenResult, shown: int = SHOWN) -> Summary:
    """Return a result's heading and up to `shown` of its rows."""
    heading, kind = [_headline(result)], result.stored.kind
    if kind.excerpt is None:
        return Summary(heading, "The first rows", preview(result.session, result.sorted_part(None), shown))
    rows, caption, rank_by = shown_rows(result, shown), kind.excerpt.caption, result.stored.run.options["rank_by"]
    if kind.holds_rules:
        caption = f"{f'Best by {rank_by}' if rank_by else caption}, each about different items"
        heading += warning_on_lift(result, {rule["segment"] for rule in rows[:SHOWN]})
    if result.stored.segmented:
        caption += ", from the largest segments in turn"
    columns = [name for name in ("segment", *kind.excerpt.columns) if name in result.own_columns]
    if rank_by and rank_by not in columns:
        columns.append(rank_by)
    return Summary(heading, caption, _grid(result, kind.excerpt, columns, rows))


def _items_covered(result: OpenResult) -> int:
    lists = list(item_lists(result.session, result.main, result.item_columns()).values())
    item = types.exact(snippet("item"), result.item_type)
    return int(result.session.value(SQL.query("items_covered", rows=result.main, item_lists=lists, exact_item=item)))


def _headline(result: OpenResult) -> str:
    stored, run = result.stored, result.stored.recorded_run
    if run is None:
        return f"{stored.name}: {counted(result.count(), 'rows')} of {stored.kind.name}"
    facts = [counted(result.count(), stored.kind.name)]
    if result.filters:
        facts[0] += f" where {masked(' and '.join(result.filters))}"
    if any(part.name == "itemsets" for part in stored.kind.parts if part is not stored.kind.main):
        facts.append(counted(run.itemsets or 0, "itemsets"))
    facts += [f"{counted(_items_covered(result), 'items')} covered", counted(run.baskets, "baskets")]
    facts += [counted(run.segments, "segments")] if stored.segmented else []
    facts += [f"{counted(run.skipped_rows, 'rows')} skipped"] if run.skipped_rows else []
    engine = f"{run.engine}, " if run.engine else ""
    return f"{stored.name}: {', '.join(facts)} ({engine}{run.seconds:.2f} s)"


def _grid(result: OpenResult, excerpt: Excerpt, columns: list[str], rows: list[ShownRow]) -> Grid:
    """Lay out the rows, with each item shown by its label."""
    item_columns = result.item_columns()
    labels = _names(result, {item for row in rows for name in item_columns for item in row[name]})

    def cell(row: ShownRow, column: str) -> object:
        if column not in item_columns:
            return row[column]
        names = [labels[row["segment"]].get(item, item) for item in row[column]]
        return abridged(names) if column == excerpt.abridged else names

    return Grid(columns, [[cell(row, column) for column in columns] for row in rows])


def _names(result: OpenResult, items: set[str]) -> dict[str | None, dict[str, str]]:
    """Return the names of those items that have a label, by segment and item."""
    labels = defaultdict[str | None, dict[str, str]](dict)
    if result.labels:
        query = SQL.query("labels_of_some", labels=result.labels, segment=result.segment, items=build.array(items))
        for segment, item, label in result.session.run(query):
            labels[segment][item] = label
    return defaultdict(dict, {segment: distinct_names(named) for segment, named in labels.items()})


def abridged(names: list[str]) -> str:
    """Join as many names as fit, but at least two, and say how many are left out.

    >>> abridged(["a" * 9, "b", "c" * 70, "d"])
    'aaaaaaaaa, b and 2 more'
    """
    fitting = max(2, sum(width <= _LIST_WIDTH for width in accumulate(len(name) + len(", ") for name in names)))
    return ", ".join(names[:fitting]) + (f" and {len(names) - fitting:,} more" if len(names) > fitting else "")

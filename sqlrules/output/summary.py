"""What `print(result)` and a notebook show: the counts, and the excerpt that the result's kind describes."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlrules.db import build, types
from sqlrules.db.render import Query, SqlFile, identifier, snippet
from sqlrules.db.session import Row
from sqlrules.errors import counted
from sqlrules.grid import Grid, preview
from sqlrules.output.labels import item_lists
from sqlrules.store.stored import OpenResult

SQL = SqlFile("output/summary")

SHOWN = 10

_SMALL_SEGMENT = 100  # baskets


@dataclass(frozen=True)
class Summary:
    headline: str
    caption: str
    grid: Grid


def summarize(result: OpenResult, shown: int = SHOWN) -> Summary:
    headline, excerpt = _headline(result), result.stored.kind.excerpt
    if excerpt is None:
        return Summary(headline, "The first rows", preview(result.session, result.sorted_part(None), shown))
    caption = excerpt.caption
    if excerpt.one_per_itemset:
        rows = _one_per_itemset(result, excerpt.columns, shown)
        caption += ", from the largest segments in turn" if result.stored.segmented else ""
    else:
        rows = _cells(result, _best(result, own_rows(result), shown), excerpt.columns)
    return Summary(headline, caption, _grid(result, excerpt.columns, rows))


def own_rows(result: OpenResult) -> Query:
    """The main table without the columns that its user added, and with a `segment` in any case."""
    names = [name for name in result.session.columns(result.main) if name in result.own_columns and name != "segment"]
    return build.select("own_rows", result.main, [build.aliased(result.segment, "segment"), *map(identifier, names)])


def items_covered(result: OpenResult) -> int:
    lists = list(item_lists(result, result.main, result.item_columns()).values())
    item = types.exact(snippet("item"), result.item_type)
    return int(result.session.value(SQL.query("items_covered", rows=result.main, item_lists=lists, exact_item=item)))


def segments_with_rules(result: OpenResult) -> Query:
    return SQL.query("segments_with_rules", run=result.run, rules=result.main, segment=result.segment)


def _headline(result: OpenResult) -> str:
    stored, run = result.stored, result.stored.recorded_run
    if run is None:
        return f"{stored.name}: {counted(result.count(), 'rows')} of {stored.kind.name}"
    facts = [counted(result.count(), stored.kind.name)]
    if result.filters:
        facts[0] += f" where {' and '.join(result.filters)}"
    if any(part.name == "itemsets" for part in stored.kind.parts if part is not stored.kind.main):
        facts.append(counted(run.itemsets or 0, "itemsets"))
    facts += [f"{counted(items_covered(result), 'items')} covered", counted(run.baskets, "baskets")]
    facts += [counted(run.segments, "segments")] if stored.segmented else []
    facts += [f"{counted(run.skipped_rows, 'rows')} skipped"] if run.skipped_rows else []
    engine = f"{run.engine}, " if run.engine else ""
    return f"{stored.name}: {', '.join(facts)} ({engine}{run.seconds:.2f} s)"


def _best(result: OpenResult, rows: Query, most: int) -> Query:
    return SQL.query("best_rows", rows=rows, best_first=result.best_first, most=most)


def _one_per_itemset(result: OpenResult, columns: Sequence[str], shown: int) -> list[Row]:
    """Look among the best few thousand first, which is far cheaper than grouping all rules by itemset."""
    among = 200 * shown
    while True:
        rows = _cells(result, _best_among(result, among, shown), columns)
        if len(rows) == shown or among >= (result.stored.run.rules or 0):
            return rows
        among *= 30


def _best_among(result: OpenResult, among: int, shown: int) -> Query:
    rules, order = own_rows(result), result.best_first
    if not result.stored.segmented:
        candidates = _best(result, rules, among).named("candidates")
        return _best(result, SQL.query("one_per_itemset", rules=candidates, best_first=order), shown)
    segments = segments_with_rules(result)
    candidates = SQL.query(
        "best_of_segments", rules=rules, segments=segments, shown=shown, most=among, best_first=order
    )
    distinct = SQL.query("one_per_itemset", rules=candidates, best_first=order)
    return SQL.query("segments_in_turn", rules=distinct, small=_SMALL_SEGMENT, best_first=order, most=shown)


def _cells(result: OpenResult, rows: Query, columns: Sequence[str]) -> list[Row]:
    """Each row's segment as text, and then some of its columns, with items as lists of text."""
    lists = item_lists(result, result.main, result.item_columns())
    cells = [
        snippet("CAST($items AS VARCHAR[])", items=lists[name]) if name in lists else identifier(name)
        for name in columns
    ]
    return result.session.run(build.select("cells", rows, [snippet("CAST(segment AS VARCHAR)"), *cells]))


def _grid(result: OpenResult, header: Sequence[str], rows: list[Row]) -> Grid:
    """Rows that begin with their segment and hold lists of items, with those items by their labels."""
    labels: dict[tuple[str | None, str], str] = {}
    if result.labels:
        shown = {item for row in rows for cell in row if isinstance(cell, list) for item in cell}
        query = SQL.query("labels_of_some", labels=result.labels, segment=result.segment, items=build.array(shown))
        labels = {(segment, item): label for segment, item, label in result.session.run(query)}

    def side(segment: str | None, items: list[str]) -> list[str]:
        return [labels.get((segment, item), item) for item in items]

    named = [[side(row[0], cell) if isinstance(cell, list) else cell for cell in row] for row in rows]
    return Grid(["segment", *header], named) if result.stored.segmented else Grid(header, [row[1:] for row in named])

"""What `print(result)` and a notebook show: the counts, and the best few rules or itemsets."""

from dataclasses import dataclass

from sqlrules.db import types
from sqlrules.db.render import Sql, array, snippet, sql
from sqlrules.db.session import Row
from sqlrules.errors import counted
from sqlrules.output.grid import Grid, preview
from sqlrules.output.labels import segment_of
from sqlrules.store.stored import OpenResult

SHOWN = 10

_SMALL_SEGMENT = 100  # baskets
_BEST_FIRST = snippet("lift DESC, count DESC, confidence DESC, rule_id ASC")


@dataclass(frozen=True)
class Summary:
    headline: str
    caption: str
    grid: Grid


def summarize(result: OpenResult, shown: int = SHOWN) -> Summary:
    stored = result.stored
    if stored.recorded_run is None:
        rows = preview(result.session, result.sorted_part(None), shown)
        return Summary(
            f"{stored.name}: {counted(result.count(), 'rows')} of {stored.kind.name}", "The first rows", rows
        )
    of_rules = stored.kind.holds_rules
    facts = [counted(result.count(), stored.kind.name)]
    if result.filters:
        facts[0] += f" where {' and '.join(result.filters)}"
    facts += [counted(stored.run.itemsets, "itemsets")] if of_rules else []
    facts += [f"{counted(items_covered(result), 'items')} covered", counted(stored.run.baskets, "baskets")]
    facts += [counted(stored.run.segments, "segments")] if stored.segmented else []
    facts += [f"{counted(stored.run.skipped_rows, 'rows')} skipped"] if stored.run.skipped_rows else []
    headline = f"{stored.name}: {', '.join(facts)} ({stored.run.engine}, {stored.run.seconds:.2f} s)"
    if of_rules:
        header = ["antecedent", "consequent", "count", "support", "confidence", "lift"]
        caption = "Best by lift, one per itemset" + ", from the largest segments in turn" * stored.segmented
        return Summary(headline, caption, _grid(result, header, _best_rules(result, shown)))
    query = sql("output/commonest_itemsets", itemsets=result.main, segment=segment_of(result), shown=shown)
    return Summary(headline, "Commonest first", _grid(result, ["items", "count", "support"], result.session.run(query)))


def items_covered(result: OpenResult) -> int:
    items = snippet("antecedent || consequent" if result.stored.kind.holds_rules else "items")
    item = types.exact(snippet("item"), result.item_type)
    return int(result.session.value(sql("output/items_covered", main=result.main, items=items, exact_item=item)))


def _best_rules(result: OpenResult, shown: int) -> list[Row]:
    """Look among the best few thousand first, which is far cheaper than grouping all rules by itemset."""
    among = 200 * shown
    while True:
        rows = result.session.run(_best_among(result, among, shown))
        if len(rows) == shown or among >= (result.stored.run.rules or 0):
            return rows
        among *= 30


def _best_among(result: OpenResult, among: int, shown: int) -> Sql:
    rules, order = result.main, {"segment": segment_of(result), "best_first": _BEST_FIRST}
    if result.stored.segmented:
        segments = sql("output/segments_with_rules", run=result.run, rules=rules, **order)
        candidates = sql("output/best_of_segments", rules=rules, segments=segments, among=among, shown=shown, **order)
        turns = sql("output/segment_turns", small=_SMALL_SEGMENT, **order)
    else:
        candidates = snippet("FROM $rules ORDER BY $best_first LIMIT $among", rules=rules, among=among, **order)
        turns = snippet("")
    return sql("output/best_rules", candidates=candidates, turns=turns, shown=shown, **order)


def _grid(result: OpenResult, header: list[str], rows: list[Row]) -> Grid:
    """Rows that begin with their segment and hold lists of items, with those items by their labels."""
    labels: dict[tuple[str | None, str], str] = {}
    if result.labels:
        shown = {item for row in rows for cell in row if isinstance(cell, list) for item in cell}
        query = sql("output/labels", labels=result.labels, segment=segment_of(result), items=array(shown))
        labels = {(segment, item): label for segment, item, label in result.session.run(query)}

    def side(segment: str | None, items: list[str]) -> list[str]:
        return [labels.get((segment, item), item) for item in items]

    named = [[side(row[0], cell) if isinstance(cell, list) else cell for cell in row] for row in rows]
    return Grid(["segment", *header], named) if result.stored.segmented else Grid(header, [row[1:] for row in named])

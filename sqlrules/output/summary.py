"""What `print(result)` and a notebook show: the counts, and the best few rules or itemsets."""

from dataclasses import dataclass

from sqlrules.db import types
from sqlrules.db.render import Sql, array, snippet, sql
from sqlrules.db.session import Row
from sqlrules.errors import counted
from sqlrules.output.grid import Grid
from sqlrules.output.labels import segment_of
from sqlrules.store.stored import Reading

SHOWN = 10

_SMALL_SEGMENT = 100  # baskets
_BEST_FIRST = snippet("lift DESC, count DESC, confidence DESC, rule_id ASC")


@dataclass(frozen=True)
class Summary:
    headline: str
    caption: str
    grid: Grid


def summarize(reading: Reading, shown: int = SHOWN) -> Summary:
    stored = reading.stored
    of_rules = stored.kind == "rules"
    facts = [counted(reading.count(stored.kind), stored.kind)]
    if reading.filters:
        facts[0] += f" where {' and '.join(reading.filters)}"
    facts += [counted(stored.itemsets, "itemsets")] if of_rules else []
    facts += [f"{counted(items_covered(reading), 'items')} covered", counted(stored.baskets, "baskets")]
    facts += [counted(stored.segments, "segments")] if stored.segmented else []
    facts += [f"{counted(stored.skipped_rows, 'rows')} skipped"] if stored.skipped_rows else []
    headline = f"{stored.name}: {', '.join(facts)} ({stored.engine}, {stored.seconds:.2f} s)"
    if of_rules:
        header = ["antecedent", "consequent", "count", "support", "confidence", "lift"]
        caption = "Best by lift, one per itemset" + ", from the largest segments in turn" * stored.segmented
        return Summary(headline, caption, _grid(reading, header, _best_rules(reading, shown)))
    query = sql("output/commonest_itemsets", itemsets=reading.main, segment=segment_of(reading), shown=shown)
    return Summary(
        headline, "Commonest first", _grid(reading, ["items", "count", "support"], reading.session.run(query))
    )


def items_covered(reading: Reading) -> int:
    items = snippet("antecedent || consequent" if reading.stored.kind == "rules" else "items")
    item = types.exact(snippet("item"), reading.item_type)
    return int(reading.session.value(sql("output/items_covered", main=reading.main, items=items, exact_item=item)))


def _best_rules(reading: Reading, shown: int) -> list[Row]:
    """Look among the best few thousand first, which is far cheaper than grouping all rules by itemset."""
    among = 200 * shown
    while True:
        rows = reading.session.run(_best_among(reading, among, shown))
        if len(rows) == shown or among >= (reading.stored.rules or 0):
            return rows
        among *= 30


def _best_among(reading: Reading, among: int, shown: int) -> Sql:
    rules, order = reading.main, {"segment": segment_of(reading), "best_first": _BEST_FIRST}
    if reading.stored.segmented:
        segments = sql("output/segments_with_rules", run=reading.run, rules=rules, **order)
        candidates = sql("output/best_of_segments", rules=rules, segments=segments, among=among, shown=shown, **order)
        turns = sql("output/segment_turns", small=_SMALL_SEGMENT, **order)
    else:
        candidates = snippet("FROM $rules ORDER BY $best_first LIMIT $among", rules=rules, among=among, **order)
        turns = snippet("")
    return sql("output/best_rules", candidates=candidates, turns=turns, shown=shown, **order)


def _grid(reading: Reading, header: list[str], rows: list[Row]) -> Grid:
    """Rows that begin with their segment and hold lists of items, with those items by their labels."""
    labels: dict[tuple[str | None, str], str] = {}
    if reading.labels:
        shown = {item for row in rows for cell in row if isinstance(cell, list) for item in cell}
        query = sql("output/labels", labels=reading.labels, segment=segment_of(reading), items=array(shown))
        labels = {(segment, item): label for segment, item, label in reading.session.run(query)}

    def side(segment: str | None, items: list[str]) -> list[str]:
        return [labels.get((segment, item), item) for item in items]

    named = [[side(row[0], cell) if isinstance(cell, list) else cell for cell in row] for row in rows]
    return Grid(["segment", *header], named) if reading.stored.segmented else Grid(header, [row[1:] for row in named])

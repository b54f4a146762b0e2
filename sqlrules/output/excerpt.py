"""Choosing the rows that `print(result)` shows: the best ones, and of rules only those about different items."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any, TypeAlias

from sqlrules.db import build, types
from sqlrules.db.render import Query, Relation, Sql, SqlFile, identifier, snippet
from sqlrules.rules import measures
from sqlrules.store.labels import item_lists
from sqlrules.store.stored import OpenResult

SQL = SqlFile("output/excerpt")

# A row maps each column's name to its value. Items come as lists of texts, and all else but numbers as text.
ShownRow: TypeAlias = dict[str, Any]

_SMALL_SEGMENT = 100  # A segment with fewer baskets than this is small.
_RULES_AT_ONCE = 2_000


def own_rows(result: OpenResult, measure: str | None = None) -> Query:
    """Return the main table without the columns that its user added. It always has `segment`, and any `measure`."""
    rows, wanted = result.part("measures" if measure else None), {*result.own_columns, measure} - {"segment"}
    names = [name for name in result.session.columns(rows) if name in wanted]
    return build.select("own_rows", rows, [build.aliased(result.segment, "segment"), *map(identifier, names)])


def segments_with_rules(result: OpenResult) -> Query:
    """Return the segments that have one of the result's rules, each with its N."""
    return SQL.query("segments_with_rules", run=result.run, rules=result.main, segment=result.segment)


def evidence(result: OpenResult) -> Sql:
    """Return SQL for how clearly a rule is above chance, by the best baseline that the result has stored."""
    lift = identifier("adjusted_lift" if "adjusted_lift" in result.own_columns else "lift")
    return SQL.expression("evidence", lift=lift)


def shown_rows(result: OpenResult, most: int) -> list[ShownRow]:
    """Return up to `most` rows to show. Segments take turns, largest first.

    Small segments wait until the others run out, as their lifts are mostly chance.
    """
    rules = _DifferentRules(result) if result.stored.kind.holds_rules else None

    def best_of(segment: Sql | bool) -> Iterator[ShownRow]:
        return rules.best_of(segment) if rules else _best(result, own_rows(result), segment, result.best_first, most)

    if not result.stored.segmented:
        return list(islice(best_of(True), most))
    session, large, small = result.session, list[Iterator[ShownRow]](), list[Iterator[ShownRow]]()
    segments = session.table(SQL.query("largest_segments", segments=segments_with_rules(result), most=most))
    for place, baskets in sorted(session.run(build.select("turns", segments, [snippet("place, baskets")]))):
        rows = best_of(SQL.expression("in_segment", segments=segments, place=place))
        (small if baskets < _SMALL_SEGMENT else large).append(rows)
    return list(islice(chain(_in_turn(large), _in_turn(small)), most))


class _DifferentRules:
    """A source of rules in which none shares an item with an earlier one.

    An item may repeat if it is the consequent of every rule, or the only entry of `antecedent` or `containing`.
    """

    def __init__(self, result: OpenResult) -> None:
        self._result, self._told = result, set[str]()
        sole = result.session.run(SQL.query("sole_consequent", rules=result.main))
        lists = [list(result.stored.run.options[name]) for name in ("antecedent", "containing")]
        self._may_repeat = {*(sole[0][0] if sole else ()), *(items[0] for items in lists if len(items) == 1)}
        self._rules: Relation = own_rows(result)
        if rank_by := result.stored.run.options["rank_by"]:
            first = measures.best_first(rank_by)
            if rank_by not in result.own_columns:
                self._rules = own_rows(result, rank_by)
        else:
            first = snippet("$evidence DESC NULLS LAST", evidence=evidence(result))
        # Most measures are the same in both directions of a rule, so the surer one is shown.
        self._order = [first, snippet("count DESC, confidence DESC, rule_id ASC")]

    def best_of(self, segment: Sql | bool) -> Iterator[ShownRow]:
        """Yield a segment's best rules.

        The first few thousand may all share items, so each further query leaves out the items that have been shown.
        """
        found = _RULES_AT_ONCE
        while found == _RULES_AT_ONCE:
            is_new = SQL.expression("holds_none", items=build.array(sorted(self._told))) if self._told else True
            rules = list(_best(self._result, self._rules, build.all_of([segment, is_new]), self._order, _RULES_AT_ONCE))
            found = len(rules)
            for rule in rules:
                items = {*rule["antecedent"], *rule["consequent"]} - self._may_repeat
                if self._told.isdisjoint(items):
                    self._told |= items
                    yield rule


def _best(result: OpenResult, rows: Relation, wanted: Sql | bool, order: list[Sql], most: int) -> Iterator[ShownRow]:
    session = result.session
    cells = {
        name: identifier(name)
        if kind.id in types.NUMBERS and name != "segment"
        else snippet("CAST($value AS VARCHAR)", value=identifier(name))
        for name, kind in session.columns(rows).items()
    }
    for name, items in item_lists(session, rows, result.item_columns()).items():
        cells[name] = snippet("CAST($items AS VARCHAR[])", items=items)
    query = SQL.query("best_rows", rows=rows, wanted=wanted, order=order, most=most, cells=list(cells.values()))
    for row in session.run(query):
        yield dict(zip(cells, row, strict=True))


def _in_turn(sources: Iterable[Iterator[ShownRow]]) -> Iterator[ShownRow]:
    waiting = deque(sources)
    while waiting:
        source = waiting.popleft()
        if row := next(source, None):
            yield row
            waiting.append(source)

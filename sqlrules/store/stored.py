"""Reading a stored result back."""

import json
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

from duckdb.sqltypes import VARCHAR, DuckDBPyType

from sqlrules import checks
from sqlrules.db import types, user_sql
from sqlrules.db.catalog import Catalog
from sqlrules.db.render import Sql, Table, all_of, identifier, snippet, sql
from sqlrules.db.session import Session
from sqlrules.errors import SqlRulesError, listing
from sqlrules.options import PARTS, Kind
from sqlrules.store import layout, views
from sqlrules.store.places import Place


@dataclass(frozen=True)
class Stored:
    """A result as its run table describes it, with the counts summed over the segments."""

    place: Place
    name: str  # as a user would write it
    labelled: bool
    has_levels: bool
    finished_at: datetime
    source: str
    options: dict[str, Any]
    engine: str
    seconds: float
    segments: int
    baskets: int
    skipped_rows: int
    itemsets: int
    rules: int | None

    @property
    def kind(self) -> Kind:
        return "itemsets" if self.rules is None else "rules"

    @property
    def segmented(self) -> bool:
        return self.options["segment"] is not None


def read_stored(session: Session, place: Place, catalog: Catalog | None = None) -> Stored:
    catalog = catalog or Catalog(session)
    name, run = catalog.shortest_name(place.table()), place.table(layout.RUN)
    present = {entry.table.name[len(place.name) :].lower() for entry in place.objects(catalog)}
    if layout.RUN in present:
        found = session.value(snippet("SELECT max(format) FROM $run", run=run))
        if found is not None and found > layout.FORMAT:
            raise SqlRulesError(
                f"The result {name!r} has format {found}, from a newer release; this one reads up to format "
                f"{layout.FORMAT}. Upgrade sqlrules."
            )
    if not {layout.MAIN, layout.RUN} <= present or found is None:
        raise SqlRulesError(f"The result {name!r} has been dropped, in whole or in part. Mine it again.")
    finished_at, source, options, *rest = session.row(sql("store/describe", run=run))
    labelled, has_levels = layout.LABELS in present, layout.LEVELS in present
    return Stored(place, name, labelled, has_levels, finished_at, source, json.loads(options), *rest)


class Reading:
    """A stored result on an open session, narrowed by any filters. Its queries can stand in a FROM clause."""

    def __init__(self, session: Session, stored: Stored, filters: tuple[str, ...]) -> None:
        if read_stored(session, stored.place).finished_at != stored.finished_at:
            raise SqlRulesError(
                f"The result {stored.name!r} has been replaced by a later run. Open that one with sqlrules.load."
            )
        self.session, self.stored, self.filters = session, stored, filters
        place = stored.place
        self.labels: Table | None = place.table(layout.LABELS) if stored.labelled else None
        self.run = place.table(layout.RUN)
        self.main: Table | Sql = place.table()  # the rules, or the itemsets of a result that has no rules
        if filters:
            wide = self._measures(self.main) if stored.kind == "rules" else self.main
            conditions = all_of(user_sql.condition(session, "filter", code, wide) for code in filters)
            columns = [identifier(name) for name in session.columns(snippet("FROM $main", main=self.main))]
            self.main = snippet(
                "(SELECT $columns FROM $wide WHERE $passes)", columns=columns, wide=wide, passes=conditions
            )

    @cached_property
    def item_type(self) -> DuckDBPyType:
        items = snippet("antecedent" if self.stored.kind == "rules" else "items")
        query = snippet("SELECT $items[1] AS item FROM $main", items=items, main=self.stored.place.table())
        return self.session.columns(query)["item"]

    @cached_property
    def segment_type(self) -> DuckDBPyType:
        return self.session.columns(self.run).get("segment", VARCHAR)

    @property
    def segment_column(self) -> Sql:
        """The start of a select list."""
        return snippet("segment," if self.stored.segmented else "")

    def part(self, part: str) -> Table | Sql:
        if checks.one_of(*PARTS)("part", part) == self.stored.kind:
            return self.main
        if self.stored.kind == "itemsets":
            raise SqlRulesError(
                f"{self.stored.name!r} holds itemsets only, and this needs {listing([part])}. Use mine to get rules."
            )
        if part == "itemsets":
            return self.stored.place.table(layout.ITEMSETS)
        if part == "items":
            return snippet("($items)", items=views.items(self.main, self.stored.segmented))
        return self._measures(self.main)

    def sorted_part(self, part: str) -> Sql:
        """A part in an order that is the same for every run: best or commonest first."""
        item = "encode(item)" if self.item_type.id == "varchar" else "item"  # by bytes, whatever the collation
        order = {
            "itemsets": f"count DESC, size ASC, list_transform(items, lambda item: {item}) ASC",
            "items": f"rule_id ASC, side ASC, {item} ASC",
        }
        keys = [snippet(order.get(part, "lift DESC, count DESC, rule_id ASC"))]
        if self.stored.segmented:
            keys.insert(
                0, snippet("$segment ASC NULLS LAST", segment=types.exact(snippet("segment"), self.segment_type))
            )
        return snippet("SELECT * FROM $part ORDER BY $keys", part=self.part(part), keys=keys)

    def count(self, part: str) -> int:
        return int(self.session.value(snippet("SELECT count(*) FROM $part", part=self.part(part))))

    def _measures(self, rules: Table | Sql) -> Sql:
        return snippet(
            "($measures)",
            measures=views.measures(rules, self.run, self.segment_type if self.stored.segmented else None),
        )

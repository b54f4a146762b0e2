"""What a result knows of the items themselves: which there are, which sell best, and which `only` allows."""

from dataclasses import dataclass
from functools import cached_property

from duckdb.sqltypes import VARCHAR

from sqlrules.db import build, types
from sqlrules.db.render import Query, Relation, Sql, SqlFile, Table, identifier, snippet
from sqlrules.errors import SqlRulesError, listing
from sqlrules.options.source import SourceOptions
from sqlrules.sources.opening import open_source
from sqlrules.sources.source import FLOATS, POSITION
from sqlrules.sources.wanted import WantedColumns
from sqlrules.store.stored import OpenResult

SQL = SqlFile("recommending/assortment")


@dataclass(frozen=True)
class Assortment:
    """The items of a result's mined source, and the limits that `only` and `exclude` put on offering them."""

    result: OpenResult
    only: object  # This is None, a tuple of items as text, or a source of one column.

    @property
    def ignores_case(self) -> bool:
        return bool(self.result.stored.run.options["ignore_case"]) and self.result.item_type == VARCHAR

    @property
    def comparable(self) -> Sql:
        """Return the expression by which the column `item` is compared, in lower case if the run ignored case."""
        return types.exact(snippet("lower(item)" if self.ignores_case else "item"), self.result.item_type)

    @property
    def is_complete(self) -> bool:
        """Tell whether the result lists every mined item. A result in format 1 lists only the frequent ones."""
        return "catalogue" in self.result.stored.columns["run"]

    @cached_property
    def catalogue(self) -> Table:
        """Return a view of the mined source's items, with the columns segment, item, sold and is_ancestor."""
        result = self.result
        exact = {"segment": result.segment, "item": self._exact}
        frequent = SQL.query("frequent_items", itemsets=result.stored.table("itemsets"), **exact)
        recorded = SQL.query("recorded_items", run=result.run, **exact) if self.is_complete else frequent
        levels = result.stored.table("levels")
        is_ancestor = SQL.expression("is_ancestor", levels=levels) if levels else False
        is_ancestor = snippet("($one OR $other)", one=is_ancestor, other=self._is_attribute(snippet("recorded.item")))
        return result.session.view(
            SQL.query("catalogue", recorded=recorded, frequent=frequent, is_ancestor=is_ancestor)
        )

    @cached_property
    def allows(self) -> Sql | bool:
        """Return the condition that the column `item` may be offered: `only` allows it, and it is no attribute."""
        conditions = [] if self.only is None else [self._is_among(self.result.session.table(self._only_items()))]
        if is_attribute := self._is_attribute(snippet("item")):
            conditions.append(snippet("NOT $is_attribute", is_attribute=is_attribute))
        return build.all_of(conditions) if conditions else True

    @property
    def best_sellers(self) -> Query:
        """Return the items that may fill an empty place, with the columns segment, item and place.

        Ancestors, excluded items and items that `only` does not allow are left out.
        """
        result, entries = self.result, self.result.stored.run.options["exclude"]
        is_excluded: Sql | bool = False
        if entries:
            typed = types.read_as(entries, result.item_type).named("exclusions")
            labels = result.labels or SQL.query("no_labels", entries=typed)
            fold = snippet("lower" if result.stored.run.options["ignore_case"] else "")
            excluded = SQL.query("excluded_items", entries=typed, labels=labels, catalogue=self.catalogue, fold=fold)
            is_excluded = self._is_among(excluded)
        return SQL.query("best_sellers", catalogue=self.catalogue, is_allowed=self.allows, is_excluded=is_excluded)

    @property
    def _exact(self) -> Sql:
        return types.exact(snippet("item"), self.result.item_type)

    def _is_attribute(self, item: Sql) -> Sql | bool:
        names = [name.lower() for name in self.result.stored.run.options.get("attributes", ())]
        return SQL.expression("is_attribute", item=item, columns=build.array(names)) if names else False

    def _is_among(self, items: Relation) -> Sql:
        return SQL.expression("is_among", item=self.comparable, items=items)

    def _only_items(self) -> Query:
        """Return the items that `only` names. A single text is an item if the mined data has it, and else a source."""
        session, item_type = self.result.session, self.result.item_type
        if isinstance(self.only, tuple):
            return types.read_as(self.only, item_type)
        if isinstance(self.only, str):
            lone = types.read_as([self.only], item_type)
            if session.count(build.select("known", self.catalogue, where=self._is_among(lone))):
                return lone
        try:
            everything = WantedColumns(SourceOptions(), {}, {}, also=lambda names: names)
            source = open_source(session, self.only, everything).table
        except SqlRulesError as error:
            raise SqlRulesError(f"only must be a list of items, or a table or query of one column. {error}") from error
        columns = {name: kind for name, kind in session.columns(source).items() if name != POSITION}
        if len(columns) != 1:
            raise SqlRulesError(f"only needs one column, and has {listing(columns)}. Pass a SELECT of the items.")
        ((name, kind),) = columns.items()
        text = types.as_text(identifier(name), kind)
        typed = SQL.query("as_typed", source=source, text=text, is_float=kind.id in FLOATS)
        return build.select("only_items", typed, [build.aliased(types.from_text(snippet("typed"), item_type), "item")])

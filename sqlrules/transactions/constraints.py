"""Find the items that the options `antecedent`, `consequent`, `containing` and `exclude` name."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from sqlrules.db import build, types
from sqlrules.db.render import Query, Relation, Sql, SqlFile, Table, snippet, to_sql
from sqlrules.db.session import Scratch, Session
from sqlrules.db.user_sql import nearest_items
from sqlrules.errors import SqlRulesError, listing
from sqlrules.options.declaration import Role
from sqlrules.options.mining import AnalysisOptions, RuleOptions
from sqlrules.sources.source import among
from sqlrules.transactions.interface import Transactions

SQL = SqlFile("transactions/items")


@dataclass(frozen=True)
class ItemConstraints:
    """The items that each item list of the options names, and the limits that follow from them."""

    # Each option that was given has a table of its items, in the type of the item column.
    tables: dict[str, Scratch] = field(default_factory=dict)

    def lists(self, option: str, otherwise: bool = True) -> Sql:
        """Return the SQL condition that the option lists `item`, or `otherwise` if the option was not given."""
        return SQL.expression("is_listed", listed=self.tables[option]) if option in self.tables else to_sql(otherwise)

    @property
    def usable(self) -> Sql:
        """The SQL condition that the item lists allow `item` to be part of a result."""
        excluded = self.lists("exclude", otherwise=False)
        return SQL.expression(
            "is_usable", excluded=excluded, antecedent=self.lists("antecedent"), consequent=self.lists("consequent")
        )

    @property
    def required(self) -> tuple[Table, ...]:
        """The item lists from each of which every result must hold at least one item."""
        return tuple(table for option, table in self.tables.items() if option != "exclude")

    def longest_consequent(self, options: RuleOptions) -> int | None:
        """Return the most items that a consequent may have, or None if nothing limits it."""
        return _tightest(options.max_consequent, self.size("consequent"), options.max_length and options.max_length - 1)

    def longest_rule(self, options: RuleOptions) -> int | None:
        """Return the most items that the lengths and item lists allow in a rule, or None if nothing limits it."""
        left = _tightest(options.max_antecedent, self.size("antecedent"))
        right = self.longest_consequent(options)
        return _tightest(options.max_length, left and right and left + right)

    def size(self, option: str) -> int | None:
        """Return an upper bound on the number of items that an option lists, or None if it was not given."""
        return self.tables[option].rows if option in self.tables else None


def read_constraints(session: Session, transactions: Transactions, options: AnalysisOptions) -> ItemConstraints:
    """Look up the entries of each item list in the data. An unknown entry is an error, except in `exclude`."""
    reader = _EntryReader(session, transactions, options)
    return ItemConstraints(
        {name: reader.items_of(name) for name, items in options.with_role(Role.ITEM_LIST).items() if items}
    )


@dataclass(frozen=True)
class _EntryReader:
    """A reader of item lists. It takes each entry as an item, or else a label, or else a column, as in `income=*`."""

    session: Session
    transactions: Transactions
    options: AnalysisOptions

    def items_of(self, option: str) -> Scratch:
        """Return a table of (typed, item) that pairs each entry of an option with the items that it names."""
        listed, absent = None, sorted(getattr(self.options, option))
        for meaning in self._meanings():
            listed = self.session.append(listed, meaning(absent).named(option))
            found = {typed for (typed,) in self.session.run(SQL.query("entries_found", listed=listed))}
            if not (absent := [entry for entry in absent if entry not in found]):
                break
        if absent:
            self._report_absent(option, absent)
        assert listed
        return listed

    def _meanings(self) -> Iterator[Callable[[list[str]], Query]]:
        yield self._by_value
        if self.options.labels:
            yield self._by_label
        if self.options.levels or self.options.attributes:
            yield self._leaves
        if self.options.levels or self.options.attributes or self.options.shape == "wide":
            yield self._by_column

    def _by_value(self, entries: list[str]) -> Query:
        kind = self.transactions.catalogue.item_type
        caseless = self.options.ignore_case and kind.id == "varchar"
        same = snippet("lower(known.item) = lower(named.item)" if caseless else "known.item = named.item")
        return SQL.query("listed", named=types.read_as(entries, kind), item_counts=self._item_counts, same=same)

    def _by_label(self, entries: list[str]) -> Query:
        same = (
            "encode(lower(label)) = encode(lower(typed))"
            if self.options.ignore_case
            else "encode(label) = encode(typed)"
        )
        return SQL.query("listed_by_label", entries=_texts(entries), labels=self._labels, same=snippet(same))

    def _leaves(self, entries: list[str]) -> Query:
        catalogue = self.transactions.catalogue
        of_item = [each for each in _whole_columns(entries) if among([each.removesuffix("=*")], catalogue.options.item)]
        return SQL.query("listed_leaves", entries=_texts(of_item), occurrences=catalogue.occurrences)

    def _by_column(self, entries: list[str]) -> Query:
        return SQL.query("listed_by_column", entries=_texts(_whole_columns(entries)), item_counts=self._item_counts)

    def _report_absent(self, option: str, absent: list[str]) -> None:
        known: Relation = self._item_counts
        if self.options.labels:
            known = SQL.query("items_and_labels", item_counts=known, labels=self._labels)
        first, *others = absent
        also = f" Also not in the data: {listing(others)}." if others else ""
        message = f"{option}: the item {first!r} is not in the data.{nearest_items(self.session, known, first)}{also}"
        if option != "exclude":  # An absent item is excluded already, so one list can serve many sources.
            raise SqlRulesError(message)
        self.session.note(message)

    @property
    def _item_counts(self) -> Table:
        return self.transactions.statistics.item_counts

    @cached_property
    def _labels(self) -> Table:
        return self.session.table(self.transactions.catalogue.labels)


def _whole_columns(entries: list[str]) -> list[str]:
    return [entry for entry in entries if entry.endswith("=*")]


def _texts(entries: list[str]) -> Sql:
    return snippet("CAST($entries AS VARCHAR[])", entries=build.array(entries))


def _tightest(*limits: int | None) -> int | None:
    return min(filter(None, limits), default=None)

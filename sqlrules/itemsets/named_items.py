"""Items that options name: `antecedent`, `consequent`, `containing` and `exclude`."""

from dataclasses import dataclass

from sqlrules.db import types
from sqlrules.db.render import Sql, Table, snippet, sql
from sqlrules.db.session import Session
from sqlrules.db.user_sql import nearest_items
from sqlrules.errors import SqlRulesError, listing
from sqlrules.itemsets.census import Census
from sqlrules.options import Options

_LISTS = ("antecedent", "consequent", "containing", "exclude")


@dataclass(frozen=True)
class NamedItems:
    tables: dict[str, Table]  # for each option that was given, its items in the item column's type

    def holds(self, option: str, otherwise: bool = True) -> Sql:
        """A condition on `item`: whether the option lists it."""
        if option not in self.tables:
            return snippet("$otherwise", otherwise=otherwise)
        return snippet("item IN (SELECT item FROM $named WHERE item IS NOT NULL)", named=self.tables[option])

    @property
    def usable(self) -> Sql:
        """A condition on `item`: whether it could be part of a result."""
        return snippet(
            "NOT ($excluded) AND ($left OR $right)",
            excluded=self.holds("exclude", otherwise=False),
            left=self.holds("antecedent"),
            right=self.holds("consequent"),
        )

    @property
    def required(self) -> list[Table]:
        """Lists of which every result holds at least one item."""
        return [table for option, table in self.tables.items() if option != "exclude"]


def find_named_items(session: Session, census: Census, options: Options) -> NamedItems:
    given = {option: texts for option in _LISTS if (texts := getattr(options, option))}
    return NamedItems({option: _find(session, census, option, texts) for option, texts in given.items()})


def _find(session: Session, census: Census, option: str, texts: tuple[str, ...]) -> Table:
    kind = census.lines.types["item"]
    caseless = census.lines.options.ignore_case and kind.id == "varchar"
    found = session.table(
        option,
        sql(
            "itemsets/named_items",
            named=types.read_as(texts, kind),
            item_counts=census.item_counts,
            same=snippet("lower(known.item) = lower(named.item)" if caseless else "known.item = named.item"),
        ),
    )
    absent = session.run(snippet("SELECT typed FROM $found WHERE item IS NULL ORDER BY 1 ASC", found=found))
    if absent:
        message = f"{option}: {_not_in_data(session, census, [typed for (typed,) in absent])}"
        if option != "exclude":  # what is not there is excluded already, so one list can serve many sources
            raise SqlRulesError(message)
        session.note(message)
    return found


def _not_in_data(session: Session, census: Census, absent: list[str]) -> str:
    first, *others = absent
    offer = nearest_items(session, census.item_counts, first)
    also = f" Also not in the data: {listing(others)}." if others else ""
    return f"the item {first!r} is not in the data.{offer}{also}"

"""Item constraints: the items that `antecedent`, `consequent`, `containing` and `exclude` name."""

from dataclasses import dataclass, field

from sqlrules.db import types
from sqlrules.db.render import Sql, SqlFile, Table, snippet, to_sql
from sqlrules.db.session import Session
from sqlrules.db.user_sql import nearest_items
from sqlrules.errors import SqlRulesError, listing
from sqlrules.options import Options
from sqlrules.transactions.interface import Transactions

SQL = SqlFile("transactions/items")

_OPTIONS = ("antecedent", "consequent", "containing", "exclude")


@dataclass(frozen=True)
class ItemConstraints:
    tables: dict[str, Table] = field(default_factory=dict)  # for each option given, its items in the item's type

    def lists(self, option: str, otherwise: bool = True) -> Sql:
        """A condition on `item`: whether the option lists it, or `otherwise` if the option was not given."""
        return SQL.expression("is_listed", listed=self.tables[option]) if option in self.tables else to_sql(otherwise)

    @property
    def usable(self) -> Sql:
        """A condition on `item`: whether it could be part of a result."""
        excluded = self.lists("exclude", otherwise=False)
        return SQL.expression(
            "is_usable", excluded=excluded, antecedent=self.lists("antecedent"), consequent=self.lists("consequent")
        )

    @property
    def required(self) -> tuple[Table, ...]:
        """Lists of which every result holds at least one item."""
        return tuple(table for option, table in self.tables.items() if option != "exclude")


def read_constraints(session: Session, transactions: Transactions, options: Options) -> ItemConstraints:
    statistics, catalogue = transactions.statistics, transactions.catalogue
    kind = catalogue.item_type
    caseless = options.ignore_case and kind.id == "varchar"
    same = snippet("lower(known.item) = lower(named.item)" if caseless else "known.item = named.item")
    tables: dict[str, Table] = {}
    for option in _OPTIONS:
        if texts := getattr(options, option):
            listed = SQL.query(
                "listed", named=types.read_as(texts, kind), item_counts=statistics.item_counts, same=same
            )
            tables[option] = session.table(listed.named(option))
            _check_present(session, option, tables[option], statistics.item_counts)
    return ItemConstraints(tables)


def _check_present(session: Session, option: str, listed: Table, item_counts: Table) -> None:
    absent = [typed for (typed,) in session.run(SQL.query("absent", listed=listed))]
    if not absent:
        return
    first, *others = absent
    also = f" Also not in the data: {listing(others)}." if others else ""
    message = f"{option}: the item {first!r} is not in the data.{nearest_items(session, item_counts, first)}{also}"
    if option != "exclude":  # what is not there is excluded already, so one list can serve many sources
        raise SqlRulesError(message)
    session.note(message)

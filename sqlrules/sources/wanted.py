"""Work out which columns a job reads from its source, so that the other columns of files and frames are skipped."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from sqlrules.db import user_sql
from sqlrules.options.source import SourceOptions
from sqlrules.sources.source import among, loose_name, outer_column


@dataclass(frozen=True)
class WantedColumns:
    """The options and expressions of a job that refer to columns of its source.

    A method that takes `names` is given the names of the source's columns.
    """

    options: SourceOptions
    columns: Mapping[str, str | None]  # This maps further options to the columns that they name.
    expressions: Mapping[str, str | None]
    # This picks further columns to read, given the names of all the source's columns.
    also: Callable[[list[str]], list[str]] | None = None

    @property
    def across_columns(self) -> bool:
        """Return whether a row's items are spread over many columns."""
        return self.options.shape in ("onehot", "wide") or (self.options.shape == "baskets" and not self.options.item)

    def finds(self, key: str) -> bool:
        """Return whether the basket or the item is going to be looked for among the columns."""
        return key in self.options.automatic and self.options.shape in (None, "lines") and not self.options.split

    @property
    def has_key(self) -> bool:
        """Return whether a basket has a key, named or to be found, so that the rows need not be numbered."""
        return bool(self.options.basket) or self.finds("basket")

    def looked_at(self, names: list[str]) -> list[str]:
        """Return the columns that `also` picks."""
        return self.also(names) if self.also and not self.across_columns else []

    def required(self, names: list[str]) -> list[str]:
        """Return the columns that the job reads, less those that it only looks at. A fault in those is no error."""
        return replace(self, also=None).used(names)

    @property
    def keys(self) -> list[str]:
        """Return the columns that identify things such as baskets and items.

        In a file they stay text, however much they look like numbers.
        """
        options = self.options
        customer = None if "customer" in options.automatic else options.customer
        return list(filter(None, [*options.basket, *options.item, *options.levels, customer, *self.columns.values()]))

    @property
    def named(self) -> list[str]:
        """Return every column that an option surely names, and that the source must therefore have."""
        options = self.options
        spread = [*options.columns, *(options.bins or ())] if self.across_columns else []
        given = [
            *self.keys,
            options.segment,
            options.weight,
            options.quantity,
            *options.time,
            *options.attributes,
            *spread,
        ]
        return [name for name in given if name and name not in self.formulas([])]

    def formulas(self, names: list[str]) -> list[str]:
        """Return the values of `segment` and `across` that are SQL expressions rather than column names."""
        given = filter(None, [self.options.segment, self.columns.get("across")])
        return [code for code in given if not among(names, [code]) and user_sql.is_formula(code)]

    def code(self, names: list[str]) -> list[str]:
        """Return all the user's SQL that runs on the source: `where`, the expressions and the formulas."""
        return list(filter(None, [self.options.where, *self.expressions.values(), *self.formulas(names)]))

    def computed(self, names: list[str]) -> list[str]:
        """Return the columns whose values are compared or calculated with, and which therefore need a type."""
        mentioned = user_sql.names_in(self.code(names)) or ()
        return among(names, [self.options.weight, *(self.options.bins or ()), *mentioned])

    def item_columns(self, names: list[str]) -> list[str]:
        """Return the columns that hold a row's items, or none unless the items are spread over many columns."""
        if not self.across_columns:
            return []
        options = self.options
        if options.columns:
            return among(names, [*options.columns, *(options.bins or ())])
        of_the_row = [options.segment, options.weight, options.quantity, options.customer, *options.time]
        taken = set(among(names, [*options.basket, *options.attributes, *of_the_row]))
        return [name for name in names if name not in taken]

    def apart_from_items(self, names: list[str]) -> list[str]:
        """Return the columns to read besides `item_columns`.

        Return all columns if the needed ones are unknown or one is missing, so that an error can list them.
        """
        mentioned = user_sql.names_in(self.code(names))
        lacks_item = not self.options.item and not self.across_columns and not self.finds("item")
        named = [outer_column(name, names) for name in self.named]
        absent = set(map(loose_name, [*named, *(mentioned or ())])) - set(map(loose_name, names))
        if mentioned is None or lacks_item or absent:
            return names
        return among(names, [*named, self.options.segment, *self.computed(names), *self.looked_at(names)])

    def used(self, names: list[str]) -> list[str]:
        """Return every column that the job reads, or the first column if it needs none."""
        return among(names, [*self.apart_from_items(names), *self.item_columns(names)]) or names[:1]

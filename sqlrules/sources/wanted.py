"""What a job reads from its source, so that files and frames can leave the other columns alone."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from sqlrules.db import user_sql
from sqlrules.options.source import SourceOptions
from sqlrules.sources.source import among, loose_name


@dataclass(frozen=True)
class WantedColumns:
    options: SourceOptions
    columns: Mapping[str, str | None]  # as in `read_lines`
    expressions: Mapping[str, str | None]
    also: Callable[[list[str]], list[str]] | None = None  # picks further columns to read, from those that there are

    @property
    def across_columns(self) -> bool:
        """Whether a row's items stand in many columns."""
        return self.options.shape in ("onehot", "wide") or (self.options.shape == "baskets" and not self.options.item)

    @property
    def keys(self) -> list[str]:
        """Columns that name something. In a file they are text, however much they look like numbers."""
        options = self.options
        return list(filter(None, [*options.basket, *options.item, *options.levels, *self.columns.values()]))

    @property
    def named(self) -> list[str]:
        """Every column that an option surely names, and that the source must therefore have."""
        options = self.options
        spread = [*options.columns, *(options.bins or ())] if self.across_columns else []
        given = [*self.keys, options.segment, options.weight, *spread]
        return [name for name in given if name and name not in self.formulas([])]

    def formulas(self, names: list[str]) -> list[str]:
        """`segment` and `across`, where they are SQL rather than one of these columns."""
        given = filter(None, [self.options.segment, self.columns.get("across")])
        return [code for code in given if not among(names, [code]) and user_sql.is_formula(code)]

    def code(self, names: list[str]) -> list[str]:
        return list(filter(None, [self.options.where, *self.expressions.values(), *self.formulas(names)]))

    def computed(self, names: list[str]) -> list[str]:
        """The columns whose values are compared or calculated with."""
        mentioned = user_sql.names_in(self.code(names)) or ()
        return among(names, [self.options.weight, *(self.options.bins or ()), *mentioned])

    def item_columns(self, names: list[str]) -> list[str]:
        """Where a row's items stand, if that is in many columns."""
        if not self.across_columns:
            return []
        options = self.options
        if options.columns:
            return among(names, [*options.columns, *(options.bins or ())])
        taken = set(among(names, [*options.basket, options.segment, options.weight, options.customer]))
        return [name for name in names if name not in taken]

    def apart_from_items(self, names: list[str]) -> list[str]:
        """The other columns to read. All of them if something is not found, so that its error can list them."""
        mentioned = user_sql.names_in(self.code(names))
        lacks_item = not self.options.item and not self.across_columns
        absent = set(map(loose_name, [*self.named, *(mentioned or ())])) - set(map(loose_name, names))
        if mentioned is None or lacks_item or absent:
            return names
        further = self.also(names) if self.also and not self.across_columns else []
        return among(names, [*self.keys, self.options.segment, *self.computed(names), *further])

    def used(self, names: list[str]) -> list[str]:
        return among(names, [*self.apart_from_items(names), *self.item_columns(names)]) or names[:1]

"""What a job reads from its source, so that files and frames can leave the other columns alone."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

import sqlglot
from sqlglot import exp

from sqlrules.options import SourceOptions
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
        """Every column that an option names, and that the source must therefore have."""
        options = self.options
        spread = [*options.columns, *(options.bins or ())] if self.across_columns else []
        return list(filter(None, [*self.keys, options.segment, options.weight, *spread]))

    @property
    def code(self) -> list[str]:
        return list(filter(None, [self.options.where, *self.expressions.values()]))

    def computed(self, names: list[str]) -> list[str]:
        """The columns whose values are compared or calculated with."""
        return among(names, [self.options.weight, *(self.options.bins or ()), *(self._mentioned or ())])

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
        asked = [*self.named, *(self._mentioned or ())]
        if self._mentioned is None or not set(map(loose_name, asked)) <= set(map(loose_name, names)):
            return names
        further = self.also(names) if self.also and not self.across_columns else []
        return among(names, [*self.keys, self.options.segment, *self.computed(names), *further])

    def used(self, names: list[str]) -> list[str]:
        return among(names, [*self.apart_from_items(names), *self.item_columns(names)]) or names[:1]

    @cached_property
    def _mentioned(self) -> list[str] | None:
        """The names in the user's SQL, or None if it could read any column."""
        try:
            trees = [sqlglot.parse_one(code, read="duckdb") for code in self.code]
        except sqlglot.errors.SqlglotError:
            return None
        if any(tree.find(exp.Columns, exp.Star, exp.PositionalColumn) for tree in trees):
            return None
        return [name.name for tree in trees for name in tree.find_all(exp.Identifier)]

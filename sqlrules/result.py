"""`Result`: a handle on a stored result."""

import html
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeVar

import duckdb

from sqlrules import checks
from sqlrules.db.connect import Access
from sqlrules.db.job import run_job
from sqlrules.db.session import Session
from sqlrules.errors import SqlRulesError, require
from sqlrules.options import Kind
from sqlrules.output.grid import cell_text
from sqlrules.output.summary import SHOWN, Summary, summarize
from sqlrules.store.stored import Reading, Stored

if TYPE_CHECKING:
    import pandas as pd
    import polars as pl
    import pyarrow as pa

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Result:
    """Rules or itemsets that are stored in a database.

    It holds no rows and no lock: each call reads the database anew, and fails if the result has been replaced.
    """

    database: Path | duckdb.DuckDBPyConnection
    _stored: Stored
    notes: tuple[str, ...] = ()
    _filters: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        """The name of the main table."""
        return self._stored.name

    @property
    def kind(self) -> Kind:
        return self._stored.kind

    @property
    def baskets(self) -> int:
        """N, over all segments."""
        return self._stored.baskets

    @property
    def engine(self) -> str:
        return self._stored.engine

    def __len__(self) -> int:
        return self._use(lambda reading: reading.count(self.kind))

    def filter(self, condition: str) -> Self:
        """The same result, narrowed by a SQL condition on its measures, such as `"lift > 3"`."""
        narrowed = replace(self, _filters=(*self._filters, checks.text("filter", condition)))
        narrowed._use(lambda _: None)  # a mistake in the condition shows now, where it was made
        return narrowed

    def to_arrow(self, part: str | None = None) -> "pa.Table":
        """One part, best first: "rules", "itemsets", "items" or "measures". By default, what was mined."""
        return self._use(lambda reading: reading.session.arrow(reading.sorted_part(part or self.kind)))

    def to_pandas(self, part: str | None = None) -> "pd.DataFrame":
        """As `to_arrow`, with Python lists for the sides."""
        pandas = require("pandas", "to_pandas", "pandas")
        table = self.to_arrow(part)
        lists = [name for name in ("antecedent", "consequent", "items") if name in table.column_names]
        frame = table.drop_columns(lists).to_pandas()
        for name in lists:
            frame[name] = pandas.Series(table[name].to_pylist(), dtype=object)
        return frame[table.column_names]

    def to_polars(self, part: str | None = None) -> "pl.DataFrame":
        """As `to_arrow`."""
        frame: pl.DataFrame = require("polars", "to_polars", "polars").DataFrame(self.to_arrow(part))
        return frame

    def summary(self, n: int = SHOWN) -> str:
        """The counts, and the best `n` rules by lift, one per itemset."""
        summary = self._summarize(checks.whole("n", n))
        body = [f"\n{summary.caption}:", summary.grid.to_text()] if summary.grid.rows else []
        return "\n".join([cell_text(summary.headline), *body])

    def __str__(self) -> str:
        return "\n".join([self.summary(), *(f"Note: {note}" for note in self.notes)])

    def __repr__(self) -> str:
        try:
            return str(self)
        except SqlRulesError as error:
            return f"<sqlrules.Result {self.name!r}: {error}>"

    def _repr_html_(self) -> str:
        summary = self._summarize(SHOWN)
        lines = [summary.headline, *(f"Note: {note}" for note in self.notes)]
        table = f"<p><b>{summary.caption}</b></p>{summary.grid.to_html()}" if summary.grid.rows else ""
        return "".join(f"<p>{html.escape(line)}</p>" for line in lines) + table

    def _summarize(self, shown: int) -> Summary:
        return self._use(lambda reading: summarize(reading, shown))

    def _use(self, work: Callable[[Reading], T], access: Access = "read", progress: bool | None = None) -> T:
        """Do some work on the result, as one snapshot shows it."""

        def job(session: Session) -> T:
            with session.transaction():
                return work(Reading(session, self._stored, self._filters))

        return run_job(self.database, access, job, progress)

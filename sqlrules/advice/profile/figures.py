"""`Profile` holds plain figures about a source, and shows them as text or HTML."""

import html
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlrules.errors import counted
from sqlrules.grid import Grid


class BasketSizes(NamedTuple):
    """The spread of the number of distinct items in a basket. `p90` and `p99` are percentiles."""

    min: int
    median: int
    mean: float
    p90: int
    p99: int
    max: int


class Common(NamedTuple):
    """One of the commonest items, with the number and the share of the baskets that hold it."""

    item: Any
    baskets: int
    support: float


class Rung(NamedTuple):
    """The numbers of frequent items and pairs at one support.

    `pairs` is None where they could not be counted cheaply.
    """

    min_support: float
    min_count: int
    items: int
    pairs: int | None


@dataclass(frozen=True, repr=False)
class Profile:
    """Figures about a source's baskets and items, with thresholds to start mining from.

    `sqlrules.profile` returns one, and `print` shows it whole.

    Attributes
    ----------
    baskets, items
        The number of baskets, and of distinct items.
    skipped_rows
        The number of rows that were left out because they have no basket key.
    basket_sizes
        The distinct items in a basket: their `min`, `median`, `mean`, `p90`, `p99` and `max`.
    commonest
        The items in the most baskets, each with its `item`, `baskets` and `support`.
    ladder
        A row for each of several supports: its `min_support` and `min_count`, and how many `items` and `pairs` are
        frequent there. `pairs` is None where they could not be counted cheaply.
    sampled
        Whether the pairs were counted on a sample of the baskets. Every other count is exact.
    min_support, min_confidence, max_length
        The thresholds that are suggested for `mine`. `min_support` is None if no pair of items was found to be
        frequent, and `max_length` is None if no limit is needed.
    notes
        What the call had to say about the data.

    Examples
    --------
    >>> import sqlrules
    >>> found = sqlrules.profile(":memory:", [["gin", "tonic"], ["gin", "tonic"], ["tonic"], ["tea"]])
    >>> found.basket_sizes.max, found.commonest[0]
    (2, Common(item='tonic', baskets=3, support=0.75))
    """

    baskets: int
    items: int
    skipped_rows: int
    basket_sizes: BasketSizes
    commonest: list[Common]
    ladder: list[Rung]
    sampled: bool
    min_support: float | None
    min_confidence: float
    max_length: int | None
    notes: tuple[str, ...] = ()

    def summary(self) -> str:
        """Describe the baskets in text, as `print` does, but without the notes.

        Returns
        -------
        str
            The counts; tables of the basket sizes, the commonest items and the ladder; and the suggested thresholds.

        Examples
        --------
        >>> import sqlrules
        >>> found = sqlrules.profile(":memory:", [["gin", "tonic"], ["gin", "tonic"], ["tonic"], ["tea"]])
        >>> found.summary().splitlines()[0]
        '4 baskets, 3 items'
        """
        tables = [f"{caption}:\n{grid.to_text()}" for caption, grid in self._grids()]
        return "\n\n".join([self._headline(), *tables, self._advice()])

    def __repr__(self) -> str:
        return "\n".join([self.summary(), *(f"Note: {note}" for note in self.notes)])

    def _repr_html_(self) -> str:
        tables = "".join(f"<p><b>{caption}</b></p>{grid.to_html()}" for caption, grid in self._grids())
        closing = [self._advice(), *(f"Note: {note}" for note in self.notes)]
        return f"<p>{self._headline()}</p>{tables}" + "".join(f"<p>{html.escape(line)}</p>" for line in closing)

    def _headline(self) -> str:
        skipped = [f"{counted(self.skipped_rows, 'rows')} skipped"] if self.skipped_rows else []
        return ", ".join([counted(self.baskets, "baskets"), counted(self.items, "items"), *skipped])

    def _grids(self) -> list[tuple[str, Grid]]:
        rungs = [
            (f"{rung.min_support:g}", rung.min_count, rung.items, "-" if rung.pairs is None else rung.pairs)
            for rung in self.ladder
        ]
        grids = {
            "Items in a basket": Grid(BasketSizes._fields, [self.basket_sizes] if self.baskets else []),
            "Commonest items": Grid(Common._fields, self.commonest),
            "Frequent at each support" + (" (pairs estimated from a sample)" if self.sampled else ""): Grid(
                Rung._fields, rungs
            ),
        }
        return [(caption, grid) for caption, grid in grids.items() if grid.rows]

    def _advice(self) -> str:
        if self.min_support is None:
            return "No support can be suggested: no pair of items was found to be frequent. Check basket and item."
        length = f", max_length={self.max_length}" if self.max_length else ""
        return f"Suggested: min_support={self.min_support:g}, min_confidence={self.min_confidence:g}{length}"

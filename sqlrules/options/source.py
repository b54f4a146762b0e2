"""The options that turn a source into baskets. A result stores them, and the calls that apply it inherit them."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, Self, TypeAlias, TypedDict

from sqlrules import checks
from sqlrules.errors import SqlRulesError
from sqlrules.options.declaration import AUTO, CheckedOptions, Group, Option, SourceKind

Names: TypeAlias = str | Sequence[str]

_OF_CELLS = SourceKind.TEXT | SourceKind.WORKBOOK
_OF_TEXT_VALUES = _OF_CELLS | SourceKind.JSON
MAKE_LINES = "Give it a row for each item of a basket; Spark's explode() and unpivot() make those."
_READ_IN_SPARK = "Give it to spark.read instead."
ONLY_COUNTS = "Only counts come back from the cluster. Write the lines to Parquet, and pass the files."


class Reading(TypedDict, total=False):
    """The types of the options that every call takes as `**reading`, for editors and type checkers."""

    quantity: str | None
    customer: str | None
    time: Names | None
    shape: Literal["lines", "baskets", "onehot", "wide"] | None
    split: str | None
    columns: Names | None
    present: Names | None
    attributes: Names | None
    bins: Mapping[str, int | Sequence[float]] | None
    ignore_case: bool | None
    delimiter: str | None
    header: bool | None
    encoding: str | None
    sheet: str | int | None
    decimal: Literal[".", ","] | None
    date_order: Literal["dmy", "mdy"] | None


class Inherited(Reading, total=False):
    """The types of all source options, which a method of `Result` takes in place of those of the run."""

    basket: Names | None
    item: Names | None
    where: str | None
    segment: str | None
    levels: Names | None
    weight: str | None
    max_basket_size: int | None


@dataclass(frozen=True, kw_only=True)
class SourceOptions(CheckedOptions):
    """How a source becomes baskets."""

    basket: tuple[str, ...] = Option(
        checks.names,
        Group.COLUMNS,
        "The column that says which basket a row belongs to, such as the order number. Several columns, such as a "
        "customer and a day, make one key. By default it is found by its name and its values.",
        default=(),
        applies_to=SourceKind.ANY,
    ).field()
    item: tuple[str, ...] = Option(
        checks.names,
        Group.COLUMNS,
        "The column that names the item, such as the product. The values of several columns are joined by '/'. "
        "By default it is found by its name and its values.",
        default=(),
        applies_to=SourceKind.ANY,
    ).field()
    where: str | None = Option(
        checks.text,
        Group.COLUMNS,
        "A SQL condition that chooses the source's rows, such as store = 'Online'.",
        metavar="SQL",
        applies_to=SourceKind.ANY,
    ).field()
    segment: str | None = Option(
        checks.text,
        Group.COLUMNS,
        "A column or SQL expression, such as the store. The baskets of each of its values are treated apart.",
        metavar="COLUMN",
        applies_to=SourceKind.ANY,
    ).field()
    quantity: str | None = Option(
        checks.text,
        Group.COLUMNS,
        "The column with a line's quantity. A line at or below zero is no purchase. If the buyer and the time are "
        "known, a return also cancels that buyer's latest earlier line of the same item and quantity.",
        metavar="COLUMN",
        applies_to=SourceKind.ANY,
        is_automatic=True,
    ).field()
    customer: str | None = Option(
        checks.text,
        Group.COLUMNS,
        "The column that names the buyer. Naming it adds to each rule its number of distinct buyers.",
        metavar="COLUMN",
        on_spark=ONLY_COUNTS,
        is_automatic=True,
    ).field()
    time: tuple[str, ...] = Option(
        checks.date_and_time,
        Group.COLUMNS,
        "The column that says when a basket was sold, or a column of dates and one of times.",
        default=(),
        applies_to=SourceKind.ANY,
        is_automatic=True,
    ).field()

    levels: tuple[str, ...] = Option(
        checks.names,
        Group.BASKETS,
        "Columns of the item's ancestors, such as its category and department. Rules may then mix the levels.",
        default=(),
        applies_to=SourceKind.ANY,
    ).field()
    attributes: tuple[str, ...] = Option(
        checks.names,
        Group.BASKETS,
        "Columns whose values join each basket as items that read column=value, such as the weekday. They do not add "
        "to its size, and are never recommended.",
        default=(),
        on_spark="Add a row for each basket and attribute with Spark's union() instead.",
    ).field()
    weight: str | None = Option(
        checks.text,
        Group.BASKETS,
        "A column of whole numbers that says how many times each basket occurred.",
        metavar="COLUMN",
        applies_to=SourceKind.ANY,
    ).field()
    max_basket_size: int | None = Option(
        checks.whole,
        Group.BASKETS,
        "Leave out the baskets that have more distinct items than this, such as stock counts and wholesale orders.",
        applies_to=SourceKind.ANY,
    ).field()
    ignore_case: bool = Option(
        checks.flag,
        Group.BASKETS,
        "Merge the items that differ only in letter case, under their commonest spelling.",
        default=False,
        on_spark="Apply Spark's lower() to the item column instead.",
    ).field()

    shape: str | None = Option(
        checks.OneOf("lines", "baskets", "onehot", "wide"),
        Group.SHAPES,
        "What one row is: one item of a basket ('lines', the default), a list of a basket's items ('baskets'), a "
        "basket with a true/false column for each item ('onehot'), or a record whose items read column=value ('wide').",
        on_spark=MAKE_LINES,
        harmless=("lines",),
    ).field()
    split: str | None = Option(
        checks.separator,
        Group.SHAPES,
        "The separator between the items, if the item column holds a whole basket as text.",
        on_spark="Apply Spark's split() and explode() to the item column instead.",
    ).field()
    columns: tuple[str, ...] = Option(
        checks.names,
        Group.SHAPES,
        "The columns that hold items, if a row is a whole basket. By default, all that no other option names.",
        default=(),
        on_spark=MAKE_LINES,
    ).field()
    present: tuple[str, ...] = Option(
        checks.items,
        Group.SHAPES,
        "The words that mean yes in a one-hot source, such as 'sim'. Any other word then means no.",
        default=(),
        metavar="WORD",
        on_spark=MAKE_LINES,
    ).field()
    bins: dict[str, int | tuple[float, ...]] | None = Option(
        checks.bins,
        Group.SHAPES,
        "Cut columns of numbers in a wide source into ranges. Give each column a number of ranges, or their edges.",
        on_spark=MAKE_LINES,
    ).field()

    delimiter: str | None = Option(
        checks.delimiter,
        Group.FILES,
        "The separator of a text file, if it is not found: one character, 'tab' or 'space'.",
        applies_to=SourceKind.TEXT,
        on_spark=_READ_IN_SPARK,
    ).field()
    header: bool | None = Option(
        checks.flag,
        Group.FILES,
        "Whether a text file or sheet has a header, if that is not found. Without one, the columns are named 1, 2, ...",
        applies_to=_OF_CELLS,
        on_spark=_READ_IN_SPARK,
    ).field()
    encoding: str | None = Option(
        checks.encoding,
        Group.FILES,
        "The encoding of a text file that is not in UTF-8, UTF-16 or Windows-1252, such as 'cp1251'.",
        applies_to=SourceKind.TEXT | SourceKind.JSON,
        on_spark=_READ_IN_SPARK,
    ).field()
    sheet: str | int | None = Option(
        checks.sheet,
        Group.FILES,
        "The worksheet of a workbook, by its name or its place from 1. By default, the one with the named columns.",
        applies_to=SourceKind.WORKBOOK,
        on_spark=_READ_IN_SPARK,
    ).field()
    decimal: str | None = Option(
        checks.OneOf(".", ","),
        Group.FILES,
        "The decimal mark of a file in which no number shows what 1.234 means.",
        applies_to=_OF_TEXT_VALUES,
        on_spark=_READ_IN_SPARK,
    ).field()
    date_order: str | None = Option(
        checks.OneOf("dmy", "mdy"),
        Group.FILES,
        "Whether the day or the month comes first, in a file in which no date shows what 01/02/2024 means.",
        applies_to=_OF_TEXT_VALUES,
        on_spark=_READ_IN_SPARK,
    ).field()

    # These options were left to be found. Once the source has been read, they hold what was found, if anything.
    automatic: tuple[str, ...] = ()

    @classmethod
    def of(cls, arguments: Mapping[str, Any]) -> Self:
        """Check the arguments. An automatic option that is absent or "auto" is left to be found, as is any key."""
        keys = [name for name in ("basket", "item") if not arguments.get(name)]
        others = [
            name
            for name, option in cls.declared().items()
            if option.is_automatic and checks.several(arguments.get(name, AUTO)) == (AUTO,)
        ]
        return replace(super().of({**arguments, **dict.fromkeys(others)}), automatic=(*keys, *others))

    def without(self, names: Iterable[str]) -> Self:
        """Return the options with some of them set back to their defaults."""
        declared = self.declared()
        return replace(self, **{name: declared[name].default for name in names})

    def check_fit_for_shape(self) -> None:
        """Refuse the options that the chosen shape has no use for."""
        shape = self.shape or "lines"
        if self.bins and shape != "wide":
            raise SqlRulesError("bins cuts the numbers of a wide source into ranges. Add shape='wide' (--shape wide).")
        if self.present and shape != "onehot":
            raise SqlRulesError("present names the words that mean yes in a one-hot source. Add shape='onehot'.")
        if self.columns and shape == "lines":
            raise SqlRulesError("columns names the item columns of shape='onehot' or 'wide'. Add one, or use item.")
        if self.item and (shape in ("onehot", "wide") or self.columns):
            raise SqlRulesError(
                f"With shape={shape!r} the items stand in many columns, which `columns` may name. "
                "Leave out item, or use shape='lines' if each row has one item."
            )
        if self.split and (shape in ("onehot", "wide") or len(self.item) > 1):
            raise SqlRulesError("split cuts the text of one item column into items. Name just that column with item.")

    def to_json(self) -> str:
        """Write the options for the run table. One item column is written as its name, and several as a list."""
        return json.dumps(vars(self) | {"item": self.item if len(self.item) > 1 else next(iter(self.item), None)})

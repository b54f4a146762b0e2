"""Check a Spark DataFrame and the options for it, before any job starts."""

import operator
from dataclasses import dataclass
from functools import reduce
from typing import Any

import pyspark
from pyspark.errors import PySparkException
from pyspark.sql import Column, DataFrame, functions, types

from sqlrules.errors import SqlRulesError, listing
from sqlrules.options.declaration import Role
from sqlrules.options.mining import AnalysisOptions
from sqlrules.options.source import MAKE_LINES
from sqlrules.sources.source import find_name
from sqlrules.spark.failures import cause

# Values of these types are equal in Spark exactly when they are in Arrow and in DuckDB.
_PLAIN_TYPES = (
    *(types.StringType, types.NumericType, types.BooleanType, types.BinaryType),
    *(types.DateType, types.TimestampType, types.TimestampNTZType),
)


@dataclass(frozen=True)
class Request:
    """The columns that the options name, as the source spells them, and the rows that meet `where`."""

    options: AnalysisOptions
    rows: DataFrame  # Its columns are named by `alias`, because the source's names may hold any character.
    names: list[str]  # These are the names of all the source's columns.
    basket: list[str]
    nodes: list[str]  # The item column comes first, and then the columns of its ancestors.
    details: list[str]  # These columns describe a line: the nodes, and others such as the item's label.
    segment: str | None
    weight: str | None
    quantity: str | None
    customer: str | None  # The buyer and the time serve only to match returns with purchases.
    time: list[str]

    @property
    def has_key(self) -> Column:
        """The condition that a row belongs to a basket, because no part of its key is NULL."""
        return reduce(operator.and_, (functions.col(self.alias(name)).isNotNull() for name in self.basket))

    def alias(self, name: str) -> str:
        """Return the name that a column of the source has in `rows`."""
        return _alias(self.names.index(name))


def check_request(frame: Any, options: AnalysisOptions) -> None:
    """Refuse a frame that cannot be mined, or options that do not fit it, before a job looks for the other columns."""
    _check_frame(frame)
    read_request(frame, options)


def holds_single_values(kind: types.DataType) -> bool:
    """Return whether a column of this type holds single values rather than lists or records."""
    return isinstance(kind, types.AtomicType | types.NullType) and not isinstance(kind, types.VariantType)


def read_request(frame: DataFrame, options: AnalysisOptions) -> Request:
    """Look up the columns that the options name, check their types, and apply `where`."""
    if len(options.item) > 1:
        raise SqlRulesError("On Spark, item is one column. Make one of several with Spark's concat_ws('/', ...).")

    def plain(option: str, *names: str | None) -> list[str]:
        return [_find(frame, option, name, _PLAIN_TYPES) for name in names if name]

    def single(option: str, name: str) -> str:
        return _find(frame, option, name, (types.AtomicType,))

    nodes = plain("item", *options.item) + plain("levels", *options.levels)
    details = nodes + [found for each in options.with_role(Role.ITEM_COLUMN).items() for found in plain(*each)]
    basket = [_find(frame, "basket", name, (types.DataType,)) for name in options.basket]
    segment = _find(frame, "segment", options.segment, _PLAIN_TYPES) if options.segment else None
    weight = _find(frame, "weight", options.weight, (types.NumericType,)) if options.weight else None
    quantity = single("quantity", options.quantity) if options.quantity else None
    customer = single("customer", options.customer) if options.customer else None
    time = [single("time", name) for name in options.time]
    named = (*basket, *details, segment, weight, quantity, customer, *time)
    rows = _filtered(frame, options.where).toDF(*map(_alias, range(len(frame.columns))))
    used = [place for place, name in enumerate(frame.columns) if name in named]
    rows = rows.select(*(_exact(rows[place], frame.schema[place].dataType).alias(_alias(place)) for place in used))
    basket, details = list(dict.fromkeys(basket)), list(dict.fromkeys(details))
    return Request(options, rows, frame.columns, basket, nodes, details, segment, weight, quantity, customer, time)


def _alias(place: int) -> str:
    return f"column_{place}"


def _check_frame(frame: Any) -> None:
    module = type(frame).__module__
    if module.startswith("pyspark.pandas."):
        raise SqlRulesError("The source is a pandas-on-Spark frame. Pass frame.to_spark() instead.")
    if module.startswith("pyspark.sql.connect."):
        raise SqlRulesError(
            "A Spark Connect DataFrame cannot be mined, as Connect has no broadcasts or accumulators. "
            "Run the program on the cluster's driver, in a classic Spark session."
        )
    if not pyspark.__version__.startswith("4."):
        raise SqlRulesError(f'Mining needs pyspark 4, not {pyspark.__version__}: pip install "pyspark>=4,<5"')
    if frame.sparkSession.sparkContext._jsc is None:
        raise SqlRulesError("The DataFrame's Spark session has been stopped. Make the DataFrame in a running one.")
    if frame.isStreaming:
        raise SqlRulesError("A streaming DataFrame has no end to count to. Use spark.read instead of readStream.")


def _find(frame: DataFrame, option: str, name: str, allowed: tuple[type, ...]) -> str:
    found = find_name(name, frame.columns)
    if found is None:
        raise SqlRulesError(f"{option}: the DataFrame has no column {name!r}. It has {listing(frame.columns)}.")
    kind = frame.schema[found].dataType
    if option == "weight" and not isinstance(kind, allowed):
        raise SqlRulesError(f"weight must be a column of whole numbers, but {found!r} is {kind.simpleString()}.")
    if not isinstance(kind, (*allowed, types.NullType)):
        way_out = MAKE_LINES if isinstance(kind, types.ArrayType) else "Cast it to a string."
        raise SqlRulesError(f"{option}: on Spark, the column {found!r} cannot be {kind.simpleString()}. {way_out}")
    return found


def _filtered(frame: DataFrame, where: str | None) -> DataFrame:
    try:
        return frame.where(where) if where else frame
    except PySparkException as error:
        raise SqlRulesError(
            f"where is not a valid Spark SQL condition: {where}\n{cause(error)}\n"
            f"The columns are {listing(frame.columns)}. Put names in `back` and text in 'single' quotes."
        ) from error


def _exact(column: Column, kind: types.DataType) -> Column:
    """Normalise a column so that text compares by its bytes, whatever its collation, and -0.0 becomes 0.0."""
    if isinstance(kind, types.StringType | types.NullType):
        return column.cast(types.StringType())
    if isinstance(kind, types.FloatType | types.DoubleType):
        return functions.when(column == 0, functions.lit(0).cast(kind)).otherwise(column)
    return column

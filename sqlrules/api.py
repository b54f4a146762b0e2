"""The public functions. They import the stages when called, so that importing sqlrules costs nothing."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from sqlrules import checks
from sqlrules.options import DEFAULT_MAX_P, DEFAULT_THEMES, MAX_RESULTS, Options, SourceOptions

if TYPE_CHECKING:
    from sqlrules.advice.profile.figures import Profile
    from sqlrules.db.connect import Database
    from sqlrules.result import Result

Names: TypeAlias = str | Sequence[str]
Items: TypeAlias = Iterable[Any]
Bins: TypeAlias = Mapping[str, int | Sequence[float]]
Shape: TypeAlias = Literal["lines", "baskets", "onehot", "wide"]
DecimalMark: TypeAlias = Literal[".", ","]
DateOrder: TypeAlias = Literal["dmy", "mdy"]
BaselineName: TypeAlias = Literal["size", "plain"]
Engine: TypeAlias = Literal["auto", "apriori", "fpgrowth"]


def mine(
    database: "Database",
    source: object,
    *,
    basket: Names | None = None,
    item: Names | None = None,
    where: str | None = None,
    min_support: float | Literal["auto"] | None = None,
    min_count: int | None = None,
    min_confidence: float = 0.5,
    min_lift: float | None = None,
    min_customers: int | None = None,
    min_length: int | None = None,
    max_length: int | None = None,
    max_antecedent: int | None = None,
    max_consequent: int | None = None,
    antecedent: Items | None = None,
    consequent: Items | None = None,
    containing: Items | None = None,
    exclude: Items | None = None,
    across: str | None = None,
    max_basket_size: int | None = None,
    non_redundant: bool = False,
    max_p: float | None = None,
    adjust: bool = True,
    baseline: BaselineName | None = None,
    top: int | None = None,
    rank_by: str | None = None,
    segment: str | None = None,
    levels: Names | None = None,
    weight: str | None = None,
    customer: str | None = None,
    labels: str | None = None,
    shape: Shape | None = None,
    columns: Names | None = None,
    bins: Bins | None = None,
    ignore_case: bool = False,
    split: str | None = None,
    header: bool | None = None,
    delimiter: str | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
    decimal: DecimalMark | None = None,
    date_order: DateOrder | None = None,
    engine: Engine = "auto",
    into: str = "rules",
    max_results: int = MAX_RESULTS,
    progress: bool | None = None,
) -> "Result":
    """Mine association rules, and store them as tables.

    `database` is a path, ":memory:" or a DuckDB connection. `source` is a table, a view, a SELECT, a file,
    a frame or an iterable of baskets; `basket` and `item` name its columns. An itemset is frequent if it
    meets `min_support` (a fraction) and `min_count`; given neither, 0.01 and 2 baskets. The result replaces
    an earlier one named `into`, whole or not at all. docs/reference.md explains every option.
    """
    return _mine("rules", locals())


def mine_itemsets(
    database: "Database",
    source: object,
    *,
    basket: Names | None = None,
    item: Names | None = None,
    where: str | None = None,
    min_support: float | None = None,
    min_count: int | None = None,
    min_length: int | None = None,
    max_length: int | None = None,
    containing: Items | None = None,
    exclude: Items | None = None,
    keep: Literal["all", "closed", "maximal", "generators"] = "all",
    max_basket_size: int | None = None,
    segment: str | None = None,
    levels: Names | None = None,
    weight: str | None = None,
    labels: str | None = None,
    shape: Shape | None = None,
    columns: Names | None = None,
    bins: Bins | None = None,
    ignore_case: bool = False,
    split: str | None = None,
    header: bool | None = None,
    delimiter: str | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
    decimal: DecimalMark | None = None,
    date_order: DateOrder | None = None,
    engine: Engine = "auto",
    into: str = "itemsets",
    max_results: int = MAX_RESULTS,
    progress: bool | None = None,
) -> "Result":
    """Mine frequent itemsets, and store them as a table.

    The arguments are those of `mine`. `keep` chooses all itemsets, or only the closed ones, the maximal ones
    or the generators.
    """
    return _mine("itemsets", locals())


def themes(
    database: "Database",
    source: object,
    *,
    basket: Names | None = None,
    item: Names | None = None,
    where: str | None = None,
    n: int = DEFAULT_THEMES,
    max_p: float = DEFAULT_MAX_P,
    baseline: BaselineName | None = None,
    amount: str | None = None,
    customer: str | None = None,
    labels: str | None = None,
    exclude: Items | None = None,
    max_basket_size: int | None = None,
    segment: str | None = None,
    weight: str | None = None,
    shape: Shape | None = None,
    columns: Names | None = None,
    bins: Bins | None = None,
    ignore_case: bool = False,
    split: str | None = None,
    header: bool | None = None,
    delimiter: str | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
    decimal: DecimalMark | None = None,
    date_order: DateOrder | None = None,
    into: str = "themes",
    progress: bool | None = None,
) -> "Result":
    """Find the `n` strongest groups of items that sell together beyond chance, and store them.

    It takes no threshold. `amount` is a line's value in SQL, and adds each theme's revenue. With `customer`, the
    habit of a few buyers makes no theme. The other arguments are those of `mine`.
    """
    return _mine("themes", locals())


def substitutes(
    database: "Database",
    source: object,
    *,
    within: str,
    basket: Names | None = None,
    item: Names | None = None,
    where: str | None = None,
    max_p: float = DEFAULT_MAX_P,
    baseline: BaselineName | None = None,
    labels: str | None = None,
    exclude: Items | None = None,
    max_basket_size: int | None = None,
    segment: str | None = None,
    weight: str | None = None,
    shape: Shape | None = None,
    ignore_case: bool = False,
    split: str | None = None,
    header: bool | None = None,
    delimiter: str | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
    decimal: DecimalMark | None = None,
    date_order: DateOrder | None = None,
    into: str = "substitutes",
    progress: bool | None = None,
) -> "Result":
    """Find pairs of items with one value of the column `within` that are bought together less than chance.

    It takes no threshold. The other arguments are those of `mine`.
    """
    checks.text("within", within)
    return _mine("substitutes", locals())


def bought_together(
    database: "Database",
    source: object,
    *,
    basket: Names | None = None,
    item: Names | None = None,
    where: str | None = None,
    labels: str | None = None,
    exclude: Items | None = None,
    max_basket_size: int | None = None,
    segment: str | None = None,
    levels: Names | None = None,
    weight: str | None = None,
    shape: Shape | None = None,
    columns: Names | None = None,
    bins: Bins | None = None,
    ignore_case: bool = False,
    split: str | None = None,
    header: bool | None = None,
    delimiter: str | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
    decimal: DecimalMark | None = None,
    date_order: DateOrder | None = None,
    into: str = "bought_together",
    progress: bool | None = None,
) -> "Result":
    """Make rules to recommend from: up to three dozen for each item, with one item on each side, and store them.

    It takes no threshold. Each rule has its true counts and a `score`, which is fitted so that the sum over a cart's
    rules ranks its offers. The arguments are those of `mine`.
    """
    return _mine("bought_together", {**locals(), "min_count": 1, "min_confidence": 0, "max_length": 2})


def profile(
    database: "Database",
    source: object,
    *,
    basket: Names | None = None,
    item: Names | None = None,
    where: str | None = None,
    max_basket_size: int | None = None,
    weight: str | None = None,
    shape: Shape | None = None,
    columns: Names | None = None,
    bins: Bins | None = None,
    ignore_case: bool = False,
    split: str | None = None,
    header: bool | None = None,
    delimiter: str | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
    decimal: DecimalMark | None = None,
    date_order: DateOrder | None = None,
    progress: bool | None = None,
) -> "Profile":
    """Describe the baskets and suggest thresholds, without writing anything. The arguments are those of `mine`."""
    options = SourceOptions.of(locals())
    from sqlrules import calls

    return calls.profile(database, source, options, progress)


def load(database: "Database", name: str = "rules") -> "Result":
    """Open a stored result."""
    from sqlrules import calls

    return calls.load(database, name)


def _mine(kind: str, arguments: dict[str, Any]) -> "Result":
    options = Options.of(arguments)
    from sqlrules import calls

    return calls.mine(
        kind, arguments["database"], arguments["source"], arguments["into"], options, arguments["progress"]
    )

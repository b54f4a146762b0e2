"""The public functions, each analysis with its description. Stages are imported on use, so that `--help` is quick."""

from collections.abc import Callable, Iterable, Mapping
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypeVar, Unpack

from sqlrules import checks
from sqlrules.analysis import Analysis
from sqlrules.help import documented
from sqlrules.options.arguments import OF_FUNCTIONS
from sqlrules.options.declaration import Group, Option
from sqlrules.options.mining import (
    MAX_RESULTS,
    AnalysisOptions,
    ExploreOptions,
    ItemsetOptions,
    RuleOptions,
    SubstituteOptions,
    ThemeOptions,
)
from sqlrules.options.source import Names, Reading, SourceOptions

if TYPE_CHECKING:
    from sqlrules.advice.profile.figures import Profile
    from sqlrules.db.connect import Database
    from sqlrules.result import Result

Items: TypeAlias = Iterable[Any]
BaselineName: TypeAlias = Literal["size", "plain"]
Engine: TypeAlias = Literal["auto", "apriori", "fpgrowth"]
F = TypeVar("F", bound=Callable[..., "Result"])

# Each analysis with its public function. The command line makes a command of each.
ANALYSES: dict[Analysis, Callable[..., "Result"]] = {}


def _runs(analysis: Analysis) -> Callable[[F], F]:
    """Declare a function to be the public call of an analysis."""

    def register(function: F) -> F:
        ANALYSES[analysis] = documented(OF_FUNCTIONS, analysis.options.declared())(function)
        return function

    return register


_RULES = Analysis("mine", RuleOptions, kind="rules", function="sqlrules.mining.rules:mine_rules")


@_runs(_RULES)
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
    labels: str | None = None,
    engine: Engine = "auto",
    into: str = "rules",
    max_results: int = MAX_RESULTS,
    progress: bool | None = None,
    **reading: Unpack[Reading],
) -> "Result":
    """Mine association rules, and store them as tables.

    A rule says that the baskets with its left side (the antecedent) tend to hold its right side (the consequent) too.
    By default, 1% of the baskets must hold both sides, and half of those with the left side must hold the right.

    `database` is a path, ":memory:" or a DuckDB connection. `source` is a table, a query, a file, a frame or a list of
    baskets, and `basket` and `item` name its columns.

    Returns
    -------
    Result
        A handle on the table `into`, which has a row for each rule, with its count, support, confidence and lift.

    Examples
    --------
    >>> import sqlrules
    >>> baskets = [["gin", "tonic"], ["gin", "tonic"], ["tonic"], ["tea"]]
    >>> rules = sqlrules.mine(":memory:", baskets, min_confidence=0.9)
    >>> rules.to_arrow().select(["antecedent", "consequent", "count"]).to_pylist()
    [{'antecedent': ['gin'], 'consequent': ['tonic'], 'count': 2}]
    """
    return _run(_RULES, **locals())


@documented(
    OF_FUNCTIONS,
    ExploreOptions.declared(),
    report=Option(
        checks.anything,
        Group.OUTPUT,
        "The HTML page to write. By default it is named for the source, as in orders-rules.html, in the current "
        "folder, and replaces no file but an earlier report.",
        metavar="PATH",
    ),
)
def explore(
    database: "Database",
    source: object,
    report: str | PathLike[str] | None = None,
    into: str = "explored",
    *,
    basket: Names | None = None,
    item: Names | None = None,
    where: str | None = None,
    labels: str | None = None,
    amount: str | None = None,
    exclude: Items | None = None,
    segment: str | None = None,
    levels: Names | None = None,
    weight: str | None = None,
    max_basket_size: int | None = None,
    progress: bool | None = None,
    **reading: Unpack[Reading],
) -> "Result":
    """Go from a raw sales export to its themes, its rules and a page.

    The call needs no option. It finds the columns, `labels` and `amount` too. It leaves out returns, void lines,
    charges such as postage, and giant baskets. It then chooses thresholds, runs `mine` for significant rules, and
    writes their `report`. `database` and `source` are as in `mine`, but Spark is not read.

    Returns
    -------
    Result
        A handle on the rules. `print` shows what was read and left out, the themes, the clearest rules, and the `mine`
        command that gives the same rules.

    Examples
    --------
    >>> import sqlrules
    >>> baskets = [["gin", "tonic", "postage"], ["tea", "milk"], ["soap"]] * 30
    >>> sales = [{"order": number, "product": name} for number, names in enumerate(baskets) for name in names]
    >>> found = sqlrules.explore(":memory:", sales, report="sales.html")
    >>> sorted(found.to_arrow()["antecedent"].to_pylist())
    [['gin'], ['milk'], ['tea'], ['tonic']]
    """
    options = ExploreOptions.of(locals() | _checked_names(reading))
    from sqlrules.exploring.explore import explore as run

    return run(_RULES, database, source, report, into, options, progress)


_ITEMSETS = Analysis("itemsets", ItemsetOptions, kind="itemsets", function="sqlrules.mining.itemsets:mine_itemsets")


@_runs(_ITEMSETS)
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
    engine: Engine = "auto",
    into: str = "itemsets",
    max_results: int = MAX_RESULTS,
    progress: bool | None = None,
    **reading: Unpack[Reading],
) -> "Result":
    """Mine frequent itemsets, and store them as a table.

    An itemset is a set of items. It is frequent if enough baskets hold all of them: by default 1%, and at least two.
    `database`, `source`, `basket` and `item` are as in `mine`.

    Returns
    -------
    Result
        A handle on the table `into`, which has a row for each itemset, with its count and support.

    Examples
    --------
    >>> import sqlrules
    >>> baskets = [["gin", "tonic"], ["gin", "tonic"], ["tonic"], ["tea"]]
    >>> itemsets = sqlrules.mine_itemsets(":memory:", baskets, keep="closed")
    >>> itemsets.to_arrow().select(["items", "count"]).to_pylist()
    [{'items': ['tonic'], 'count': 3}, {'items': ['gin', 'tonic'], 'count': 2}]
    """
    return _run(_ITEMSETS, **locals())


_THEMES = Analysis("themes", ThemeOptions, kind="themes", function="sqlrules.findings.themes:find_themes")


@_runs(_THEMES)
def themes(
    database: "Database",
    source: object,
    *,
    basket: Names | None = None,
    item: Names | None = None,
    where: str | None = None,
    n: int = 20,
    max_p: float = 0.05,
    baseline: BaselineName | None = None,
    amount: str | None = None,
    labels: str | None = None,
    exclude: Items | None = None,
    max_basket_size: int | None = None,
    segment: str | None = None,
    weight: str | None = None,
    into: str = "themes",
    progress: bool | None = None,
    **reading: Unpack[Reading],
) -> "Result":
    """Find groups of items that sell together beyond chance.

    The call takes no threshold, and stores the `n` strongest groups. No item is in two of them, so the revenue that
    `amount` adds can be summed. `database`, `source`, `basket` and `item` are as in `mine`.

    Returns
    -------
    Result
        A handle on the table `into`, which has a row for each theme, with its items and its baskets.

    Examples
    --------
    >>> import sqlrules
    >>> baskets = [["gin", "tonic", "limes"]] * 30 + [["tea", "milk"]] * 20 + [["soap"], ["milk"]] * 10
    >>> sqlrules.themes(":memory:", baskets).to_arrow()["items"].to_pylist()
    [['gin', 'limes', 'tonic'], ['milk', 'tea']]
    """
    return _run(_THEMES, **locals())


_SUBSTITUTES = Analysis(
    "substitutes", SubstituteOptions, kind="substitutes", function="sqlrules.findings.substitutes:find_substitutes"
)


@_runs(_SUBSTITUTES)
def substitutes(
    database: "Database",
    source: object,
    *,
    within: str,
    basket: Names | None = None,
    item: Names | None = None,
    where: str | None = None,
    max_p: float = 0.05,
    baseline: BaselineName | None = None,
    labels: str | None = None,
    exclude: Items | None = None,
    max_basket_size: int | None = None,
    segment: str | None = None,
    weight: str | None = None,
    into: str = "substitutes",
    progress: bool | None = None,
    **reading: Unpack[Reading],
) -> "Result":
    """Find items that are bought instead of each other.

    Substitutes are two items of one group, such as a category, that share fewer baskets than chance would give them.
    `within` names the column of the group. `database`, `source`, `basket` and `item` are as in `mine`.

    Returns
    -------
    Result
        A handle on the table `into`, which has a row for each pair, with its count and the count expected by chance.

    Examples
    --------
    >>> import sqlrules
    >>> sales = '''
    ...     SELECT id, ['cola', 'lemonade'][1 + id % 2] AS product, 'drinks' AS category FROM range(200) AS orders(id)
    ...     UNION ALL SELECT id, 'snack ' || id % 49, 'snacks' FROM range(200) AS orders(id)'''
    >>> found = sqlrules.substitutes(":memory:", sales, basket="id", item="product", within="category")
    >>> found.to_arrow().select(["item", "other", "count"]).to_pylist()
    [{'item': 'cola', 'other': 'lemonade', 'count': 0}]
    """
    return _run(_SUBSTITUTES, **locals())


_FEED = Analysis(
    "bought-together",
    AnalysisOptions,
    kind="rules",
    function="sqlrules.recommending.feed.bought_together:find_feed",
    columns=frozenset({"score"}),
)


@_runs(_FEED)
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
    into: str = "bought_together",
    progress: bool | None = None,
    **reading: Unpack[Reading],
) -> "Result":
    """Make rules to recommend from, for every item.

    The call takes no threshold. Each item gets up to three dozen rules with one item on each side. A rule has its true
    counts and a `score`, which is fitted so that the sum over a cart's rules ranks the offers. `database`, `source`,
    `basket` and `item` are as in `mine`.

    Returns
    -------
    Result
        A handle on the table `into`. Use its `recommend`, `recommend_all`, `recommender` and `backtest`.

    Examples
    --------
    >>> import sqlrules
    >>> feed = sqlrules.bought_together(":memory:", [["gin", "tonic"], ["gin", "tonic"], ["gin", "limes"]])
    >>> feed.recommend(["gin"])["item"].to_pylist()
    ['tonic', 'limes']
    """
    return _run(_FEED, **locals())


@documented(OF_FUNCTIONS, SourceOptions.declared())
def profile(
    database: "Database",
    source: object,
    *,
    basket: Names | None = None,
    item: Names | None = None,
    where: str | None = None,
    max_basket_size: int | None = None,
    weight: str | None = None,
    progress: bool | None = None,
    **reading: Unpack[Reading],
) -> "Profile":
    """Describe the baskets, and suggest thresholds.

    Nothing is written. `database`, `source`, `basket` and `item` are as in `mine`.

    Returns
    -------
    Profile
        Figures to print: the baskets and their sizes, the commonest items, and how much is frequent at each support.
        Its `min_support`, `min_confidence` and `max_length` are a suggestion for `mine`.

    Examples
    --------
    >>> import sqlrules
    >>> found = sqlrules.profile(":memory:", [["gin", "tonic"], ["gin", "tonic"], ["tonic"], ["tea"]])
    >>> found.baskets, found.items, found.min_support
    (4, 3, 0.5)
    """
    options = SourceOptions.of(locals() | _checked_names(reading))
    from sqlrules.advice.profile.survey import profile_source

    return profile_source(database, source, options, progress)


@documented(OF_FUNCTIONS, name=Option(checks.text, Group.OUTPUT, "The name that the result was stored under."))
def load(database: "Database", name: str = "rules") -> "Result":
    """Open a result that an earlier call stored in `database` under `name`.

    Returns
    -------
    Result
        A handle on the result, as the call that made it returned.

    Examples
    --------
    >>> import duckdb, sqlrules
    >>> connection = duckdb.connect()
    >>> _ = sqlrules.mine(connection, [["gin", "tonic"], ["gin", "tonic"]], into="drinks")
    >>> len(sqlrules.load(connection, "drinks"))
    2
    """
    from sqlrules.result import open_result

    return open_result(database, name)


def _run(
    analysis: Analysis,
    database: "Database",
    source: object,
    into: str,
    progress: bool | None,
    reading: Mapping[str, object],
    **arguments: object,
) -> "Result":
    options = analysis.options.of(arguments | _checked_names(reading))
    from sqlrules import pipeline

    return pipeline.run(analysis, database, source, into, options, progress)


def _checked_names(reading: Mapping[str, object]) -> dict[str, object]:
    """Refuse an unknown keyword as Python would, had `**reading` not caught it."""
    for name in sorted(reading.keys() - Reading.__annotations__.keys()):
        raise TypeError(f"This call got an unexpected keyword argument {name!r}.")
    return dict(reading)

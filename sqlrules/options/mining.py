"""The options of each analysis: what it looks for in the baskets."""

from dataclasses import dataclass
from functools import partial
from typing import Literal, TypeAlias

from sqlrules import checks
from sqlrules.errors import SqlRulesError
from sqlrules.measures import MEASURES
from sqlrules.options.declaration import Group, Option, Role, SourceKind
from sqlrules.options.source import ONLY_COUNTS, SourceOptions

Support: TypeAlias = float | Literal["auto"]

DEFAULT_SUPPORT = 0.01
DEFAULT_MIN_COUNT = 2
MAX_RESULTS = 20_000_000
RANKINGS = ("lift", "confidence", "support", "adjusted_lift", "p_value", "customers", *MEASURES)

# These options act on counts, which are the same wherever the baskets are.
_Option = partial(Option, applies_to=SourceKind.ANY)

_BASELINE = _Option(
    checks.OneOf("size", "plain"),
    Group.CHANCE,
    "What chance means: items shuffled between baskets that keep their sizes ('size'), or textbook independence "
    "('plain'). By default 'size', unless the source is wide or all baskets have one size.",
)
AMOUNT = Option(
    checks.text,
    Group.COLUMNS,
    "A line's value in SQL, such as quantity * price. It adds revenue to the result.",
    metavar="SQL",
    on_spark=ONLY_COUNTS,
    role=Role.LINE_VALUE,
)


@dataclass(frozen=True, kw_only=True)
class AnalysisOptions(SourceOptions):
    """The options that every analysis has. `bought_together` needs no others."""

    labels: str | None = _Option(
        checks.text,
        Group.COLUMNS,
        "The column with the item's readable name, which is then shown beside or in place of the item.",
        metavar="COLUMN",
        role=Role.ITEM_COLUMN,
    ).field()
    exclude: tuple[str, ...] = _Option(
        checks.items,
        Group.QUESTION,
        "Items to keep out of the result, such as a carrier bag. Their baskets still count.",
        default=(),
        role=Role.ITEM_LIST,
    ).field()

    @property
    def of_basket(self) -> set[str]:
        """Which of "customer" and "time" the analysis uses. Neither is read otherwise, unless returns need it."""
        return {"customer"} if self.customer else set()

    @property
    def given(self) -> set[str]:
        """The names that decide a result's optional parts and columns: the `needs` of store/kinds.py."""
        return {name for name, value in vars(self).items() if value not in (None, ())}


@dataclass(frozen=True, kw_only=True)
class SearchOptions(AnalysisOptions):
    """The options of a search for frequent itemsets, which both `mine` and `mine_itemsets` run."""

    min_support: Support | None = _Option(
        checks.support,
        Group.THRESHOLDS,
        f"The least share of the baskets that must hold an itemset: 0.05 is 5%. By default {DEFAULT_SUPPORT}, unless "
        "`min_count` is given. For the `top` rules by leverage or support, 'auto' lowers it as far as is needed.",
    ).field()
    min_count: int | None = _Option(
        checks.whole,
        Group.THRESHOLDS,
        f"The least number of baskets that must hold an itemset. It is {DEFAULT_MIN_COUNT} by default, or 1 if "
        "`min_support` is given without `segment`.",
    ).field()
    min_length: int | None = _Option(checks.whole, Group.THRESHOLDS, "The fewest items of an itemset or rule.").field()
    max_length: int | None = _Option(checks.whole, Group.THRESHOLDS, "The most items of an itemset or rule.").field()
    containing: tuple[str, ...] = _Option(
        checks.some_items,
        Group.QUESTION,
        "Items of which every itemset or rule must hold at least one.",
        default=(),
        role=Role.ITEM_LIST,
    ).field()
    engine: str = Option(
        checks.OneOf("auto", "apriori", "fpgrowth"),
        Group.RUNNING,
        "Who counts: Apriori in SQL, FP-growth in compiled Python, or whichever is faster. The result is the same.",
        default="auto",
        on_spark="A cluster runs FP-growth, which finds the same result: leave engine out.",
        harmless=("fpgrowth",),
    ).field()
    max_results: int = _Option(
        checks.whole,
        Group.RUNNING,
        "Past this many itemsets or rules, the run stops and suggests settings that fit.",
        default=MAX_RESULTS,
    ).field()

    def __post_init__(self) -> None:
        if self.min_length and self.max_length and self.min_length > self.max_length:
            raise SqlRulesError(f"min_length={self.min_length} is above max_length={self.max_length}. Loosen one.")
        if self.min_support == "auto" and not self._is_ranked_by_bounded_measure():
            raise SqlRulesError(
                "min_support='auto' needs top, and rank_by='leverage' or 'support': only those measures "
                "are bounded by support, so only they make the answer certain."
            )

    @property
    def thresholds(self) -> tuple[Support | None, int]:
        """`min_support` and `min_count` as they apply."""
        support, count = default_thresholds(self.min_support, self.min_count, self.segment is not None)
        return support, count or 1

    def _is_ranked_by_bounded_measure(self) -> bool:
        return False


@dataclass(frozen=True, kw_only=True)
class ItemsetOptions(SearchOptions):
    """The options of `mine_itemsets`."""

    keep: str = _Option(
        checks.OneOf("all", "closed", "maximal", "generators"),
        Group.QUESTION,
        "Which frequent itemsets to keep: all; those that no superset equals in count ('closed'); those without a "
        "frequent superset ('maximal'); or those that no subset equals in count ('generators').",
        default="all",
    ).field()


@dataclass(frozen=True, kw_only=True)
class RuleOptions(SearchOptions):
    """The options of `mine`."""

    min_confidence: float = _Option(
        checks.fraction,
        Group.THRESHOLDS,
        "The least share of the baskets with a rule's left side that must hold its right side too.",
        default=0.5,
    ).field()
    min_lift: float | None = _Option(
        checks.not_negative,
        Group.THRESHOLDS,
        "The least lift: how many times likelier the right side is with the left side than in any basket.",
    ).field()
    min_customers: int | None = _Option(
        checks.whole, Group.THRESHOLDS, "The fewest distinct buyers of a rule. It needs `customer`."
    ).field()
    max_antecedent: int | None = _Option(checks.whole, Group.THRESHOLDS, "The most items on the left side.").field()
    max_consequent: int | None = _Option(checks.whole, Group.THRESHOLDS, "The most items on the right side.").field()
    antecedent: tuple[str, ...] = _Option(
        checks.some_items, Group.QUESTION, "The only items that may stand on the left.", default=(), role=Role.ITEM_LIST
    ).field()
    consequent: tuple[str, ...] = _Option(
        checks.some_items,
        Group.QUESTION,
        "The only items that may stand on the right.",
        default=(),
        role=Role.ITEM_LIST,
    ).field()
    across: str | None = _Option(
        checks.text,
        Group.QUESTION,
        "A column or SQL expression, such as the product family, of which a rule's two sides may share no value. It "
        "removes rules such as red mug -> blue mug.",
        metavar="COLUMN",
        role=Role.ITEM_COLUMN,
    ).field()
    non_redundant: bool = _Option(
        checks.flag,
        Group.QUESTION,
        "Drop a rule if a part of its left side predicts its right side at least as confidently.",
        default=False,
    ).field()
    top: int | None = _Option(checks.whole, Group.QUESTION, "Keep only so many best rules, in each segment.").field()
    rank_by: str | None = _Option(
        checks.OneOf(*RANKINGS),
        Group.QUESTION,
        "The measure by which `top` chooses rules, and by which they are printed. For `top` the default is lift.",
    ).field()
    max_p: float | None = _Option(
        checks.fraction,
        Group.CHANCE,
        "Keep only the rules that beat chance at this level of significance, such as 0.05. It adds the columns "
        "expected_count, adjusted_lift and p_value.",
    ).field()
    adjust: bool = _Option(
        checks.flag,
        Group.CHANCE,
        "Divide `max_p` among all the rules that were searched, so that noise gives no finding.",
        default=True,
    ).field()
    baseline: str | None = _BASELINE.field()

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.min_customers and not self.customer:
            raise SqlRulesError("min_customers needs customer, the column that names the buyer.")
        if self.rank_by == "customers" and not self.customer:
            raise SqlRulesError("rank_by='customers' needs customer, the column that names the buyer.")
        if self.max_length == 1:
            raise SqlRulesError("max_length=1 allows no rule, as a rule has an item on each side. Use 2 or more.")
        longest = self.max_antecedent and self.max_consequent and self.max_antecedent + self.max_consequent
        if longest and (self.min_length or 0) > longest:
            raise SqlRulesError(
                f"min_length={self.min_length} is more than max_antecedent and max_consequent allow together."
            )

    @property
    def compares_with_chance(self) -> bool:
        return self.max_p is not None or self.rank_by in ("adjusted_lift", "p_value")

    @property
    def given(self) -> set[str]:
        return super().given | ({"expected_count", "p_value"} if self.compares_with_chance else set())

    def _is_ranked_by_bounded_measure(self) -> bool:
        return bool(self.top) and self.rank_by in ("leverage", "support")


@dataclass(frozen=True, kw_only=True)
class ExploreOptions(AnalysisOptions):
    """The options of `explore`."""

    amount: str | None = AMOUNT.field()


@dataclass(frozen=True, kw_only=True)
class PairOptions(AnalysisOptions):
    """The options of the analyses that take no threshold, and test pairs of items against chance."""

    max_p: float = _Option(
        checks.fraction,
        Group.CHANCE,
        "The chance of any false finding that is accepted. It allows for the search through all pairs.",
        default=0.05,
    ).field()
    baseline: str | None = _BASELINE.field()


@dataclass(frozen=True, kw_only=True)
class ThemeOptions(PairOptions):
    """The options of `themes`."""

    n: int = _Option(checks.whole, Group.QUESTION, "The most themes to keep, in each segment.", default=20).field()
    amount: str | None = AMOUNT.field()


@dataclass(frozen=True, kw_only=True)
class SubstituteOptions(PairOptions):
    """The options of `substitutes`."""

    within: str | None = _Option(
        checks.text,
        Group.COLUMNS,
        "The column, such as the category, of which two substitutes must share a value.",
        metavar="COLUMN",
        role=Role.ITEM_COLUMN,
    ).field()

    def __post_init__(self) -> None:
        checks.text("within", self.within)


def default_thresholds(
    support: Support | None, count: int | None, segmented: bool
) -> tuple[Support | None, int | None]:
    """Fill in the defaults of `min_support` and `min_count`. In a small segment, one basket meets any support."""
    if support is None and count is None:
        return DEFAULT_SUPPORT, DEFAULT_MIN_COUNT
    return support, count or (DEFAULT_MIN_COUNT if segmented else None)

"""Every option of a mining run, once: its default, its check and its line of help."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Literal, Self

from sqlrules import checks
from sqlrules.errors import SqlRulesError
from sqlrules.measures import MEASURES

Support = float | Literal["auto"]

DEFAULT_SUPPORT = 0.01
DEFAULT_MIN_COUNT = 2
DEFAULT_MAX_P = 0.05
DEFAULT_THEMES = 20
MAX_RESULTS = 20_000_000
ITEM_LISTS = ("antecedent", "consequent", "containing", "exclude")
PARTS = ("rules", "itemsets", "items", "measures", "themes", "substitutes")
OFFER_RANKINGS = ("lift", "confidence", "leverage", "support", "adjusted_lift", "score")
RANKINGS = ("lift", "confidence", "support", "adjusted_lift", "p_value", "customers", *MEASURES)


def _option(check: checks.Check, help: str, default: Any = None) -> Any:
    return field(default=default, metadata={"check": check, "help": help})


def _choice(help: str, default: str | None, *choices: str) -> Any:
    return field(default=default, metadata={"check": checks.one_of(*choices), "help": help, "choices": choices})


@dataclass(frozen=True, kw_only=True)
class SourceOptions:
    """How a source becomes baskets. Applying rules to other baskets inherits these."""

    basket: tuple[str, ...] = _option(checks.names, "Column that names the basket; repeat for several.", ())
    item: tuple[str, ...] = _option(checks.names, "Column that names the item; repeat to join several by /.", ())
    split: str | None = _option(checks.separator, "Separator of the items, if the item column holds a whole basket.")
    where: str | None = _option(checks.text, "SQL condition on the source's rows.")
    shape: str | None = _choice("What one row is. [default: lines]", None, "lines", "baskets", "onehot", "wide")
    columns: tuple[str, ...] = _option(checks.names, "Item column of a onehot or wide source; repeats.", ())
    bins: dict[str, int | tuple[float, ...]] | None = _option(
        checks.bins, "Cut a wide source's numbers into ranges: age=4 or age=18,40,65; repeats."
    )
    ignore_case: bool = _option(checks.flag, "Merge items that differ only in letter case.", False)
    delimiter: str | None = _option(checks.delimiter, "Separator of a text file, if not the one found.")
    header: bool | None = _option(checks.flag, "Whether a text file or sheet has a header, if not as found.")
    encoding: str | None = _option(checks.encoding, "Encoding of a text file, if not the one found.")
    sheet: str | int | None = _option(checks.sheet, "Worksheet of a workbook: its name, or its place from 1.")
    decimal: str | None = _choice("Decimal mark of a file, where its numbers leave it open.", None, ".", ",")
    date_order: str | None = _choice("Day or month first in a file, where its dates leave it open.", None, "dmy", "mdy")
    max_basket_size: int | None = _option(checks.whole, "Leave out baskets with more distinct items.")
    segment: str | None = _option(checks.text, "Column or SQL expression whose values are each mined apart.")
    levels: tuple[str, ...] = _option(checks.names, "Column of the item's ancestors; repeats.", ())
    weight: str | None = _option(checks.text, "Column that says how many times the basket occurred.")
    customer: str | None = _option(checks.text, "Column that names the buyer.")

    @classmethod
    def of(cls, arguments: Mapping[str, Any]) -> Self:
        """Check and take the arguments that are options. None stands for the default."""
        return cls(
            **{
                option.name: option.metadata["check"](option.name, arguments[option.name])
                for option in fields(cls)
                if arguments.get(option.name) is not None
            }
        )

    def check_fit_for_shape(self) -> None:
        shape = self.shape or "lines"
        if self.bins and shape != "wide":
            raise SqlRulesError("bins cuts the numbers of a wide source into ranges. Add shape='wide' (--shape wide).")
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
        """One item column is written as its name, and several as a list."""
        return json.dumps(vars(self) | {"item": self.item if len(self.item) > 1 else next(iter(self.item), None)})


@dataclass(frozen=True, kw_only=True)
class Options(SourceOptions):
    """What to look for in the baskets."""

    min_support: float | Literal["auto"] | None = _option(
        checks.support, "Least fraction of baskets; for rules with --top, also 'auto'. [default: 0.01, and 2 baskets]"
    )
    min_count: int | None = _option(checks.whole, "Least number of baskets. [default with --segment: 2]")
    min_confidence: float = _option(checks.fraction, "Least confidence.", 0.5)
    min_lift: float | None = _option(checks.not_negative, "Least lift.")
    min_customers: int | None = _option(checks.whole, "Least number of distinct buyers; needs --customer.")
    min_length: int | None = _option(checks.whole, "Least items in all.")
    max_length: int | None = _option(checks.whole, "Most items in all.")
    max_antecedent: int | None = _option(checks.whole, "Most items on the left side.")
    max_consequent: int | None = _option(checks.whole, "Most items on the right side.")
    antecedent: tuple[str, ...] = _option(checks.some_items, "Item allowed on the left side; repeats.", ())
    consequent: tuple[str, ...] = _option(checks.some_items, "Item allowed on the right side; repeats.", ())
    containing: tuple[str, ...] = _option(checks.some_items, "Hold at least one such item; repeats.", ())
    exclude: tuple[str, ...] = _option(checks.items, "Hold no such item; repeats.", ())
    across: str | None = _option(checks.text, "Column or SQL expression of which the two sides share no value.")
    non_redundant: bool = _option(checks.flag, "Drop rules that a shorter antecedent matches.", False)
    max_p: float | None = _option(checks.fraction, "Keep only what chance explains with at most this probability.")
    baseline: str | None = _choice("What chance allows for. [default: size; plain for wide]", None, "size", "plain")
    adjust: bool = _option(checks.flag, "Make --max-p allow for the size of the search.", True)
    top: int | None = _option(checks.whole, "Keep only the best rules, per segment.")
    rank_by: str | None = _choice(
        "What --top and the printed rules rank by. [default for --top: lift]", None, *RANKINGS
    )
    keep: str = _choice("Which itemsets to keep.", "all", "all", "closed", "maximal", "generators")
    n: int | None = _option(checks.whole, f"Most themes, per segment. [default: {DEFAULT_THEMES}]")
    within: str | None = _option(checks.text, "Column of which two substitutes share a value, such as the category.")
    amount: str | None = _option(checks.text, "A line's value in SQL, such as 'quantity * price'.")
    labels: str | None = _option(checks.text, "Column with the item's readable name.")
    engine: str = _choice("Who counts; the result is the same.", "auto", "auto", "apriori", "fpgrowth")
    max_results: int = _option(checks.whole, "Refuse more itemsets or rules than this.", MAX_RESULTS)

    def __post_init__(self) -> None:
        if self.min_customers and not self.customer:
            raise SqlRulesError("min_customers needs customer, the column that names the buyer.")
        if self.rank_by == "customers" and not self.customer:
            raise SqlRulesError("rank_by='customers' needs customer, the column that names the buyer.")
        if self.min_length and self.max_length and self.min_length > self.max_length:
            raise SqlRulesError(f"min_length={self.min_length} is above max_length={self.max_length}. Loosen one.")
        if self.min_support == "auto" and not (self.top and self.rank_by in ("leverage", "support")):
            raise SqlRulesError(
                "min_support='auto' needs top, and rank_by='leverage' or 'support': only those measures "
                "are bounded by support, so only they make the answer certain."
            )

    @staticmethod
    def thresholds_for(
        support: Support | None, count: int | None, segmented: bool
    ) -> tuple[Support | None, int | None]:
        """`min_support` and `min_count`, with their defaults. In a small segment, one basket meets any support."""
        if support is None and count is None:
            return DEFAULT_SUPPORT, DEFAULT_MIN_COUNT
        return support, count or (DEFAULT_MIN_COUNT if segmented else None)

    @property
    def thresholds(self) -> tuple[Support | None, int]:
        support, count = self.thresholds_for(self.min_support, self.min_count, self.segment is not None)
        return support, count or 1

    @property
    def item_details(self) -> dict[str, str | None]:
        """The options that name a column which describes the item."""
        return {"labels": self.labels, "across": self.across, "within": self.within}

    @property
    def compares_with_chance(self) -> bool:
        return self.max_p is not None or self.rank_by in ("adjusted_lift", "p_value")

    @property
    def given(self) -> set[str]:
        """What decides a result's optional parts and columns: the options that are set, and what follows from them."""
        names = {name for name, value in vars(self).items() if value not in (None, ())}
        return names | ({"expected_count", "p_value"} if self.compares_with_chance else set())

    def check_fit_for_rules(self) -> None:
        if self.max_length == 1:
            raise SqlRulesError("max_length=1 allows no rule, as a rule has an item on each side. Use 2 or more.")
        if (
            self.max_antecedent
            and self.max_consequent
            and (self.min_length or 0) > self.max_antecedent + self.max_consequent
        ):
            raise SqlRulesError(
                f"min_length={self.min_length} is more than max_antecedent and max_consequent allow together."
            )

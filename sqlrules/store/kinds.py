"""Each kind of result, described once. Writing, reading, replacing, exporting and dropping all follow from this."""

from dataclasses import replace

from sqlrules.measures import MEASURES
from sqlrules.store import views
from sqlrules.store.layout import Column, Excerpt, Kind, Part

_SEGMENT = Column("segment", "The value of the segment column. Each segment is mined on its own.", "segment", True)
_BASKET = Column("basket", "The basket's key.", holds_users_values=True)
_ITEM = Column("item", "One item.", holds_users_values=True, labels="label")
_RULE_ID = Column("rule_id", "Derived from the rule's items alone, so the same in every run.")
_COUNT = Column("count", "Baskets that hold all the items.")
_SUPPORT = Column("support", "count / baskets")
_CONFIDENCE = Column("confidence", "count / antecedent_count")
_LIFT = Column("lift", "confidence / the consequent's support; 1 means independence.")
_BASKETS = Column("baskets", "N, the number of baskets.")
_EXPECTED_COUNT = Column("expected_count", "The count that chance would give, by the run's baseline.")
_ADJUSTED_LIFT = Column("adjusted_lift", "count / expected_count; 1 means chance.")
_P_VALUE = Column("p_value", "One-sided, of count against expected_count. Not adjusted for the search.")

_SIDES = (
    Column("antecedent", "The items on the left, ascending.", holds_users_values=True, labels="antecedent_labels"),
    Column("consequent", "The items on the right, ascending.", holds_users_values=True, labels="consequent_labels"),
)
_SIDE_COUNTS = (
    Column("antecedent_count", "Baskets that hold the antecedent."),
    Column("consequent_count", "Baskets that hold the consequent."),
)
_RULE = (
    _RULE_ID,
    *_SIDES,
    _COUNT,
    *_SIDE_COUNTS,
    _SUPPORT,
    _CONFIDENCE,
    _LIFT,
    replace(_EXPECTED_COUNT, needs="expected_count"),
    replace(_ADJUSTED_LIFT, needs="expected_count"),
    replace(_P_VALUE, needs="p_value"),
    Column("customers", "The distinct buyers among the baskets that hold all the items.", "customer"),
    Column(
        "score", "What the rule adds to an offer of its consequent. Fitted, so that a cart's rules sum up.", "score"
    ),
)
_MEASURES = [Column(name, comment) for name, comment in MEASURES.items()]
_BEST_FIRST = ("score DESC", "lift DESC", "count DESC", "rule_id ASC")
_OF_A_SEARCH = (
    Column("min_count", "The least count that was frequent."),
    Column("engine", "'apriori' or 'fpgrowth'; 'pairs' for bought_together."),
    Column("itemsets", "How many itemsets are stored."),
    Column("rules", "How many rules are stored; NULL for a result of itemsets."),
)

RUN = Part(
    "run",
    "_run",
    "How this result was made.",
    [
        _SEGMENT,
        Column("format", "The version of this layout."),
        Column("version", "The release of sqlrules that wrote it."),
        Column("finished_at", "When the run ended, in UTC."),
        Column("source", "What was mined."),
        Column("options", "All options of the run."),
        _BASKETS,
        Column("skipped_rows", "Rows without a basket key."),
        *_OF_A_SEARCH,
        Column("seconds", "How long the run took."),
        Column("source_files", "The files that the source reads, which no export may replace."),
        Column("catalogue", "Every item of the source, those with the most lines first."),
        Column("catalogue_lines", "The number of lines of each item in catalogue."),
        Column("basket_sizes", "How many baskets have each number of lines. Repeated lines and ancestors count."),
    ],
)
_LABELS = Part(
    "labels",
    "_labels",
    "Each item's readable name.",
    [_SEGMENT, _ITEM, Column("label", "The item's commonest name.", holds_users_values=True)],
    needs="labels",
)
_ITEMSETS = Part(
    "itemsets",
    "",
    "Frequent itemsets.",
    [
        _SEGMENT,
        Column("items", "The items, ascending.", holds_users_values=True, labels="labels"),
        Column("size", "The number of items."),
        _COUNT,
        _SUPPORT,
    ],
    order=["count DESC", "size ASC", "items ASC"],
)

ITEMSETS = Kind(
    "itemsets", [_ITEMSETS, _LABELS, RUN], excerpt=Excerpt("Commonest first", ["items", "count", "support"])
)

RULES = Kind(
    "rules",
    [
        Part(
            "rules",
            "",
            "Association rules: baskets that hold the antecedent tend to hold the consequent.",
            [_SEGMENT, *_RULE],
            _BEST_FIRST,
        ),
        replace(_ITEMSETS, suffix="_itemsets", narrow=views.itemsets_of_rules),
        _LABELS,
        Part(
            "levels",
            "_levels",
            "One row per item and ancestor.",
            [_ITEM, Column("ancestor", "A level above the item, as the rules spell it.", holds_users_values=True)],
            needs="levels",
        ),
        RUN,
        Part(
            "items",
            "_items",
            "One row per item of each rule, for joins. Rules share lines, so amounts do not add up across rules.",
            [
                _SEGMENT,
                _RULE_ID,
                Column("side", "'antecedent' or 'consequent'"),
                _ITEM.meaning("One item. A join to sales repeats each line for every rule that has its item."),
            ],
            order=["rule_id ASC", "side ASC", "item ASC"],
            view=views.rule_items,
        ),
        Part(
            "measures",
            "_measures",
            "The rules with further measures: NULL where undefined, infinite where unbounded.",
            [_SEGMENT, *_RULE, *_MEASURES],
            _BEST_FIRST,
            view=views.measures,
        ),
    ],
    filtered_on="measures",
    holds_rules=True,
    excerpt=Excerpt(
        "Clearest first",
        ["antecedent", "consequent", "count", "support", "confidence", "lift", "adjusted_lift", "customers", "score"],
    ),
)

_RUN_OF_FINDINGS = replace(RUN, columns=[column for column in RUN.columns if column not in _OF_A_SEARCH])
_THEME = Column("theme", "The theme's rank, from 1.")

THEMES = Kind(
    "themes",
    [
        Part(
            "themes",
            "",
            "Groups of items that sell together beyond chance. No item is in two, so amounts add up across themes.",
            [
                _SEGMENT,
                _THEME,
                Column("items", "The items, the most central first.", holds_users_values=True, labels="labels"),
                Column("size", "The number of items."),
                _BASKETS.meaning("Baskets that hold two or more of the items."),
                _COUNT.meaning("Baskets that hold the first two items."),
                _EXPECTED_COUNT,
                _ADJUSTED_LIFT,
                _P_VALUE,
                Column("amount", "The items' lines, in the baskets that hold two or more of them.", "amount"),
            ],
            order=["theme ASC"],
        ),
        _LABELS,
        _RUN_OF_FINDINGS,
        Part(
            "items",
            "_items",
            "One row per item of each theme, for joins.",
            [_SEGMENT, _THEME, _ITEM],
            order=["theme ASC", "item ASC"],
            view=views.theme_items,
        ),
    ],
    excerpt=Excerpt("Strongest first", ["theme", "items", "baskets", "adjusted_lift", "amount"], abridged="items"),
)

SUBSTITUTES = Kind(
    "substitutes",
    [
        Part(
            "substitutes",
            "",
            "Two items of one group that are bought together less than chance. Season and stock can cause that too.",
            [
                _SEGMENT,
                _ITEM,
                Column("other", "The other item, which sorts after it.", holds_users_values=True, labels="other_label"),
                Column("group_value", "The value of `within` that they share.", holds_users_values=True),
                _COUNT.meaning("Baskets that hold both. It may be 0."),
                Column("item_count", "Baskets that hold the item."),
                Column("other_count", "Baskets that hold the other."),
                _EXPECTED_COUNT,
                _ADJUSTED_LIFT,
                _P_VALUE,
            ],
            order=["p_value ASC", "adjusted_lift ASC", "item ASC", "other ASC"],
        ),
        _LABELS,
        _RUN_OF_FINDINGS,
    ],
    excerpt=Excerpt("Clearest first", ["item", "other", "group_value", "count", "expected_count", "adjusted_lift"]),
)


def _answer(name: str, comment: str, columns: list[Column], order: list[str]) -> Kind:
    """Describe the one table that a method of a result returns, or writes with `into`."""
    return Kind(name, [Part(name, "", comment, [_SEGMENT, *columns], order)])


def _amount(name: str, comment: str) -> Column:
    return Column(name, f"{comment} Rules share lines, so amounts do not add up across rules.", "amount")


def _in_both_subsets(column: Column) -> list[Column]:
    return [replace(column, name=f"{column.name}_{each}", comment=f"In {each}: {column.comment}") for each in "ab"]


_GROUP_VALUE = Column("group_value", "The value of `by`. A basket is in each group that it has lines in.", "by", True)
_AMOUNTS = (
    _amount("antecedent_amount", "The antecedent's lines, in baskets that hold the whole rule."),
    _amount("consequent_amount", "The consequent's lines, in baskets that hold the whole rule."),
    _amount("antecedent_total", "The antecedent's lines, in baskets that hold the antecedent."),
    _amount("consequent_total", "The consequent's lines, in baskets that hold the consequent."),
    _amount(
        "missed_amount",
        "What the consequent would add if every basket with the antecedent alone bought it, at the mean spend of "
        "those that did. No forecast.",
    ),
)

EVALUATION = _answer(
    "evaluation",
    "Rules, recounted on some baskets. A measure is NULL where it is undefined.",
    [
        _GROUP_VALUE,
        *_RULE,
        _BASKETS.meaning("N, the number of baskets that were counted for this row."),
        Column("mined_confidence", "The confidence when the rule was mined."),
        Column("mined_lift", "The lift when the rule was mined."),
        *_AMOUNTS,
    ],
    ["group_value ASC", "score DESC", "mined_lift DESC", "count DESC", "rule_id ASC"],
)

COMPARISON = _answer(
    "comparison",
    "Rules in two subsets of the baskets, a and b, and whether their association has changed.",
    [
        _GROUP_VALUE,
        _RULE_ID,
        *_SIDES,
        Column("change", "'stronger' in b or 'weaker', if q_value is at most 0.05; or else 'same'."),
        Column("q_value", "Of a change by more than a fifth, adjusted over all rows (Benjamini and Hochberg)."),
        *(
            column
            for measure in (
                _COUNT,
                *_SIDE_COUNTS,
                _CONFIDENCE,
                _ADJUSTED_LIFT.meaning("count / the count that chance would give there; 1 means chance."),
                _amount("amount", "The rule's lines, in baskets that hold the whole rule."),
            )
            for column in _in_both_subsets(measure)
        ),
    ],
    ["group_value ASC", "q_value ASC", "count_a DESC", "rule_id ASC"],
)

SHORTLIST = _answer(
    "shortlist",
    "The few rules that together cover most of their target, each picked for the baskets that it adds.",
    [
        _GROUP_VALUE,
        Column("rank", "1 for the rule that was picked first."),
        *_RULE,
        Column("added", "Baskets with the target that hold this antecedent, and no earlier one."),
        Column("covered", "The share of the target's baskets that hold this antecedent or an earlier one."),
        Column("precision", "The share that has the target, of the baskets that hold any of those antecedents."),
        *_AMOUNTS,
    ],
    ["group_value ASC", "rank ASC"],
)

REVENUE = _answer(
    "revenue",
    "What some rules touch, with each line counted once.",
    [
        _GROUP_VALUE,
        _BASKETS.meaning("Baskets that hold the whole of at least one rule."),
        Column("lines", "Their lines that are an item of a rule which they hold."),
        Column("amount", "The sum of those lines.", "amount"),
        Column("total", "The sum of all lines, touched or not."),
    ],
    ["group_value ASC", "amount DESC"],
)

MATCHES = _answer(
    "matches",
    "Each basket that holds a rule's antecedent.",
    [
        _BASKET.meaning("The basket's key, once for each rule that it meets, so amounts do not add up across rules."),
        _RULE_ID,
        Column("complete", "Whether the basket holds all of the consequent too."),
    ],
    ["basket ASC", "rule_id ASC"],
)

RECOMMENDATIONS = _answer(
    "recommendations",
    "The best items that each basket lacks.",
    [
        _BASKET,
        _ITEM.meaning("An item that the basket lacks."),
        Column("rank", "1 for the basket's best item."),
        _CONFIDENCE,
        _LIFT,
        _RULE_ID.meaning(
            "The best rule that offers the item, whose confidence and lift these are. NULL if `fill` did."
        ),
        Column("score", "The sum of the scores of the basket's rules that offer the item.", "score"),
    ],
    ["basket ASC", "rank ASC"],
)

BACKTEST = _answer(
    "backtest",
    "How often an item that was hidden from a basket is among the offers for the rest of it.",
    [
        Column("method", "'rules', or 'best sellers' to compare them with."),
        _BASKETS.meaning("The baskets of two or more items, each of which was tried."),
        Column("hit_rate", "The share of them whose hidden item was offered."),
        Column("hit_rate_low", "The lower end of its 95% interval (Wilson)."),
        Column("hit_rate_high", "The upper end."),
        Column("mrr", "The mean of 1 / the hidden item's rank, which is 0 where it was not offered."),
        Column("coverage", "The share of the mined source's items that were offered to any basket."),
    ],
    ["method DESC"],
)

_ANSWERS = (EVALUATION, COMPARISON, SHORTLIST, REVENUE, MATCHES, RECOMMENDATIONS, BACKTEST)
KINDS = {kind.name: kind for kind in (RULES, ITEMSETS, THEMES, SUBSTITUTES, *_ANSWERS)}
EXPORTED_PARTS = list(dict.fromkeys(part.name for kind in KINDS.values() for part in kind.parts if part.order))

"""The stored format: a result's objects, and the comments that explain them and mark them as ours."""

from sqlrules.db.catalog import Entry, fold
from sqlrules.options import Kind

FORMAT = 1

SUFFIXES = ("", "_itemsets", "_items", "_measures", "_labels", "_levels", "_run")
MAIN, ITEMSETS, ITEMS, MEASURES, LABELS, LEVELS, RUN = SUFFIXES
VIEWS = (ITEMS, MEASURES)

_OBJECTS = {
    MAIN: "Association rules: baskets that hold the antecedent tend to hold the consequent.",
    ITEMSETS: "Frequent itemsets.",
    ITEMS: "One row per item of each rule, for joins. Rules share lines, so amounts do not add up across rules.",
    MEASURES: "The rules with further measures: NULL where undefined, infinite where unbounded.",
    LABELS: "Each item's readable name.",
    LEVELS: "One row per item and ancestor.",
    RUN: "How this result was made.",
}

COLUMNS = {
    "segment": "The value of the segment column. Each segment is mined on its own.",
    "rule_id": "Derived from the rule's items alone, so the same in every run.",
    "antecedent": "The items on the left, ascending.",
    "consequent": "The items on the right, ascending.",
    "count": "Baskets that hold all the items.",
    "antecedent_count": "Baskets that hold the antecedent.",
    "consequent_count": "Baskets that hold the consequent.",
    "support": "count / baskets",
    "confidence": "count / antecedent_count",
    "lift": "confidence / the consequent's support; 1 means independence.",
    "p_value": "Fisher's one-sided exact test, not adjusted for the search.",
    "items": "The items, ascending.",
    "size": "The number of items.",
    "side": "'antecedent' or 'consequent'",
    "item": "One item. A join to sales repeats each line for every rule that has its item.",
    "label": "The item's commonest name.",
    "ancestor": "A level above the item, as the rules spell it.",
    "leverage": "support - the support expected under independence",
    "conviction": "(1 - the consequent's support) / (1 - confidence)",
    "certainty": "added_value / (1 - the consequent's support)",
    "added_value": "confidence - the consequent's support",
    "jaccard": "count / baskets that hold either side",
    "cosine": "count / sqrt(antecedent_count * consequent_count)",
    "kulczynski": "The mean of the confidences in both directions.",
    "imbalance": "|antecedent_count - consequent_count| / baskets that hold either side",
    "zhang": "Zhang's measure, from -1 (the sides exclude each other) to 1.",
    "odds_ratio": "The odds of the consequent with the antecedent / its odds without.",
    "phi": "The correlation of the two sides.",
    "chi_squared": "baskets * phi^2",
    "format": "The version of this layout.",
    "version": "The release of sqlrules that wrote it.",
    "finished_at": "When the run ended, in UTC.",
    "source": "What was mined.",
    "options": "All options of the run.",
    "baskets": "N, the number of baskets.",
    "skipped_rows": "Rows without a basket key.",
    "min_count": "The least count that was frequent.",
    "engine": "'apriori' or 'fpgrowth'",
    "itemsets": "How many itemsets are stored.",
    "rules": "How many rules are stored; NULL for a result of itemsets.",
    "seconds": "How long the run took.",
}


def comment(name: str, kind: Kind, suffix: str) -> str:
    return f"{_OBJECTS[ITEMSETS if (kind, suffix) == ('itemsets', MAIN) else suffix]}{_mark(name)}"


def owner(entry: Entry) -> str | None:
    """The name of the result that an object is part of. A copy, or one that was renamed, is the user's."""
    name = entry.table.name
    for suffix in SUFFIXES:
        stem = name[: len(name) - len(suffix)]
        if fold(name).endswith(suffix) and fold(entry.comment or "").endswith(fold(_mark(stem))):
            return stem
    return None


def applied_comment(name: str, about: str) -> str:
    return about + _applied_mark(name)


def is_applied(entry: Entry) -> bool:
    """Whether a table was written by a call that applies rules, under the name that it still has."""
    return fold(entry.comment or "").endswith(fold(_applied_mark(entry.table.name)))


def _applied_mark(name: str) -> str:
    return f' [Written by sqlrules as "{name}".]'


def _mark(name: str) -> str:
    return f' [Part of the sqlrules result "{name}".]'

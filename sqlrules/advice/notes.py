"""Write the notes on a run that succeeded: oddities of the baskets, and what to try if nothing was found."""

from contextlib import suppress
from dataclasses import replace
from decimal import ROUND_DOWN, Context, Decimal

from sqlrules.advice.giants import note_giant_baskets
from sqlrules.db.render import SqlFile
from sqlrules.db.session import Scratch, Session
from sqlrules.errors import listing
from sqlrules.itemsets.search import spare_length
from sqlrules.options.mining import ItemsetOptions, RuleOptions, SearchOptions
from sqlrules.rules.explosion import filters_in_use
from sqlrules.transactions.interface import NoLinesInDuckDB, Transactions
from sqlrules.transactions.items import FrequentItems
from sqlrules.transactions.statistics import Statistics

SQL = SqlFile("advice/notes")

_MOST_NAMED = 8
_ONE_BASKET = (
    "There is only one basket. Check that basket names the right column, that a spreadsheet has not rounded its keys, "
    "and that where leaves more than one."
)


def note_on_itemsets(
    session: Session, transactions: Transactions, items: FrequentItems, itemsets: Scratch, options: ItemsetOptions
) -> None:
    """Note any oddity of the baskets and, if no itemset was found, which settings to try."""
    _note_on_baskets(session, transactions, items, itemsets, None, options)
    if not itemsets.rows:
        session.note(f"No itemset was found. {_way_to_itemsets(session, transactions, options)}")


def note_on_rules(
    session: Session,
    transactions: Transactions,
    items: FrequentItems,
    itemsets: Scratch,
    rules: Scratch,
    options: RuleOptions,
) -> None:
    """Note any oddity of the baskets and, if no rule was found, which settings to try."""
    _note_on_baskets(session, transactions, items, itemsets, rules, options)
    if not rules.rows:
        session.note(f"No rule was found. {_way_to_rules(session, transactions, items, itemsets, options)}")


def _note_on_baskets(
    session: Session,
    transactions: Transactions,
    items: FrequentItems,
    itemsets: Scratch,
    rules: Scratch | None,
    options: SearchOptions,
) -> None:
    with suppress(NoLinesInDuckDB):
        note_giant_baskets(session, transactions, items, itemsets, rules, options)
    _note_letter_case(session, transactions)
    _note_small_segments(session, transactions.statistics, items)


def _note_letter_case(session: Session, transactions: Transactions) -> None:
    statistics, catalogue = transactions.statistics, transactions.catalogue
    if catalogue.item_type.id != "varchar":
        return
    if groups := [names for (names,) in session.run(SQL.query("letter_case", item_counts=statistics.item_counts))]:
        remedy = transactions.way_to_ignore_case
        session.note(
            f"Items that differ only in letter case stay apart: {listing(groups, _MOST_NAMED // 2)}. "
            f"{remedy} merges them."
        )


def _note_small_segments(session: Session, statistics: Statistics, items: FrequentItems) -> None:
    if not statistics.segmented:
        return
    if small := session.run(SQL.query("small_segments", segments=items.thresholds, items=items.table)):
        names = listing(("NULL" if name is None else name for (name,) in small), _MOST_NAMED)
        session.note(f"These segments are too small for the thresholds, and yield nothing: {names}.")


def _way_to_itemsets(session: Session, transactions: Transactions, options: ItemsetOptions) -> str:
    if transactions.statistics.baskets == 1:
        return _ONE_BASKET
    narrowing = options.changed("containing", "exclude", "min_length", *["max_length"] * spare_length(options.keep))
    if narrowing:
        return f"Lower min_support or min_count, or loosen {' and '.join(narrowing)}."
    count, baskets = session.row(transactions.commonest_item())
    if options.keep == "generators" and count == baskets:
        return "Every frequent item is in every basket, and so is no generator. Lower min_support or min_count."
    return f"The commonest item is in {count:,} of {baskets:,} baskets: try {_support(count, baskets, options)}."


def _way_to_rules(
    session: Session, transactions: Transactions, items: FrequentItems, itemsets: Scratch, options: RuleOptions
) -> str:
    if transactions.statistics.baskets == 1:
        return _ONE_BASKET
    filters = [name for name in filters_in_use(options) if name != "top"] + options.changed("max_antecedent")
    also = f" Loosen {', '.join(filters)} too." if filters else ""
    if best := best_confidence(session, items, itemsets):
        if best >= options.min_confidence:
            return f"Some rules meet min_support and min_confidence, but none also meets {', '.join(filters)}."
        return f"The highest confidence is {best:.3g}: try min_confidence={rounded_down(best):f}.{also}"
    # The commonest pair is no guide where the options may rule it out.
    if barring := options.changed("antecedent", "consequent", "containing", "exclude", "levels"):
        return (
            f"No frequent pair is allowed by {' and '.join(barring)}. Lower min_support or min_count, or loosen that."
        )
    longest = transactions.statistics.sizes[0].lines
    for count, rarer, baskets in session.run(transactions.common_pair()) if longest > 1 else []:
        confidence = (
            f" and min_confidence={rounded_down(count / rarer):f}" if count / rarer < options.min_confidence else ""
        )
        return f"No pair of items is frequent: try {_support(count, baskets, options)}{confidence}.{also}"
    return "No basket holds two different items; check that basket names the right column."


def best_confidence(session: Session, items: FrequentItems, itemsets: Scratch) -> float | None:
    """Return the highest confidence of any rule that the itemsets can make, or None if they can make none."""
    best: float | None = session.value(SQL.query("best_confidence", itemsets=itemsets, items=items.table))
    return best


def _support(count: int, baskets: int, options: SearchOptions) -> str:
    support = f"min_support={rounded_down(count / baskets):f}"
    _, least = replace(options, min_support=1.0).thresholds  # This count applies whatever the support is.
    return f"{support} with min_count={count}" if count < least else f"{support} (min_count={count})"


def rounded_down(value: float, digits: int = 2) -> Decimal:
    """Round down to some significant digits, so that the value itself passes a threshold advised from it."""
    return Context(prec=digits, rounding=ROUND_DOWN).create_decimal(repr(value)).normalize()

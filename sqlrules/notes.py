"""What a user should know about a run that succeeded."""

from contextlib import suppress
from dataclasses import replace
from decimal import ROUND_DOWN, Context
from typing import NamedTuple

from sqlrules.db.render import Sql, snippet, sql
from sqlrules.db.session import Row, Scratch, Session
from sqlrules.errors import counted, listing
from sqlrules.itemsets.search import spare_length
from sqlrules.options import Options
from sqlrules.rules.explosion import filters_in_use
from sqlrules.transactions.interface import NoLinesInDuckDB, Transactions
from sqlrules.transactions.items import FrequentItems
from sqlrules.transactions.statistics import Statistics

_FEW_BASKETS = 0.05
_GIANT_SIZE = 50
_MOST = 0.5
_WORTH_LEAVING_OUT = 0.25  # the share of the rules that must rest on giant baskets
_MOST_NAMED = 8


def add_notes(
    session: Session,
    transactions: Transactions,
    items: FrequentItems,
    itemsets: Scratch,
    rules: Scratch | None,
    options: Options,
) -> None:
    statistics = transactions.statistics
    with suppress(NoLinesInDuckDB):
        _note_giant_baskets(session, transactions, items, itemsets, rules, options)
    _note_letter_case(session, transactions)
    _note_small_segments(session, statistics, items)
    if not statistics.item_counts.rows:
        given = _given(options, "where", "max_basket_size", "weight")
        culprit = f" that is left by `{'` and `'.join(given)}`" if given else ""
        session.note(f"Nothing was found: the source has no row{culprit} with both a basket and an item.")
    elif rules and not rules.rows:
        session.note(f"No rule was found. {_way_to_rules(session, transactions, items, itemsets, options)}")
    elif not itemsets.rows:
        session.note(f"No itemset was found. {_way_to_itemsets(session, transactions, options)}")


class _Giants(NamedTuple):
    baskets: int
    least_size: int
    share_of_pairs: float


def _note_giant_baskets(
    session: Session,
    transactions: Transactions,
    items: FrequentItems,
    itemsets: Scratch,
    rules: Scratch | None,
    options: Options,
) -> None:
    statistics = transactions.statistics
    # The census counts repeated lines and ancestors too. It only says whether a true count is worth its time.
    if options.max_basket_size or not _giants([(size.lines, size.weight) for size in statistics.sizes]):
        return
    lines = transactions.lines_in_baskets("The note on giant baskets")
    is_item = snippet("NOT is_ancestor" if options.levels else "true")
    sizes = session.table("distinct_sizes", sql("notes/distinct_sizes", lines=lines, is_item=is_item))
    histogram = snippet("SELECT size, sum(weight) FROM $sizes GROUP BY size ORDER BY size DESC", sizes=sizes)
    if not (giants := _giants(session.run(histogram))):
        return
    held = session.table("giants", sql("notes/giant_lines", lines=lines, sizes=sizes, least=giants.least_size))
    ids = snippet("antecedent || consequent" if rules else "ids")
    found = snippet("SELECT $ids AS ids, count FROM $found", ids=ids, found=rules or itemsets)
    resting = _share_resting_on(session, held, items, found, options)
    if resting < _WORTH_LEAVING_OUT:
        return
    what = "rules" if rules else "itemsets"
    if resting > _MOST and giants.baskets > 1 and session.value(sql("notes/all_alike", giants=held)):
        session.note(
            f"Most {what} come from one order of {giants.least_size:,} items that occurs {giants.baskets:,} times."
        )
        return
    session.note(
        f"{giants.share_of_pairs:.0%} of all pairs of items come from {counted(giants.baskets, 'giant baskets')} of "
        f"{statistics.baskets:,}, with {giants.least_size:,} items or more. About {round(resting, 1):.0%} of the "
        f"{what} are frequent only through them. max_basket_size={giants.least_size - 1} leaves such baskets out."
    )


def _share_resting_on(session: Session, giants: Scratch, items: FrequentItems, found: Sql, options: Options) -> float:
    support, count = options.thresholds
    query = sql(
        "notes/resting_on_giants",
        found=found,
        giants=giants,
        items=items.table,
        segments=items.thresholds,
        min_count=snippet("segment.min_count") if support == "auto" else count,
        min_support=0.0 if support in ("auto", None) else support,
    )
    return float(session.value(query))


def _giants(sizes: list[Row]) -> _Giants | None:
    """The few largest baskets that hold most pairs, if any do. `sizes` is of (size, baskets), largest first."""
    pairs = [baskets * size * (size - 1) for size, baskets in sizes]
    all_pairs, all_baskets, giants, supplied = sum(pairs), sum(baskets for _, baskets in sizes), 0, 0
    for (size, baskets), more in zip(sizes, pairs, strict=True):
        giants, supplied = giants + baskets, supplied + more
        if size < _GIANT_SIZE or giants > max(1, _FEW_BASKETS * all_baskets) or giants == all_baskets:
            break
        if supplied > _MOST * all_pairs:
            return _Giants(giants, size, supplied / all_pairs)
    return None


def _note_letter_case(session: Session, transactions: Transactions) -> None:
    statistics, catalogue = transactions.statistics, transactions.catalogue
    if catalogue.item_type.id != "varchar":
        return
    if groups := [names for (names,) in session.run(sql("notes/letter_case", item_counts=statistics.item_counts))]:
        remedy = transactions.way_to_ignore_case
        session.note(
            f"Items that differ only in letter case stay apart: {listing(groups, _MOST_NAMED // 2)}. "
            f"{remedy} merges them."
        )


def _note_small_segments(session: Session, statistics: Statistics, items: FrequentItems) -> None:
    if not statistics.segmented or not statistics.baskets:
        return
    if small := session.run(sql("notes/small_segments", segments=items.thresholds, items=items.table)):
        names = listing(("NULL" if name is None else name for (name,) in small), _MOST_NAMED)
        session.note(f"These segments are too small for the thresholds, and yield nothing: {names}.")


def _way_to_itemsets(session: Session, transactions: Transactions, options: Options) -> str:
    narrowing = _given(options, "containing", "exclude", *["max_length"] * spare_length(options.keep))
    if narrowing:
        return f"Lower min_support or min_count, or loosen {' and '.join(narrowing)}."
    count, baskets = session.row(transactions.commonest_item())
    if options.keep == "generators" and count == baskets:
        return "Every frequent item is in every basket, and so is no generator. Lower min_support or min_count."
    return f"The commonest item is in {count:,} of {baskets:,} baskets: try {_support(count, baskets, options)}."


def _way_to_rules(
    session: Session, transactions: Transactions, items: FrequentItems, itemsets: Scratch, options: Options
) -> str:
    filters = [name for name in filters_in_use(options) if name != "top"] + _given(options, "max_antecedent")
    also = f" Loosen {', '.join(filters)} too." if filters else ""
    if best := session.value(sql("notes/best_confidence", itemsets=itemsets, items=items.table)):
        if best >= options.min_confidence:
            return f"Some rules meet min_support and min_confidence, but none also meets {', '.join(filters)}."
        return f"The highest confidence is {best:.3g}: try min_confidence={_floor(best)}.{also}"
    # The commonest pair is no guide where the options may rule it out.
    if barring := _given(options, "antecedent", "consequent", "containing", "exclude", "levels"):
        return (
            f"No frequent pair is allowed by {' and '.join(barring)}. Lower min_support or min_count, or loosen that."
        )
    longest = transactions.statistics.sizes[0].lines
    for count, rarer, baskets in session.run(transactions.common_pair()) if longest > 1 else []:
        confidence = f" and min_confidence={_floor(count / rarer)}" if count / rarer < options.min_confidence else ""
        return f"No pair of items is frequent: try {_support(count, baskets, options)}{confidence}.{also}"
    return "No basket holds two different items; check that basket names the right column."


def _given(options: Options, *names: str) -> list[str]:
    return [name for name in names if getattr(options, name)]


def _support(count: int, baskets: int, options: Options) -> str:
    support = f"min_support={_floor(count / baskets)}"
    _, least = replace(options, min_support=1.0).thresholds  # the count that holds beside any support
    return f"{support} with min_count={count}" if count < least else f"{support} (min_count={count})"


def _floor(value: float) -> str:
    """Two digits, rounded down, so that the advice passes."""
    return f"{Context(prec=2, rounding=ROUND_DOWN).create_decimal(repr(value)).normalize():f}"

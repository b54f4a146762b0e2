"""What to advise when a search would pass `max_results`."""

import time
from bisect import bisect_left
from collections.abc import Callable, Iterable
from math import comb

from sqlrules.db.render import snippet, sql
from sqlrules.db.session import Session
from sqlrules.errors import TooManyResults
from sqlrules.itemsets.limits import Overflow, rules_per_itemset
from sqlrules.itemsets.search import FindItemsets, Search, spare_length
from sqlrules.itemsets.trial import most_rules, try_search
from sqlrules.options import DEFAULT_SUPPORT, Kind, Options
from sqlrules.transactions.constraints import ItemConstraints
from sqlrules.transactions.interface import Transactions
from sqlrules.transactions.items import frequent_items
from sqlrules.transactions.statistics import SizeCount, Statistics

_TRIAL_SECONDS = 1.0
_TRIAL_ITEMSETS = 200_000


def last_that_fits(settings: Iterable[int], fits: Callable[[int], bool]) -> int | None:
    """Go through ever looser settings, and stop at the first that does not fit."""
    best = None
    for setting in settings:
        if not fits(setting):
            break
        best = setting
    return best


def name_segment(statistics: Statistics, text: str | None) -> str | None:
    return ("NULL" if text is None else repr(text)) if statistics.segmented else None


def refusal(what: str, options: Options, segment: str | None, max_length: int | None, min_count: int) -> TooManyResults:
    place = "" if segment is None else f" It happens in segment {segment}."
    shorter = f"max_length={max_length} or " if max_length and options.min_support != "auto" else ""
    # On its own, min_count would take away the default support, and so loosen the large segments.
    default = segment is not None and options.min_support is None and options.min_count is None
    return TooManyResults(
        f"There are more than {options.max_results:,} {what} (max_results).{place} "
        f"Use {shorter}min_count={min_count}{f' with min_support={DEFAULT_SUPPORT}' * default}, which is sure to fit; "
        "a looser setting may fit too. Or raise max_results."
    )


def explain_overflow(
    session: Session,
    transactions: Transactions,
    find_itemsets: FindItemsets,
    search: Search,
    constraints: ItemConstraints,
    kind: Kind,
    options: Options,
    overflow: Overflow,
) -> TooManyResults:
    """Advice from upper bounds on the itemsets, and on their rules, so that it is sure to work."""
    statistics, items = transactions.statistics, search.items
    counts = session.run(sql("itemsets/count_histogram", items=items.table))
    segment, least = session.row(
        sql("itemsets/overflowing_segment", items=items.table, segments=items.thresholds, rank=overflow.rank)
    )

    def fits(min_count: int, length: int) -> bool:
        items: dict[int, int] = {}
        for segment_no, count, how_many in counts:
            items[segment_no] = items.get(segment_no, 0) + how_many * (count >= min_count)
        bounds = _most_itemsets(list(items.values()), statistics.sizes, max(min_count, least), length)
        rules = sum(bound * rules_per_itemset(size) for size, bound in bounds.items()) if kind == "rules" else 0
        return max(sum(bounds.values()), rules) <= search.max_results

    lengths = range(2 if kind == "rules" else 1, search.depth)
    max_length = last_that_fits(lengths, lambda length: fits(least, length + spare_length(search.keep)))
    highest = max(count for _, count, _ in counts) + 1
    min_count = least + bisect_left(range(least, highest), True, key=lambda count: fits(count, search.depth))
    # The bounds are loose. A few quick trials find a lower count that fits as surely.
    deadline, small = time.monotonic() + _TRIAL_SECONDS, min(search.max_results, _TRIAL_ITEMSETS)
    while (lower := min_count * 2 // 5) > least and time.monotonic() < deadline and transactions.quick_to_search:
        raised = "SELECT * REPLACE (greatest(min_count, $lower) AS min_count) FROM $segments"
        segments = session.table("thresholds", snippet(raised, lower=lower, segments=items.thresholds))
        trial = Search(frequent_items(session, transactions, segments, constraints), small, search.depth)
        itemsets = try_search(find_itemsets, trial)
        if not itemsets or (kind == "rules" and most_rules(session, itemsets) > search.max_results):
            break
        min_count = lower
    return refusal("frequent itemsets", options, name_segment(statistics, segment), max_length, min_count)


def _most_itemsets(items: list[int], sizes: list[SizeCount], min_count: int, length: int) -> dict[int, int]:
    """For each size: no more than the items can form, nor than the baskets can hold `min_count` times."""
    widest = max(items)
    return {
        size: min(
            sum(comb(count, size) for count in items),
            sum(each.weight * comb(min(each.lines, widest), size) for each in sizes) // min_count,
        )
        for size in range(1, min(length, widest) + 1)
    }

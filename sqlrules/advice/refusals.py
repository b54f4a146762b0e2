"""Build the error for a run that would pass `max_results`, with settings that are sure to fit."""

import time
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from math import comb, isqrt

from sqlrules.advice.notes import rounded_down
from sqlrules.advice.trials import most_rules, try_search
from sqlrules.counting import giants
from sqlrules.db import build
from sqlrules.db.render import SqlFile, snippet
from sqlrules.db.session import Session
from sqlrules.errors import TooManyResults
from sqlrules.itemsets.limits import ENDLESS, Overflow, rules_per_itemset, subsets_up_to
from sqlrules.itemsets.search import Search, spare_length
from sqlrules.options.mining import DEFAULT_SUPPORT, ItemsetOptions, RuleOptions, SearchOptions
from sqlrules.rules.explosion import JUDGED_PER_RESULT
from sqlrules.rules.select import RuleOverflow
from sqlrules.task import MiningTask
from sqlrules.transactions.items import FrequentItems, frequent_items
from sqlrules.transactions.statistics import SizeCount, Statistics

SQL = SqlFile("advice/refusals")

_TRIAL_SECONDS = 1.0
_TRIAL_ITEMSETS = 200_000
_CLOSE_ENOUGH = 0.1


@dataclass(frozen=True)
class _Remedies:
    """Two settings, either of which alone keeps a run within `max_results`."""

    max_length: int | None
    min_count: int


def too_many_itemsets(
    session: Session, task: MiningTask[SearchOptions], search: Search, overflow: Overflow
) -> TooManyResults:
    """Return the error for a search that found too many itemsets, with a length or a count that is sure to fit."""
    transactions, items, of_rules = task.transactions, search.items, isinstance(task.options, RuleOptions)
    statistics = transactions.statistics
    histogram = session.run(SQL.query("item_histogram", items=items.table))
    segment = session.value(SQL.query("overflowing_segment", items=items.table, rank=overflow.rank))
    least = _least_known_count(session, items)

    def fits(min_count: int, max_length: int) -> bool:
        per_segment: Counter[int] = Counter()
        for segment_no, count, many in histogram:
            per_segment[segment_no] += many * (count >= min_count)
        length = min(search.depth, max_length + spare_length(search.keep))
        bounds = _most_itemsets(list(per_segment.values()), statistics.sizes, max(min_count, least), length)
        rules = sum(bound * rules_per_itemset(size) for size, bound in bounds.items()) if of_rules else 0
        return max(sum(bounds.values()), rules) <= search.max_results

    highest = max(count for _, count, _ in histogram)
    remedies = _remedies(fits, range(2 if of_rules else 1, search.depth), range(least, max(least, highest) + 2))
    if transactions.quick_to_search:
        remedies = replace(remedies, min_count=_lower_by_trial(session, task, search, least, remedies.min_count))
    problem = f"There are more than {task.options.max_results:,} frequent itemsets (max_results)."
    if search.can_be_direct and task.options.engine != "apriori":
        problem = f"There are more than {task.options.max_results:,} itemsets for keep={search.keep!r} (max_results)."
    return _refusal(problem, statistics, segment, remedies, task.options)


def too_many_rules(
    session: Session, task: MiningTask[RuleOptions], items: FrequentItems, overflow: RuleOverflow
) -> TooManyResults:
    """Return the error for itemsets that make too many rules, with a length or a count that is sure to fit."""
    statistics, options, itemsets = task.transactions.statistics, task.options, overflow.itemsets
    histogram = session.run(SQL.query("itemset_histogram", itemsets=itemsets))

    def fits(min_count: int, max_length: int) -> bool:
        most = sum(
            many * subsets_up_to(size, min(size - 1, options.max_consequent or size))
            for size, count, many in histogram
            if size <= max_length and count >= min_count
        )
        return most <= options.max_results

    least = _least_known_count(session, items)
    remedies = _remedies(fits, range(2, ENDLESS), sorted({max(least, count + 1) for _, count, _ in histogram}))
    segment = session.value(SQL.query("fullest_segment", itemsets=itemsets, segments=statistics.segments))
    problem = f"There are more than {options.max_results:,} rules (max_results)."
    if overflow.to_judge:
        problem = (
            f"About {rounded_down(overflow.to_judge):,f} confident rules would have to be judged, which is more "
            f"than {JUDGED_PER_RESULT} times max_results."
        )
    return _refusal(problem, statistics, segment, remedies, options)


def _least_known_count(session: Session, items: FrequentItems) -> int:
    """Return the lowest `min_count` that may be advised, because nothing below it has been counted.

    With `min_support="auto"`, this is the highest threshold among the segments that are marked `lowered`.
    """
    is_auto = "lowered" in session.columns(items.thresholds)
    count = snippet("max(min_count) FILTER (lowered)" if is_auto else "min(min_count)")
    return int(session.value(build.select("least_known", items.thresholds, [count])))


def _remedies(fits: Callable[[int, int], bool], lengths: range, counts: Sequence[int]) -> _Remedies:
    """Find the longest length and the lowest count that pass `fits(min_count, max_length)`.

    The last of `counts` must be known to fit.
    """
    max_length = max(takewhile(lambda length: fits(0, length), lengths), default=None)
    lowest = bisect_left(counts, True, hi=len(counts) - 1, key=lambda count: fits(count, ENDLESS))
    return _Remedies(max_length, counts[lowest])


def _most_itemsets(items: list[int], sizes: list[SizeCount], min_count: int, length: int) -> dict[int, int]:
    """Return an upper bound on the number of frequent itemsets of each size.

    There are no more than each segment's items can form, and no more than the baskets can hold `min_count` times.
    """
    widest = max(items)
    return {
        size: min(
            sum(comb(count, size) for count in items),
            sum(each.weight * comb(min(each.lines, widest), size) for each in sizes) // min_count,
        )
        for size in range(1, min(length, widest) + 1)
    }


def _lower_by_trial(session: Session, task: MiningTask[SearchOptions], search: Search, failed: int, sure: int) -> int:
    """Look for a lower `min_count` that fits, between `failed` and `sure`, by a few quick searches.

    `sure` comes from upper bounds, which are loose.
    """
    items, deadline = search.items, time.monotonic() + _TRIAL_SECONDS
    small = min(search.max_results, _TRIAL_ITEMSETS)
    while sure - failed > max(2, _CLOSE_ENOUGH * sure) and time.monotonic() < deadline:
        tried = max(failed + 1, isqrt(failed * sure), sure * 2 // 5)  # A low count is slow to try.
        raised = session.table(SQL.query("raised_thresholds", thresholds=items.thresholds, min_count=tried))
        fewer = frequent_items(session, task.transactions, raised, task.constraints)
        itemsets = try_search(task.find_itemsets, replace(search, items=fewer, max_results=small, spare_candidates=0))
        if itemsets and (
            not isinstance(task.options, RuleOptions) or most_rules(session, itemsets) <= search.max_results
        ):
            sure = tried
        else:
            failed = tried
    return sure


def _refusal(
    problem: str, statistics: Statistics, segment: str | None, remedies: _Remedies, options: SearchOptions
) -> TooManyResults:
    place, settings = "", f"min_count={remedies.min_count}"
    if statistics.segmented:
        place = f" It happens in segment {'NULL' if segment is None else repr(segment)}."
        # On its own, min_count would take away the default support, and so loosen the large segments.
        if options.min_support is None and options.min_count is None:
            settings += f" with min_support={DEFAULT_SUPPORT}"
    # A limit on length leaves few closed or maximal itemsets, and with "auto" it bounds nothing that was counted.
    keep = options.keep if isinstance(options, ItemsetOptions) else "all"
    may_shorten = not spare_length(keep) and options.min_support != "auto"
    if may_shorten and (remedies.max_length or 0) >= (options.min_length or 1):
        settings = f"max_length={remedies.max_length} or {settings}"
    advice = f"Use {settings}, which is sure to fit; a looser setting may fit too. Or raise max_results."
    ascending = statistics.sizes[::-1]
    giant_baskets = giants.way_to_leave_out([size.lines for size in ascending], [size.weight for size in ascending])
    return TooManyResults(" ".join(filter(None, [problem + place, advice, giant_baskets])))

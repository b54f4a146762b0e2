"""Too many rules: proving it early where that can be done, and advising settings that are sure to fit."""

from bisect import bisect_left

from sqlrules.db.render import Table, array, sql
from sqlrules.db.session import Scratch, Session
from sqlrules.errors import TooManyResults
from sqlrules.itemsets.advice import last_that_fits, name_segment, refusal
from sqlrules.itemsets.limits import ENDLESS, subsets_up_to
from sqlrules.options import Options
from sqlrules.transactions.statistics import Statistics

_FILTERS = ("min_lift", "antecedent", "consequent", "containing", "across", "non_redundant", "max_p", "top")


def filters_in_use(options: Options) -> list[str]:
    return [name for name in _FILTERS if getattr(options, name) != getattr(Options, name)]


class RuleOverflow(Exception):
    """There are more rules than `max_results`."""


def refuse_if_sure(session: Session, itemsets: Scratch, options: Options) -> None:
    """If A -> S - A is confident, so is A -> any part of S - A. Count those rules for the longest itemset S."""

    def could_pass_limit(size: int) -> bool:
        return min(int(3**size), subsets_up_to(size, options.max_consequent or size) << size) > options.max_results

    if filters_in_use(options) or not could_pass_limit(itemsets.rows.bit_length()):
        return
    ids, count = session.row(sql("rules/longest_itemset", itemsets=itemsets))
    if not could_pass_limit(len(ids)):
        return
    query = sql(
        "rules/sure_antecedents", itemsets=itemsets, ids=array(ids), count=count, min_confidence=options.min_confidence
    )
    sure = sum(
        antecedents * subsets_up_to(len(ids) - size, options.max_consequent or ENDLESS)
        for size, antecedents in session.run(query)
        if size <= (options.max_antecedent or ENDLESS)
    )
    if sure > options.max_results:
        raise RuleOverflow


def refusal_of_rules(session: Session, statistics: Statistics, itemsets: Table, options: Options) -> TooManyResults:
    groups = session.run(sql("rules/itemset_histogram", itemsets=itemsets))

    def fits(min_count: int, length: int) -> bool:
        most = sum(
            many * subsets_up_to(size, min(size - 1, options.max_consequent or size))
            for size, count, many in groups
            if size <= length and count >= min_count
        )
        return most <= options.max_results

    max_length = last_that_fits(range(2, ENDLESS), lambda length: fits(0, length))
    counts = sorted({count + 1 for _, count, _ in groups})
    min_count = counts[bisect_left(counts, True, key=lambda count: fits(count, ENDLESS))]
    segment = session.value(sql("rules/fullest_segment", itemsets=itemsets, segments=statistics.segments))
    return refusal("rules", options, name_segment(statistics, segment), max_length, min_count)

"""Rules against chance: `expected_count`, `adjusted_lift` and `p_value`, and the rules that pass `max_p`.

Each function takes rules with the columns segment_no, size, the three counts and baskets. The size baseline
also needs antecedent and consequent, as ids.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from sqlrules.chance.fisher import Floats
from sqlrules.chance.significance import is_plain, log_p_of_more, population
from sqlrules.db.arrow import from_numpy, table_of, to_numpy
from sqlrules.db.render import Query, Relation, SqlFile, Table, snippet
from sqlrules.db.session import Scratch, Session
from sqlrules.db.threads import in_parallel
from sqlrules.options.mining import RuleOptions
from sqlrules.transactions.items import FrequentItems
from sqlrules.transactions.statistics import Statistics

if TYPE_CHECKING:
    from sqlrules.chance.baseline import Baseline
    from sqlrules.counting.integer_baskets import IntegerBaskets

SQL = SqlFile("rules/significance")

_RULES_AT_ONCE = 500_000
_TABLES_AT_ONCE = 1 << 15  # This many contingency tables fit in the processor's cache.


def size_baseline(baskets: Callable[[], "IntegerBaskets"], choice: str | None, shape: str | None) -> "Baseline | None":
    """Fit the baseline that allows for basket size. Return None if the plain baseline applies instead."""
    if is_plain(choice, shape):
        return None
    from sqlrules.chance.baseline import Baseline  # NumPy is slow to import

    baseline = Baseline(baskets(), even_for_one_size=choice == "size")
    return baseline if baseline.is_needed else None


def with_expected_counts(session: Session, rules: Scratch, baseline: "Baseline | None") -> Query:
    """Add `expected_count`, `adjusted_lift` and the test's `population` to some rules."""
    by_size: Relation = SQL.query("no_expectations")
    if baseline:
        session.report("Comparing rules with chance")
        by_size = _by_size(session, SQL.query("rule_sides", rules=rules), rules.rows, baseline, baseline.of_rules)
    return SQL.query("with_expected_counts", rules=rules, by_size=by_size)


def with_p_values(session: Session, rules: Table, log_level: float = 0) -> Query:
    """Add `p_value` and its logarithm `log_p` to rules that have a `population`.

    Where `log_p` is surely above `log_level`, the two may read 1 and 0 instead.
    """
    tables = session.arrow(SQL.query("contingency_tables", rules=rules))

    def logs_of(some: pa.RecordBatch) -> Floats:
        both, left, right, total = _in_standard_form(*(to_numpy(column).astype(np.float64) for column in some.columns))
        return log_p_of_more(both, left, right, total, session.check_cancelled, log_level)

    batches = tables.combine_chunks().to_batches(_TABLES_AT_ONCE)
    logs = np.concatenate([np.empty(0), *in_parallel(logs_of, batches, session.resources.threads)])
    logged = session.register("logged", tables.append_column("log_p", from_numpy(logs)))
    return SQL.query("with_p_values", rules=rules, p_values=session.table(SQL.query("p_values", logged=logged)))


def _in_standard_form(
    both: Floats, left: Floats, right: Floats, total: Floats
) -> tuple[Floats, Floats, Floats, Floats]:
    """Return one form for the four contingency tables that have the same p-value, so that they tie exactly.

    The four arise from swapping a table's sides, and from negating both.
    """
    negate = left + right > total
    both = np.where(negate, np.maximum(total - left - right + both, 0), both)
    left, right = np.where(negate, total - left, left), np.where(negate, total - right, right)
    return both, np.minimum(left, right), np.maximum(left, right), total


class SignificanceTest:
    """The comparison of rules with chance. Its `steps` add `expected_count`, `adjusted_lift` and `p_value`.

    With `max_p` the steps also drop the rules that fail, by default at a level that allows for the size of the search.
    """

    def __init__(
        self, session: Session, statistics: Statistics, baseline: "Baseline | None", options: RuleOptions
    ) -> None:
        self._session, self._baseline = session, baseline
        compare = partial(with_expected_counts, session, baseline=baseline)
        self.steps: list[Callable[[Scratch], Query]] = [compare, partial(with_p_values, session)]
        if options.max_p is None:
            return
        self.steps = [lambda rules: self._could_pass(compare(rules)), self.significant]
        sizes = SQL.query("catalogue_sizes", item_counts=statistics.item_counts, segments=statistics.segments)
        adjusted = options.adjust and options.max_p > 0
        tests = SQL.expression("log_tests") if adjusted else 0
        log_max_p = math.log(options.max_p or 1)
        self._levels = session.table(SQL.query("levels", catalogue_sizes=sizes, log_max_p=log_max_p, log_tests=tests))
        self._loosest_level = session.value(SQL.query("loosest_level", levels=self._levels))
        self._passes = snippet("log_p <= log_level + 1e-12" if adjusted else "p_value <= $max_p", max_p=options.max_p)

    def _could_pass(self, rules: Query) -> Query:
        return SQL.query("could_be_significant", rules=rules, levels=self._levels)

    def significant(self, rules: Table) -> Query:
        """Keep the rules that pass `max_p`, and add their `p_value`."""
        tested = with_p_values(self._session, rules, self._loosest_level)
        return SQL.query("significant", tested=tested, levels=self._levels, passes=self._passes)

    def productive(self, rules: Scratch, items: FrequentItems, itemsets: Table) -> Query:
        """Keep the rules that are significantly more confident than each with one antecedent item fewer.

        Webb (2007) calls such rules productive.
        """
        session, baseline = self._session, self._baseline
        contrasts = session.table(SQL.query("contrasts", rules=rules, dictionary=items.dictionary, itemsets=itemsets))
        by_size: Relation = SQL.query("no_expectations")
        if baseline:
            sides = SQL.query("contrast_sides", contrasts=contrasts)
            by_size = _by_size(session, sides, contrasts.rows, baseline, baseline.at_rate_of)
        tables = session.table(SQL.query("contrast_tables", contrasts=contrasts, by_size=by_size))
        return SQL.query("productive", rules=rules, passed=self.significant(tables))


def _by_size(
    session: Session, sides: Query, rows: int, baseline: "Baseline", expect: Callable[..., np.ndarray]
) -> Relation:
    """Return rows of (row, expected_count, population), for the rules of the segments in which basket size counts."""
    from sqlrules.counting.batch import IdLists

    found = None
    for first in range(0, rows, _RULES_AT_ONCE):
        some = session.arrow(SQL.query("some_rows", rows=sides, first=first, stop=first + _RULES_AT_ONCE))
        row, segments, left, right, baskets = (to_numpy(column) for column in some.columns[:5])
        chosen = np.flatnonzero(baseline.counts_size(segments, baskets))
        if len(chosen):
            expected = expect(*(IdLists.of(lists).take(chosen) for lists in some.columns[5:]))
            total = population(left[chosen].astype(float), right[chosen].astype(float), expected)
            columns = {"row": row[chosen], "expected_count": expected, "population": total}
            registered = session.register("expected", table_of(columns))
            found = session.append(found, SQL.query("expectations", rows=registered))
    return found or SQL.query("no_expectations")

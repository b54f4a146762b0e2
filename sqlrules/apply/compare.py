"""`compare` tells which rules are stronger or weaker in one subset of the source than in another."""

import numpy as np
import pyarrow as pa

from sqlrules.apply.baskets import BasketRequest, read_baskets
from sqlrules.apply.delivery import Destination
from sqlrules.apply.evaluate import recount
from sqlrules.apply.rules import NumberedRules, number_rules
from sqlrules.chance.change import RuleCounts, p_of_change
from sqlrules.db.arrow import from_numpy, to_numpy
from sqlrules.db.render import Query, SqlFile, Table, snippet
from sqlrules.db.session import Session
from sqlrules.errors import SqlRulesError
from sqlrules.sources.lines import Lines
from sqlrules.store.stored import OpenResult

SQL = SqlFile("apply/compare")

FALSE_DISCOVERY_RATE = 0.05


def compare(result: OpenResult, request: BasketRequest, to: Destination, a: str, b: str) -> Query:
    """Recount each rule in the baskets that meet the SQL conditions `a` and `b`, and test whether it changed."""
    session, rules, subsets = result.session, result.rules, {"a": a, "b": b}
    lines = read_baskets(result, request, subsets=subsets)
    numbered = number_rules(result, rules, lines)
    _check_subsets(session, lines, numbered, subsets)
    groups = session.table(SQL.query("paired_groups", groups=numbered.baskets.groups))
    to.check_fits(numbered.rules.rows * groups.rows)
    recounted = session.table(recount(result, lines, numbered, against_chance=True))
    amount = snippet("antecedent_amount + consequent_amount") if request.amount else None
    paired = session.table(SQL.query("paired", recounted=recounted, groups=groups, amount=amount))
    tested = SQL.query("with_q_values", paired=paired, p_values=_p_values(session, paired))
    return SQL.query("comparison", tested=tested, rules=numbered.rules, level=FALSE_DISCOVERY_RATE)


def _check_subsets(session: Session, lines: Lines, numbered: NumberedRules, subsets: dict[str, str]) -> None:
    """Refuse subsets that are empty or have no segment and group in common. Otherwise note their sizes."""
    baskets = numbered.baskets
    in_a, in_b, in_both, in_one = session.row(SQL.query("subset_sizes", baskets=baskets.baskets, groups=baskets.groups))
    for (name, condition), size in zip(subsets.items(), (in_a, in_b), strict=True):
        if not size:
            where = lines.options.where
            advice = f" It is added to where ({where}); to take that away, pass where=None (--without where)."
            raise SqlRulesError(f"No basket meets {name}: {condition}.{advice if where else ''}")
    if not in_both:
        raise SqlRulesError(
            "No mined segment, or value of by, has baskets in both a and b, and each is compared only with itself. "
            "To compare two segments, mine without segment."
        )
    session.note(f"Compared {in_a:,} baskets in a with {in_b:,} in b.")
    if in_one:
        session.note(
            f"Of the segments or groups, {in_one:,} had baskets in only one of the two, and so show no change."
        )


def _p_values(session: Session, paired: Table) -> Table:
    """Test each paired rule for a change between the subsets, and return a table of (row, p_value)."""
    session.report("Testing for change")
    rows, *columns = session.arrow(SQL.query("paired_counts", paired=paired)).columns
    counts = np.array([to_numpy(column) for column in columns], np.float64)
    a, b = (RuleCounts(*half) for half in np.split(counts, 2))
    p_values = session.register("p_values", pa.table([rows, from_numpy(p_of_change(a, b))], ["row", "p_value"]))
    return session.table(SQL.query("p_values", p_values=p_values))

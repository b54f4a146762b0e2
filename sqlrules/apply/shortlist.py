"""`shortlist` picks the few rules that together cover most baskets with their common consequent, the target."""

from dataclasses import replace

import numpy as np

from sqlrules.apply.baskets import BasketRequest
from sqlrules.apply.delivery import Destination
from sqlrules.apply.evaluate import read_baskets_as_mined, recount_as_mined
from sqlrules.apply.rules import NumberedRules, number_rules
from sqlrules.counting.baskets import integer_baskets
from sqlrules.counting.batch import IdLists
from sqlrules.counting.covering import Covering
from sqlrules.counting.integer_baskets import IntegerBaskets
from sqlrules.db.arrow import table_of, to_numpy
from sqlrules.db.render import Query, SqlFile, text, to_sql
from sqlrules.db.session import Scratch, Session
from sqlrules.errors import SqlRulesError
from sqlrules.store.stored import OpenResult

SQL = SqlFile("apply/shortlist")

# A target is rare if rules that are mostly right cover less of it than this.
_LEAST_COVERED = 0.25


def shortlist(result: OpenResult, request: BasketRequest, to: Destination, n: int) -> Query:
    """Pick up to `n` rules for each segment and group, and return the query of them with what they cover."""
    session = result.session
    _check_one_target(result)
    lines = read_baskets_as_mined(result, request)
    numbered = number_rules(result, result.rules, lines)
    picks = _pick(session, numbered, integer_baskets(session, lines, numbered.baskets), n)
    to.check_fits(picks.rows)
    if numbered.rules.rows and not picks.rows:
        session.note("No rule finds the target in these baskets more often than chance, so the list is empty.")
    rules, ids = (session.table(SQL.query("picked", rows=rows, picks=picks)) for rows in (numbered.rules, numbered.ids))
    recounted = session.table(recount_as_mined(result, lines, replace(numbered, rules=rules, ids=ids)))
    return SQL.query("shortlist", picks=picks, recounted=recounted, rules=rules)


def _check_one_target(result: OpenResult) -> None:
    consequents = result.session.run(SQL.query("commonest_consequent", rules=result.rules))
    for items, distinct in consequents:
        if distinct > 1:
            listed = text(to_sql(items))
            raise SqlRulesError(
                f"shortlist needs rules about one target, but these have {distinct:,} different consequents. "
                f"Mine with one, as in consequent={items[0]!r}, or narrow them with --filter or "
                f'filter("consequent = [{listed}]").'
            )


def _pick(session: Session, numbered: NumberedRules, baskets: IntegerBaskets, n: int) -> Scratch:
    """Pick rules greedily by how many baskets they add, rightly and wrongly, to those covered so far.

    The table returned has the columns group_no, rule_no, place, added and wrongly_added.
    """
    candidates = session.arrow(
        SQL.query(
            "candidates",
            rules=numbered.rules,
            rule_ids=numbered.ids,
            items=numbered.baskets.items,
            all_items=baskets.items,
            baskets=numbered.baskets.baskets,
        )
    )
    _, firsts, segments = np.unique(to_numpy(candidates["segment_no"]), return_index=True, return_inverse=True)
    covering = Covering(
        baskets, IdLists.of(candidates["antecedent"]), IdLists.of(candidates["consequent"]).take(firsts)
    )
    with_target = covering.target_counts[segments]
    without_target = to_numpy(candidates["baskets"]) - with_target

    even = np.ones(len(segments), np.int64)
    picks = covering.pick(n, rewards=even, costs=even)
    covered = np.bincount(segments[picks.candidates], picks.right, len(firsts))[segments]
    is_rare = (covered < _LEAST_COVERED * with_target) & (with_target < without_target)
    if is_rare.any():
        session.note(
            f"Rules that are mostly right cover under {_LEAST_COVERED:.0%} of the target. So each rule was picked for "
            "the share of the target that it adds, less the share of the other baskets. Mind the precision."
        )
        picks = covering.pick(n, rewards=np.where(is_rare, without_target, 1), costs=np.where(is_rare, with_target, 1))

    columns = {name: to_numpy(candidates[name])[picks.candidates] for name in ("group_no", "rule_no")}
    columns |= {"place": np.arange(len(picks.right)), "added": picks.right, "wrongly_added": picks.wrong}
    return session.table(SQL.query("picks", picks=session.register("picks", table_of(columns))))

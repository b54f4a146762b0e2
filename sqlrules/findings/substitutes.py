"""`substitutes`: two items of one group that are bought together less than chance."""

from dataclasses import replace

import numpy as np

from sqlrules.chance.significance import log_p_of_fewer
from sqlrules.compiled import Floats, Longs
from sqlrules.counting.batch import IdLists, offsets_of
from sqlrules.counting.totals import count_itemsets
from sqlrules.db.arrow import to_numpy
from sqlrules.db.render import SqlFile
from sqlrules.db.session import Session
from sqlrules.findings.pairs import ComparedPairs, PairTests
from sqlrules.findings.themes import best_themes
from sqlrules.options.mining import SubstituteOptions
from sqlrules.rules.sides import item_values
from sqlrules.store.publish import Contents, Tables
from sqlrules.task import MiningTask

SQL = SqlFile("findings/pairs")

# Below this expected count, even a pair that never occurs is no surprise. Not testing such pairs keeps the level looser
# for the others.
_LEAST_EXPECTED = 4
_MOST_THEMES = 50


def find_substitutes(session: Session, task: MiningTask[SubstituteOptions]) -> Tables:
    """Find the pairs that share a value of `within` and are rarer than chance, and return the result's table."""
    transactions, options = task.transactions, task.options
    # Plain independence forgets that one item takes a place in the basket, and so sees substitutes everywhere.
    tests = PairTests(session, transactions, task.constraints, replace(options, baseline=options.baseline or "size"))
    tests.refuse_giant_baskets()
    values = item_values(transactions.catalogue, "within")
    groups = session.table(SQL.query("grouped_items", values=values, items=tests.items, is_excluded=tests.is_excluded))
    ids, group_numbers = map(to_numpy, session.arrow(SQL.query("group_members", groups=groups)).columns)

    session.report("Counting pairs")
    items, others = _candidates(tests, ids, group_numbers)
    counts = count_itemsets(tests.baskets, IdLists.of_columns(items, others))
    pairs = ComparedPairs(items, others, counts.astype(float), tests.expected(items, others))
    tested = np.bincount(tests.segment_of[items]).astype(float)
    pairs = pairs.where(tests.less_than_chance(pairs, tested))
    if len(pairs.items):
        pairs = _not_due_to_themes(tests, pairs, tested)
    if not len(pairs.items):
        session.note(
            f"No substitutes were found. {len(items):,} pairs with one value of {options.within!r} were common enough "
            "to tell, and none is bought together clearly less often than chance."
        )
    found = SQL.query("substitutes", pairs=tests.register(pairs, log_p_of_fewer), groups=groups)
    return {"substitutes": Contents(session.table(found))}


def _not_due_to_themes(tests: PairTests, pairs: ComparedPairs, tested: Floats) -> ComparedPairs:
    """Keep the pairs that are still rarer than chance once the themes' other items are taken out.

    In baskets that a theme has made large, chance expects staples that nobody meant to buy.
    """
    _, themes = best_themes(tests, _MOST_THEMES, allow_for_habits=False)
    if not themes:
        return pairs
    left_out = np.setdiff1d(np.concatenate([theme.members for theme in themes]), [pairs.items, pairs.others])
    again, can_tell = tests.without(left_out, pairs, tests.item_counts[pairs.items] + tests.item_counts[pairs.others])
    return pairs.where(~can_tell | tests.less_than_chance(again, tested))


def _candidates(tests: PairTests, ids: Longs, groups: Longs) -> tuple[Longs, Longs]:
    """Return the pairs within a group whose expected count is high enough to test, whether or not they occur.

    The lower id of each pair comes first.
    """
    order = np.lexsort((-tests.item_counts[ids], groups))
    order = order[tests.item_counts[ids[order]] >= _LEAST_EXPECTED]
    ids, groups, places = ids[order], groups[order], np.arange(len(order))
    # An item's partners are the next rarer ones, up to a place that is found by bisection.
    low, high = places + 1, np.searchsorted(groups, groups, side="right")
    while len(open_ := np.flatnonzero(low < high)):
        middle = (low[open_] + high[open_]) // 2
        is_enough = tests.expected(ids[open_], ids[middle]) >= _LEAST_EXPECTED
        low[open_[is_enough]], high[open_[~is_enough]] = middle[is_enough] + 1, middle[~is_enough]
    partners = low - places - 1
    firsts = np.repeat(places, partners)
    seconds = firsts + 1 + np.arange(len(firsts)) - offsets_of(partners)[firsts]
    one, other = ids[firsts].astype(np.int64), ids[seconds].astype(np.int64)
    keys = np.unique(np.minimum(one, other) << 32 | np.maximum(one, other))  # Two items may share several groups.
    return keys >> 32, keys & 0xFFFFFFFF

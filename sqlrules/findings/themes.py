"""`themes`: groups of items that sell together beyond chance. No item is in two."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sqlrules.chance.significance import log_p_of_more
from sqlrules.compiled import Floats, Longs
from sqlrules.counting.batch import Batch, IdLists
from sqlrules.counting.integer_baskets import Columns, joined
from sqlrules.counting.pairs import count_pairs
from sqlrules.counting.totals import count_without_habits
from sqlrules.db.arrow import table_of
from sqlrules.db.render import Query, SqlFile, Table
from sqlrules.db.session import Session
from sqlrules.db.threads import in_parallel
from sqlrules.findings.clusters import PairGraph, Theme
from sqlrules.findings.confirmation import confirmed_themes
from sqlrules.findings.pairs import LEAST_COUNT, ComparedPairs, PairTests
from sqlrules.options.mining import ThemeOptions
from sqlrules.store.publish import Contents, Tables
from sqlrules.task import MiningTask
from sqlrules.transactions.interface import Transactions

SQL = SqlFile("findings/pairs")

_FEW_BUYERS = 9
_PAIRS_AT_ONCE = 1 << 17


class ThemeTables(NamedTuple):
    """The themes that were found, as tables for SQL to read."""

    members: Table  # Columns: theme_no, place, id.
    figures: Table  # Columns: theme_no, baskets, and those of `PairTests.register` for the theme's first two items.


def find_themes(session: Session, task: MiningTask[ThemeOptions]) -> Tables:
    """Find each segment's best themes, and return the result's table."""
    transactions, options = task.transactions, task.options
    tests = PairTests(session, transactions, task.constraints, options)
    tests.refuse_giant_baskets()
    pairs, themes = best_themes(tests, options.n, allow_for_habits=options.customer is not None)
    if not themes:
        buyers = f", among more than {_FEW_BUYERS} buyers" if options.customer else ""
        session.note(f"No theme was found: no items are bought together clearly more often than chance{buyers}.")
    rows = _as_query(transactions, tests, count_themes(tests, pairs, themes), options)
    return {"themes": Contents(session.table(rows))}


def best_themes(tests: PairTests, n: int, allow_for_habits: bool) -> tuple[ComparedPairs, list[Theme]]:
    """Return the linked pairs, and up to `n` themes of each segment that were grown from them."""
    session, ids = tests.session, tests.commonest_first(LEAST_COUNT)
    # `max_p` allows for this many tests: a theme may begin with any pair, but then has only each item to try.
    all_items = np.bincount(tests.segment_of[ids]).astype(float)
    all_pairs = all_items * (all_items - 1) / 2
    pairs, is_sure = _linked_pairs(tests, ids, all_items, all_pairs, allow_for_habits)

    session.report("Growing themes")
    graph = PairGraph(pairs, is_sure, tests.item_counts, tests.segment_baskets)
    seeds = np.flatnonzero(is_sure)
    by_segment = IdLists.of_places(tests.segment_of[pairs.items[seeds]], len(all_items))
    grown = [
        graph.grow_themes(seeds[places], n)
        for places in session.until_cancelled(np.split(by_segment.ids, by_segment.offsets[1:-1]))
    ]
    return pairs, confirmed_themes(tests, pairs, all_pairs, grown, n)


def significant_pairs(tests: PairTests, ids: Longs, tested: Floats) -> ComparedPairs:
    """Return the pairs among some items that beat chance, given how many tests each segment allows for."""
    session = tests.session
    session.report("Counting pairs")
    counted = count_pairs(tests.baskets, ids, LEAST_COUNT)

    def linked(first: int) -> ComparedPairs:
        items, others, counts = (column[first : first + _PAIRS_AT_ONCE] for column in counted)
        pairs = ComparedPairs(items, others, counts.astype(float), tests.expected(items, others))
        return pairs.where(tests.more_than_chance(pairs, tested))

    firsts = range(0, len(counted.items) + 1, _PAIRS_AT_ONCE)
    parts = session.until_cancelled(in_parallel(linked, firsts, session.resources.threads))
    return ComparedPairs(*joined(parts, len(ComparedPairs._fields)))


def _linked_pairs(
    tests: PairTests, ids: Longs, all_items: Floats, all_pairs: Floats, allow_for_habits: bool
) -> tuple[ComparedPairs, NDArray[np.bool_]]:
    """Return the pairs that are significant among one item's pairs, and which of them are so among all pairs."""
    pairs = significant_pairs(tests, ids, all_items)
    if not allow_for_habits:
        return pairs, tests.more_than_chance(pairs, all_pairs)
    pairs = pairs.where(pairs.counts > _FEW_BUYERS)
    capped = count_without_habits(tests.baskets, IdLists.of_columns(pairs.items, pairs.others), _FEW_BUYERS)
    widely_bought = pairs._replace(counts=capped.astype(float))
    is_linked = tests.more_than_chance(widely_bought, all_items)
    return pairs.where(is_linked), tests.more_than_chance(widely_bought.where(is_linked), all_pairs)


def count_themes(tests: PairTests, pairs: ComparedPairs, themes: list[Theme]) -> ThemeTables:
    """Count each theme's baskets, and put its members and its figures into tables."""
    numbers = np.arange(len(themes))
    ids = np.concatenate([np.empty(0, np.int64), *(theme.members for theme in themes)])
    owners = np.repeat(numbers, [len(theme.members) for theme in themes])
    members = tests.session.register("members", table_of({"theme_no": owners, "place": np.arange(len(ids)), "id": ids}))

    theme_of, baskets = np.full(len(tests.segment_of), -1), np.zeros(len(themes), np.int64)
    theme_of[ids] = owners
    counted, counts = tests.baskets.sum(partial(_baskets_with_two, theme_of), keys=1)
    baskets[counted] = counts
    first_pairs = pairs.where(np.array([theme.first_pair for theme in themes], np.int64))
    return ThemeTables(members, tests.register(first_pairs, log_p_of_more, theme_no=numbers, baskets=baskets))


def member_amounts(member_lines: Query) -> Query:
    """Sum each member's amounts in its theme's baskets, from lines of (theme_no, place, basket, amount, weight)."""
    return SQL.query("member_amounts", lines=member_lines)


def _as_query(transactions: Transactions, tests: PairTests, counted: ThemeTables, options: ThemeOptions) -> Query:
    members = tests.session.table(SQL.query("members", members=counted.members, items=tests.items))
    amounts = SQL.query("no_amounts")
    if options.amount:
        lines = SQL.query("member_lines", lines=transactions.lines_in_baskets("amount"), members=members)
        amounts = SQL.query("theme_amounts", amounts=member_amounts(lines))
    return SQL.query("themes", members=members, figures=counted.figures, amounts=amounts)


def _baskets_with_two(theme_of: Longs, batch: Batch) -> Iterator[Columns]:
    """Yield rows of (theme, count), which count the baskets that hold two or more of the theme's items."""
    lines = np.flatnonzero((theme_of >= 0)[batch.baskets.ids])
    baskets = np.searchsorted(batch.baskets.offsets, lines, side="right") - 1
    keys, members = np.unique(baskets << 32 | theme_of[batch.baskets.ids[lines]], return_counts=True)
    keys = keys[members > 1]
    counts = np.bincount(keys & 0xFFFFFFFF, batch.weights[keys >> 32])
    yield np.flatnonzero(counts), counts[counts > 0].astype(np.int64)

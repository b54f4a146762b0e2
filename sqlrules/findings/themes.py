"""`themes`: groups of items that sell together beyond chance. No item is in two."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa

from sqlrules.chance.significance import log_p_of_more
from sqlrules.compiled import Floats, Longs
from sqlrules.counting.batch import Batch, IdLists
from sqlrules.counting.integer_baskets import Columns
from sqlrules.counting.pairs import count_pairs
from sqlrules.counting.totals import count_without_habits
from sqlrules.db.arrow import from_numpy
from sqlrules.db.render import Query, SqlFile
from sqlrules.db.session import Session
from sqlrules.findings.clusters import PairGraph, Theme
from sqlrules.findings.confirmation import confirmed_themes
from sqlrules.findings.pairs import ComparedPairs, PairTests
from sqlrules.options import DEFAULT_THEMES, Options
from sqlrules.transactions.interface import Transactions

SQL = SqlFile("findings/pairs")

_LEAST_COUNT = 3
_FEW_BUYERS = 9


def find_themes(session: Session, transactions: Transactions, options: Options) -> Query:
    tests = PairTests(session, transactions, options, options.baseline)
    pairs, tested = _significant_pairs(tests, allow_for_habits=options.customer is not None)
    session.report("Growing themes")
    graph, n = PairGraph(pairs, tests.item_counts, tests.segment_baskets), options.n or DEFAULT_THEMES
    grown = [graph.grow_themes(places, n) for places in session.until_cancelled(_by_segment(tests, pairs))]
    themes = confirmed_themes(tests, pairs, tested, grown, n)
    if not themes:
        buyers = f", among more than {_FEW_BUYERS} buyers" if options.customer else ""
        session.note(f"No theme was found: no items are bought together clearly more often than chance{buyers}.")
    return _as_query(transactions, tests, pairs, themes, options)


def _significant_pairs(tests: PairTests, allow_for_habits: bool) -> tuple[ComparedPairs, Floats]:
    """With the number of pairs tested in each segment."""
    tests.session.report("Counting pairs")
    ids = tests.commonest_first(_LEAST_COUNT)
    items, others, counts = count_pairs(tests.baskets, ids, _LEAST_COUNT)
    pairs = ComparedPairs(items, others, counts.astype(float), tests.expected(items, others))
    in_segment = np.bincount(tests.segment_of[ids]).astype(float)
    tested = in_segment * (in_segment - 1) / 2
    pairs = pairs.where(pairs.counts > pairs.expected)
    pairs = pairs.where(tests.more_than_chance(pairs, tested))
    if allow_for_habits:
        capped = count_without_habits(tests.baskets, IdLists.of_columns(pairs.items, pairs.others), _FEW_BUYERS)
        pairs = pairs.where(tests.more_than_chance(replace(pairs, counts=capped.astype(float)), tested))
    return pairs, tested


def _by_segment(tests: PairTests, pairs: ComparedPairs) -> list[Longs]:
    """The places of each segment's pairs."""
    segments = tests.segment_of[pairs.items]
    order = np.argsort(segments, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(segments[order])) + 1)


def _as_query(
    transactions: Transactions, tests: PairTests, pairs: ComparedPairs, themes: list[Theme], options: Options
) -> Query:
    session, numbers = tests.session, np.arange(len(themes))
    ids = np.concatenate([np.empty(0, np.int64), *(theme.members for theme in themes)])
    owners = np.repeat(numbers, [len(theme.members) for theme in themes])
    columns = {"theme_no": owners, "place": np.arange(len(ids)), "id": ids}
    listed = session.register("members", pa.table({name: from_numpy(each) for name, each in columns.items()}))
    members = session.table(SQL.query("members", members=listed, items=tests.items))

    theme_of, baskets = np.full(len(tests.segment_of), -1), np.zeros(len(themes), np.int64)
    theme_of[ids] = owners
    counted, counts = tests.baskets.sum(partial(_baskets_with_two, theme_of), keys=1)
    baskets[counted] = counts
    first_pairs = pairs.where(np.array([theme.first_pair for theme in themes], np.int64))
    figures = tests.register(first_pairs, log_p_of_more, theme_no=numbers, baskets=baskets)

    amounts = SQL.query("no_amounts")
    if options.amount:
        amounts = SQL.query("theme_amounts", lines=transactions.lines_in_baskets("amount"), members=members)
    return SQL.query("themes", members=members, figures=figures, amounts=amounts)


def _baskets_with_two(theme_of: Longs, batch: Batch) -> Iterator[Columns]:
    """Each theme's baskets: those that hold two or more of its items."""
    lines = np.flatnonzero((theme_of >= 0)[batch.baskets.ids])
    baskets = np.searchsorted(batch.baskets.offsets, lines, side="right") - 1
    keys, members = np.unique(baskets << 32 | theme_of[batch.baskets.ids[lines]], return_counts=True)
    keys = keys[members > 1]
    counts = np.bincount(keys & 0xFFFFFFFF, batch.weights[keys >> 32])
    yield np.flatnonzero(counts), counts[counts > 0].astype(np.int64)

"""The analysis behind `bought_together`: it scores pairs, and decodes them into the same tables that `mine` stores."""

from functools import partial

import numpy as np

from sqlrules.counting.batch import IdLists
from sqlrules.counting.totals import count_itemsets
from sqlrules.db.arrow import table_of, to_numpy
from sqlrules.db.job import interruptibly
from sqlrules.db.render import SqlFile
from sqlrules.db.session import Scratch, Session
from sqlrules.mining.decode import Mined, decode
from sqlrules.mining.steps import check_distinct
from sqlrules.options.mining import AnalysisOptions
from sqlrules.recommending.feed.neighbours import Eligibility
from sqlrules.recommending.feed.sample import MOST_LINES, count_items, take_sample
from sqlrules.recommending.feed.scoring import score_rules
from sqlrules.rules.generate import measured
from sqlrules.store.publish import Tables
from sqlrules.task import MiningTask
from sqlrules.transactions.interface import Transactions
from sqlrules.transactions.items import FrequentItems, all_items, fixed_thresholds, frequent_items

SQL = SqlFile("recommending/bought_together")


def find_feed(session: Session, task: MiningTask[AnalysisOptions]) -> Tables:
    """Return the tables of a result that has scored pair rules for each item, with no threshold of support."""
    transactions = task.transactions
    any_count = fixed_thresholds(session, transactions.statistics, support=None, count=1)
    items = frequent_items(session, transactions, any_count, task.constraints)
    itemsets, rules = _scored_pairs(session, transactions, items)
    check_distinct(session, rules, "xor(rule_id, segment_no)", "rules")
    return decode(session, transactions, Mined(items, itemsets, "pairs", rules))


def _scored_pairs(session: Session, transactions: Transactions, items: FrequentItems) -> tuple[Scratch, Scratch]:
    """Return the itemsets and the rules of the feed. `items` holds every item that is not excluded."""
    statistics = transactions.statistics
    baskets = transactions.integer_baskets(all_items(session, transactions, items))
    if statistics.line_count <= MOST_LINES:  # The sample will hold all baskets anyway.
        baskets.hold_in_memory()
    ids = np.arange(len(baskets.segment_of))
    counts = count_items(baskets)
    sample = take_sample(baskets, ids <= items.table.rows, statistics.line_count)

    session.report("Fitting the scores")
    eligibility = Eligibility(baskets.is_ancestor, _same_lineage(session, items, len(ids)))
    work = partial(score_rules, sample, counts, baskets.segment_of, eligibility, session.resources.threads)
    rules = interruptibly(session, work)
    if not sample.has_all_pairs and len(rules.counts):
        session.report("Counting pairs")
        rules = rules._replace(counts=count_itemsets(baskets, IdLists.of_columns(rules.antecedents, rules.consequents)))
    if not len(rules.counts):
        session.note("No basket holds two different items, so there are no rules.")

    pairs = session.register("pairs", table_of(rules._asdict()))
    item_counts = session.register("item_counts", table_of({"id": ids, "count": counts}))
    counted = SQL.query("counted_items", items=items.table, counts=item_counts)
    itemsets = SQL.query("feed_itemsets", pairs=SQL.query("distinct_pairs", pairs=pairs), items=counted)
    scored = measured(SQL.query("feed_rules", pairs=pairs, items=counted), statistics.baskets)
    return session.table(itemsets), session.table(scored)


def _same_lineage(session: Session, items: FrequentItems, size: int) -> IdLists:
    """List each id's ancestors and descendants, since a rule such as "category=dairy -> milk" says nothing."""
    ids = others = np.empty(0, np.int32)
    if items.conflicts:
        query = SQL.query("same_lineage", conflicts=items.conflicts, items=items.table)
        ids, others = map(to_numpy, session.arrow(query).columns)
    offsets, places = IdLists.of_places(np.append(ids, others), size)
    return IdLists(offsets, np.append(others, ids)[places])

"""Drive the search for frequent itemsets, from setting the thresholds to the notes on what is kept."""

from sqlrules.advice import notes, refusals
from sqlrules.db.session import Session
from sqlrules.itemsets import condense
from sqlrules.itemsets.limits import Overflow
from sqlrules.itemsets.search import Search
from sqlrules.mining.decode import Mined, decode
from sqlrules.mining.steps import check_distinct
from sqlrules.options.mining import ItemsetOptions
from sqlrules.store.publish import Tables
from sqlrules.task import MiningTask
from sqlrules.transactions.items import fixed_thresholds, frequent_items


def mine_itemsets(session: Session, task: MiningTask[ItemsetOptions]) -> Tables:
    """Find the frequent itemsets that the options ask for, and return the tables to store."""
    options, transactions, constraints = task.options, task.transactions, task.constraints
    thresholds = fixed_thresholds(session, transactions.statistics, *options.thresholds)
    items = frequent_items(session, transactions, thresholds, constraints)
    search = Search(
        items,
        options.max_results,
        options.max_length,
        options.engine,
        options.keep,
        containing=constraints.lists("containing") if options.containing else None,
        min_length=options.min_length or 1,
    )
    try:
        found = task.find_itemsets(search)
        if search.can_be_direct and found.engine == "fpgrowth":  # A direct search has no table of all itemsets.
            check_distinct(session, items.table, "xor(key, segment_no)", "items")
        elif options.keep != "all" or found.engine == "apriori":
            check_distinct(session, found.table, "key", "itemsets")
        itemsets = condense.wanted_itemsets(session, search, found)
    except Overflow as overflow:
        raise refusals.too_many_itemsets(session, task, search, overflow) from None
    notes.note_on_itemsets(session, transactions, items, itemsets, options)
    return decode(session, transactions, Mined(items, itemsets, found.engine))

"""One mining run, stage by stage: transactions, frequent items, itemsets, rules, and the stored result."""

from functools import partial

from sqlrules.advice import notes, refusals
from sqlrules.advice.refusals import MiningTask
from sqlrules.db.render import snippet
from sqlrules.db.session import Scratch, Session
from sqlrules.decode import Mined, decode, describe_source
from sqlrules.errors import SqlRulesError
from sqlrules.itemsets import condense, planner
from sqlrules.itemsets.limits import Overflow
from sqlrules.itemsets.search import FindItemsets, Search
from sqlrules.options import Options
from sqlrules.rules import top
from sqlrules.rules.explosion import RuleOverflow
from sqlrules.rules.select import select_rules
from sqlrules.sources.lines import read_lines
from sqlrules.sources.opening import is_spark_frame
from sqlrules.store import kinds, publish
from sqlrules.store.places import Inventory
from sqlrules.store.stored import Stored, read_stored
from sqlrules.transactions.constraints import read_constraints
from sqlrules.transactions.interface import Transactions
from sqlrules.transactions.items import fixed_thresholds, frequent_items
from sqlrules.transactions.local import read_transactions
from sqlrules.transactions.statistics import all_distinct


def run(session: Session, kind: str, source: object, into: str, options: Options) -> Stored:
    claim = publish.claim(session, into, kinds.layout_of(kind, options.given))
    stages = {"rules": _mine, "itemsets": _mine, "themes": _find, "substitutes": _find, "bought_together": _fit}
    mine = partial(stages[kind], session, kind, options)
    with session.transaction():  # every count comes from one snapshot of the source
        if is_spark_frame(source):
            from sqlrules.spark.run import on_cluster  # only now is pyspark sure to be there

            tables = on_cluster(session, source, options, mine)
        else:
            columns = {**options.item_details, "customer": options.customer}
            lines = read_lines(session, source, options, columns, expressions={"amount": options.amount})
            transactions = read_transactions(session, lines)
            tables = mine(transactions, partial(planner.find_itemsets, session, transactions, options.engine))
    publish.publish(session, claim, tables)
    return read_stored(session, Inventory(session), claim.place)


def _find(
    session: Session, kind: str, options: Options, transactions: Transactions, _: FindItemsets
) -> dict[str, publish.Contents]:
    """What takes no threshold, and needs no search of itemsets."""
    from sqlrules.findings import substitutes, themes  # Numba is slow to load

    find = {"themes": themes.find_themes, "substitutes": substitutes.find_substitutes}[kind]
    found = session.table(find(session, transactions, options))
    tables = describe_source(session, transactions, transactions.statistics.segments, options)
    return tables | {kind: publish.Contents(found, found.rows)}


def _fit(
    session: Session, kind: str, options: Options, transactions: Transactions, _: FindItemsets
) -> dict[str, publish.Contents]:
    """Pair rules that are chosen and scored for recommending."""
    from sqlrules.findings.feed.bought_together import find_feed  # Numba is slow to load

    thresholds = fixed_thresholds(session, transactions.statistics, options)
    items = frequent_items(session, transactions, thresholds, read_constraints(session, transactions, options))
    feed = find_feed(session, transactions, items)
    _check_distinct(session, feed.rules, "xor(rule_id, segment_no)", "rules")
    return decode(session, transactions, Mined(items, feed.itemsets, "pairs", feed.rules), options)


def _mine(
    session: Session, kind: str, options: Options, transactions: Transactions, find_itemsets: FindItemsets
) -> dict[str, publish.Contents]:
    constraints = read_constraints(session, transactions, options)
    task = MiningTask(kind, options, transactions, constraints, find_itemsets)
    if options.min_support == "auto":
        mined = _mine_until_certain(session, task)
    else:
        mined = _mine_at(session, task, fixed_thresholds(session, transactions.statistics, options))
    notes.add_notes(session, transactions, mined.items, mined.itemsets, mined.rules, options)
    return decode(session, transactions, mined, options)


def _mine_at(session: Session, task: MiningTask, thresholds: Scratch) -> Mined:
    transactions, constraints, options = task.transactions, task.constraints, task.options
    items = frequent_items(session, transactions, thresholds, constraints)

    containing = constraints.lists("containing") if options.containing else None
    longest = constraints.longest_rule(options)
    search = Search(items, options.max_results, longest, options.keep, containing, options.min_length or 1)
    try:
        found = task.find_itemsets(search)
    except Overflow as overflow:
        raise refusals.too_many_itemsets(session, task, search, overflow) from None
    # Subsets are looked up by key, which is exact as long as no two frequent itemsets share one.
    if task.kind == "rules" or options.keep != "all" or found.engine == "apriori":
        _check_distinct(session, found.table, "key", "itemsets")
    if task.kind == "itemsets":
        return Mined(items, condense.wanted_itemsets(session, search, found), found.engine)

    try:
        rules = select_rules(session, transactions, items, found.table, constraints, options)
    except RuleOverflow:
        raise refusals.too_many_rules(session, transactions.statistics, found.table, options) from None
    _check_distinct(session, rules, "xor(rule_id, segment_no)", "rules")
    return Mined(items, found.table, found.engine, rules)


def _mine_until_certain(session: Session, task: MiningTask) -> Mined:
    """`min_support="auto"`: lower the thresholds until no rule below them could be among the best."""
    transactions, options = task.transactions, task.options
    thresholds = top.first_thresholds(session, transactions.statistics, options)
    while True:
        mined = _mine_at(session, task, thresholds)
        assert mined.rules
        lowered = top.lower_thresholds(session, thresholds, mined.rules, options)
        if lowered is None:
            return mined
        session.drop(mined.itemsets, mined.rules)
        thresholds = lowered


def _check_distinct(session: Session, table: Scratch, key: str, what: str) -> None:
    if not all_distinct(session, table, snippet(key)):
        raise SqlRulesError(
            f"Two different {what} have the same 63-bit id, so nothing was stored. Either two items read "
            "the same as text, or this is a very rare coincidence that a higher threshold or `exclude` avoids."
        )

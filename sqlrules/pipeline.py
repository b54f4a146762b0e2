"""One mining run, stage by stage: transactions, frequent items, itemsets, rules, and the stored result."""

from dataclasses import dataclass
from functools import partial

from sqlrules import notes
from sqlrules.db.render import snippet
from sqlrules.db.session import Scratch, Session
from sqlrules.errors import SqlRulesError
from sqlrules.itemsets import condense, planner
from sqlrules.itemsets.advice import explain_overflow
from sqlrules.itemsets.limits import ENDLESS, Overflow
from sqlrules.itemsets.search import FindItemsets, Search
from sqlrules.options import Kind, Options
from sqlrules.rules import explosion, top
from sqlrules.rules.select import select_rules
from sqlrules.sources.lines import read_lines
from sqlrules.sources.opening import is_spark_frame
from sqlrules.store import contents, kinds, publish
from sqlrules.store.places import Inventory
from sqlrules.store.stored import Stored, read_stored
from sqlrules.transactions.constraints import read_constraints
from sqlrules.transactions.interface import Transactions
from sqlrules.transactions.items import FrequentItems, fixed_thresholds, frequent_items
from sqlrules.transactions.local import read_transactions
from sqlrules.transactions.statistics import all_distinct


@dataclass(frozen=True)
class _Mined:
    items: FrequentItems
    itemsets: Scratch
    engine: str
    rules: Scratch | None


def run(session: Session, kind: Kind, source: object, into: str, options: Options) -> Stored:
    given = [name for name, value in vars(options).items() if value not in (None, ())]
    claim = publish.claim(session, into, kinds.KINDS[kind].layout(given))
    mine = partial(_mine, session, kind, options)
    with session.transaction():  # every count comes from one snapshot of the source
        if is_spark_frame(source):
            from sqlrules.spark.run import on_cluster  # only now is pyspark sure to be there

            tables = on_cluster(session, source, options, mine)
        else:
            lines = read_lines(session, source, options, columns={"across": options.across, "labels": options.labels})
            transactions = read_transactions(session, lines)
            tables = mine(transactions, partial(planner.find_itemsets, session, transactions, options.engine))
    publish.publish(session, claim, tables)
    return read_stored(session, Inventory(session), claim.place)


def _mine(
    session: Session, kind: Kind, options: Options, transactions: Transactions, find_itemsets: FindItemsets
) -> dict[str, publish.Contents]:
    statistics = transactions.statistics
    constraints = read_constraints(session, transactions, options)
    containing = constraints.lists("containing") if options.containing else None

    def mine_at(thresholds: Scratch) -> _Mined:
        items = frequent_items(session, transactions, thresholds, constraints)
        search = Search(items, options.max_results, options.longest_rule or ENDLESS, options.keep, containing)
        try:
            found = find_itemsets(search)
        except Overflow as overflow:
            raise explain_overflow(
                session, transactions, find_itemsets, search, constraints, kind, options, overflow
            ) from None
        # Subsets are looked up by key, which is exact as long as no two frequent itemsets share one.
        if kind == "rules" or options.keep != "all" or found.engine == "apriori":
            _check_distinct(session, found.table, "key", "itemsets")
        if kind == "itemsets":
            return _Mined(items, condense.wanted_itemsets(session, search, found.table), found.engine, None)
        try:
            rules = select_rules(session, transactions, items, found.table, constraints, options)
        except explosion.RuleOverflow:
            raise explosion.refusal_of_rules(session, statistics, found.table, options) from None
        _check_distinct(session, rules, "xor(rule_id, segment_no)", "rules")
        return _Mined(items, found.table, found.engine, rules)

    if options.min_support == "auto":
        mined = mine_at(top.first_thresholds(session, statistics, options))
        while mined.rules and (lower := top.lower_thresholds(session, mined.items.thresholds, mined.rules, options)):
            session.drop(mined.itemsets, mined.rules)
            mined = mine_at(lower)
    else:
        mined = mine_at(fixed_thresholds(session, statistics, options))
    notes.add_notes(session, transactions, mined.items, mined.itemsets, mined.rules, options)
    return contents.gather(session, transactions, mined.items, mined.itemsets, mined.rules, mined.engine, options)


def _check_distinct(session: Session, table: Scratch, key: str, what: str) -> None:
    if not all_distinct(session, table, snippet(key)):
        raise SqlRulesError(
            f"Two different {what} have the same 63-bit id, so nothing was stored. Either two items read "
            "the same as text, or this is a very rare coincidence that a higher threshold or `exclude` avoids."
        )

"""One mining run, stage by stage: transactions, frequent items, itemsets, rules, and the stored result."""

from functools import partial

from sqlrules.advice.refusals import MiningTask
from sqlrules.db.session import Session
from sqlrules.decode import decode, describe_source
from sqlrules.itemsets import planner
from sqlrules.itemsets.search import FindItemsets
from sqlrules.mining.miners import MINERS
from sqlrules.options import Options
from sqlrules.sources.lines import no_baskets, read_lines
from sqlrules.sources.opening import is_spark_frame
from sqlrules.store import kinds, publish
from sqlrules.store.places import Inventory
from sqlrules.store.stored import Stored, read_stored
from sqlrules.transactions.constraints import read_constraints
from sqlrules.transactions.interface import Transactions
from sqlrules.transactions.local import read_transactions


def run(session: Session, kind: str, source: object, into: str, options: Options) -> Stored:
    claim = publish.claim(session, into, kinds.layout_of(kind, options.given))

    def mine(transactions: Transactions, find_itemsets: FindItemsets) -> dict[str, publish.Contents]:
        if not transactions.statistics.item_counts.rows:
            raise no_baskets(options)
        return (_mine if kind in MINERS else _find)(session, kind, options, transactions, find_itemsets)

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
    from sqlrules.findings import substitutes, themes  # NumPy is slow to import

    find = {"themes": themes.find_themes, "substitutes": substitutes.find_substitutes}[kind]
    found = session.table(find(session, transactions, options))
    tables = describe_source(session, transactions, transactions.statistics.segments, options)
    return tables | {kind: publish.Contents(found, found.rows)}


def _mine(
    session: Session, kind: str, options: Options, transactions: Transactions, find_itemsets: FindItemsets
) -> dict[str, publish.Contents]:
    constraints = read_constraints(session, transactions, options)
    task = MiningTask(kind, options, transactions, constraints, find_itemsets)
    return decode(session, transactions, MINERS[kind](session, task), options)

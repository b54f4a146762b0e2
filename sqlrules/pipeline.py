"""One run of any analysis: claim the result's name, read the baskets, call the analysis, and store its tables."""

from collections.abc import Callable
from functools import partial
from pkgutil import resolve_name

from sqlrules.analysis import Analysis
from sqlrules.db.connect import Database, pin
from sqlrules.db.job import run_job
from sqlrules.db.session import Session
from sqlrules.itemsets import planner
from sqlrules.itemsets.search import FindItemsets
from sqlrules.options.declaration import Role
from sqlrules.options.mining import AnalysisOptions
from sqlrules.recommending.query import macro_body
from sqlrules.result import Result
from sqlrules.sources.lines import no_baskets, read_lines
from sqlrules.sources.opening import access_for, is_spark_frame, prepare
from sqlrules.store import kinds, places, publish
from sqlrules.store.places import Inventory
from sqlrules.store.publish import Tables
from sqlrules.store.run_table import with_run_and_labels
from sqlrules.store.stored import Stored, read_stored
from sqlrules.task import MiningTask
from sqlrules.transactions.constraints import read_constraints
from sqlrules.transactions.interface import Transactions
from sqlrules.transactions.local import read_transactions


def run(
    analysis: Analysis, database: Database, source: object, into: str, options: AnalysisOptions, progress: bool | None
) -> Result:
    pinned = pin(database)
    places.check_lasts(pinned, into)
    source = prepare(source, options)

    def job(session: Session) -> Result:
        claimed = claim(session, analysis, into, options)
        with session.transaction():  # Every count comes from one snapshot of the source.
            tables = _on_baskets(session, source, options, partial(analyse, session, analysis, options))
        return Result(pinned, store(session, claimed, tables), tuple(session.notes))

    return run_job(pinned, access_for(pinned, source), job, progress)


def claim(session: Session, analysis: Analysis, into: str, options: AnalysisOptions) -> publish.Claim:
    """Fail now, before the work, if the result could not be stored under its name."""
    return publish.claim(session, into, kinds.KINDS[analysis.kind].layout(options.given | analysis.columns))


def store(session: Session, claimed: publish.Claim, tables: Tables) -> Stored:
    """Write the tables in place of any earlier result, and read back what is now stored."""
    publish.publish(session, claimed, tables, macro_body)
    return read_stored(session, Inventory(session), claimed.place)


def _on_baskets(
    session: Session, source: object, options: AnalysisOptions, work: Callable[[Transactions, FindItemsets], Tables]
) -> Tables:
    """Read a source's baskets, in DuckDB or on its cluster, and hand them to `work`."""
    if is_spark_frame(source):
        from sqlrules.spark.run import on_cluster  # Only now is pyspark sure to be installed.

        return on_cluster(session, source, options, work)
    columns, expressions = options.with_role(Role.ITEM_COLUMN), options.with_role(Role.LINE_VALUE)
    lines = read_lines(session, source, options, columns, expressions, of_basket=options.of_basket)
    transactions = read_transactions(session, lines)
    return work(transactions, partial(planner.find_itemsets, session, transactions))


def analyse(
    session: Session,
    analysis: Analysis,
    options: AnalysisOptions,
    transactions: Transactions,
    find_itemsets: FindItemsets,
) -> Tables:
    """Call the function of an analysis on some baskets, and return all the tables of its result."""
    if not transactions.statistics.item_counts.rows:
        raise no_baskets(options)
    task = MiningTask(options, transactions, read_constraints(session, transactions, options), find_itemsets)
    found = resolve_name(analysis.function)(session, task)
    return with_run_and_labels(session, transactions, options, found)

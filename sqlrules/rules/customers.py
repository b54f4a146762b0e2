"""`customer`: how many distinct buyers stand behind each rule."""

import pyarrow as pa

from sqlrules.counting.batch import IdLists
from sqlrules.counting.integer_baskets import IntegerBaskets
from sqlrules.counting.totals import count_buyers
from sqlrules.db.arrow import from_numpy
from sqlrules.db.render import Query, SqlFile
from sqlrules.db.session import Scratch, Session

SQL = SqlFile("rules/customers")


def with_customers(session: Session, rules: Scratch, baskets: IntegerBaskets, least: int = 0) -> Query:
    """Add `customers` to rules whose sides are lists of ids, and keep those that have at least `least`."""
    session.report("Counting customers")
    rows, lists = session.arrow(SQL.query("whole_itemsets", rules=rules)).columns
    itemsets, places = IdLists.of(lists).distinct()
    counts = pa.table({"row": rows, "customers": from_numpy(count_buyers(baskets, itemsets)[places])})
    return SQL.query("with_customers", rules=rules, counts=session.register("customers", counts), least=least)

"""How many baskets make an itemset frequent, in each segment."""

from sqlrules.db.render import sql
from sqlrules.db.session import Scratch, Session
from sqlrules.itemsets.census import Census
from sqlrules.options import Options


def thresholds(session: Session, census: Census, options: Options) -> Scratch:
    """The segments, each with its `min_count`."""
    support, count = options.thresholds
    query = sql("itemsets/thresholds", segments=census.segments, min_support=support or 0.0, min_count=count)
    return session.table("thresholds", query)

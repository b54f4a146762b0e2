"""How many baskets make an itemset frequent, in each segment."""

from sqlrules.db.render import sql
from sqlrules.db.session import Scratch, Session
from sqlrules.itemsets.census import Census
from sqlrules.options import DEFAULT_MIN_COUNT, DEFAULT_SUPPORT, Options


def thresholds(session: Session, census: Census, options: Options) -> Scratch:
    """The segments, each with its `min_count`."""
    support, count = options.min_support, options.min_count
    if support is None and count is None:
        support, count = DEFAULT_SUPPORT, DEFAULT_MIN_COUNT
    query = sql("itemsets/thresholds", segments=census.segments, min_support=support or 0.0, min_count=count or 1)
    return session.table("thresholds", query)

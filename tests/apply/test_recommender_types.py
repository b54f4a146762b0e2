"""A recommender serves and pickles items and segments of any type."""

import pickle
from datetime import date

import pytest

import sqlrules

# Two values of each type. Python cannot hold the first exactly.
UNUSUAL = {
    "INTERVAL": ("1 year 2 months", "1 day"),
    "DATE": ("infinity", "2020-01-01"),
    "TIMESTAMP": ("0044-03-15 (BC) 12:00:00", "2020-01-01 00:00:00"),
    "TIME": ("24:00:00", "00:00:00"),
    "TIME_NS": ("01:00:00.000000001", "01:00:00.000000002"),
    "STRUCT(day DATE)": ("{'day': -infinity}", "{'day': 2020-01-01}"),
}


def recommender(con, kind, values, **columns):
    con.execute(
        f"CREATE OR REPLACE TABLE sales AS SELECT basket, text::{kind} AS odd, name "
        "FROM range(2) baskets(basket), unnest(?) texts(text), unnest(['tea', 'jam']) names(name)",
        [list(values)],
    )
    return pickle.loads(pickle.dumps(sqlrules.mine(con, "sales", basket="basket", **columns).recommender()))


@pytest.mark.parametrize("kind", UNUSUAL)
def test_values_that_python_cannot_hold_are_text(shared_con, kind):
    first, second = UNUSUAL[kind]
    by_item = recommender(shared_con, kind, UNUSUAL[kind], item="odd", labels="odd")
    assert [(offer.item, offer.label) for offer in by_item.recommend([second])] == [(first, first)]
    assert [offer.item for offer in by_item.recommend([first])] == [second]
    by_segment = recommender(shared_con, kind, UNUSUAL[kind], item="name", segment="odd")
    assert [(offer.segment, offer.item) for offer in by_segment.recommend(["tea"], segment=first)] == [(first, "jam")]


def test_ordinary_dates_stay_dates(con):
    by_item = recommender(con, "DATE", ["2020-01-01", "2020-01-02"], item="odd")
    assert [offer.item for offer in by_item.recommend([date(2020, 1, 1)])] == [date(2020, 1, 2)]

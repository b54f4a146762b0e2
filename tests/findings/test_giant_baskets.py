"""A few giant baskets, such as stock counts, get an answer or a refusal that names max_basket_size."""

import re
from itertools import combinations

import numpy as np
import pytest

import sqlrules
from sqlrules.counting import integer_baskets, pairs

KEYS = {"basket": "basket", "item": "item"}


def store_shop(con, giants, size):
    """Store 300 baskets of a few neighbouring items, and some giants with negative keys."""
    con.execute(f"""
        CREATE TABLE sales AS SELECT *, item % 5 AS category FROM (
            SELECT basket, basket % 20 * 3 + place AS item FROM range(300) AS baskets(basket), range(3) AS places(place)
            UNION ALL FROM range(-{giants}, 0) AS baskets(basket), range({size}) AS items(item))""")


@pytest.mark.parametrize(
    ("call", "options"),
    [
        (sqlrules.themes, {}),
        (sqlrules.substitutes, {"within": "category"}),
        (sqlrules.mine, {"max_length": 2}),
        (sqlrules.mine_itemsets, {"max_length": 2, "engine": "apriori"}),
    ],
)
def test_a_refusal_names_a_size_that_works(con, call, options):
    store_shop(con, giants=4, size=8000)
    with pytest.raises(sqlrules.SqlRulesError, match="4 giant baskets of up to 8,000 items") as refusal:
        call(con, "sales", **KEYS, **options)
    size = int(re.search(r"max_basket_size=(\d+)", str(refusal.value))[1])
    assert call(con, "sales", **KEYS, **options, max_basket_size=size).baskets == 300


def test_one_giant_leaves_the_themes_as_they_are(con):
    store_shop(con, giants=1, size=50_000)
    found = sqlrules.themes(con, "sales", **KEYS).to_arrow()["items"].to_pylist()
    assert sorted(map(sorted, found)) == [[first, first + 1, first + 2] for first in range(0, 60, 3)]


def test_a_feed_has_no_rule_from_a_giant_alone_and_true_counts(con):
    store_shop(con, giants=1, size=5000)
    feed = sqlrules.bought_together(con, "sales", **KEYS)
    assert "without 1 giant basket of over 500 items" in feed.notes[0]
    assert len(feed) == 120
    assert set(feed.to_arrow()["count"].to_pylist()) == {16}


def test_a_feed_of_nothing_but_giants_is_refused(con):
    with pytest.raises(sqlrules.SqlRulesError, match="max_basket_size"):
        sqlrules.bought_together(con, [range(12_000)] * 2)


@pytest.mark.slow
def test_the_report_keeps_its_rules_where_themes_are_refused(con, tmp_path, caplog):
    store_shop(con, giants=3, size=4000)
    rules = sqlrules.mine(con, "sales", **KEYS, min_count=3, max_length=2, consequent=[0])
    assert rules.report(tmp_path / "rules.html").exists()
    assert "The page has no themes" in caplog.text


def test_many_items_in_the_same_baskets_under_a_short_max_length(con):
    found = sqlrules.mine_itemsets(con, [range(45)] * 2 + [[0, 1]], min_count=2, max_length=3, engine="fpgrowth")
    expected = [list(items) for size in (1, 2, 3) for items in combinations(range(45), size)]
    assert sorted(found.to_arrow()["items"].to_pylist()) == sorted(expected)


def test_rare_pairs_are_dropped_at_once_under_a_low_memory_limit(con, monkeypatch):
    """Keeping each batch's rare pairs until the sum would take far more memory than a high limit does."""
    store_shop(con, giants=1, size=400)
    monkeypatch.setattr(integer_baskets, "_BYTES_PER_LINE", 10**7)
    counts, count = [], pairs._pairs_in_batch

    def recorded(*arguments):
        for some in count(*arguments):
            counts.append(some.counts)
            yield some

    monkeypatch.setattr(pairs, "_pairs_in_batch", recorded)
    assert len(sqlrules.themes(con, "sales", **KEYS)) == 20
    assert np.concatenate(counts).tolist() == [16] * 60

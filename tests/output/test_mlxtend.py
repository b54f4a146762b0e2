import numpy as np
import pandas as pd
import pytest
from helpers import baskets_of, mine, mine_itemsets, store_rows
from mlxtend.frequent_patterns import association_rules, fpgrowth
from mlxtend.preprocessing import TransactionEncoder

from sqlrules import SqlRulesError

RULE = ["antecedents", "consequents"]


def their_itemsets(baskets, support):
    encoder = TransactionEncoder()
    return fpgrowth(pd.DataFrame(encoder.fit_transform(baskets), columns=encoder.columns_), support, use_colnames=True)


def their_rules(baskets, support, confidence):
    with np.errstate(invalid="ignore"):
        return association_rules(their_itemsets(baskets, support), min_threshold=confidence)


def assert_same(ours, theirs, keys):
    def ordered(frame):
        return frame.sort_values(keys, key=lambda sets: sets.map(lambda each: repr(sorted(each))), ignore_index=True)

    assert ours.index.equals(pd.RangeIndex(len(ours)))
    assert {type(each) for key in keys for each in ours[key]} == {frozenset}
    pd.testing.assert_frame_equal(ordered(ours), ordered(theirs), rtol=1e-9, atol=1e-12)


def test_groceries(con, data):
    baskets = [
        sorted(set(basket))
        for basket in pd.read_parquet(data / "groceries.parquet").groupby("basket")["item"].agg(list)
    ]
    ours = mine(con, baskets, min_support=0.001, min_confidence=0.5).to_mlxtend()
    assert len(ours) == 5668 + (ours["consequents"].map(len) > 1).sum()
    # Rounding makes mlxtend lose some rules that sit on its threshold, so it gets one just below.
    assert_same(ours, their_rules(baskets, 0.001, 0.5 - 1e-9), RULE)


@pytest.mark.parametrize("notation", ["ab, ab, b, c", "ab, b", "ab, ab", "abc×2, b×3, c×3"])
def test_the_edges_of_the_measures(con, notation):
    ours = mine(con, notation, min_count=1, min_confidence=0).to_mlxtend()
    assert_same(ours, their_rules(baskets_of(notation), 0.01, 0), RULE)


def test_itemsets(con):
    baskets = [[1, 2, 9000000000], [1, 2], [2], [3]]
    assert_same(mine_itemsets(con, baskets, min_count=1).to_mlxtend(), their_itemsets(baskets, 0.01), ["itemsets"])


def test_items_that_no_set_can_hold(con):
    with pytest.raises(SqlRulesError, match="Use to_pandas"):
        mine(con, [[{"size": 1}, {"size": 2}]], min_count=1).to_mlxtend()


def test_no_rules(con):
    ours = mine(con, "ab, a, b", min_count=1).filter("lift > 9").to_mlxtend()
    assert (list(ours.columns), len(ours)) == (list(their_rules([["a"]], 0.5, 0.5).columns), 0)


def test_each_segment_has_its_own_baskets(con):
    stores = {"x": baskets_of("ab, ab, a, c"), "y": baskets_of("ab, b×4")}
    lines = [(name, key, basket) for name, baskets in stores.items() for key, basket in enumerate(baskets)]
    store_rows(con, [{"store": name, "basket": key, "item": item} for name, key, basket in lines for item in basket])
    ours = mine(con, segment="store", min_count=1, min_confidence=0).to_mlxtend()
    for name, baskets in stores.items():
        part = ours[ours["segment"] == name].drop(columns="segment").reset_index(drop=True)
        assert_same(part, their_rules(baskets, 0.01, 0), RULE)

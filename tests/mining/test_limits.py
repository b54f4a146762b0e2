"""`max_results`: nothing is cut short in silence, and the advice works."""

import re
from unittest import mock

import pytest
from helpers import mine, mine_itemsets, objects, store, store_rows
from hypothesis import given
from strategies import random_sales, seeds

from sqlrules import TooManyResults


def advice(error):
    found = re.findall(r"(max_length|min_count)=(\d+)(?: with min_support=(0\.\d+))?", str(error.value))
    return [{name: int(value)} | ({"min_support": float(also)} if also else {}) for name, value, also in found]


@pytest.mark.parametrize(("miner", "size"), [(mine_itemsets, 31), (mine, 180)])
def test_the_limit_is_exact(con, engine, miner, size):
    store(con, "abcde×2")
    with pytest.raises(TooManyResults):
        miner(con, max_results=size - 1, engine=engine)
    assert objects(con) == ["sales"]
    assert len(miner(con, max_results=size, engine=engine)) == size


@given(rng=seeds)
def test_each_piece_of_advice_fits(shared_con, rng):
    miner, engine = rng.choice([mine_itemsets, mine]), rng.choice(["apriori", "fpgrowth"])
    store_rows(shared_con, random_sales(rng))
    options = {"min_count": 1, "engine": engine, **rng.choice([{}, {"segment": "store"}, {"weight": "times"}])}
    if (size := len(miner(shared_con, **options))) < 2:
        return
    options["max_results"] = rng.randint(1, size - 1)
    with pytest.raises(TooManyResults) as error:
        miner(shared_con, **options)
    assert advice(error)
    for setting in advice(error):
        assert len(miner(shared_con, **options | setting)) <= options["max_results"]


def test_only_the_rules_kept_count(con, engine):
    assert len(mine(con, "abcdef×2", top=5, max_results=63, engine=engine)) == 5


def test_the_segment_that_explodes_is_named(con, engine):
    rows = [{"basket": b, "item": i, "land": "Malta"} for b in range(2) for i in range(40)]
    store_rows(con, rows + [{"basket": b, "item": i, "land": "France"} for b in range(50) for i in (1, b % 3 + 2)])
    with pytest.raises(TooManyResults, match="segment 'Malta'") as error:
        mine(con, segment="land", engine=engine)
    assert advice(error)[-1] == {"min_count": 3, "min_support": 0.01}
    result = mine(con, segment="land", min_count=3, engine=engine)
    assert set(result.to_arrow()["segment"].to_pylist()) == {"France"}
    assert "too small for the thresholds, and yield nothing: 'Malta'" in str(result)


def test_a_target_narrows_the_search(con, engine):
    store(con, [list(range(40))] * 2 + [[100, 1]] * 2 + [[200]])
    assert len(mine(con, consequent=[100], engine=engine)) == 1


def test_one_giant_basket_is_refused_at_once_or_counted_cheaply(con, engine, caplog):
    store(con, [range(16_000)] + [[item, item + 1] for item in range(0, 16_000, 2)])
    with pytest.raises(TooManyResults), caplog.at_level("DEBUG", "sqlrules"):
        mine_itemsets(con, min_count=1, engine=engine)
    assert "Level 2" not in caplog.text
    result = mine_itemsets(con, min_count=2, engine=engine)
    assert len(result) == 24_000
    assert "giant" in result.notes[0]


def test_a_long_basket_is_refused_only_if_its_subsets_do_not_fit(con):
    store(con, [range(1000), [0, 1]])
    assert len(mine_itemsets(con, min_count=1, max_length=1, max_results=1000, engine="apriori")) == 1000


def test_a_short_antecedent_narrows_the_making_of_rules(con, caplog):
    with caplog.at_level("DEBUG", "sqlrules"):
        assert len(mine(con, [range(13)] * 2, max_antecedent=1)) == 13 * (2**12 - 1)
    assert sum(map(int, re.findall(r"Consequents of \d+: (\d+)", caplog.text))) < 3**13 * 0.7


def test_the_advised_count_is_near_one_that_is_useful(con, data):
    con.execute("CREATE TABLE sales AS FROM read_parquet(?)", [str(data / "groceries.parquet")])
    with pytest.raises(TooManyResults) as error, mock.patch("sqlrules.advice.refusals._TRIAL_SECONDS", 600):
        mine(con, min_count=1)
    assert len(mine(con, **advice(error)[-1])) > 1000


def test_advice_holds_while_auto_lowers_each_segments_threshold(con, data):
    source = f"SELECT *, basket % 3 AS third FROM '{data / 'groceries.parquet'}' WHERE basket <= 600"
    con.execute(f"CREATE TABLE sales AS {source}")
    options = {"segment": "third", "levels": ["level2"], "min_count": 3, "min_confidence": 0.05, "max_antecedent": 3}
    options |= {"top": 400, "rank_by": "leverage", "min_support": "auto", "max_results": 500}
    with pytest.raises(TooManyResults) as error:
        mine(con, **options)
    assert 0 < len(mine(con, **options | advice(error)[-1])) <= 500

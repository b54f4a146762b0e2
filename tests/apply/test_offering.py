"""`fill`, `only`, `backtest` and the recommender, on small cases."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import duckdb
import pyarrow as pa
import pytest
from helpers import baskets_of, mine, store, store_rows

import sqlrules
from sqlrules import SqlRulesError

KEYS = {"basket": "basket", "item": "item"}


def items(offers):
    return offers["item"].to_pylist() if isinstance(offers, pa.Table) else [offer.item for offer in offers]


def test_only_takes_any_source_of_one_column(con, tmp_path):
    result = mine(con, [[1, 2, 3, 4]] * 2)
    con.execute("CREATE TABLE stock AS SELECT unnest(['2', '4', 'x', NULL]) AS sku")
    (tmp_path / "stock.csv").write_text("sku\n2\n4\n")
    for only in ([2.0, "4"], "stock", "FROM stock", tmp_path / "stock.csv", pa.table({"sku": [2.0, 4.0]})):
        assert sorted(items(result.recommend([1], only=only))) == [2, 4]
    served = result.recommender(only="stock")
    assert items(served.recommend([1], only=[3, 4], fill=True)) == items(result.recommend([1], only="4")) == [4]
    assert items(result.recommend([1], only=[], fill=True)) == served.recommend([1], only=[], fill=True) == []
    for only, cause in (("stok", "no table or view 'stok'"), ("sales", "needs one column")):
        with pytest.raises(SqlRulesError, match=cause):
            result.recommend([1], only=only)
    with pytest.raises(SqlRulesError, match=r"recommender\(only="):
        served.recommend([1], only="stock")


def test_what_was_excluded_fills_no_place(con):
    rows = [(key, item) for key, basket in enumerate(baskets_of("abXy×2, Xyc")) for item in basket]
    store_rows(con, [{"basket": key, "item": item, "name": f"the {item}"} for key, item in rows])
    result = mine(con, exclude=["x", "the y"], labels="name", ignore_case=True)
    assert items(result.recommend(["A"], fill=True)) == ["b", "c"]
    assert [offer.label for offer in result.recommender().recommend(["A", "C"], fill=True)] == ["the b"]


def test_a_score_is_only_a_feeds(con):
    result = mine(con, "ab×2")
    with pytest.raises(SqlRulesError, match="no score"):
        result.recommend(["a"], rank_by="score")
    with pytest.raises(duckdb.Error, match="no score"):
        con.execute("FROM sqlrules_recommend('rules', ['a'], rank_by := 'score')").fetchall()
    con.execute("ALTER TABLE rules ADD COLUMN score VARCHAR DEFAULT 'good'")
    assert "score" not in result.recommend(["a"]).column_names
    assert con.execute("SELECT item FROM sqlrules_recommend('rules', ['a'])").fetchall() == [("b",)]


def test_the_recommender_outlives_the_file_and_serves_threads(path):
    baskets = [[first, first + 1, first * 7 % 40] for first in range(40)]
    served = sqlrules.bought_together(path, baskets).recommender()
    path.unlink()
    expected = [served.recommend(cart) for cart in baskets]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(served.recommend, baskets * 20)) == expected * 20
    assert pickle.loads(pickle.dumps(expected)) == expected
    assert served.recommend(["01", 2.0, "pear"]) == served.recommend([1, 2]) != []
    for cart, arguments in (([None], {}), ([1], {"n": 0}), ([1], {"segment": "north"}), ([1], {"rank_by": "best"})):
        with pytest.raises(SqlRulesError):
            served.recommend(cart, **arguments)


def test_backtest_refuses_the_mined_baskets(con):
    store(con, "ab×4, ac×3, bc×3")
    feed = sqlrules.bought_together(con, "sales", **KEYS, where="basket < 8")
    copy = con.sql("FROM sales WHERE basket < 8").to_arrow_table()
    for arguments in ({}, {"source": copy}, {"source": "sales"}, {"where": "basket > 5"}):
        with pytest.raises(SqlRulesError, match="were mined"):
            feed.backtest(**arguments)
    assert feed.backtest(where="basket >= 8")["baskets"].to_pylist() == [2, 2]


def test_backtest_takes_baskets_that_came_after_the_mining(con):
    store(con, "ab×4, ac×3")
    feed = sqlrules.bought_together(con, "sales", **KEYS)
    con.execute("INSERT INTO sales VALUES (7, 'a'), (7, 'b'), (8, 'a')")
    feed.backtest(where="basket >= 7", into="tested")
    assert con.execute("SELECT method, baskets FROM tested").fetchall() == [("rules", 1), ("best sellers", 1)]
    with pytest.raises(SqlRulesError, match="nothing to test"):
        feed.backtest(where="basket = 8")


def test_backtest_sees_neither_a_repeat_nor_an_ancestor_of_the_hidden_item(con):
    """`a` and `b` have moved into the kinds that lead to them, and nothing else leads from one to the other."""
    lines = [(0, "a", "A"), (0, "x", "X"), (1, "b", "B"), (1, "y", "Y")]
    lines += [(key, item, kind) for key in (2, 3) for item, kind in [("a", "X"), ("b", "Y")] * 2]
    store_rows(con, [dict(zip(("basket", "item", "kind"), line, strict=True)) for line in lines])
    feed = sqlrules.bought_together(con, "sales", **KEYS, levels="kind", where="basket < 2")
    assert "a" in items(feed.recommend(["kind=X"]))
    assert feed.backtest(where="basket >= 2")["hit_rate"][0].as_py() == 0


@pytest.mark.slow
def test_the_callers_settings_change_nothing(con):
    def answers():
        feed = sqlrules.bought_together(con, "sales", **KEYS, where="basket < 9")
        how = {"n": 3, "fill": True, "only": list("aABcd")}
        tables = feed.recommend(["a", "A"], **how), feed.recommend_all(**how), feed.backtest(where="basket >= 9", **how)
        in_sql = con.execute("FROM sqlrules_recommend('bought_together', ['A', 'a', 'b'])").fetchall()
        return [each.to_pylist() for each in tables], feed.recommender().recommend(["a"], **how), in_sql

    store(con, "aB×3, Ab×2, aAc×2, bB, d, aA, Bc, abB")
    expected = answers()
    con.execute("SET default_collation = 'nocase'; SET integer_division = true; SET default_order = 'desc'")
    assert answers() == expected


@pytest.mark.parametrize("version", [1, 2])
def test_results_of_earlier_releases(con, version):
    con.execute((Path(__file__).parent.parent / "store" / f"format_{version}.sql").read_text(encoding="utf-8"))
    result = sqlrules.load(con)
    assert items(result.recommender().recommend([], 1, fill=True)) == items(result.recommend([], 1, fill=True)) != []
    assert result.backtest([["jam", "bread"]], shape="baskets", basket=None)["hit_rate"].to_pylist() == [1, 1]


def test_an_offer_is_a_named_tuple_of_the_columns_that_its_result_has():
    baskets = [["gin", "tonic"], ["gin", "tonic"], ["tonic"]]
    for result in sqlrules.mine(":memory:", baskets), sqlrules.bought_together(":memory:", baskets):
        recommender, (row,) = result.recommender(), result.recommend(["gin"]).to_pylist()
        (offer,) = recommender.recommend(["gin"])
        assert isinstance(recommender, sqlrules.Recommender)
        for each in offer, pickle.loads(pickle.dumps(offer)), offer._replace(rank=1):
            assert isinstance(each, sqlrules.Offer)
            assert (each, each._asdict()) == (tuple(row.values()), row)
            assert hasattr(each, "score") == ("score" in row)

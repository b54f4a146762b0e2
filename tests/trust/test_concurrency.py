"""Other connections and threads, at work during a run."""

from concurrent.futures import ThreadPoolExecutor

import duckdb
import pytest
from helpers import counts, mine, mine_itemsets, store, store_rows

import sqlrules
from sqlrules.db.session import Session
from sqlrules.rules import bounds
from sqlrules.rules.select import RuleSelector


@pytest.fixture
def before_each_statement(monkeypatch):
    def install(action):
        announce = Session._announce
        monkeypatch.setattr(Session, "_announce", lambda self, statement: (action(), announce(self, statement))[1])

    return install


def test_sales_written_during_a_run_cannot_make_the_counts_disagree(con, engine, before_each_statement):
    store(con, "ab×2")
    writer = con.cursor()
    before_each_statement(
        lambda: writer.execute("INSERT INTO sales SELECT max(basket) + 1, unnest(['a', 'b']) FROM sales")
    )
    result = mine(con, engine=engine)
    assert result.baskets > 2
    assert counts(result) == dict.fromkeys(["a", "b", "ab"], result.baskets)


@pytest.mark.parametrize(
    ("source", "where"),
    [
        ("sales", "random() < 0.5"),
        ("FROM sales USING SAMPLE 50% (bernoulli)", None),
        ("lucky", None),
        ("sales", "coin()"),
    ],
)
def test_a_random_source_is_read_once(con, engine, source, where):
    store(con, "a×3000")
    con.execute("CREATE VIEW lucky AS FROM sales WHERE random() < 0.5; CREATE MACRO coin() AS random() < 0.5")
    result = sqlrules.mine_itemsets(con, source, basket="basket", item="item", where=where, engine=engine)
    assert counts(result) == {"a": result.baskets} and result.baskets < 3000


def test_readers_see_the_old_result_until_the_new_one_commits(con, engine, before_each_statement):
    mine(con, "ab×2")
    store(con, "abc×2")
    reader, seen = con.cursor(), []
    query = "SELECT (SELECT count(*) FROM rules_measures), (SELECT count(*) FROM rules_itemsets), rules FROM rules_run"
    before_each_statement(lambda: seen.extend(reader.execute(query).fetchall()))
    mine(con, engine=engine)
    assert list(dict.fromkeys(seen)) == [(2, 3, 2), (12, 7, 12)]


@pytest.mark.parametrize("way", ["path", "cursor", "connection"])
def test_threads_mine_into_different_names(path, way):
    with duckdb.connect(path) as con:
        store(con, "abc×2")
    con = None if way == "path" else duckdb.connect(path)

    def work(number):
        database = path if way == "path" else con.cursor() if way == "cursor" else con
        engine = "apriori" if number % 2 else "fpgrowth"
        return (mine if number % 3 else mine_itemsets)(database, into=f"result{number}", engine=engine)

    with ThreadPoolExecutor(4) as pool:
        assert [len(result) for result in pool.map(work, range(1, 7))] == [12, 12, 7] * 2
    if con:
        con.close()


def test_a_long_making_of_rules_leaves_the_snapshot_with_a_copy(con, monkeypatch):
    monkeypatch.setattr(bounds, "FEW_RULES", 0)
    store_rows(con, [{"basket": key, "item": item, "name": item.upper()} for key in range(2) for item in "abcd"])
    collect = RuleSelector.collect

    def after_a_delete(*arguments):
        con.cursor().execute("DELETE FROM sales")
        return collect(*arguments)

    monkeypatch.setattr(RuleSelector, "collect", after_a_delete)
    assert len(mine(con, labels="name")) == 50
    assert con.execute("SELECT count(*) FROM rules_labels").fetchall() == [(4,)]

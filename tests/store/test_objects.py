"""The stored tables and views, as an analyst meets them in SQL."""

import json
import math
from fractions import Fraction

import duckdb
import oracle
import pytest
from helpers import mine, mine_itemsets, objects, store, store_rows
from hypothesis import given
from strategies import random_sales, seeds

import sqlrules
from sqlrules import SqlRulesError
from sqlrules.mining import steps

RULES = ["rule_id", "antecedent", "consequent", "count", "antecedent_count", "consequent_count"]
RULES += ["support", "confidence", "lift"]
MEASURES = ["leverage", "conviction", "certainty", "added_value", "jaccard", "cosine", "kulczynski", "imbalance"]
MEASURES += ["zhang", "odds_ratio", "phi", "chi_squared"]
RUN = ["format", "version", "finished_at", "source", "options", "baskets", "skipped_rows", "min_count", "engine"]
RUN += ["itemsets", "rules", "seconds", "source_files", "catalogue", "catalogue_lines", "basket_sizes"]
COLUMNS = {
    "rules": RULES,
    "rules_itemsets": ["items", "size", "count", "support"],
    "rules_items": ["rule_id", "side", "item"],
    "rules_labels": ["item", "label"],
    "rules_measures": RULES + MEASURES,
    "rules_run": RUN,
}


@pytest.mark.parametrize("segment", [None, "part"])
def test_the_columns_and_their_comments(con, segment):
    store_rows(con, [{"basket": basket, "item": item, "part": 1} for basket in (1, 2) for item in "ab"])
    mine(con, labels="item", segment=segment)
    for name, columns in COLUMNS.items():
        found = con.execute("SELECT column_name, comment FROM duckdb_columns() WHERE table_name = ?", [name]).fetchall()
        assert [column for column, _ in found] == ["segment"] * bool(segment) + columns
        assert all(comment for _, comment in found)


def test_the_run_table(con):
    mine(con, "ab×3, c", min_support=0.5, engine="apriori")
    (run,) = con.sql("FROM rules_run").to_arrow_table().to_pylist()
    assert json.loads(run.pop("options"))["min_support"] == 0.5
    assert run.pop("seconds") > 0 and run.pop("finished_at").year >= 2025
    assert run.pop("catalogue_lines") == [3, 3, 1]
    assert run.pop("basket_sizes") == [{"lines": 1, "baskets": 1}, {"lines": 2, "baskets": 3}]
    assert list(run.values()) == [2, sqlrules.__version__, "sales", 4, 0, 2, "apriori", 3, 2, [], ["a", "b", "c"]]


def test_itemsets_write_two_tables(con):
    mine_itemsets(con, "ab×2")
    assert objects(con) == ["itemsets", "itemsets_run", "sales"]


def test_rule_ids_never_change(con, engine):
    mine(con, [["bread", "milk", "tea"]] * 2, engine=engine)
    ids = {
        (*left, "->", *right): id
        for left, right, id in con.sql("SELECT antecedent, consequent, rule_id FROM rules").fetchall()
    }
    assert ids["bread", "->", "milk"] == 103125496102458531
    assert ids["milk", "->", "bread"] == 3312799308557693002
    assert ids["tea", "->", "bread", "milk"] == 1010773055499953845


@pytest.mark.parametrize("what", ["key", "rule_id"])
def test_a_collision_is_never_passed_on(con, monkeypatch, what):
    check = steps.check_distinct

    def with_two_bits(session, table, key, name):
        check(session, table, f"{key} & 3" if what in key else key, name)

    monkeypatch.setattr(steps, "check_distinct", with_two_bits)
    with pytest.raises(SqlRulesError, match="same 63-bit id"):
        mine(con, "abc×2")
    assert objects(con) == ["sales"]


def test_lists_are_sorted_by_bytes(con):
    mine(con, [["milk", "Zest", "é", "bread"]] * 2)
    assert con.sql("SELECT count FROM rules WHERE antecedent = ['Zest', 'bread', 'é']").fetchall() == [(2,)]


def ratio(top, bottom):
    return float(top / bottom) if bottom else math.inf if top else None


@given(rng=seeds)
def test_measures_follow_their_definitions(shared_con, rng):
    rows = random_sales(rng, most_items=4)
    store_rows(shared_con, rows)
    mine(shared_con, min_count=1, min_confidence=0, segment="store")
    segments = oracle.segments(rows, {"segment": "store"})
    for rule in shared_con.sql("FROM rules_measures").to_arrow_table().to_pylist():
        total = segments[rule["segment"]].total
        both, left, right = (Fraction(rule[name], total) for name in ("count", "antecedent_count", "consequent_count"))
        confidence, leverage, spread = both / left, both - left * right, left * right * (1 - left) * (1 - right)
        assert {name: rule[name] for name in MEASURES} == pytest.approx(
            {
                "leverage": float(leverage),
                "conviction": ratio(1 - right, 1 - confidence),
                "certainty": ratio(confidence - right, 1 - right),
                "added_value": float(confidence - right),
                "jaccard": ratio(both, left + right - both),
                "cosine": both / math.sqrt(left * right),
                "kulczynski": float(confidence + both / right) / 2,
                "imbalance": ratio(abs(left - right), left + right - both),
                "zhang": ratio(leverage, max(both * (1 - left), left * (right - both))),
                "odds_ratio": ratio(both * (1 - left - right + both), (left - both) * (right - both)),
                "phi": ratio(leverage, math.sqrt(spread)),
                "chi_squared": ratio(total * leverage**2, spread),
            }
        )


@pytest.mark.parametrize("into", ["rules", "analytics.rules"])
def test_views_work_after_the_file_is_renamed_and_attached(path, into):
    with duckdb.connect(path) as con:
        con.execute("CREATE SCHEMA analytics")
        mine(con, "ab×2, c", into=into)
    with duckdb.connect() as con:
        con.execute(f"CREATE TABLE rules (decoy INT); ATTACH '{path.rename(path.with_name('moved.db'))}' AS other")
        assert con.sql(f"SELECT count(*) FROM other.{into}_items JOIN other.sales USING (item)").fetchall() == [(8,)]
        assert con.sql(f"SELECT DISTINCT phi FROM other.{into}_measures").fetchall() == [(1.0,)]
        assert len(sqlrules.load(con, f"other.{into}")) == 2


def test_a_new_run_replaces_every_part_of_the_old(con):
    mine(con, "ab×2", labels="item")
    mine_itemsets(con, into="RULES")
    assert objects(con) == ["RULES", "RULES_run", "sales"]


@pytest.mark.parametrize("theirs", ["TABLE rules", "TABLE Rules_Run", "VIEW rules_items", "TABLE rules_measures"])
def test_a_users_object_is_never_replaced(con, theirs):
    con.execute(f"CREATE {theirs} AS SELECT 'mine' AS x")
    with pytest.raises(SqlRulesError, match="not made by sqlrules"):
        mine(con, "ab×2")
    assert con.sql(f"FROM {theirs.split()[1]}").fetchall() == [("mine",)]
    assert len(objects(con)) == 2


def test_a_table_that_the_user_renamed_or_rebuilt_is_theirs(con):
    mine(con, "ab×2")
    con.execute("ALTER TABLE rules RENAME TO kept; CREATE TABLE rules AS FROM kept")
    for into in ("kept", "rules"):
        with pytest.raises(SqlRulesError, match="not made by sqlrules"):
            mine(con, into=into)


def test_one_result_does_not_replace_part_of_another(con):
    mine(con, "ab×2")
    with pytest.raises(SqlRulesError, match="part of the result 'rules'"):
        mine_itemsets(con, into="rules_itemsets")


@pytest.mark.parametrize(("first", "second"), [("rules", "temp.rules"), ("temp.rules", "rules")])
def test_no_result_shadows_another(con, first, second):
    mine(con, "ab×2", into=first)
    with pytest.raises(SqlRulesError, match="cannot both exist"):
        mine(con, into=second)


def test_a_read_only_connection_takes_temp_results_only(path, engine):
    with duckdb.connect(path) as con:
        store(con, "ab×2")
    with duckdb.connect(path, read_only=True) as con:
        with pytest.raises(SqlRulesError, match=r"read-only.*temp\.rules"):
            mine(con)
        assert mine(con, into="temp.rules", engine=engine).name == "temp.rules"
        assert con.sql("SELECT count(*) FROM rules_measures").fetchall() == [(2,)]


def test_a_users_index_survives_a_new_run_and_their_column_stops_one(con):
    mine(con, "ab×2")
    con.execute("CREATE UNIQUE INDEX by_id ON rules (rule_id)")
    assert len(mine(con, "abc×2")) == 12
    assert con.sql("SELECT index_name, table_name FROM duckdb_indexes()").fetchall() == [("by_id", "rules")]
    con.execute("DROP INDEX by_id; ALTER TABLE rules ADD COLUMN remark TEXT DEFAULT 'keep'")
    with pytest.raises(SqlRulesError, match="would lose your column 'remark'"):
        mine(con)
    assert con.sql("SELECT DISTINCT remark FROM rules").fetchall() == [("keep",)]

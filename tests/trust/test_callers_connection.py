"""On a caller's connection: their settings change no answer, and nothing of ours is left."""

import datetime
import decimal
import random
import uuid

import duckdb
import pytest
from helpers import mine, objects, store, store_rows

import sqlrules

OPTIONS = [
    {"segment": "store", "non_redundant": True, "labels": "family", "top": 30, "rank_by": "leverage"},
    {"weight": "times", "levels": "family", "max_p": 0.9, "adjust": False, "max_basket_size": 4},
    {"basket": ["store", "basket"], "across": "family", "containing": ["b"], "min_lift": 0.5},
]
SETTINGS = [
    "integer_division = true",
    "default_order = 'DESC'",
    "default_null_order = 'NULLS FIRST'",
    "default_collation = 'nocase.noaccent'",
    "preserve_insertion_order = false",
    "ieee_floating_point_ops = false",
    "arrow_large_buffer_size = true",
    "search_path = 'elsewhere,main'",
]


def everything(result):
    return [result.to_arrow(part).to_pylist() for part in ("measures", "itemsets", "items")], result.notes


def test_settings_change_no_answer_and_are_kept(con, engine):
    rng = random.Random(5)
    choices = {
        "basket": "xXyYzZ",
        "item": "aAbBeé",
        "store": ["n", "N", None],
        "family": [*"fFgG", *[None] * 20],
        "times": [2],
    }
    store_rows(con, [{name: rng.choice(values) for name, values in choices.items()} for _ in range(45)])
    expected = [everything(mine(con, min_count=1, engine=engine, **options)) for options in OPTIONS]
    assert all(parts[0] for parts, _ in expected)
    con.execute("CREATE SCHEMA elsewhere")
    for added in (SETTINGS, ["threads = 1"]):  # one thread would hide a reliance on the order of rows
        con.execute("; ".join(f"SET {setting}" for setting in added))
        before = con.sql("SELECT name, value FROM duckdb_settings() ORDER BY ALL").fetchall()
        assert [everything(mine(con, min_count=1, engine=engine, **options)) for options in OPTIONS] == expected
        assert con.sql("SELECT name, value FROM duckdb_settings() ORDER BY ALL").fetchall() == before


def test_a_columns_collation_merges_nothing(con, engine):
    con.execute("CREATE TABLE sales (basket TEXT COLLATE NOCASE, item TEXT COLLATE NOCASE)")
    con.execute("INSERT INTO sales VALUES ('x', 'a'), ('x', 'A'), ('X', 'a'), ('X', 'A')")
    result = mine(con, engine=engine)
    assert (result.baskets, len(result)) == (2, 2)
    assert con.sql("SELECT count(*) FROM rules_items JOIN sales USING (item)").fetchall() == [(16,)]


def test_the_time_zone_changes_no_rule_id(con):
    con.execute("CREATE TABLE sales AS SELECT b AS basket, to_timestamp(i) AS item FROM range(2) x(b), range(2) y(i)")
    before = mine(con).to_arrow()["rule_id"]
    con.execute("SET TimeZone = 'Asia/Tokyo'")
    assert mine(con).to_arrow()["rule_id"] == before


def test_temp_tables_with_our_names_change_no_answer(con, path, engine):
    store(con, "ab×2, c")
    names = ["rules", "rules_run", "rules_itemsets", "rules_items", "rules_measures", "items", "lines", "segments"]
    for name in names:
        con.execute(f"CREATE TEMP TABLE {name} AS SELECT 'theirs' AS x")
    assert mine(con, engine=engine).filter("phi > 0").to_arrow("items").num_rows == 4
    assert all(con.sql(f"FROM temp.{name}").fetchall() == [("theirs",)] for name in names)
    assert con.cursor().sql("SELECT count(*) FROM rules_measures").fetchall() == [(2,)]


def test_nothing_is_left_behind(con, engine):
    mine(con, "abc×2, d", engine=engine, max_p=1, non_redundant=True, exclude="d")
    assert objects(con) == ["rules", "rules_items", "rules_itemsets", "rules_measures", "rules_run", "sales"]
    con.execute("BEGIN; ROLLBACK")


@pytest.mark.parametrize(("ending", "remaining"), [("COMMIT", 6), ("ROLLBACK", 0)])
def test_an_open_transaction_is_joined_and_left_open(con, engine, ending, remaining):
    con.execute("BEGIN")
    assert len(mine(con, "ab×2", engine=engine)) == 2
    assert objects(con.cursor()) == []
    con.execute(ending)
    assert len(objects(con)) == remaining


NAMES = ["a b", "a.b", 'say "hi"', "it's", "select", "😀", "x; DROP TABLE sales; --", "$item", "item", "?"]


@pytest.mark.parametrize("name", NAMES)
def test_names_stay_text(con, name):
    def quoted(text):
        return '"' + text.replace('"', '""') + '"'

    con.execute(f"CREATE SCHEMA {quoted(name)}")
    table = f"{quoted(name)}.{quoted(name)}"
    con.execute(f"CREATE TABLE {table} ({quoted(name + '!')} INT, {quoted(name)} TEXT, weight TEXT)")
    con.executemany(
        f"INSERT INTO {table} VALUES (?, ?, 'w')", [(basket, item) for basket in (1, 2) for item in (name, "z")]
    )
    into = quoted(name + " rules")
    sqlrules.mine(con, table, basket=name + "!", item=name, labels=name, consequent=name, into=into, engine="apriori")
    assert sqlrules.load(con, into).to_arrow()["consequent"].to_pylist() == [[name]]
    con.execute(f"CREATE TABLE main.{quoted(name)} AS FROM {table}")
    assert len(sqlrules.mine(con, name, basket=name + "!", item=name, engine="fpgrowth")) == 2


TYPES = {
    **{kind: [1, 127] for kind in ("TINYINT", "SMALLINT", "INTEGER", "UTINYINT", "USMALLINT", "UINTEGER")},
    "BIGINT": [-(2**63), 2**63 - 1],
    "UBIGINT": [2**64 - 2, 2**64 - 1],
    "HUGEINT": [2**100, 2**100 + 1],
    "DECIMAL(9,2)": [decimal.Decimal("1.50"), decimal.Decimal("10.25")],
    "DOUBLE": [0.1, 1e300],
    "DATE": [datetime.date(1999, 12, 31), datetime.date(2026, 1, 2)],
    "TIMESTAMP": [datetime.datetime(2026, 1, 2, 3), datetime.datetime(2026, 1, 2, 4)],
    "UUID": [uuid.UUID(int=1), uuid.UUID(int=2**127 + 5)],
    "BOOLEAN": [False, True],
    "ENUM('z', 'a')": ["a", "z"],
}


@pytest.mark.parametrize(("kind", "values"), TYPES.items())
def test_every_ordinary_type_works_as_item_basket_and_segment(con, kind, values):
    con.execute(f"CREATE TABLE sales (basket {kind}, item {kind}, part {kind})")
    con.executemany("INSERT INTO sales VALUES (?, ?, ?)", [(b, i, values[0]) for b in values for i in values[::-1]])
    assert len(mine(con, engine="fpgrowth")) == 2  # without segments, a basket's key may reach the engine as it is
    result = mine(con, segment="part", consequent=[values[1]], engine="apriori")
    stored = "VARCHAR" if "ENUM" in kind else kind
    found = con.sql("SELECT segment, items, typeof(items) FROM rules_itemsets WHERE size = 2").fetchall()
    assert found == [(values[0], values, f"{stored}[]")]
    assert "1 rule," in str(result) and len(result.to_pandas()) == len(result.to_polars()) == 1


def test_a_python_variable_is_no_table(con):
    with pytest.raises(sqlrules.SqlRulesError, match="no table or view 'query'"):
        sqlrules.mine(con, "query", basket="basket", item="item")


def test_a_source_in_another_attached_file(con, tmp_path):
    with duckdb.connect(tmp_path / "till.db") as till:
        store(till, "ab×2")
    con.execute(f"ATTACH '{tmp_path / 'till.db'}' (READ_ONLY)")
    assert len(sqlrules.mine(con, "TILL.Sales", basket="basket", item="item")) == 2


def test_a_nested_schema_is_never_taken_for_another(con):
    store(con, "ab×2")
    con.execute("CREATE SCHEMA eu; CREATE SCHEMA eu.till; CREATE TABLE eu.till.sales AS FROM sales LIMIT 2")
    assert sqlrules.mine(con, "FROM eu.till.sales", basket="basket", item="item").baskets == 1
    with pytest.raises(sqlrules.SqlRulesError, match="no table or view"):
        sqlrules.mine(con, "till.sales", basket="basket", item="item")
    con.execute("USE eu.till")
    with pytest.raises(sqlrules.SqlRulesError, match="schema inside a schema"):
        mine(con)


def test_shards_read_arrow_list_views(con, monkeypatch):
    monkeypatch.setattr("sqlrules.itemsets.limits._MOST_NODES", 6)
    con.execute("SET arrow_output_version = '1.4'; SET arrow_output_list_view = true")
    assert len(mine(con, "abc×2, d", engine="fpgrowth")) == 12


def test_bytes_can_be_named_as_items(con):
    assert mine(con, [[b"x", b"\xff"]] * 2, consequent=[b"\xff"]).recommend([b"x"])["item"].to_pylist() == [b"\xff"]


def test_an_integer_too_large_for_arrow_is_never_wrapped_around(con):
    con.execute(f"CREATE TABLE sales AS FROM range(2) x(basket), unnest(['1', '{2**128 - 1}']::UHUGEINT[]) y(item)")
    with pytest.raises(sqlrules.SqlRulesError, match="DECIMAL"):
        mine(con).to_arrow()

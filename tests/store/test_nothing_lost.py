"""What a user adds to a result, and what a backup takes away, costs nobody anything."""

import logging
from pathlib import Path

import duckdb
import pytest
from helpers import mine, mine_itemsets, objects, store, store_rows

import sqlrules
from sqlrules import SqlRulesError
from sqlrules.store.upkeep import drop_result

SALES = "ab×2, a, c"
FORMAT_1 = (Path(__file__).parent / "format_1.sql").read_text(encoding="utf-8")


@pytest.fixture(params=[1, 2], ids=["format 1", "format 2"])
def mined(request, con):
    if request.param == 1:
        con.execute(FORMAT_1)
    else:
        mine(con, SALES, labels="item")
    return con


def refusal(caplog, call):
    """The message of a refusal, which must come before the source is read."""
    with caplog.at_level(logging.DEBUG, "sqlrules"), pytest.raises(SqlRulesError) as error:
        caplog.clear()
        call()
    assert '"sales"' not in caplog.text
    return str(error.value)


def restored(con, folder):
    con.execute(f"EXPORT DATABASE '{folder / 'backup'}'")
    return duckdb.connect(folder / "restored.duckdb").execute(f"IMPORT DATABASE '{folder / 'backup'}'")


@pytest.mark.parametrize(
    ("table", "column"),
    [*(("rules", name) for name in ("label", "segment", "source", "size", "p_value")), ("rules_itemsets", "lift")],
)
def test_a_users_column_stops_a_run_whatever_its_name(mined, caplog, table, column):
    mined.execute(f"ALTER TABLE {table} ADD COLUMN {column} TEXT DEFAULT 'keep'")
    assert f"would lose your column {column!r}" in refusal(caplog, lambda: mine(mined))
    assert mined.sql(f"SELECT DISTINCT {column} FROM {table}").fetchall() == [("keep",)]
    assert len(sqlrules.load(mined).evaluate()) == 2


def test_a_primary_key_and_a_comment_are_kept(con):
    mine(con, SALES)
    con.execute("ALTER TABLE rules ADD PRIMARY KEY (rule_id); COMMENT ON TABLE rules IS 'For the spring campaign'")
    assert len(sqlrules.load(con)) == 2
    assert len(mine(con, "abc×2")) == 12
    kept = "SELECT has_primary_key, comment FROM duckdb_tables() WHERE table_name = 'rules'"
    assert con.sql(kept).fetchall() == [(True, "For the spring campaign")]


@pytest.mark.parametrize(
    ("addition", "message"),
    [
        (
            "ALTER TABLE rules ADD PRIMARY KEY (rule_id); CREATE TABLE notes (id BIGINT REFERENCES rules (rule_id))",
            "Make 'notes' again without the foreign key",
        ),
        ("ALTER TABLE rules ALTER lift SET NOT NULL", "NOT NULL on 'lift'"),
        ("CREATE INDEX by_p ON rules (p_value)", "index 'by_p'"),
        ("ALTER TABLE rules ADD PRIMARY KEY (rule_id, p_value)", "primary key"),
        ("SET enable_view_dependencies = true; CREATE VIEW best AS FROM rules_measures", "view 'best'"),
    ],
)
def test_what_cannot_be_kept_is_refused_before_the_mining(con, caplog, addition, message):
    mine(con, SALES, max_p=1, adjust=False)
    con.execute(addition)
    assert message in refusal(caplog, lambda: mine(con))


def test_additions_to_applied_rules_fare_as_those_to_rules(con, caplog):
    result = mine(con, SALES)
    result.recommend_all(into="offers")
    con.execute("ALTER TABLE offers ADD COLUMN sent DATE")
    assert "column 'sent'" in refusal(caplog, lambda: result.recommend_all(into="offers"))
    con.execute("ALTER TABLE offers DROP COLUMN sent; CREATE INDEX by_basket ON offers (basket)")
    result.recommend_all(into="offers")
    assert con.sql("SELECT index_name, table_name FROM duckdb_indexes()").fetchall() == [("by_basket", "offers")]


def test_view_dependencies_stop_neither_a_run_nor_a_drop(con):
    con.execute("SET enable_view_dependencies = true")
    mine(con, SALES, ignore_case=True, max_basket_size=5)
    assert len(mine(con).filter("lift > 1").evaluate()) == 2
    drop_result(con, "rules")
    assert objects(con) == ["sales"]


@pytest.mark.parametrize("mine_again", [False, True])
def test_a_restored_backup_is_loaded_mined_again_and_dropped(mined, tmp_path, mine_again):
    before = sqlrules.load(mined).to_arrow("measures")
    with restored(mined, tmp_path) as con:
        assert sqlrules.load(con).to_arrow("measures") == before
        assert "_labels" in sqlrules.load(con).export(tmp_path / "rules.csv").read_text()
        if mine_again:
            assert len(mine(con)) == 2
        drop_result(con, "rules")
        assert objects(con) == ["sales"]
        assert con.sql("FROM duckdb_functions() WHERE function_name LIKE 'sqlrules%'").fetchall() == []


def test_other_kinds_survive_a_backup(con, tmp_path):
    mine(con, SALES).recommend_all(into="offers")
    mine_itemsets(con, into="it's")
    with restored(con, tmp_path) as copy:
        sqlrules.load(copy).recommend_all(into="offers")
        assert len(sqlrules.load(copy, "it's")) == len(mine_itemsets(copy, into="it's")) == 3


def test_a_table_rebuilt_after_a_restore_is_the_users(mined, tmp_path):
    with restored(mined, tmp_path) as con:
        con.execute("CREATE OR REPLACE TABLE rules AS FROM rules LIMIT 1")
        with pytest.raises(SqlRulesError, match="not made by sqlrules"):
            mine(con)


def test_a_copy_of_a_whole_result_is_the_users(con):
    mine_itemsets(con, SALES)
    con.execute("CREATE TABLE kept AS FROM itemsets; CREATE TABLE kept_run AS FROM itemsets_run")
    with pytest.raises(SqlRulesError, match="not made by sqlrules"):
        mine_itemsets(con, into="kept")


def test_a_run_replaces_an_older_macro_but_not_a_newer_one(con, monkeypatch):
    def last_parameter():
        return con.sql("SELECT parameters[-1] FROM duckdb_functions() WHERE function_name LIKE 'sqlrules%'").fetchall()

    con.execute(FORMAT_1)
    mine(con)
    assert last_parameter() == [("sqlrules_revision_3",)]
    con.execute("CREATE OR REPLACE MACRO sqlrules_recommend(a, sqlrules_revision_99 := NULL) AS TABLE SELECT a")
    mine(con)
    assert last_parameter() == [("sqlrules_revision_99",)]


def test_a_newer_releases_result_is_not_replaced(con, monkeypatch):
    with monkeypatch.context() as newer:
        newer.setattr("sqlrules.store.publish.FORMAT", 3)
        with pytest.raises(SqlRulesError, match="Upgrade sqlrules"):
            mine(con, SALES)
    with pytest.raises(SqlRulesError, match="Upgrade sqlrules"):
        mine(con)
    assert con.sql("SELECT format FROM rules_run").fetchall() == [(3,)]


def test_a_blanked_source_is_no_crash(con, tmp_path):
    result = mine(con, SALES)
    con.execute("UPDATE rules_run SET source = NULL, source_files = NULL")
    for _ in range(2):
        assert "not recorded" in result.report(tmp_path / "rules.html").read_text(encoding="utf-8")
    with pytest.raises(SqlRulesError, match="Pass it as source"):
        result.evaluate()


def test_applied_rules_export_with_the_users_text_as_text(con, tmp_path):
    store_rows(con, [{"basket": key, "item": item, "shop": "=1+1"} for key in "xy" for item in "ab"])
    mine(con).evaluate(by="shop", amount="2", into="recount")
    con.execute("ALTER TABLE recount ADD COLUMN remark TEXT DEFAULT '@SUM(A1)'")
    recount = sqlrules.load(con, "recount")
    assert (recount.kind, len(recount.filter("count = 2"))) == ("evaluation", 2)
    assert str(recount).startswith("recount: 2 rows of evaluation")
    row = recount.export(tmp_path / "recount.csv").read_text().splitlines()[1]
    assert row.startswith('"""=1+1"""') and row.endswith('"""@SUM(A1)"""')
    for name in ("a.xlsx", "a.parquet", "a.jsonl"):
        assert recount.export(tmp_path / name).stat().st_size
    with pytest.raises(SqlRulesError, match="holds evaluation only"):
        recount.recommend(["a"])


def test_a_filter_narrows_the_itemsets_too(con):
    rows = [(email, key, item) for email in ("ann", "Ann") for key in (1, 2) for item in ("a", "b", email)]
    store_rows(con, [dict(zip(("email", "basket", "item"), row, strict=True)) for row in rows])
    con.execute("SET default_collation = 'nocase'")
    kept = mine(con, segment="email").filter("encode(segment) = 'ann' AND antecedent || consequent = ['a', 'b']")
    found = kept.to_arrow("itemsets").select(["segment", "items"]).to_pylist()
    assert found == [{"segment": "ann", "items": items} for items in (["a"], ["b"], ["a", "b"])]


def test_a_filter_may_read_a_table_that_has_a_steps_name(con):
    store(con, SALES)
    con.execute("CREATE TABLE measures AS SELECT 1.0 AS wanted")
    assert len(mine(con).filter("confidence IN (SELECT wanted FROM measures)").to_arrow("measures")) == 1


@pytest.mark.parametrize(
    ("kind", "texts"),
    [
        ("BIGNUM", ["1", "9" * 50]),
        ("BIT", ["01", "1"]),
        ("TIMETZ", ["10:00:00+01", "10:00:00+02"]),
        ("INTERVAL", ["1 month", "2 days"]),
        ("DATE", ["2024-01-31", "infinity"]),
        ("TIMESTAMP", ["-infinity", "infinity"]),
        ("DATE", ["0044-03-15 (BC)", "2024-01-31"]),
    ],
)
def test_values_that_a_frame_cannot_hold_become_text(con, kind, texts):
    values = f"unnest({texts}::VARCHAR[]::{kind}[])"
    con.execute(f"CREATE TABLE sales AS FROM range(2) x(basket), {values} y(item), {values} z(part)")
    result = mine(con, segment="part")
    for frame in (result.to_pandas("items"), result.to_polars("items")):
        assert set(frame["item"]) == set(frame["segment"]) == set(texts)
    assert {side[0] for side in result.to_pandas()["antecedent"]} == set(texts)
    assert set().union(*result.to_mlxtend()["antecedents"]) == set(texts)

"""What was stored stays readable: by later releases of sqlrules, and by earlier releases of DuckDB."""

import os
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest
from helpers import mine

import sqlrules
from sqlrules import SqlRulesError

OLD_DUCKDB = Path(sys.prefix) / "duckdb1"  # `make test` installs it


def restore(con, version):
    con.execute((Path(__file__).parent / f"format_{version}.sql").read_text(encoding="utf-8"))
    return con


@pytest.fixture(params=[1, 2])
def stored(request, con):
    return restore(con, request.param)


def test_each_format_serves_every_method(stored, tmp_path):
    result = sqlrules.load(stored)
    assert (len(result), result.baskets, len(result.filter("confidence = 1"))) == (2, 4, 1)
    assert "Clearest first" in str(result)  # format 1's rank_by, "lift", was not given
    assert "Jam" in str(result) and "Jam" in result._repr_html_()
    assert [len(result.to_arrow(part)) for part in ("rules", "itemsets", "items", "measures")] == [2, 4, 4, 2]
    assert len(result.to_pandas()) == len(result.to_polars()) == len(result.to_mlxtend()) == 2
    assert result.recommend(["jam"])["item"].to_pylist() == ["bread"]
    assert result.recommend_all().select(["basket", "item"]).to_pylist() == [{"basket": 3, "item": "jam"}]
    assert sorted(result.matches()["complete"].to_pylist()) == [False, True, True, True, True]
    assert result.revenue("price")["amount"].to_pylist() == [10]
    assert result.compare("basket < 3", "basket > 1")["change"].to_pylist() == ["same", "same"]
    assert sorted(result.evaluate(amount="price")["consequent_amount"].to_pylist()) == [4, 6]
    for name in ("rules.csv", "rules.parquet", "rules.jsonl", "rules.xlsx"):
        assert result.export(tmp_path / name).stat().st_size
    assert "Jam" in result.report(tmp_path / "rules.html", amount="price").read_text(encoding="utf-8")
    assert stored.sql("SELECT item FROM sqlrules_recommend('rules', ['jam'], 5)").fetchall() == [("bread",)]


def test_format_2_holds_themes_and_applied_rules(con):
    restore(con, 2)
    assert sqlrules.load(con, "themes").to_arrow("items")["item"].to_pylist() == ["bread", "jam"]
    assert len(sqlrules.load(con, "recount")) == 2


def test_todays_run_replaces_each_format_with_the_same_rules(stored):
    earlier = sqlrules.load(stored).to_arrow("measures").drop_columns(["antecedent_labels", "consequent_labels"])
    assert mine(stored, min_count=1).to_arrow("measures") == earlier


def test_a_newer_format_is_refused(stored):
    stored.execute("UPDATE rules_run SET format = 3; ALTER TABLE rules_run DROP COLUMN engine")
    with pytest.raises(SqlRulesError, match=r"format 3, from a newer release.*Upgrade sqlrules"):
        sqlrules.load(stored)


@pytest.mark.skipif(not OLD_DUCKDB.is_dir(), reason="DuckDB 1.5 is not installed beside the tests")
@pytest.mark.slow
def test_a_file_of_duckdb_1_5_still_opens_there(path):
    def in_old_duckdb(query):
        program = (
            f"import duckdb as d; print(d.__version__[:3], d.connect({str(path)!r}).execute({query!r}).fetchall())"
        )
        settings = os.environ | {"PYTHONPATH": str(OLD_DUCKDB)}
        return subprocess.check_output([sys.executable, "-c", program], env=settings, text=True).strip()

    in_old_duckdb("CREATE TABLE sales AS SELECT b AS basket, 'i' || i AS item FROM range(2) x(b), range(11) y(i)")
    with duckdb.connect(path) as con:
        mine(con, labels="item").evaluate(into="recount")
    names = "rules", "rules_itemsets", "rules_items", "rules_measures", "rules_labels", "rules_run", "recount"
    counts = [f"(SELECT count(t) FROM {name} t)" for name in (*names, "sqlrules_recommend('rules', ['i0'], 5)")]
    assert in_old_duckdb(f"SELECT {', '.join(counts)}") == "1.5 [(173052, 2047, 1276550, 173052, 11, 1, 173052, 5)]"

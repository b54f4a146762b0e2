import logging
import subprocess
import sys

import duckdb
from helpers import mine, store

DENSE = "SELECT b AS basket, i AS item FROM range(40000) x(b), range(300) y(i) WHERE hash(b, i) % 5 = 0"


def test_a_small_job_stays_in_sql_and_imports_nothing_heavy(path):
    with duckdb.connect(path) as con:
        store(con, "abc×3, ab, cd×2")
    program = f"""
import sys, sqlrules
result = sqlrules.mine({str(path)!r}, "sales", basket="basket", item="item")
str(result)
print(result.engine, sorted({{"numba", "numpy", "pandas", "pyarrow", "pyspark"}} & set(sys.modules)))"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "apriori []\n"


def test_a_heavy_job_falls_back_and_says_why(con, caplog):
    import sqlrules.itemsets.fpgrowth.engine  # noqa: F401  (so that the choice does not depend on earlier tests)

    con.execute(f"CREATE TABLE sales AS {DENSE}")
    with caplog.at_level(logging.INFO, logger="sqlrules"):
        assert mine(con, min_support=0.1).engine == "fpgrowth"
    assert "Engine: fpgrowth, as " in caplog.text
    assert con.execute("SELECT engine FROM rules_run").fetchall() == [("fpgrowth",)]


def test_a_few_lines_with_many_itemsets_fall_back_after_starting_in_sql(con, caplog):
    store(con, [[item for item in range(20) if item != basket] for basket in range(20)])
    with caplog.at_level(logging.INFO, logger="sqlrules"):
        assert mine(con, min_count=11, min_confidence=1).engine == "fpgrowth"
    assert "candidates" in caplog.text


def test_apriori_reads_no_basket_into_python(con, monkeypatch):
    from sqlrules.db.session import Session

    for way_out in ("stream", "arrow"):
        monkeypatch.delattr(Session, way_out)
    assert len(mine(con, "abc×3, ab, cd×2", engine="apriori")) == 13

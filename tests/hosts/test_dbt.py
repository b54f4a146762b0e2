"""The manual's models and the example project, in real dbt."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest

import sqlrules
from sqlrules.macros import install

ROOT = Path(__file__).parents[2]
DBT_PYTHON = Path(sys.prefix) / "dbt" / "bin" / "python"  # `make .venv/dbt` installs it
PROJECT = {
    "dbt_project.yml": "{name: shop, profile: shop, flags: {send_anonymous_usage_stats: false}}",
    "profiles.yml": "shop: {target: dev, outputs: {dev: {type: duckdb, path: shop.duckdb, threads: 1}}}",
    "models/sales.sql": "FROM range({{ var('orders') }}) o(order_id), (VALUES ('gin'), ('tonic')) p(product)"
    " UNION ALL SELECT -1, 'milk'",
    "models/seen.sql": "{{ config(materialized='table') }} SELECT count FROM {{ ref('rules') }}",
}
THREE_RUNS = """
from dbt.cli.main import dbtRunner
for orders in (2, 3, 4):
    assert dbtRunner().invoke(["run", "--vars", f"orders: {orders}"]).success
"""
ONE_RUN = "from dbt.cli.main import dbtRunner; assert dbtRunner().invoke(['run']).success"

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not DBT_PYTHON.exists(), reason="dbt is not installed")]


def run_dbt(program, project):
    settings = {**os.environ, "PYTHONPATH": str(ROOT), "DO_NOT_TRACK": "1", "DBT_PROFILES_DIR": str(project)}
    run = subprocess.run([DBT_PYTHON, "-c", program], cwd=project, env=settings, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr


def test_the_manuals_models_run_again_and_again(tmp_path):
    page = (ROOT / "docs" / "notebooks-and-dbt.md").read_text(encoding="utf-8")
    models = dict(re.findall(r"```py\n# (\S+)\n(.*?)```", page, re.DOTALL))
    (tmp_path / "models").mkdir()
    for name, text in {**PROJECT, **models}.items():
        (tmp_path / name).write_text(text)
    run_dbt(THREE_RUNS, tmp_path)
    with duckdb.connect(tmp_path / "shop.duckdb") as con:
        for table in ("rules", "seen", "strong_rules", "basket_rules"):
            assert con.execute(f"SELECT count FROM {table}").fetchall() == [(4,), (4,)]
        assert sqlrules.load(con, "basket_rules").evaluate("sales")["count"].to_pylist() == [4, 4]


def test_the_example_project_mines_in_a_sql_model_and_joins_the_rules_with_sales(tmp_path):
    project = shutil.copytree(ROOT / "examples" / "dbt", tmp_path / "dbt")
    subprocess.run([sys.executable, ROOT / "examples" / "make_shop.py", shop := project / "shop.duckdb"], check=True)
    install(shop)
    run_dbt(ONE_RUN, project)
    with duckdb.connect(shop) as con:
        result = sqlrules.mine(con, "FROM sales WHERE quantity > 0", basket="order_id", item="product", min_lift=2)
        assert con.sql("FROM basket_rules ORDER BY rule_id").fetchall() == con.sql("FROM rules ORDER BY 1").fetchall()
        expected = [
            (rule["rule_id"], rule["count"], pytest.approx(rule["antecedent_amount"] + rule["consequent_amount"]))
            for rule in result.evaluate(amount="quantity * price").to_pylist()
        ]
        found = con.sql("SELECT rule_id, orders, revenue::DOUBLE FROM rule_revenue").fetchall()
        assert sorted(found) == sorted(expected) != []

"""The manual's models, in a real dbt project."""

import os
import re
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest

import sqlrules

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


@pytest.mark.slow
@pytest.mark.skipif(not DBT_PYTHON.exists(), reason="dbt is not installed")
def test_the_manuals_models_run_again_and_again(tmp_path):
    page = (ROOT / "docs" / "notebooks-and-dbt.md").read_text(encoding="utf-8")
    models = dict(re.findall(r"```py\n# (\S+)\n(.*?)```", page, re.DOTALL))
    (tmp_path / "models").mkdir()
    for name, text in {**PROJECT, **models}.items():
        (tmp_path / name).write_text(text)
    settings = {**os.environ, "PYTHONPATH": str(ROOT), "DO_NOT_TRACK": "1", "DBT_PROFILES_DIR": str(tmp_path)}
    run = subprocess.run([DBT_PYTHON, "-c", THREE_RUNS], cwd=tmp_path, env=settings, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    with duckdb.connect(tmp_path / "shop.duckdb") as con:
        for table in ("rules", "seen", "strong_rules", "basket_rules"):
            assert con.execute(f"SELECT count FROM {table}").fetchall() == [(4,), (4,)]
        assert sqlrules.load(con, "basket_rules").evaluate("sales")["count"].to_pylist() == [4, 4]

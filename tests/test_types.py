"""The manual's Python passes mypy and pyright, and mistakes do not. Both see the installed wheel, as a user's do."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]

# A checker must find an error on each line that ends in "wrong", and on no other.
CALLS = """
from typing import Any, assert_type

import sqlrules

rules = sqlrules.mine("shop.duckdb", "sales", min_support=0.1, delimiter=";")
assert_type(rules, sqlrules.Result)
assert_type(rules.evaluate(into="x"), None)
assert_type(rules.backtest(into="x"), None)
assert_type(rules.recommender(), sqlrules.Recommender)
offer = rules.recommender().recommend(["gin"])[0]
assert_type(offer, sqlrules.Offer)
assert_type((offer.rank, offer.lift, offer.rule_id, offer.label), tuple[int, float | None, int | None, str | None])
assert_type(offer._asdict(), dict[str, Any])

sqlrules.mine("shop.duckdb", "sales", min_suport=0.1)  # wrong
sqlrules.mine("shop.duckdb", "sales", delimiter=3)  # wrong
sqlrules.mine("shop.duckdb", "sales", shape="long")  # wrong
sqlrules.themes("shop.duckdb", "sales", min_confidence=0.1)  # wrong
sqlrules.mien("shop.duckdb", "sales")  # wrong
rules.evaluate(into="x").to_pylist()  # wrong
rules.matches(by="store")  # wrong
rules.recommender().recommend(["gin"], rank_by="luck")  # wrong
offer.confidense  # wrong
offer.rank = 1  # wrong
"""

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("types")]


def python_of(page):
    """Blank all but a page's Python blocks, so that an error has the page's line number."""
    parts = re.split(r"(?<=^```python\n)(.*?)(?=^```$)", page.read_text(encoding="utf-8"), flags=re.M | re.S)
    return "".join(part if place % 2 else "\n" * part.count("\n") for place, part in enumerate(parts))


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    target = tmp_path_factory.mktemp("installed")
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-build-isolation", "--no-compile"]
    subprocess.run([*pip, "--no-index", "--target", target, ROOT], check=True, capture_output=True)
    return target


@pytest.mark.parametrize(
    "checker", [["mypy", "--check-untyped-defs"], ["pyright", "--pythonpath", sys.executable]], ids=["mypy", "pyright"]
)
def test_a_checker_passes_the_manual_and_finds_each_mistake(checker, installed, tmp_path):
    for page in PAGES:
        (tmp_path / f"{page.stem.replace('-', '_')}_md.py").write_text(python_of(page), encoding="utf-8")
    assert "sqlrules.mine(" in (tmp_path / "README_md.py").read_text(encoding="utf-8")
    for example in (ROOT / "examples").glob("*.py"):
        shutil.copy(example, tmp_path)
    (tmp_path / "calls.py").write_text(CALLS, encoding="utf-8")

    # The second setting stops pyright from asking the internet for a newer release.
    settings = os.environ | {"PYTHONPATH": str(installed), "PYRIGHT_PYTHON_IGNORE_WARNINGS": "1"}
    command = [sys.executable, "-m", *checker, "."]
    run = subprocess.run(command, cwd=tmp_path, env=settings, capture_output=True, encoding="utf-8")
    errors = set(re.findall(r"(\w+\.py):(\d+)(?::|:\d+ -) error:", run.stdout))
    wrong = {("calls.py", str(number)) for number, line in enumerate(CALLS.split("\n"), 1) if line.endswith("wrong")}
    assert errors == wrong, run.stdout + run.stderr

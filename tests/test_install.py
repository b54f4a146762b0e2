"""The built package works outside the checkout, even where nothing may be written beside it."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PROGRAM = """
import sqlrules
source = "FROM range(2) x(basket), range(3) y(item)"
engines = "apriori", "fpgrowth"
found = [len(sqlrules.mine(":memory:", source, basket="basket", item="item", engine=each)) for each in engines]
print(sqlrules.__file__, *found)"""


@pytest.mark.slow
def test_a_wheel_mines_on_both_engines_with_no_place_for_numbas_cache(tmp_path):
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-build-isolation", "--no-compile"]
    subprocess.run([*pip, "--no-index", "--target", tmp_path, ROOT], check=True, capture_output=True)
    # A file where each cache folder would go stops even the root user.
    for blocked in ("sqlrules/compiled/__pycache__", "home"):
        (tmp_path / blocked).touch()
    settings = {"PATH": os.environ["PATH"], "HOME": str(tmp_path / "home"), "PYTHONPATH": str(tmp_path)}
    output = subprocess.check_output([sys.executable, "-c", PROGRAM], cwd=tmp_path, env=settings, text=True)
    assert output.split() == [str(tmp_path / "sqlrules" / "__init__.py"), "12", "12"]

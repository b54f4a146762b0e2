"""Every example in the manual runs, page by page, on the example shop, and prints what an `output` block shows."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest
from click.testing import CliRunner

from sqlrules.cli import main

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page):
    return re.findall(
        r"^```(python|output|sql|sh)\n(.*?)^```$", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL
    )


def without_times(printed):
    return re.sub(r" \(.*\d s\)$", "", printed, flags=re.MULTILINE)


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    path = tmp_path_factory.mktemp("docs") / "shop.duckdb"
    subprocess.run([sys.executable, ROOT / "examples" / "make_shop.py", path], check=True)
    return path


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
@pytest.mark.slow
def test_examples_run(page, shop, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(shutil.copytree(shop.parent, tmp_path, dirs_exist_ok=True))
    names = {}
    for language, code in examples(page):
        printed = capsys.readouterr().out
        if language == "python":
            exec(code, names)
        elif language == "output":
            assert without_times(printed) == without_times(code)
        elif language == "sql":
            with duckdb.connect("shop.duckdb") as con:
                assert all(con.execute(statement).description for statement in con.extract_statements(code))
        else:
            for line in re.findall(r"^sqlrules (.*)", code.replace("\\\n", ""), re.MULTILINE):
                run = CliRunner().invoke(main, shlex.split(line, comments=True), catch_exceptions=False)
                assert run.exit_code == 0, run.stderr
                print(run.stdout, end="")


@pytest.mark.parametrize("page", [*PAGES, ROOT / "benchmarks" / "README.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]

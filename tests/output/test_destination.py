"""Where exports and reports may go, and what a failure leaves behind."""

import signal
import sys
from contextlib import contextmanager
from pathlib import Path

import duckdb
import pytest
from helpers import mine

import sqlrules
from sqlrules import SqlRulesError


@pytest.fixture
def result(con):
    return mine(con, "abcdefg×2")


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "out").mkdir()
    return tmp_path / "out"


def write(result, path):
    return result.report(path) if path.suffix == ".html" else result.export(path)


@contextmanager
def full_disk():
    resource = pytest.importorskip("resource")
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


@pytest.mark.parametrize("name", ["a.csv", "a.parquet", "a.jsonl", "a.xlsx", "a.html"])
def test_a_failed_write_keeps_the_old_file_and_the_callers_transaction(con, result, folder, name):
    (folder / name).write_text("old")
    con.execute("BEGIN; CREATE TABLE mine AS SELECT 1")
    with pytest.raises(SqlRulesError, match=r"Cannot write .*File too large"), full_disk():
        write(result, folder / name)
    con.execute("COMMIT")
    assert con.execute("FROM mine").fetchall() == [(1,)]
    assert [(each.name, each.read_text()) for each in folder.iterdir()] == [(name, "old")]


def test_a_replaced_file_keeps_its_mode_and_its_link(result, folder):
    real, link = folder / "real.csv", folder / "link.csv"
    real.touch(0o600)
    link.symlink_to(real)
    assert result.export(str(link)) == link
    assert link.is_symlink()
    assert (real.stat().st_mode & 0o777, real.stat().st_size > 0) == (0o600, True)


def test_bad_paths(result, folder):
    (folder / "folder.csv").mkdir()
    for path, message in [
        (folder / "missing" / "a.csv", "does not exist"),
        (folder / "a.txt", "'.parquet'"),
        (folder / "a", "'.parquet'"),
        (folder / "folder.csv", "not a plain file"),
        (None, "name of a file"),
        ("a\0.csv", "name of a file"),
    ]:
        with pytest.raises(SqlRulesError, match=message):
            result.export(path)
    with pytest.raises(SqlRulesError, match=r"'\.html'"):
        result.report(folder / "a.csv")
    with pytest.raises(SqlRulesError, match="part must be"):
        result.export(folder / "a.csv", "rule")
    assert [each.name for each in folder.iterdir()] == ["folder.csv"]


def test_a_missing_extra(result, folder, monkeypatch):
    monkeypatch.setitem(sys.modules, "xlsxwriter", None)
    with pytest.raises(SqlRulesError, match="pip install xlsxwriter"):
        result.export(folder / "a.xlsx")
    assert not list(folder.iterdir())


@pytest.mark.parametrize("name", ["a.csv", "a.html"])
def test_the_database_is_not_overwritten(result, path, folder, name):
    (folder / name).symlink_to(path)
    with pytest.raises(SqlRulesError, match="is the database"):
        write(result, folder / name)


@pytest.mark.parametrize(
    "source", ["SELECT * FROM 'Ben''s.csv'", 'FROM "Ben\'s.csv"', "FROM read_csv(['*s.csv'])", "main.outer_view"]
)
def test_the_source_is_not_overwritten(folder, monkeypatch, source):
    monkeypatch.chdir(folder)
    sales, lines = Path("Ben's.csv"), "basket,item\n1,a\n1,b\n"
    sales.write_text(lines)
    with duckdb.connect() as con:
        con.execute("CREATE VIEW \"Inner view\" AS FROM 'Ben''s.csv'; CREATE VIEW outer_view AS FROM \"inner view\"")
        result = sqlrules.mine(con, source, basket="basket", item="item", min_count=1)
        with pytest.raises(SqlRulesError, match="source that was mined"):
            result.export(folder / sales)
        assert sales.read_text() == lines
        # A view of an earlier export does not stand in the way of the next.
        con.execute(f"CREATE VIEW feed AS FROM '{result.export('feed.csv')}'")
        result.filter("lift > 9").export("feed.csv")
        assert len(Path("feed.csv").read_bytes().splitlines()) == 1

"""No password or token is shown or stored, and no address is taken for a local file. Nothing here connects."""

import logging
import os
import traceback
from pathlib import Path

import pytest
from click.testing import CliRunner
from helpers import mine, store

import sqlrules
from sqlrules import SqlRulesError
from sqlrules.cli import main
from sqlrules.masking import masked

KEYS = {"basket": "basket", "item": "item"}
SECRET = "tiger"
URL = f"postgresql://shop:{SECRET}@127.0.0.1/db"
QUERY = f"FROM remote_scan('host=127.0.0.1 password={SECRET} dbname=shop')"


@pytest.fixture
def shop(con):
    """A database with a macro that stands in for a function which reads from a server."""
    store(con, "ab×3, a, c")
    con.execute("CREATE MACRO remote_scan(settings) AS TABLE FROM sales")
    return con


def failure(call, *arguments, **options):
    """The whole traceback of a call that must fail."""
    with pytest.raises(SqlRulesError) as caught:
        call(*arguments, **options)
    return "".join(traceback.format_exception(caught.value))


@pytest.mark.parametrize(
    "text",
    [
        "postgresql://shop:tiger@host:5432/db",
        "mysql+pymysql://ann@shop:a@b/c#tiger@host/db",
        "'postgres://shop:my tiger@host/db'",
        "'postgres://shop:it''s-tiger@host/db'",
        "redis://:tiger@host",
        "postgresql:/shop:tiger@host/db",
        "shop:tiger@tcp(host)/db",
        "https://tiger@host/a.csv",
        "https://host/a.parquet?X-Amz-Credential=tiger&X-Amz-Signature=tiger&X-Amz-Security-Token=tiger",
        "az://box/a.parquet?sv=2024&sig=tiger%3D",
        "s3://box/a.parquet?s3_secret_access_key=tiger",
        "md:shop?motherduck_token=tiger",
        "jdbc:postgresql://host/db?user=shop&password=tiger",
        "scan('host=db PASSWORD = tiger')",
        "scan('host=db password=''my tiger'' user=shop')",
        "host=db password='my tiger'",
        repr("\"a\" password='my tiger'"),
        "scan('password=' || 'tiger')",
        "scan('host=db password=a;tiger')",
        "Server=db;Pwd={a;b tiger};Uid=shop",
        "Server=db;Password=my tiger;Uid=shop",
        "AccountName=shop;AccountKey=tiger==",
        "scan('account=shop token=tiger')",
        "scan('db', token := 'tiger', password => 'tiger', api_key = 'tiger')",
        "{'password': 'tiger'}",
        "CREATE SECRET (TYPE s3, KEY_ID 'id', SECRET 'tiger')",
        "{'Authorization': 'Bearer tiger.tiger.tiger'}",
    ],
)
def test_secrets_are_masked(text):
    assert SECRET not in masked(text)
    assert SECRET not in masked(repr(text))


@pytest.mark.parametrize(
    "text",
    [
        "SELECT doc, token FROM words WHERE token = 'the' OR token='a' OR a.token=b.token",
        "FROM 'http://127.0.0.1:8000/a@2x.csv?format=csv' WHERE mail = 'ann@example.com'",
        "FROM 'abfss://box@account/a.parquet'",
        "FROM scan('host=db password=' || getenv('PGPASSWORD'))",
        "/data/api_key=7/token=1/a.parquet",
        r"C:\Users\ann@shop\sales.csv",
        "product IN ('Secret Santa', 'Password book') AND sold > '10:30'",
    ],
)
def test_other_text_is_left_alone(text):
    assert masked(text) == text


@pytest.mark.parametrize("source", [URL, Path(URL), f"postgres:password={SECRET}", f"host=db password={SECRET}"])
def test_the_address_of_a_database_as_the_source(source):
    told = failure(sqlrules.mine, ":memory:", source, **KEYS)
    assert "ATTACH" in told and SECRET not in told and "Download" not in told


def test_no_error_holds_a_secret(shop):
    result = mine(shop)
    # DuckDB's excerpt of a long line starts just before the mistake, and so within the address.
    cut = [f"FROM remote_scan('{URL}') {' ' * width} WHERE nope > 1 AND {' ' * 200} true" for width in range(0, 40, 4)]
    told = [failure(sqlrules.mine, shop, source, **KEYS) for source in (*cut, f"{QUERY}; SELECT 1", f"{QUERY} oh no")]
    told += [
        failure(sqlrules.mine, shop, f"SELECT '{URL}'::INTEGER AS basket, 1 AS item", **KEYS),
        failure(sqlrules.mine, shop, f"https://127.0.0.1/a.csv?token={SECRET}", **KEYS),
        failure(mine, shop, where=f"nope IN ({QUERY})"),
        failure(result.recommend, ["a"], only=URL),
        failure(result.recommend, ["a"], only=QUERY),
        failure(result.filter, f"nope IN ({QUERY})"),
        failure(sqlrules.load, shop, URL),
    ]
    assert [each for each in told if SECRET in each] == []


def test_no_note_log_page_or_table_holds_a_secret(shop, tmp_path, caplog):
    caplog.set_level(logging.DEBUG, "sqlrules")
    where = f"item IN (SELECT item {QUERY})"
    result = sqlrules.mine(shop, QUERY, **KEYS, where=where)
    with pytest.raises(SqlRulesError, match=r"cannot be read again\. Pass it as source"):
        result.evaluate(where=None)
    with pytest.raises(SqlRulesError, match="where held a password"):
        result.evaluate()
    assert result.evaluate(QUERY)["count"].to_pylist() == [3, 3]
    narrowed = result.filter(f"count IN (SELECT basket {QUERY})")
    page = narrowed.report(tmp_path / "rules.html", QUERY, amount="1", where=f"{where} AND basket > 0", verbatim=True)
    shown = [
        caplog.text,
        str(narrowed),
        page.read_text(),
        str(shop.sql("SELECT r::VARCHAR FROM rules_run r").fetchall()),
    ]
    assert [SECRET in each for each in shown] == [False] * 4
    assert "password=<hidden> dbname=shop" in caplog.text


def test_backtest_knows_the_mined_baskets_of_a_masked_source(shop):
    result = sqlrules.mine(shop, QUERY, **KEYS, where="basket < 4")
    with pytest.raises(SqlRulesError, match="were mined"):
        result.backtest(QUERY, where="basket > 1")


def test_a_secret_that_an_earlier_release_stored_is_not_shown(shop, path, tmp_path):
    mine(shop)
    shop.execute("UPDATE rules_run SET source = ?", [QUERY])
    page = sqlrules.load(shop).report(tmp_path / "rules.html", verbatim=True)
    listed = CliRunner().invoke(main, ["list", str(path)])
    assert listed.exit_code == 0 and SECRET not in listed.output + page.read_text()


@pytest.mark.parametrize("arguments", [[URL], ["list", URL], ["list", ":memory:", URL], ["mine", ":memory:", URL]])
def test_the_command_line_repeats_no_secret(arguments):
    done = CliRunner().invoke(main, arguments)
    assert done.exit_code and SECRET not in done.output


@pytest.mark.parametrize(
    "database", ["ducklake:lake", "md:shop", "md:", Path("md:shop"), "s3://b/shop.duckdb", URL, "host=db dbname=shop"]
)
def test_an_address_as_the_database_creates_no_file(database, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    told = failure(sqlrules.mine, database, [["a", "b"]]), failure(sqlrules.load, database)
    assert all("pass that connection" in each and SECRET not in each for each in told)
    assert os.listdir() == []


@pytest.mark.parametrize("name", ["C:shop.duckdb", "run-10:30.duckdb", "./md:shop"])
def test_a_colon_in_a_path_is_no_address(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert sqlrules.mine(name, [["a", "b"]]).database == Path(name).absolute()


def test_an_export_or_a_report_to_a_url_is_refused(shop):
    result = mine(shop)
    for write, url in (
        (result.export, "s3://b/r.parquet"),
        (result.export, Path("s3://b/r.parquet")),
        (result.report, f"https://ann:{SECRET}@127.0.0.1/r.html?sig={SECRET}"),
    ):
        told = failure(write, url)
        assert "only local files" in told and SECRET not in told

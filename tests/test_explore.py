"""`explore` takes a raw export to rules and a page, and the command that it prints gives the same rules."""

import shlex
from pathlib import Path

import duckdb
import pytest
from click.testing import CliRunner
from exports import EXPORTS
from helpers import objects

import sqlrules
from sqlrules.cli import main


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def orders():
    """A file with gin and tonic in 40 orders, tea and jam in 30, and all that an export has besides its sales."""
    sold = [["gin", "tonic"]] * 40 + [["tea", "jam"]] * 30 + [[f"thing {number % 9}"] for number in range(130)]
    rows = [(order, item, 2, 3.0, "paid") for order, items in enumerate(sold) for item in items]
    rows += [(order, "Postage", 1, 5.0, "paid") for order in range(25)]
    rows += [(300 + order, item, 1, 3.0, "Cancelled") for order in range(20) for item in ("soap", "sponge")]
    rows += [(400, "gin", 5, 0.0, "paid"), (401, "tea", -2, 3.0, "paid")]
    rows += [(402, f"thing {number}", 1, 1.0, "paid") for number in range(80)]
    lines = (",".join(map(str, row)) for row in rows)
    Path("orders.csv").write_text("\n".join(["Order No,Product,Qty,Unit Price,Status", *lines]))
    return "orders.csv"


def run(*arguments):
    outcome = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert outcome.exit_code == 0, outcome.stderr
    return outcome.stdout


def assert_command_gives_the_same_rules(printed):
    explored = sqlrules.load("shop.duckdb", "explored").to_arrow()
    run(*shlex.split(printed.splitlines()[-1])[1:])
    assert sqlrules.load("shop.duckdb", "explored").to_arrow() == explored


def test_a_file_alone_leaves_only_its_page(orders):
    printed = run("explore", orders)
    assert sorted(path.name for path in Path().iterdir()) == ["orders-rules.html", "orders.csv"]
    assert printed.startswith("orders.csv: 200 baskets of 13 products.")
    for told in (
        "1 line with a quantity at or below zero",
        "40 lines that 'Status' marks as void or cancelled",
        "25 lines that are no products: 'Postage'",
        "1 line without a price",
        "1 basket of over 50 products",
    ):
        assert told in printed
    assert "gin, tonic       40   480.00" in printed


def test_the_printed_command_gives_the_same_rules(orders):
    printed = run("explore", "shop.duckdb", orders, "--where", "Product <> 'it''s $1'", "--exclude", "thing 1")
    found = sqlrules.load("shop.duckdb", "explored").to_arrow()
    assert sorted(found["antecedent"].to_pylist()) == [["gin"], ["jam"], ["tea"], ["tonic"]]
    assert_command_gives_the_same_rules(printed)


@pytest.mark.parametrize("name", EXPORTS)
@pytest.mark.slow
def test_the_exports_of_shops(name):
    write, _, _, labels = EXPORTS[name][:4]
    write(Path("export.csv"))
    printed = run("explore", "shop.duckdb", "export.csv")
    assert ("--labels" in printed) == bool(labels)
    assert ("too few to tell" in printed) == (name.lower() in ("etsy", "superstore"))
    assert ("--item 'Sub-Category'" in printed) == (name.lower() == "superstore")
    assert_command_gives_the_same_rules(printed)


def test_an_order_that_is_cancelled_on_its_first_line_goes_whole(con):
    con.execute("""
        CREATE TABLE sales AS
        SELECT id AS order_id, ['gin', 'tonic'][line] AS product,
            CASE WHEN id < 3 AND line = 1 THEN DATE '2026-01-01' END AS cancelled_at
        FROM range(30) AS orders(id), range(1, 3) AS lines(line) ORDER BY id, line""")
    found = sqlrules.explore(con, "sales")
    assert found.baskets == 27
    assert "6 lines that 'cancelled_at' marks" in str(found)
    assert not [name for name in objects(con) if not name.startswith(("sales", "explored"))]


@pytest.mark.parametrize(
    ("column", "unmarked", "marked"),
    [
        ("is_cancelled", "0.0", "1.0"),
        ("cancelled_at", "N/A", "03.01.2026"),
        ("Refunded", "no", "Yes"),
        ("Refunded", "", "yes"),
    ],
)
def test_a_mark_far_down_the_file_removes_just_its_line(column, unmarked, marked):
    lines = [(order, item) for order in range(900) for item in (["gin", "tonic"], ["Card", ""])[order % 2]]
    rows = (f"{order},{item},{marked if (order, item) == (800, 'tonic') else unmarked}" for order, item in lines)
    Path("orders.csv").write_text("\n".join([f"order_id,product,{column}", *rows]))
    printed = str(sqlrules.explore(":memory:", "orders.csv", basket="order_id", item="product"))
    assert "900 baskets of 3 products" in printed
    assert f"Left out:\n  1 line that {column!r} marks as void or cancelled\n\n" in printed


def test_common_products_that_chance_explains_are_not_called_rare():
    baskets = [[item for place, item in enumerate("abc") if number >> place & 1] for number in range(1, 8)] * 50
    printed = str(sqlrules.explore(":memory:", baskets, exclude="a"))
    assert "The commonest pairs:" in printed
    assert [line.split() for line in printed.splitlines() if line.endswith(" 100")] == [["b", "c", "100"]]


def test_the_default_page_replaces_only_a_report(orders):
    Path("orders-rules.html").write_text("<p>My own rules</p>")
    for _ in range(2):
        assert "The page is orders-rules-2.html" in str(sqlrules.explore(":memory:", orders))
    assert Path("orders-rules.html").read_text() == "<p>My own rules</p>"


def test_a_bad_path_for_the_page_is_refused_before_anything_is_stored(orders):
    with pytest.raises(sqlrules.SqlRulesError, match="html"):
        sqlrules.explore("shop.duckdb", orders, report="orders.csv")
    assert not Path("shop.duckdb").exists()


def test_money_that_cannot_be_read_costs_only_the_revenue(orders):
    Path(orders).write_text(Path(orders).read_text() + "\n500,tea,1,ask Ann,paid")
    found = sqlrules.explore(":memory:", orders)
    assert len(found) == 4
    assert any("no revenue" in note for note in found.notes)


def test_baskets_that_are_not_lines():
    found = sqlrules.explore(":memory:", [["gin", "tonic"], ["tea", "jam"], ["soap"]] * 30)
    assert (len(found), Path("explored-rules.html").exists()) == (4, True)
    assert str(found.filter("lift > 1")).startswith("explored: 4 rules where")


@pytest.mark.slow
def test_on_online_retail_every_product_with_a_partner_has_its_rule(data):
    printed = run("explore", "shop.duckdb", str(data / "online_retail.parquet"))
    assert "from 2010-12-01 to 2011-12-09" in printed
    assert_command_gives_the_same_rules(printed)
    run(*shlex.split(printed.splitlines()[-1])[1:], "--min-confidence=0", "--min-lift=2", "--into=all_pairs")
    with duckdb.connect("shop.duckdb") as con:
        query = "SELECT avg((antecedent IN (SELECT antecedent FROM explored))::INTEGER) FROM all_pairs"
        assert con.sql(query).fetchall()[0][0] > 0.99

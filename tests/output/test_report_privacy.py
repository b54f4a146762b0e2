"""A report gets passed on, so it holds nothing that was filtered away, and no query, folder or literal."""

import json

import pytest
from click.testing import CliRunner
from helpers import mine, store_rows
from report_page import data_of, themes_of

import sqlrules
from sqlrules.cli import main


@pytest.fixture
def out(tmp_path):
    return tmp_path / "rules.html"


def orders(client, count, items):
    return [{"email": client, "basket": key, "item": item, "price": 2} for key in range(count) for item in items]


def test_a_filtered_page_is_the_same_whatever_was_filtered_away(con, out):
    pages = []
    for others in ([], orders("bob", 7, "abz") + orders("ANN", 5, "ab") + orders(None, 4, "xy")):
        store_rows(con, orders("ann", 3, "ab") + others)
        result = mine(con, segment="email", exclude=["z"]).filter("encode(segment) = 'ann'::BLOB")
        con.execute("SET default_collation = 'nocase'")
        pages.append(data_of(result.report(out, amount="price")))
    assert pages[0] == pages[1]
    assert (pages[1]["baskets"], pages[1]["segments"]) == (3, [{"name": "ann", "baskets": 3}])
    assert data_of(result.filter("false").report(out))["segments"] == []
    assert data_of(mine(con, segment="email").filter("segment IS NULL").report(out))["baskets"] == 4


def test_a_theme_tells_only_what_the_kept_rules_do(con, sales, out):
    store_rows(con, sales)
    mine(con, exclude=["jam"]).report(out)
    assert "jam" not in str(data_of(out))
    result = mine(con, max_length=2)
    result.filter("'lime' NOT IN antecedent || consequent").report(out)
    assert sorted(sorted(theme["items"]) for theme in themes_of(out)) == [["gin", "tonic"], ["jam", "tea"]]
    assert "lime" not in str(data_of(out))
    # Gin and tonic both stay on the page, but not that they sell together.
    result.filter("'lime' IN antecedent || consequent").report(out)
    assert [(len(theme["items"]), "lime" in theme["items"]) for theme in themes_of(out)] == [(2, True)]


def test_literals_appear_only_when_asked_for(con, path, out):
    store_rows(con, orders("ann", 3, ["a", "b", "secret item"]))
    source = "/* secret remark */ FROM sales WHERE email <> 'secret query'"
    where = "email <> 'secret where' AND price > 0 -- secret comment"
    result = sqlrules.mine(con, source, basket="basket", item="item", where=where, exclude=["secret item"])
    kept = result.filter("len(list_filter(antecedent, lambda x: x = 'secret filter')) = 0")
    page = data_of(kept.report(out, amount="price + len('secret amount')", where="item NOT IN ('b', 'secret priced')"))
    assert "secret" not in str(page)
    assert page["source"] == "a query"
    assert {"where": "on email, price", "filter": "on antecedent", "exclude": "1 item"}.items() <= dict(
        page["settings"]
    ).items()
    assert page["revenue"] == {"amount": "on price", "otherBaskets": "a query, filtered on item"}
    con.close()
    assert CliRunner().invoke(main, ["report", str(path), str(out), "--verbatim"]).exit_code == 0
    assert (data_of(out)["source"], dict(data_of(out)["settings"])["where"]) == (source, where)


def test_one_hot_columns_are_items_too(out):
    query = "SELECT true AS a, true AS b, false AS secret FROM range(2)"
    result = sqlrules.mine(":memory:", query, shape="onehot", columns=["a", "b", "secret"])
    assert "secret" not in str(data_of(result.report(out)))


@pytest.mark.parametrize(
    ("mined", "shown"), [("{}/may.csv", "may.csv"), ("{}/*.csv", "*.csv"), ("FROM read_csv('{}/may.csv')", "a query")]
)
def test_the_page_names_no_folder_and_quotes_no_row(tmp_path, out, mined, shown):
    (folder := tmp_path / "private exports").mkdir()
    (folder / "may.csv").write_text("b,i,q\n1,x,1\n1,y,2\nTotal,,31415\n")
    result = sqlrules.mine(":memory:", mined.format(folder), basket="b", item="i", min_count=1)
    page = data_of(result.report(out, folder / "may.csv", amount="q"))
    assert page["source"] == shown
    assert [text for text in (tmp_path.name, folder.name, "31415") if text in str(page)] == []


def test_a_blanked_source(con, out):
    mine(con, "ab, ab")
    con.execute("UPDATE rules_run SET source = ''")
    assert data_of(sqlrules.load(con).report(out))["source"] == "not recorded"


def test_a_segment_or_across_may_be_an_expression(con, out):
    store_rows(con, orders("ann", 2, "ab"))
    page = data_of(mine(con, segment="email = 'secret'", across="price > 31415").report(out))
    assert {"segment": "on email", "across": "on price"}.items() <= dict(page["settings"]).items()
    assert "secret" not in str(page)


def test_text_in_double_quotes_is_no_column_on_spark(con, out):
    result = mine(con, "ab, ab")
    options = json.loads(con.sql("SELECT options FROM rules_run").fetchall()[0][0]) | {"where": '`e mail` = "secret"'}
    con.execute("UPDATE rules_run SET source = '<Spark DataFrame>', options = ?", [json.dumps(options)])
    assert dict(data_of(result.report(out))["settings"])["where"] == "on e mail"

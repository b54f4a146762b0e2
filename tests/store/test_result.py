import gc

import duckdb
import pytest
from helpers import cli, mine, mine_itemsets, store

import sqlrules
from sqlrules import SqlRulesError


def test_the_summary_has_the_counts_and_each_item_once(con):
    headline, _, _, header, *rows = str(mine(con, "abc×2, de×3, f")).splitlines()
    assert headline.startswith("rules: 14 rules, 10 itemsets, 5 items covered, 6 baskets (apriori, ")
    assert header.split() == ["antecedent", "consequent", "count", "support", "confidence", "lift"]
    assert [row.split()[-1] for row in rows] == ["3.00", "2.00"]


def test_users_text_stays_text_on_screen(con):
    result = mine(con, [["<script>", "\x1b[2J"]] * 2)
    assert "\x1b" not in str(result)
    assert "&lt;script&gt;" in result._repr_html_() and "<script>" not in result._repr_html_()


@pytest.mark.parametrize(("part", "rows"), [("rules", 2), ("itemsets", 3), ("items", 4), ("measures", 2)])
def test_every_frame_has_the_same_rows(con, part, rows):
    result = mine(con, "ab×2, c")
    expected = result.to_arrow(part).to_pylist()
    assert len(expected) == rows
    assert result.to_pandas(part).to_dict("records") == result.to_polars(part).to_dicts() == expected


def test_a_part_that_is_not_there(con):
    with pytest.raises(SqlRulesError, match="part must be one of"):
        mine(con, "ab×2").to_arrow("rule")
    with pytest.raises(SqlRulesError, match="holds itemsets only"):
        mine_itemsets(con).to_arrow("rules")


def test_filters_narrow_and_combine(con):
    result = mine(con, "ab×2, a, cd×2")
    assert [len(result), len(result.filter("lift > 2")), len(result.filter("lift < 2").filter("conviction < 9"))] == [
        4,
        2,
        1,
    ]
    assert len(result.filter("lift > 2 -- strong").to_arrow("items")) == 4
    with pytest.raises(SqlRulesError, match="'leverage'"):
        result.filter("lfit > 2")


def test_a_path_holds_no_lock_and_survives_a_change_of_folder(path, monkeypatch):
    with duckdb.connect(path) as con:
        store(con, "ab×2")
    monkeypatch.chdir(path.parent)
    result = sqlrules.mine(path.name, "sales", basket="basket", item="item")
    monkeypatch.chdir("/")
    assert cli("itemsets", path, "sales", "--basket", "basket", "--item", "item").returncode == 0
    with duckdb.connect(path):
        assert len(result) == len(sqlrules.load(path)) == 2


def test_a_result_knows_that_it_was_replaced_or_dropped(con):
    old, new = mine(con, "ab×2"), mine(con)
    with pytest.raises(SqlRulesError, match="replaced"):
        old.to_arrow()
    con.execute("DROP TABLE rules")
    assert "dropped" in repr(new)


def test_a_result_keeps_memory_alive():
    result = sqlrules.mine(":memory:", "FROM range(2) x(b), range(2) y(i);", basket="b", item="i")
    gc.collect()
    assert len(result) == 2


def test_loading_what_is_not_there_lists_what_is(con):
    mine(con, "ab×2", into="weekly")
    with pytest.raises(SqlRulesError, match="The results here are: 'weekly'"):
        sqlrules.load(con, "rules")

"""A night without sales must not replace a good result with an empty one."""

import pytest
from click.testing import CliRunner
from helpers import mine, store

import sqlrules
from sqlrules import SqlRulesError
from sqlrules.cli import main

KEYS = {"basket": "basket", "item": "item"}


@pytest.mark.parametrize("call", ["mine", "mine_itemsets", "bought_together", "themes"])
def test_a_where_without_baskets_keeps_the_old_result(con, call):
    store(con, "ab×3, c")
    old = getattr(sqlrules, call)(con, "sales", **KEYS)
    with pytest.raises(SqlRulesError, match=r"no basket.*`where`"):
        getattr(sqlrules, call)(con, "sales", **KEYS, where="item = 'z'")
    assert sqlrules.load(con, old.name).baskets == 4
    assert len(old) == len(sqlrules.load(con, old.name))


@pytest.mark.parametrize(
    ("source", "options"),
    [
        ("FROM sales LIMIT 0", KEYS),
        ("FROM sales LIMIT 0", {**KEYS, "segment": "item"}),
        ("SELECT NULL::INTEGER AS basket, item FROM sales", KEYS),
        ("SELECT basket, NULL::VARCHAR AS item FROM sales", KEYS),
        ("SELECT *, 0 AS times FROM sales", {**KEYS, "weight": "times"}),
        ("sales", {**KEYS, "max_basket_size": 1}),
        ([], {}),
        ([[]], {}),
    ],
)
def test_a_source_without_baskets_keeps_the_old_result(con, source, options):
    old = mine(con, "ab×2")
    with pytest.raises(SqlRulesError, match="no basket"):
        sqlrules.mine(con, source, **options)
    assert len(old) == 2


def test_the_command_fails_on_a_file_with_only_a_header(path, tmp_path):
    file = tmp_path / "night.csv"
    command = ["mine", str(path), str(file), "--basket=basket", "--item=item"]
    for rows, exit_code in (("1,a\n1,b\n2,a\n2,b\n", 0), ("", 1)):
        file.write_text("basket,item\n" + rows)
        assert CliRunner().invoke(main, command).exit_code == exit_code
    assert len(sqlrules.load(path)) == 2


def test_baskets_without_a_rule_are_a_success(con):
    mine(con, "ab×2")
    assert len(mine(con, "a, b")) == 0


@pytest.mark.parametrize("call", ["evaluate", "matches", "recommend_all"])
def test_applying_to_no_basket_keeps_the_old_table(con, call):
    apply = getattr(mine(con, "ab×3, a"), call)
    apply(into="nightly")
    before = con.execute("FROM nightly ORDER BY ALL").fetchall()
    with pytest.raises(SqlRulesError, match="no basket"):
        apply(where="false", into="nightly")
    assert con.execute("FROM nightly ORDER BY ALL").fetchall() == before != []


def test_a_profile_of_no_basket_says_so(con):
    store(con, "ab")
    assert sqlrules.profile(con, "sales", **KEYS, where="false").baskets == 0

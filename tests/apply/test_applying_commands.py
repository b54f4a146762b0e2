"""The commands that apply rules to baskets."""

import json

import duckdb
import pytest
from click.testing import CliRunner
from helpers import mine, objects

import sqlrules
from sqlrules.cli import main, printing


@pytest.fixture
def run(path):
    with duckdb.connect(path) as con:
        mine(con, "ab×3, a, c, d", where="item <> 'd'")
    return lambda command, *arguments: CliRunner().invoke(main, [command, str(path), *arguments])


def test_one_cart(run):
    header, row = run("recommend", "--cart", "a", "-n", "1", "--rank-by", "lift").stdout.splitlines()
    assert header.split() == ["item", "rank", "confidence", "lift", "rule_id"]
    assert row.split()[:4] == ["b", "1", "0.750", "1.25"]


def test_a_feed_is_made_filled_and_tested(run):
    def items(*arguments):
        lines = run("recommend", "--name", "bought_together", "--json", *arguments).stdout.splitlines()
        return [json.loads(line)["item"] for line in lines]

    assert "2 rules" in run("bought-together", "sales", "--basket=basket", "--item=item", "--where=basket > 0").stdout
    assert items("--cart", "a", "--fill") == ["b", "c", "d"]
    assert items("--cart", "a", "--fill", "--only", "d") == items("--cart=a", "--fill", "--only", "SELECT 'd'") == ["d"]
    assert items("--only", "b", "--only", "c") == ["b"]
    outcome = run("backtest", "--name", "bought_together", "--where", "basket = 0", "-n", "1")
    assert outcome.stdout.splitlines()[1].split()[:3] == ["rules", "1", "1.00"]


def test_every_basket_as_json(run):
    outcome = run("recommend", "--json")
    (row,) = map(json.loads, outcome.stdout.splitlines())
    assert (row["basket"], row["item"], type(row["rule_id"])) == (3, "b", str)
    assert "5 baskets of sales (where: item <> 'd')" in outcome.stderr


def test_options_are_overridden_and_taken_away(run):
    for arguments in (["sales"], ["--without", "where"], ["--where", "true"]):
        outcome = run("evaluate", *arguments, "--filter", "consequent = ['b']", "--amount", "2", "--json")
        row = json.loads(outcome.stdout)
        assert (row["baskets"], row["missed_amount"]) == (6, 2)


def test_a_long_answer_says_that_it_is_cut(run, monkeypatch):
    monkeypatch.setattr(printing, "MOST_SHOWN", 2)
    outcome = run("matches")
    assert len(outcome.stdout.splitlines()) == 3
    assert "first 2 of 7 rows" in outcome.stderr


def test_into_and_drop(run, path):
    assert run("matches", "--into", "found").stdout == ""
    with duckdb.connect(path) as con:
        assert con.execute("SELECT count(*) FROM found").fetchall() == [(7,)]
    assert run("drop", "found").exit_code == 0
    with duckdb.connect(path) as con:
        assert "found" not in objects(con)


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["recommend", "--cart", "a", "--into", "x"], 2),
        (["matches", "--json", "--into", "x"], 2),
        (["matches", "--into", "temp.x"], 1),
        (["matches", "--name", "other"], 1),
        (["evaluate", "--max-results", "1"], 1),
    ],
)
def test_refusals(run, arguments, status):
    outcome = run(*arguments)
    assert (outcome.exit_code, outcome.stdout) == (status, "")
    assert "Error: " in outcome.stderr


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["compare", "-a", "basket < 2", "-b", "basket >= 2"], {"count_a": 2, "count_b": 1, "change": "same"}),
        (["shortlist", "-n", "1"], {"rank": 1, "added": 3, "precision": 0.75}),
        (["revenue", "--amount", "2"], {"baskets": 3, "lines": 6, "amount": 12, "total": 16}),
    ],
)
def test_answers_are_printed_or_stored(run, path, arguments, expected):
    arguments = [*arguments, "--filter", "consequent = ['b']"]
    assert expected.items() <= json.loads(run(*arguments, "--json").stdout).items()
    assert run(*arguments, "--into", "answer").exit_code == 0
    stored = sqlrules.load(path, "answer")
    assert expected.items() <= stored.to_arrow().to_pylist()[0].items()
    assert all(column in str(stored) for column in expected)

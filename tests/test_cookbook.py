"""The cookbook's queries, as printed, give the right answers on small cases."""

import re
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest
from helpers import mine, rules, store_rows

import sqlrules

PAGE = (Path(__file__).parent.parent / "docs" / "cookbook.md").read_text(encoding="utf-8")
KEYS = {"basket": "order_id", "item": "product"}
BEFORE, AFTER = "2026-01-01", "2026-11-01"


def printed(language, word):
    (code,) = [code for code in re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL) if word in code]
    return code


def sell(con, orders):
    """Orders of (customer, day, products)."""
    rows = [
        {"order_id": key, "customer_id": customer, "sold_at": day, "product": product, "quantity": 2, "price": 5}
        for key, (customer, day, products) in enumerate(orders)
        for product in products
    ]
    store_rows(con, rows)


@pytest.mark.parametrize(("ignore_case", "lines"), [(False, 4), (True, 7)])
def test_revenue_counts_each_line_once(con, ignore_case, lines):
    sell(con, [(1, BEFORE, products) for products in ["ab", "abA", "AB", "a", *"z" * 20]])
    result = sqlrules.mine(con, "sales", **KEYS, ignore_case=ignore_case)
    exec(printed("python", "touched"), names := {"result": result})
    assert names["touched"].select(["lines", "amount"]).to_pylist() == [{"lines": lines, "amount": 10 * lines}]


def test_one_basket_does_not_make_a_rule_fade_most(con):
    later = ["ab"] * 10 + ["a"] * 10 + ["c"]
    sell(con, [(1, BEFORE, each) for each in ["ab", "cd", "ef"] * 5] + [(1, AFTER, each) for each in later])
    earlier = sqlrules.mine(con, "sales", **KEYS, where="sold_at < '2026-10-01'")
    earlier.evaluate(where="sold_at >= '2026-10-01'", into="last_quarter")
    faded = con.execute(printed("sql", "shortfall")).fetchall()
    assert [(row[0], row[-1]) for row in faded[:2]] == [(["a"], 10), (["c"], 1)]


def test_prospects_and_the_share_of_them_who_bought(con):
    buyers = [(customer, BEFORE, ["gin", "tonic"]) for customer in range(10, 19)]
    prospects = [(customer, BEFORE, ["gin"]) for customer in range(4)]
    sell(con, [*buyers, *prospects, *[(customer, AFTER, ["tonic"]) for customer in (0, 0, 10)]])
    names = {
        "result": sqlrules.mine(con, "sales", **KEYS),
        "earlier": sqlrules.mine(con, "sales", **KEYS, where="sold_at < '2026-10-01'", into="earlier"),
    }
    exec(printed("python", "tonic_prospects") + printed("python", "earlier_prospects"), names)
    assert sorted(con.execute(printed("sql", "tonic_prospects")).fetchall()) == [(1,), (2,), (3,)]
    assert con.execute(printed("sql", "earlier_prospects")).fetchall() == [(4, 1, 0.25)]


@pytest.mark.slow
def test_the_nightly_feed_beside_a_live_reader(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    answering = "\nimport sys\nfor line in sys.stdin: print(*offers_for(line.split())[:1], flush=True)"
    command = [sys.executable, "-c", printed("python", "def offers_for") + answering]

    def night(earlier, later):
        with duckdb.connect("shop.duckdb") as con:
            sell(con, [(1, BEFORE, each) for each in earlier * 5] + [(1, AFTER, each) for each in later * 5])
        exec(printed("python", "best_sellers = "), {"sqlrules": sqlrules})

    def pairs(partner):
        return [[f"p{number}", f"{partner}{number}"] for number in range(20)]

    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as reader:

        def first_offer():
            print("p7", file=reader.stdin, flush=True)
            return reader.stdout.readline().strip()

        night(pairs("q"), pairs("q"))
        assert first_offer() == "q7"
        night(pairs("r"), pairs("s"))  # the past no longer tells the present, so this feed is not published
        assert first_offer() == "q7"
        night(pairs("s"), pairs("s"))
        assert first_offer() == "s7"


def test_the_filter_that_keeps_consequents_off_the_left_side(con):
    result = mine(con, [["milk", "jam", "tea"]] * 2, consequent=["milk", "jam"], max_consequent=1)
    assert "jam>milk" in rules(result)
    assert set(rules(result.filter(re.search(r'"(NOT list_has_any.*?)"', PAGE)[1]))) == {"tea>milk", "tea>jam"}

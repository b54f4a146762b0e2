"""What a report holds. test_report_in_browser.py has what it shows."""

import random
from collections import Counter

import pytest
from click.testing import CliRunner
from helpers import mine, mine_itemsets, objects, store, store_rows
from report_page import data_of, rules_of, themes_of

import sqlrules
from sqlrules import SqlRulesError
from sqlrules.cli import main
from sqlrules.output.report import contents, selection


@pytest.fixture
def out(tmp_path):
    return tmp_path / "rules.html"


def test_themes_chance_and_revenue_are_those_of_the_other_calls(con, sales, out):
    store_rows(con, sales)
    options = {"basket": "basket", "item": "item", "segment": "store", "weight": "times"}
    result = sqlrules.mine(con, "sales", **options, min_count=3, min_confidence=0.1, max_length=3)
    result.report(out, amount="price")

    themes = sqlrules.themes(con, "sales", **options, amount="price").to_arrow().to_pylist()
    assert len(themes) == 4
    assert sorted(
        (each["items"], each["baskets"], each["revenue"], each["adjustedLift"]) for each in themes_of(out)
    ) == [
        (items, baskets, amount, pytest.approx(lift))
        for items, baskets, amount, lift in sorted(
            (each["items"], each["baskets"], each["amount"], each["adjusted_lift"]) for each in themes
        )
    ]
    tested = sqlrules.mine(con, "sales", **options, min_count=3, min_confidence=0.1, max_length=3, rank_by="p_value")
    recounted = {(row["segment"], str(row["rule_id"])): row for row in tested.evaluate(amount="price").to_pylist()}
    assert len(rules_of(out)) == len(recounted)
    for rule in rules_of(out):
        row = recounted[rule["segment"], rule["id"]]
        assert (rule["antecedent"], rule["consequent"]) == (row["antecedent"], row["consequent"])
        for name in ("count", "antecedent_count", "consequent_count", "adjusted_lift", *contents.AMOUNTS):
            assert rule[name] == pytest.approx(row[name], rel=1e-4, abs=0.006)


def test_a_category_is_in_no_theme(con, sales, out):
    store_rows(con, [row | {"kind": row["item"][0]} for row in sales])
    mine(con, levels="kind", max_length=2).report(out)
    assert {frozenset(theme["items"]) for theme in themes_of(out)} == {
        frozenset({"gin", "tonic", "lime"}),
        frozenset({"tea", "jam"}),
    }


def test_shuffled_baskets_have_no_theme_and_the_lift_of_chance(con, out):
    rng = random.Random(1)
    store(con, [rng.sample(range(40), 12 if rng.random() < 0.15 else 2) for _ in range(3000)])
    mine(con, max_length=2, min_confidence=0).report(out)
    rules = rules_of(out)
    assert data_of(out)["themes"] == []
    expected = sum(rule["count"] / rule["adjusted_lift"] for rule in rules)
    assert sum(rule["count"] for rule in rules) == pytest.approx(expected, 0.03)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ("DROP TABLE sales", "There is no table"),
        ("DELETE FROM sales WHERE basket = 0", "has changed"),
        ("UPDATE sales SET item = 'rum' WHERE item = 'gin'", "has changed"),
    ],
)
def test_without_the_mined_baskets_there_are_rules_and_a_note(con, sales, out, caplog, change, reason):
    store_rows(con, sales)
    result = mine(con, max_length=2)
    con.execute(change)
    data = data_of(result.report(out))
    assert (data["themes"], "adjusted_lift" in data["rules"], len(rules_of(out))) == (None, False, len(result))
    assert reason in caplog.text


def test_a_source_that_now_fails_spares_the_report_but_not_an_open_transaction(con, out):
    store(con, [["1", "2"]] * 2)
    result = sqlrules.mine(con, "SELECT basket, item::INTEGER AS item FROM sales", basket="basket", item="item")
    con.execute("INSERT INTO sales VALUES (0, 'no number')")
    assert len(rules_of(result.report(out))) == 2
    con.begin()
    with pytest.raises(SqlRulesError, match="Roll it back"):
        result.report(out)


def test_a_frame_is_passed_again_and_stored_chance_needs_none(sales, out):
    frame = pytest.importorskip("pandas").DataFrame(sales)
    result = sqlrules.mine(":memory:", frame, basket="basket", item="item", max_p=0.05)
    assert "adjusted_lift" in data_of(result.report(out))["rules"]
    data = data_of(result.report(out, frame, amount="price"))
    assert (len(data["themes"]), data["revenue"]) == (2, {"amount": "on price", "otherBaskets": None})
    assert len(data_of(result.report(out, frame))["themes"]) == 2
    with pytest.raises(SqlRulesError, match="Give amount"):
        result.report(out, frame[:100])


def test_of_too_many_rules_each_product_keeps_its_best(con, out, monkeypatch):
    lines = [("x", "abcdef", 9), ("x", "ab", 30), ("x", "yz", 1), ("x", "y", 9), ("X", "ab", 1), (None, "cd", 1)]
    baskets = [(name, items) for name, items, times in lines for _ in range(times)]
    store_rows(con, [{"store": s, "basket": k, "item": i} for k, (s, items) in enumerate(baskets) for i in items])
    result = mine(con, segment="store", min_count=1, min_confidence=0)
    con.execute("SET default_collation = 'nocase'")
    before = objects(con)
    monkeypatch.setattr(selection, "MOST_RULES", 60)
    data, every = data_of(result.report(out)), result.to_arrow().to_pylist()
    assert objects(con) == before
    assert (len({(rule["segment"], rule["id"]) for rule in rules_of(out)}), data["total"]) == (60, len(every))
    for side, column in (("antecedent", "on_left"), ("consequent", "on_right")):
        totals = Counter((rule["segment"], item) for rule in every for item in rule[side])
        pairs = [rule for rule in rules_of(out) if len(rule["antecedent"] + rule["consequent"]) == 2]
        assert {(rule["segment"], *rule[side]) for rule in pairs} == set(totals)
        table = data["rulesByProduct"]
        assert totals == {
            (data["segments"][segment]["name"], data["products"][product]["item"]): count
            for segment, product, count in zip(table["segment"], table["product"], table[column], strict=True)
        }


def test_labels_that_read_the_same_are_told_apart(con, out):
    names = {1: "Mug", 2: "MUG ", 3: "Jug", 4: "Tray", 5: "Tray"}
    baskets = [[1, 2, 3]] * 3 + [[3, 4]] * 2 + [[5]]
    store_rows(con, [{"basket": k, "item": i, "name": names[i]} for k, items in enumerate(baskets) for i in items])
    result = mine(con, labels="name", max_length=2)
    shown = [product["name"] for product in data_of(result.report(out))["products"]]
    assert shown == ["Mug (1)", "MUG (2)", "Jug", "Tray"]
    assert all(name in result.summary() for name in ("Mug (1)", "MUG (2)", "Jug", "Tray (4)"))


def test_itemsets_have_no_report(con, out):
    with pytest.raises(SqlRulesError, match="Use mine to get rules"):
        mine_itemsets(con, "ab, ab").report(out)
    assert not out.exists()


def test_the_command_with_revenue_on_other_sales(con, sales, path, out):
    store_rows(con, sales)
    mine(con, max_length=2)
    con.execute("CREATE TABLE later AS SELECT 1 AS receipt, unnest(['tea', 'jam']) AS item, 7 AS price")
    con.close()
    options = ["--basket", "receipt", "--amount", "price", "--filter", "consequent = ['jam']"]
    done = CliRunner().invoke(main, ["report", str(path), str(out), "later", *options])
    assert (done.exit_code, done.stdout) == (0, "")
    assert [(rule["priced_count"], rule["antecedent_amount"]) for rule in rules_of(out)] == [(1, 7)]
    assert [theme["revenue"] for theme in themes_of(out)] == [14]
    assert data_of(out)["revenue"]["otherBaskets"] == "later"

"""What `print(result)` tells, and labels in frames, answers and filters."""

import math
import random
import re

import oracle
import pytest
from click.testing import CliRunner
from helpers import mine, store, store_rows
from hypothesis import given
from strategies import random_sales, seeds

import sqlrules
from sqlrules import SqlRulesError
from sqlrules.cli import main
from sqlrules.output import excerpt

KEYS = {"basket": "basket", "item": "item"}


def printed(result):
    """The cells of each row."""
    _header, *rows = result.summary().split(":\n")[1].splitlines()
    return [re.split(r"\s{2,}", row.strip()) for row in rows]


def warns_of_sizes(result):
    return "Basket sizes vary, so chance alone gives a lift above 1;" in result.summary()


@given(rng=seeds)
def test_each_row_is_the_best_rule_about_other_items(shared_con, rng):
    rows = [row | {"item": f"i{row['item']}_"} for row in random_sales(rng) if row["item"] is not None]
    rank_by = rng.choice([None, "lift", "support", "conviction", "imbalance", "zhang"])
    options = {"min_count": 1, "min_confidence": 0, "max_length": 3, "weight": "times"}
    found = oracle.expected("rules", rows, options)
    if not found:
        return
    total = oracle.segments(rows, options)[None].total
    if rng.random() < 0.3:
        options["consequent"] = found[0]["consequent"][:1]
        found = oracle.expected("rules", rows, options)

    def rank(rule):
        lift = rule["lift"]
        evidence = math.copysign(rule["count"], lift - 1) * (math.log(lift) - 1 + 1 / lift)
        first = oracle.badness(rule, total, rank_by) if rank_by else -evidence
        return first, -rule["count"], -rule["confidence"], rule["rule_id"]

    has_one_consequent = len({tuple(rule["consequent"]) for rule in found}) == 1
    expected, told = [], set()
    for rule in sorted(found, key=rank):
        items = {*rule["antecedent"], *([] if has_one_consequent else rule["consequent"])}
        if told.isdisjoint(items):
            told |= items
            expected.append([", ".join(rule["antecedent"]), ", ".join(rule["consequent"])])
    store_rows(shared_con, rows)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(excerpt, "_RULES_AT_ONCE", 3)
        assert [row[:2] for row in printed(mine(shared_con, rank_by=rank_by, **options))] == expected


def test_the_rows_fill_when_the_best_rules_are_all_one_story(con):
    result = mine(con, "abcdefghi×5, " + "jk×2, lm×2, no×2, j, k, l, m, n, o, " * 5 + "z×90", rank_by="confidence")
    assert len(result.filter("confidence = 1")) > 10_000
    assert {"".join(sorted(row[:2])) for row in printed(result)} >= {"jk", "lm", "no"}
    assert "Best by confidence" in str(result)


@pytest.mark.parametrize("option", ["antecedent", "containing"])
def test_an_item_that_was_asked_for_may_repeat(con, option):
    printed = str(mine(con, "ab×5, ac×5, ad×5, e×9", min_confidence=0.3, **{option: "a"}))
    assert len(printed.split("lift\n")[-1].splitlines()) == 3


def test_repeated_lines_are_not_taken_for_large_baskets(con):
    baskets = [[(key + 3 * place) % 11 for place in range(4)] * (1 if key % 10 else 10) for key in range(300)]
    result = mine(con, baskets, max_length=2, min_confidence=0)
    assert len(result) and not warns_of_sizes(result)


def test_the_heading_warns_where_items_are_categories(con):
    rng = random.Random(1)
    baskets = [rng.choices(range(40), k=rng.choice([1, 2, 3, 5, 40])) for _ in range(1000)]
    assert sum(len(set(basket)) for basket in baskets) < 0.8 * sum(map(len, baskets))
    assert warns_of_sizes(mine(con, baskets, max_length=2, min_confidence=0))


def test_the_heading_warns_where_unrelated_items_show_a_lift(con):
    rng = random.Random(1)
    store(con, [rng.sample(range(150), 12 if rng.random() < 0.15 else 2) for _ in range(8000)])
    result = mine(con, min_count=1, max_length=2, min_confidence=0)
    assert warns_of_sizes(result) and con.sql("SELECT avg(lift) FROM rules").fetchall()[0][0] > 1.2
    for sizes, items in [([4], 60), ([8, 9, 10, 11, 12], 12)]:
        store(con, [rng.sample(range(items), rng.choice(sizes)) for _ in range(500)])
        assert not warns_of_sizes(mine(con, max_length=2, min_confidence=0))


@pytest.fixture
def shop(con):
    """Two stores that name their items differently. Items 1 to 8 go together, and 20 and 21 shun each other."""
    baskets = [range(1, 9)] * 30 + [[20, 30 + key % 9] for key in range(90)] + [[21, 30 + key % 9] for key in range(90)]
    rows = [
        {"basket": key, "item": item, "store": name, "name": f"{name} product {item}", "kind": item // 10, "price": 2}
        for name in ("north", "south")
        for key, items in enumerate(baskets)
        for item in items
    ]
    store_rows(con, rows)
    return con


def test_every_frame_and_answer_has_labels_beside_its_items(shop, tmp_path):
    result = mine(shop, labels="name", segment="store", max_length=2, min_confidence=0.1)
    result.evaluate(into="recount"), result.recommend_all(into="offers")
    tables = [result.to_arrow(part) for part in ("rules", "itemsets", "items", "measures")]
    tables += [result.recommend([1]), result.recommend_all(), result.evaluate()]
    tables += [result.compare("basket % 2 = 0", "basket % 2 = 1"), result.filter("consequent = [3]").shortlist()]
    tables += [sqlrules.load(shop, name).to_arrow() for name in ("recount", "offers")]
    names = {"antecedent": "antecedent_labels", "consequent": "consequent_labels", "items": "labels", "item": "label"}
    for table in tables:
        assert table.num_rows
        for column in names.keys() & table.column_names:
            assert table.column_names[table.column_names.index(column) + 1] == names[column]
            for row in table.to_pylist():
                items, labels = (row[name] if column != "item" else [row[name]] for name in (column, names[column]))
                assert labels == [f"{row['segment']} product {item}" for item in items]
    assert result.to_pandas().to_dict("records") == result.to_polars().to_dicts() == tables[0].to_pylist()
    assert tables[4]["rank"].to_pylist() == [1, 2, 3, 4, 5] * 2
    narrowed = result.filter("consequent_labels = ['north product 3']").filter("leverage > 0")
    assert narrowed.evaluate()["consequent"].to_pylist() == [[3]] * 7


@pytest.mark.parametrize("kind", ["themes", "substitutes"])
def test_findings_print_filter_export_load_and_drop(shop, path, tmp_path, kind):
    own = {"amount": "price"} if kind == "themes" else {"within": "kind"}
    getattr(sqlrules, kind)(shop, "sales", **KEYS, labels="name", segment="store", **own)
    result = sqlrules.load(shop, kind)
    first, second, *_ = printed(result)
    assert (first[0], second[0]) == ("north", "south")
    if kind == "themes":
        assert re.fullmatch(r"(north product \d, ){3}north product \d and 4 more", first[2]) and first[-1] == "480.00"
    else:
        assert first[1:3] == ["north product 20", "north product 21"]
    narrowed = result.filter("labels[1] LIKE 'south%'" if kind == "themes" else "other_label LIKE 'south%'")
    assert 2 * len(narrowed) == len(result) and set(narrowed.to_pandas()["segment"]) == {"south"}
    for name in ("out.parquet", "out.xlsx"):
        assert narrowed.export(tmp_path / name).stat().st_size
    for name in ("out.csv", "out.jsonl"):
        assert "south product" in narrowed.export(tmp_path / name).read_text(encoding="utf-8")
    for call in (
        result.to_mlxtend,
        result.evaluate,
        lambda: result.recommend([1]),
        lambda: result.report(tmp_path / "a.html"),
    ):
        with pytest.raises(SqlRulesError, match=f"holds {kind} only|not of {kind}"):
            call()
    shop.close()
    assert "north product" in CliRunner().invoke(main, ["show", str(path), kind]).stdout
    assert CliRunner().invoke(main, ["drop", str(path), kind]).exit_code == 0
    with pytest.raises(SqlRulesError):
        sqlrules.load(path, kind)

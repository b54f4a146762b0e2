"""Exports that are not plain lines give the right baskets, or an error whose way out works."""

import json
import re

import pandas as pd
import pytest

import sqlrules
from sqlrules import SqlRulesError

BASKETS = [["tea", "jam"], ["tea", "jam"], ["tea", "jam", "rice"], ["rice"]]
LINES = sorted((key, item) for key, items in enumerate(BASKETS, 1) for item in items)
ORDERS = [
    {
        "id": key,
        "shop": {"till": key},
        "total": 9,
        "items": [{"name": item, "qty": key, "price": 0.5} for item in items],
    }
    for key, items in enumerate(BASKETS, 1)
]
DAYS = pd.DataFrame([(key, "Mon" if key < 3 else "Tue", item, 2) for key, item in LINES], columns=[*"odip"]).rename(
    columns={"o": "order", "d": "day", "i": "item", "p": "price"}
)


def pairs(lines):
    return sorted((int(basket), item) for basket, item, *_ in lines if item is not None)


@pytest.fixture(params=["json", "wrapped", "frame", "table"])
def orders(request, save, shared_con):
    file = save("\n".join(map(json.dumps, ORDERS)), "orders.jsonl")
    if request.param == "table":
        shared_con.execute("CREATE OR REPLACE TEMP TABLE nested_orders AS FROM read_json(?)", [str(file)])
        request.addfinalizer(lambda: shared_con.execute("DROP TABLE nested_orders"))
        return "nested_orders"
    if request.param == "wrapped":
        return save(json.dumps({"count": 4, "data": {"orders": ORDERS}}, indent=1), "orders.json")
    return file if request.param == "json" else pd.DataFrame(ORDERS)


def test_nested_fields_are_columns(read, orders):
    with pytest.raises(SqlRulesError, match=r"whole records.*'items\.name'"):
        read(orders, basket="id", item="items")
    assert pairs(read(orders, basket="shop.till", item="items.name")) == LINES
    assert pairs(read(orders, item="items.name")) == LINES
    lines = read(orders, {"amount": "items.qty * items.price"}, basket="id", item="items.name", where="items.qty > 3")
    assert lines == [(4, "rice", 2.0)]
    with pytest.raises(SqlRulesError, match="belongs to a whole row"):
        read(orders, {"amount": "total"}, basket="id", item="items.name")


def test_a_nested_return_is_no_purchase(read):
    orders = [{"id": 1, "items": [{"name": "tea", "quantity": 1}, {"name": "jam", "quantity": -1}]}]
    orders.append({"id": 2, "items": [{"name": "tea", "quantity": 2}, {"name": "jam", "quantity": 1}]})
    assert read(orders, basket="id", item="items.name") == [(1, "tea"), (2, "jam"), (2, "tea")]


def test_a_wrapped_array_of_lists_of_items(read, save):
    orders = [{"id": key, "items": items} for key, items in enumerate(BASKETS, 1)]
    file = save(json.dumps({"orders": orders}), "orders.json")
    assert pairs(read(file, basket="id", item="items")) == LINES
    assert pairs(read(file, basket="orders.id", item="orders.items")) == LINES


def test_attributes_join_baskets_and_are_never_offered(con, save):
    file = save(DAYS.to_csv(index=False))
    options = {"basket": "order", "item": "item", "min_count": 1, "min_confidence": 0.1, "max_length": 2}
    result = sqlrules.mine(con, file, attributes="day", **options)
    counts = {(*rule["antecedent"], *rule["consequent"]): rule["count"] for rule in result.to_arrow().to_pylist()}
    assert (counts["day=Mon", "tea"], counts["day=Tue", "rice"], counts["tea", "jam"]) == (2, 2, 3)
    assert {row["item"] for row in result.recommend(["tea"]).to_pylist()} == {"jam", "rice"}
    assert result.evaluate()["count"].to_pylist() == result.to_arrow()["count"].to_pylist()
    assert set(result.recommend_all()["item"].to_pylist()) == {"tea", "jam", "rice"}
    assert result.revenue("price").to_pylist()[0]["amount"] == DAYS["price"].sum()
    assert result.recommend(["day=Tue"]).to_pylist()[0]["item"] == "rice"
    assert not any("day=" in str(offer.item) for offer in result.recommender().recommend(["tea"]))


def test_attributes_stand_beside_levels_and_other_shapes(read):
    lines = read(DAYS, basket="order", item="item", attributes="day", levels="price", max_basket_size=1)
    assert {line[1] for line in lines} == {"rice", "price=2", "day=Tue"}
    lines = read([{"day": "Mon", "tea": 1, "jam": 0}], shape="onehot", attributes="day")
    assert pairs(lines) == [(1, "day=Mon"), (1, "tea")]


@pytest.mark.parametrize(("yes", "no"), [("Sim", "nao"), ("o", "x"), ("1", "2")])
def test_present_names_the_words_for_yes(read, save, yes, no):
    rows = [[key, *(yes if item in each else no for item in BASKETS[2])] for key, each in enumerate(BASKETS, 1)]
    frame = pd.DataFrame(rows, columns=["id", *BASKETS[2]])
    for source in (frame, save(frame.to_csv(index=False))):
        assert pairs(read(source, shape="onehot", basket="id", present=yes.lower())) == LINES
    if not yes.isdigit():
        with pytest.raises(SqlRulesError, match="present"):
            read(frame, shape="onehot", basket="id")


@pytest.mark.parametrize("key", ["7.1E+15", "7,10002E+15", "7100020000000000"])
@pytest.mark.parametrize("basket", ["order", ["order", "day"]])
def test_rounded_keys_are_refused(read, save, key, basket):
    with pytest.raises(SqlRulesError, match="spreadsheet has rounded"):
        read(save(f"order;day;item\n{key};Mon;tea\n{key};Mon;jam\n"), basket=basket, item="item")


def test_one_basket_in_all_questions_the_key(con):
    result = sqlrules.mine(con, DAYS, basket="price", item="item")
    assert "only one basket" in " ".join(result.notes)
    assert "min_count=1" not in " ".join(result.notes)


@pytest.mark.parametrize("name", ["All", "Razem"])
def test_a_pivots_totals_are_refused(read, save, name):
    pivot = pd.crosstab(DAYS["order"], DAYS["item"], margins=True, margins_name=name)
    for source in (pivot, save(pivot.to_csv())):
        with pytest.raises(SqlRulesError, match=f"column '{name}' is the total.*row '{name}' is the total") as error:
            read(source, shape="onehot", basket="order")
        where = re.search(r"where: (.*)\.", str(error.value))[1]
        assert pairs(read(source, shape="onehot", basket="order", columns=BASKETS[2], where=where)) == LINES


@pytest.mark.parametrize("spelling", ["{n}× {item}", "{n} x {item}", "{item} x{n}", "{item} ({n})"])
def test_quantities_in_a_cell_are_refused(read, save, spelling):
    cells = [", ".join(spelling.format(n=n, item=item) for item in items) for n, items in enumerate(BASKETS, 1)]
    file = save(pd.DataFrame({"id": [1, 2, 3, 4], "items": cells}).to_csv(index=False))
    with pytest.raises(SqlRulesError, match="with their quantities") as error:
        read(file, basket="id", item="items", split=",")
    mended = re.search(r"regexp_replace.*'g'\)", str(error.value))[0]
    assert pairs(read(f"SELECT id, {mended} AS items FROM '{file}'", basket="id", item="items", split=",")) == LINES


def test_marks_between_the_steps_of_a_sequence_are_no_items(read, save):
    assert {item for _, item in read(save("7 -1 8\n7 8 -1 9\n9\n", "steps.txt"), shape="baskets")} == {"7", "8", "9"}


def test_a_header_of_one_cell_is_no_basket(read, save):
    assert pairs(read(save("Item List,\ntea,jam\ntea,\n"), shape="baskets")) == [(2, "jam"), (2, "tea"), (3, "tea")]


def test_an_orange_file_is_known_with_any_line_ends(read, save):
    with pytest.raises(SqlRulesError, match="Orange"):
        read(save("a\tb\rd\td\r\t\r1\t0\r", "marks.tab"), shape="wide")


def test_garbled_names_point_to_the_encoding(read, save):
    file = save("单号,货品\n1,红茶\n1,面包\n2,红茶\n", encoding="gbk")
    with pytest.raises(SqlRulesError, match="encoding"):
        read(file, basket="单号", item="货品")
    assert len(read(file, basket="单号", item="货品", encoding="gbk")) == 3


def test_cells_that_repeat_their_columns_name_are_one_hot(read, save):
    rows = [[key, *(item if item in each else "no" for item in BASKETS[2])] for key, each in enumerate(BASKETS, 1)]
    file = save(pd.DataFrame(rows, columns=["id", *BASKETS[2]]).to_csv(index=False))
    for options in ({}, {"basket": "id"}):
        with pytest.raises(SqlRulesError, match=r"'no', which is no item\. Use shape='onehot'"):
            read(file, shape="baskets", **options)
    assert pairs(read(file, shape="onehot", basket="id")) == LINES


def test_lists_padded_with_the_text_nan(read):
    padded = [[*items, "nan", "nan"][:3] for items in BASKETS]
    assert pairs(read(padded)) == pairs(read(pd.DataFrame(padded), shape="baskets")) == LINES
    assert (1, "nan") in read([["nan", "dal"], ["dal", "nan"], ["dal", "rice"]])

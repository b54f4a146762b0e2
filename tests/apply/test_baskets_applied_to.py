"""Which baskets a call reads, and how their values meet those of the rules."""

from datetime import date

import duckdb
import oracle
import pytest
from helpers import mine, mine_itemsets, objects, store, store_rows

import sqlrules
from sqlrules import SqlRulesError, TooManyResults


def a_to_b(con, **options):
    return mine(con, "ab×2, c", consequent=["b"], **options)


def only(table, *names):
    (row,) = table.to_pylist()
    return tuple(row[name] for name in names)


def test_one_recommendation_per_item(con):
    result = mine(con, "ac×2, bc×2, d", consequent=["c"])
    assert result.recommend(["a", "b"])["item"].to_pylist() == ["c"]
    assert result.recommend(["a", "c"]).num_rows == 0
    assert result.recommend([]).num_rows == result.recommend(["unknown"]).num_rows == 0


def test_held_out_baskets(con):
    result = a_to_b(con)
    store(con, "ab, a, a, c", "later")
    assert only(result.evaluate("later"), "antecedent_count", "count", "baskets", "mined_confidence") == (3, 1, 4, 1)


def test_no_baskets_and_no_rules_give_typed_answers(con):
    result = a_to_b(con)
    assert only(result.evaluate(where="false"), "count", "baskets", "support", "lift") == (0, 0, None, None)
    for call in ("evaluate", "matches", "recommend_all"):
        empty = getattr(result.filter("lift > 99"), call)()
        assert (empty.num_rows, empty.schema) == (0, getattr(result, call)().schema)


def test_where_is_inherited_by_the_mined_source_only(con, caplog):
    result = a_to_b(con, where="basket < 2")
    assert only(result.filter("count > 0").evaluate(), "baskets") == (2,)
    assert "Applied 1 rule where count > 0 to 2 baskets of sales (where: basket < 2)" in caplog.text
    assert only(result.evaluate("sales"), "baskets") == only(result.evaluate(where=None), "baskets") == (3,)
    assert "3 baskets of sales (all rows)" in caplog.text


def test_what_could_not_be_used_is_told(con, caplog):
    a_to_b(con).evaluate("SELECT nullif(basket, 0) AS basket, item FROM sales WHERE item <> 'b'")
    assert "Skipped 1 row without a basket key. The baskets lack 1 of the rules' items" in caplog.text


def test_a_repeated_line_counts_once_and_its_amount_in_full(con):
    result = a_to_b(con)
    store(con, "aabbb, a, a, b", "later")
    names = ("count", "antecedent_amount", "consequent_amount", "antecedent_total", "consequent_total", "missed_amount")
    assert only(result.evaluate("later", amount="0.1"), *names) == (1, 0.2, 0.3, 0.4, 0.4, 0.6)


def test_a_key_of_several_columns_is_a_struct(con):
    result = a_to_b(con)
    store_rows(
        con, [{"who": "x", "day": date(2026, 1, day), "item": item} for day, item in ((1, "a"), (2, "b"))], "log"
    )
    assert only(result.matches("log", basket="who"), "basket", "complete") == ("x", True)
    key = {"who": "x", "day": date(2026, 1, 1)}
    assert only(result.recommend_all("log", basket=["who", "day"]), "basket", "item") == (key, "b")


@pytest.mark.parametrize(
    ("mined", "applied", "count"),
    [
        ([1, 2], ["1", "2", "n/a"], 1),
        ([1, 2], [1.0, 2.0], 1),
        ([1, 2], ["1", "1.5"], 0),
        (["1", "2"], [1, 2], 1),
        (["01", "2"], [1, 2], 0),
        ([date(2026, 1, 1), date(2026, 1, 2)], ["2026-01-01", "2026-01-02"], 1),
    ],
)
def test_items_of_another_type(con, mined, applied, count):
    result = mine(con, [mined, mined], consequent=[mined[1]])
    store(con, [applied], "later")
    assert only(result.evaluate("later"), "count") == (count,)
    assert result.recommend([str(mined[0])])["item"].to_pylist() == [mined[1]]


def test_segments_of_another_type_and_segments_that_were_not_mined(con, caplog):
    store_rows(con, [{"basket": 1, "item": item, "store": at} for at in (7, None) for item in "ab"])
    result = mine(con, segment="store", min_count=1, consequent=["b"])
    store_rows(con, [{"basket": 1, "item": "a", "store": at} for at in ("7", "new", "newer")], "later")
    assert [(row["segment"], row["baskets"]) for row in result.evaluate("later").to_pylist()] == [(7, 1), (None, 0)]
    assert "hold 2 of the baskets" in caplog.text
    assert only(result.recommend(["a"], segment="7"), "segment", "item") == (7, "b")
    with pytest.raises(SqlRulesError, match="The segments are '7', None"):
        result.recommend(["a"], segment=8)
    with pytest.raises(SqlRulesError, match="mined by segment"):
        result.matches(segment=None)


def test_ignore_case_meets_other_spellings(con):
    result = a_to_b(con, ignore_case=True)
    store(con, "AB, A", "later")
    assert only(result.evaluate("later"), "antecedent_count", "count") == (2, 1)
    assert result.recommend(["A"])["item"].to_pylist() == ["b"]
    assert result.recommend(["A", "B"]).num_rows == 0


def test_a_line_is_not_summed_twice_when_a_product_changes_category(con, caplog):
    store_rows(con, [{"basket": 1, "item": item, "kind": item.upper()} for item in "abc"])
    result = mine(con, levels="kind", min_count=1).filter("antecedent = ['a', 'kind=B'] AND consequent = ['c']")
    assert only(result.evaluate(amount="1"), "count", "antecedent_amount") == (1, 2)
    con.execute("UPDATE sales SET kind = 'B' WHERE item = 'a'")
    assert only(result.evaluate(amount="1"), "count", "antecedent_amount") == (1, None)
    assert "Amounts are NULL for 1 rule" in caplog.text


def test_lift_is_exact_for_huge_weights(con):
    weights = {"ab": 3_000_000_000_007, "a": 1_000_000_000_039, "b": 17, "c": 6_000_000_000_001}
    store_rows(con, [{"basket": key, "item": item, "w": w} for key, w in weights.items() for item in key])
    result = mine(con, weight="w")
    assert result.evaluate()["lift"] == result.to_arrow()["lift"]
    assert result.evaluate(where="basket <> 'ab'")["lift"].to_pylist() == [0, 0]


def test_p_values_are_recounted(con):
    result = mine(con, "ab×9, c×9", max_p=0.05, consequent=["b"], baseline="plain")
    store(con, "ab×3, a, b, c×4", "later")
    assert only(result.evaluate("later"), "p_value") == pytest.approx((float(oracle.fisher(3, 4, 4, 9)),))
    assert only(result.evaluate(where="item = 'c'"), "p_value") == (1,)


def test_the_callers_settings_change_nothing(con):
    result = mine(con, "aBc×3, Ab×2, aB, A, bB×2", min_confidence=0.2)

    def answers():
        macro = con.execute("FROM sqlrules_recommend('rules', ['a', 'b'], 5)").fetchall()
        return [
            macro,
            result.recommend(["a", "b"]),
            result.recommend_all(),
            result.matches(),
            result.evaluate(by="item < 'a' COLLATE \"binary\"", amount="1"),
        ]

    before = answers(), objects(con)
    for setting in (
        "default_collation = 'nocase'",
        "default_order = 'DESC'",
        "integer_division = true",
        "preserve_insertion_order = false",
    ):
        con.execute(f"SET {setting}")
    assert (answers(), objects(con)) == before


def test_the_mined_table_is_found_beside_an_attached_result(path):
    with duckdb.connect(path) as con:
        a_to_b(con)
        sqlrules.mine(con, "SELECT * FROM sales", basket="basket", item="item", into="of_query")
    with duckdb.connect() as con:
        store(con, "a, b")
        con.execute(f"ATTACH '{path}' AS other (READ_ONLY)")
        assert only(sqlrules.load(con, "other.rules").evaluate(), "count") == (2,)
        with pytest.raises(SqlRulesError, match="USE that database"):
            sqlrules.load(con, "other.of_query").evaluate()


@pytest.mark.parametrize("call", ["matches", "recommend_all", "evaluate"])
def test_max_results_bounds_what_is_returned_but_not_a_table(con, call):
    method = getattr(mine(con, "ab×2, a, b"), call)
    rows = method().num_rows
    assert method(max_results=rows).num_rows == rows
    with pytest.raises(TooManyResults, match="into"):
        method(max_results=rows - 1)
    method(max_results=1, into="kept")
    assert con.sql("FROM kept").to_arrow_table() == method()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"amount": "item"}, "amount must be a number"),
        ({"amount": "cost"}, "amount is not a valid SQL expression"),
        ({"by": "sum(basket)"}, "by is not a valid SQL expression"),
        ({"min_lift": 2}, "no option of a source"),
        ({"segment": "item"}, "use evaluate with by"),
        ({"source": "missing"}, "no table or view"),
        ({"into": ""}, "into must be text"),
    ],
)
def test_bad_input_leaves_a_transaction_alive(con, options, message):
    result = a_to_b(con)
    con.begin()
    with pytest.raises(SqlRulesError, match=message):
        result.evaluate(**options)
    assert only(result.evaluate(), "count") == (2,)


def test_itemsets_cannot_be_applied(con):
    result = mine_itemsets(con, "ab×2")
    for call in (result.evaluate, lambda: result.recommend(["a"])):
        with pytest.raises(SqlRulesError, match="itemsets only"):
            call()


@pytest.mark.slow
def test_online_retail_is_recounted_exactly(data):
    source = f"FROM '{data / 'online_retail.parquet'}'"
    result = sqlrules.mine(":memory:", source, basket="InvoiceNo", item="Description", where="Quantity > 0")
    mined = result.to_arrow()
    assert mined.num_rows > 500
    assert result.evaluate().select(mined.column_names) == mined

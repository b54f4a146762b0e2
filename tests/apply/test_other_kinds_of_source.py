"""Rules that were mined from one kind of source, applied to the same baskets in another."""

import pandas as pd
import pytest

import sqlrules
from sqlrules import SqlRulesError

KEYS = {"basket": "id", "item": "sku"}
LINES = pd.DataFrame({"id": [1, 1, 2, 2, 3, 3, 4], "sku": [39, 40, 39, 40, 39, 41, 40], "aisle": [1, 2, 1, 2, 1, 1, 2]})
PEOPLE = pd.DataFrame({"age": [20, 30, 50, None], "day": pd.to_datetime(["2024-01-01", "2024-01-02"] * 2)})


def mined(source, **options):
    return sqlrules.mine(":memory:", source, min_count=1, **options)


def saved(frame, folder):
    frame.to_csv(path := folder / "saved.csv", index=False)
    return path


def assert_same_counts(result, source, **options):
    def counts(table):
        return sorted(zip(table["rule_id"].to_pylist(), table["count"].to_pylist(), strict=True))

    assert counts(result.evaluate(source, **options)) == counts(result.to_arrow()) != []


@pytest.mark.parametrize(("kind", "levels"), [(int, None), (float, None), (int, ["aisle"])])
def test_whole_floats_meet_the_text_of_a_file(tmp_path, kind, levels):
    result = mined(saved(LINES.astype(kind), tmp_path), levels=levels, **KEYS)
    assert_same_counts(result, LINES.astype(float))
    assert result.recommend([39.0]).to_pylist() == result.recommend([str(kind(39))]).to_pylist() != []


def test_dates_of_a_frame_meet_those_of_a_file(tmp_path):
    file = saved(PEOPLE, tmp_path)
    assert_same_counts(mined(PEOPLE, shape="wide"), file)
    assert_same_counts(mined(file, shape="wide"), PEOPLE)


def test_headers_in_another_letter_case():
    assert_same_counts(mined(PEOPLE, shape="wide", bins={"age": 2}), PEOPLE.rename(columns=str.upper))
    assert_same_counts(mined(LINES, levels=["aisle"], **KEYS), LINES.rename(columns=str.upper))


def test_values_in_another_letter_case_stay_apart():
    result = mined([{"size": "m", "fit": "x"}], shape="wide")
    assert result.evaluate([{"SIZE": "M", "FIT": "x"}])["count"].to_pylist() == [0, 0]


def test_lines_and_a_file_of_baskets_in_both_directions(tmp_path):
    (baskets := tmp_path / "baskets.csv").write_text("39,40\n39,40\n39,41\n40\n")
    assert_same_counts(mined(LINES, **KEYS), baskets, shape="baskets")
    assert_same_counts(mined(baskets, shape="baskets"), LINES, **KEYS)
    assert_same_counts(mined(baskets, shape="baskets"), saved(LINES, tmp_path), **KEYS)


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ([[39]], {"basket": "customer"}, "leave out basket"),
        (LINES, {"delimiter": ";"}, "how to read a file"),
        (LINES, {"bins": {"aisle": 2}}, "shape='wide'"),
    ],
)
def test_an_option_that_cannot_apply_is_refused(source, options, message):
    with pytest.raises(SqlRulesError, match=message):
        mined(LINES, **KEYS).matches(source, **options)


def test_a_missing_column_says_that_it_was_inherited():
    result = mined(LINES, levels=["aisle"], **KEYS)
    with pytest.raises(SqlRulesError, match=r"inherited.*levels=None"):
        result.matches([[39]])
    with pytest.raises(SqlRulesError, match=r"no column 'shelf'\. Its columns are [^.]*\.$"):
        result.matches(LINES, levels=["shelf"])


def test_a_binned_value_that_every_record_lacks(tmp_path):
    result = mined([{"age": 3, "pet": "cat"}], shape="wide", bins={"age": [5]})
    records = [{"age": None, "pet": "cat"}]
    for source in (records, saved(pd.DataFrame(records), tmp_path)):
        assert result.recommend_all(source)["item"].to_pylist() == ["age=(-inf, 5)"]


def test_an_amount_that_is_text_names_the_stray_value(tmp_path):
    file = saved(LINES.assign(paid=[1, 2, 3, 4, 5, 6, "free"]), tmp_path)
    with pytest.raises(SqlRulesError, match=r"(?s)amount must be a number.*'free'"):
        mined(file, **KEYS).evaluate(amount="paid")


def test_a_file_of_baskets_keeps_its_key_and_a_new_shape_drops_split(tmp_path):
    (keyed := tmp_path / "keyed.csv").write_text("order,items\n1,a\n1,b\n2,a,b\n")
    assert_same_counts(mined(keyed, shape="baskets", basket="order"), keyed)
    (cells := tmp_path / "cells.csv").write_text("id,items\n1,a|b\n2,a\n")
    (plain := tmp_path / "plain.csv").write_text("a,b\na\n")
    assert_same_counts(mined(cells, basket="id", item="items", split="|", header=True), plain, shape="baskets")

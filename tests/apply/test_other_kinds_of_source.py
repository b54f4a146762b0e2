"""Rules that were mined from one kind of source, applied to the same baskets in another."""

import pandas as pd
import pytest

import sqlrules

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

"""Columns that DuckDB would misread, refuse, or fail on fatally."""

import subprocess
import sys
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest

import sqlrules

BANDS = pd.Series(pd.cut([30, 40, 70, np.nan], [0, 18, 65, 99]))
MONTHS = pd.Series(pd.PeriodIndex(["2024-01", "2024-01", "2024-02", None], freq="M"))
RANGES = {
    "cut": (BANDS, "(18, 65]", "(65, 99]"),
    "intervals": (BANDS.astype("interval[float64, right]"), "(18.0, 65.0]", "(65.0, 99.0]"),
    "periods": (MONTHS, "2024-01", "2024-02"),
    "categorical periods": (MONTHS.astype("category"), "2024-01", "2024-02"),
}


def item_counts(con, source, **options):
    found = sqlrules.mine_itemsets(con, source, min_count=1, max_length=1, **options).to_arrow().to_pylist()
    return {row["items"][0]: row["count"] for row in found}


@pytest.mark.parametrize("hold", [pd.DataFrame, pa.table], ids=["pandas", "arrow"])
@pytest.mark.parametrize("kind", RANGES)
def test_intervals_and_periods_are_their_text_in_every_role(con, kind, hold):
    column, twice, once = RANGES[kind]
    frame = hold(pd.DataFrame({"band": column, "key": [1, 2, 3, 4], "drink": ["tea", "tea", "gin", "rum"]}))
    assert item_counts(con, frame, shape="wide", columns=["band"]) == {f"band={twice}": 2, f"band={once}": 1}
    assert item_counts(con, frame, basket="key", item="band") == {twice: 2, once: 1}
    assert item_counts(con, frame, basket="band", item="key", where="key < 4") == {1: 1, 2: 1, 3: 1}
    item_counts(con, frame, basket="key", item="drink", segment="band", labels="band", where="key < 4")
    assert set(con.execute("SELECT segment, count FROM itemsets").fetchall()) == {(twice, 2), (once, 1)}
    assert set(con.execute("SELECT item, label FROM itemsets_labels").fetchall()) == {("tea", twice), ("gin", once)}


def test_periods_as_objects_in_lists_and_in_polars(con):
    objects = pd.DataFrame({"month": MONTHS.astype(object)})
    for source in (objects, objects.to_dict("records"), pl.from_arrow(pa.table({"month": MONTHS}))):
        assert item_counts(con, source, shape="wide") == {"month=2024-01": 2, "month=2024-02": 1}
    assert item_counts(con, [[month] for month in MONTHS[:3]]) == {"2024-01": 2, "2024-02": 1}
    lists = pa.table({"bands": pa.ListArray.from_arrays([0, 1, 2, 4], pa.array(BANDS))}).slice(1)
    assert item_counts(con, lists, item="bands") == {"(18, 65]": 1, "(65, 99]": 1}


def test_periods_in_a_process_that_has_not_used_pandas(tmp_path):
    pq.write_table(pa.table({"month": MONTHS}), tmp_path / "months.parquet")
    program = (
        "import sqlrules, pyarrow.parquet as pq\n"
        "print(sqlrules.mine_itemsets(':memory:', pq.ParquetFile('months.parquet').read(), shape='wide'))"
    )
    assert "month=2024-01" in subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True)


@pytest.mark.parametrize(
    ("values", "text"),
    [
        (pa.array(np.array([1.5], np.float16)), "1.5"),
        (pa.array([Decimal(7)], pa.decimal256(10)), "7"),
        (pa.array([Decimal(10**45)], pa.decimal256(50)), str(10**45)),
        (pa.array(["tea"]).dictionary_encode(), "tea"),
        (pa.array([{"a": 1}]), "{'a': 1}"),
        (pa.ExtensionArray.from_storage(pa.opaque(pa.int8(), "code", "shop"), pa.array([3], pa.int8())), "3"),
        (pa.array([bytes(16)], pa.uuid()), "00000000-0000-0000-0000-000000000000"),
        (pc.run_end_encode(pa.array(np.array([1.5], np.float16))), "1.5"),
    ],
    ids=lambda value: str(getattr(value, "type", "")),
)
def test_other_types_plain_and_in_a_dictionary(con, values, text):
    assert item_counts(con, pa.table({"x": values}), shape="wide") == {f"x={text}": 1}
    coded = pa.DictionaryArray.from_arrays(pa.array([0, None, 0], pa.int8()), values)
    assert item_counts(con, pa.table({"x": coded}), shape="wide") == {f"x={text}": 2}

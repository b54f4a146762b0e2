"""Matrices, data sets, and columns of Python objects."""

from dataclasses import dataclass
from datetime import date, datetime

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.dataset as ds
import pytest
from scipy import sparse

from sqlrules import SqlRulesError

MARKS = [[1, 1, 0], [0, 0, 0], [0, 1, 1]]


@pytest.mark.parametrize("matrix", [np.array, lambda rows: np.array(rows, bool), sparse.csr_matrix, sparse.coo_array])
def test_a_matrix_of_marks(read, matrix):
    with pytest.raises(SqlRulesError, match="shape='onehot'"):
        read(matrix(MARKS))
    assert read(matrix(MARKS), shape="onehot") == [(1, "0"), (1, "1"), (2, None), (3, "1"), (3, "2")]


def test_a_matrix_of_items(read):
    assert read(np.array([[1, 7], [7, 9]])) == [(1, 1), (1, 7), (2, 7), (2, 9)]


@pytest.mark.parametrize("hold", [list, pd.DataFrame])
def test_dates_among_moments_in_a_key(read, hold):
    keys = [date(2024, 1, 1), datetime(2024, 1, 1, 9), datetime(2024, 1, 1, 10), datetime(2024, 1, 1)]
    for order in (keys, keys[::-1]):
        lines = read(hold([{"b": key, "i": "x"} for key in order]), basket="b", item="i")
        assert len(set(lines)) == 3


@dataclass(frozen=True, repr=False)
class Order:
    number: int


def test_equal_objects_are_one_key(read):
    frame = pl.DataFrame({"b": pl.Series([Order(1), Order(1), Order(2)], dtype=pl.Object), "i": ["x", "y", "x"]})
    assert len({key for key, _ in read(frame, basket="b", item="i")}) == 2


def test_only_used_columns_are_touched(read):
    frame = pl.DataFrame({"b": [1], "i": ["x"], "huge": pl.Series([2**100], dtype=pl.Int128)})
    failing = frame.lazy().with_columns(bad=pl.col("i").cast(pl.Int8))
    assert read(failing, basket="b", item="i") == [(1, "x")]
    assert read(frame, basket="huge", item="i") == [(str(2**100), "x")]


def test_an_arrow_data_set(read):
    assert read(ds.dataset(pa.table({"b": [1], "i": ["x"], "q": [2]})), basket="b", item="i") == [(1, "x")]

"""An amount that is NaN or infinite is skipped, as a NULL is."""

import math

import pandas as pd
import polars as pl
import pytest
from helpers import baskets_of, mine, store_rows

import sqlrules

KEYS = {"basket": "basket", "item": "item"}


def sales(first_price):
    baskets = enumerate(baskets_of("ab×30, cd×30, a, e×60"))
    rows = [{"basket": key, "item": item, "price": 2.0} for key, items in baskets for item in items]
    rows[0]["price"] = first_price
    return rows


@pytest.mark.parametrize("price", [math.nan, math.inf, -math.inf])
@pytest.mark.parametrize("frame", [pl.DataFrame, pd.DataFrame])
def test_in_a_frame(con, caplog, frame, price):
    result = sqlrules.mine(con, frame(sales(price)), **KEYS)
    assert result.revenue("price", frame(sales(price)))["amount"].to_pylist() == [238]
    assert "NaN or infinite on 1 line." in caplog.text


def test_every_call_gives_what_a_null_gives(con):
    def answers(price):
        store_rows(con, sales(price))
        result = mine(con)
        return [
            result.evaluate(amount="price").to_pylist(),
            result.compare("basket % 2 = 0", "basket % 2 = 1", amount="price")["amount_a"].to_pylist(),
            sorted(sqlrules.themes(con, "sales", **KEYS, amount="price").to_arrow()["amount"].to_pylist()),
        ]

    expected = answers(None)
    assert answers(math.nan) == expected and expected[-1] == [118, 120]

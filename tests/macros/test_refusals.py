"""Bad arguments and runaways get an error that names the cause."""

import duckdb
import pytest
from helpers import store

ADVICE = "Raise min_support or min_baskets"


def count(con, arguments="", macro="sqlrules_mine"):
    return len(con.execute(f"FROM {macro}('sales', 'basket', 'item' {arguments and ', ' + arguments})").fetchall())


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ("'sales', 'baskte', 'item'", "baskte"),
        ("'sales', 'basket', 'itme'", "itme"),
        ("'sales', 'basket', 'item', segment_column := 'shop'", '"shop"'),
        ("'sails', 'basket', 'item'", "sails"),
        ("'lists', 'basket', 'item'", "holds lists"),
    ],
)
def test_a_wrong_name(shared_con, arguments, named):
    store(shared_con, "ab×2")
    shared_con.execute("CREATE OR REPLACE VIEW lists AS SELECT basket, list(item) AS item FROM sales GROUP BY ALL")
    with pytest.raises(duckdb.Error) as raised:
        shared_con.execute(f"FROM sqlrules_mine({arguments})").fetchall()
    assert named in str(raised.value).splitlines()[0]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("min_support", "5"),
        ("min_support", "0"),
        ("min_support", "'auto'"),
        ("min_baskets", "1.5"),
        ("min_confidence", "50"),
        ("min_lift", "'nan'"),
        ("max_length", "1"),
        ("max_consequent", "0"),
        ("max_results", "-1"),
    ],
)
def test_a_threshold_out_of_range_even_if_there_is_nothing_to_find(shared_con, name, value):
    store(shared_con, "a, b")
    with pytest.raises(duckdb.InvalidInputException, match=f"{name} must be .*, not {value.strip(chr(39))}"):
        count(shared_con, f"{name} := {value}")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("macro", "arguments", "rows"),
    [
        ("sqlrules_itemsets", "max_length := 1", 5),
        ("sqlrules_itemsets", "max_length := 2", 11),
        ("sqlrules_itemsets", "min_baskets := 1", 16),
        ("sqlrules_mine", "min_confidence := 0", 50),
        ("sqlrules_mine", "max_consequent := 1", 28),
        ("sqlrules_mine", "min_lift := 2", 36),
    ],
)
def test_max_results_is_exact(shared_con, macro, arguments, rows):
    store(shared_con, "abcd×2, a×2, e×2")
    found = count(shared_con, f"{arguments}, max_results := {rows}", macro)
    assert found == rows
    with pytest.raises(duckdb.InvalidInputException, match=f"more than {rows - 1} .* raise max_results"):
        count(shared_con, f"{arguments}, max_results := {rows - 1}", macro)


@pytest.mark.parametrize(
    ("items", "arguments", "message"),
    [(40, "", f"20,000,000 frequent itemsets. {ADVICE}"), (13, "max_results := 1e6", "rules. Raise min_confidence")],
)
def test_two_equal_long_baskets(con, items, arguments, message):
    con.execute("SET memory_limit = '1GB'; SET max_temp_directory_size = '0B'")
    store(con, [range(items)] * 2)
    with pytest.raises(duckdb.InvalidInputException, match=message):
        count(con, arguments)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "columns", "support"),
    [
        ("chess", "basket, item", 0.2),
        ("mushroom", "basket, item", 0.001),
        ("online_retail", "InvoiceNo, StockCode", 0.001),
        ("online_retail", "InvoiceNo, Description", 0.001),
    ],
)
def test_a_runaway_is_stopped_before_it_fills_the_memory(con, data, name, columns, support):
    con.execute(f"CREATE VIEW sales(basket, item) AS SELECT {columns} FROM '{data / name}.parquet'")
    con.execute("SET memory_limit = '1GB'; SET threads = 2; SET max_temp_directory_size = '0B'")
    with pytest.raises(duckdb.InvalidInputException, match=ADVICE):
        count(con, f"min_support := {support}")

import json
import sqlite3

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from helpers import counts, objects, rules, store, store_rows

import sqlrules
from sqlrules import SqlRulesError


@pytest.fixture(params=["table", "csv", "pandas", "polars", "arrow", "dicts", "relation", "other relation"])
def source(request, con, tmp_path):
    """The same columns, in each form that has named columns."""

    def make(**columns):
        table = pa.table(columns)
        store_rows(con, table.to_pylist(), "wide")
        con.execute(f"COPY wide TO '{tmp_path / 'wide.csv'}'")
        return {
            "table": lambda: "wide",
            "csv": lambda: tmp_path / "wide.csv",
            "pandas": table.to_pandas,
            "polars": lambda: pl.DataFrame(table).lazy(),
            "arrow": table.to_reader,
            "dicts": lambda: iter(table.to_pylist()),
            "relation": lambda: con.table("wide"),
            "other relation": lambda: duckdb.connect().from_arrow(table),
        }[request.param]()

    return make


def itemsets(con, source, **options):
    return sqlrules.mine_itemsets(con, source, **{"min_count": 1, **options})


def test_lines(con, source):
    given = source(b=[1, 1, 2, None, 3], i=["a", "b", "a", "a", "c"], q=[1, 1, 1, 1, 0])
    result = itemsets(con, given, basket="B", item="I", where="Q > 0")
    assert (result.baskets, counts(result)) == (2, {"a": 2, "b": 1, "ab": 1})
    assert objects(con) == ["itemsets", "itemsets_run", "wide"]


def test_one_value_in_two_columns(con, source):
    result = itemsets(
        con, source(size=["S", "M", None], fit=["M", "S", "M"], n=[1, None, 2]), shape="wide", max_length=1
    )
    assert counts(result) == {"size=S": 1, "size=M": 1, "fit=M": 2, "fit=S": 1, "n=1": 1, "n=2": 1}


def test_quantities(con, source, engine):
    result = itemsets(con, source(a=[5, 0, None, -1], b=[1, 1, 1, 0]), shape="onehot", engine=engine)
    assert (result.baskets, counts(result)) == (4, {"a": 1, "b": 3, "ab": 1})


def test_option_columns_are_no_items(con, source):
    given = source(
        id=[1, 2, 3], shop=["x", "y", "x"], n=[2, 3, 4], l=[True, True, False], cell=[0.5, float("nan"), 1.0]
    )
    result = itemsets(con, given, shape="onehot", basket="id", segment="shop", weight="n", where="l")
    found = {(row["segment"], "+".join(row["items"]), row["count"]) for row in result.to_arrow().to_pylist()}
    assert found == {("x", "l", 2), ("x", "cell", 2), ("x", "cell+l", 2), ("y", "l", 3)}


def test_columns(con, source):
    given = source(note=["p", "q"], a=["yes", "no"], b=[1, 1], q=[1, 0])
    assert counts(itemsets(con, given, shape="onehot", columns=["A", "b"], where="q = 1")) == {"a": 1, "b": 1, "ab": 1}


def test_bins_are_stored_as_edges(con, source):
    given = source(age=[1, 2, 3, 4, None, 99], keep=[1, 1, 1, 1, 1, 0])
    result = itemsets(con, given, shape="wide", columns="age", bins={"Age": 2}, where="keep = 1")
    assert (result.baskets, counts(result)) == (5, {"age=(-inf, 3)": 2, "age=[3, inf)": 2})
    assert json.loads(con.execute("SELECT options FROM itemsets_run").fetchall()[0][0])["bins"] == {"Age": [3.0]}


def test_bins(read):
    frame = pd.DataFrame({"v": np.array([0.1, 18, 65, np.nan], "float32")})
    names = ["v=[0.1, 18)", "v=[18, 65)", "v=[65, inf)", None]
    assert read(frame, shape="wide", bins={"v": [0.1, 18, 65]}) == list(enumerate(names, 1))
    for values in ([0] * 9 + [1], [0] + [1] * 9):
        read(pd.DataFrame({"v": values}), shape="wide", bins={"v": 4})
        assert read.lines.options.bins == {"v": (1.0,)}
    read(pd.DataFrame({"v": [1, 2, 3, 4], "w": [3, 1, 1, 1]}), shape="wide", bins={"v": 2}, weight="w")
    assert read.lines.options.bins == {"v": (2.0,)}


@pytest.mark.parametrize("kind", ["BIGINT[]", "BIGINT[2]"])
def test_list_columns_keep_their_type(con, kind):
    con.execute(f"CREATE TABLE t AS SELECT l::{kind} AS l FROM (VALUES ([7, 9]), ([7, NULL]), (NULL)) AS v(l)")
    result = itemsets(con, "t", item="l", min_count=2)
    assert (result.baskets, result.to_arrow()["items"].to_pylist()) == (3, [[7]])


def test_lists_with_keys_and_lists_beside_them(con):
    con.execute("""CREATE TABLE t AS FROM (VALUES (1, ['a'], ['Ale'], ['x']), (1, ['b'], ['Bun'], ['y']),
        (2, [], [], []), (NULL, ['a', 'b'], ['?', '?'], ['?', '?'])) AS v(k, l, names, kinds)""")
    result = sqlrules.mine(con, "t", basket="k", item="l", labels="names", across="kinds", min_count=1)
    assert (result.baskets, set(rules(result))) == (2, {"a>b", "b>a"})
    assert "Ale" in str(result)
    assert "1 row skipped" in str(result)
    assert counts(itemsets(con, "t", basket="k", item="l", levels="kinds"))["kinds=x"] == 1


def test_padded_baskets(read):
    assert read(pd.DataFrame([["a", "b"], ["a", None]]), shape="baskets") == [(1, "a"), (1, "b"), (2, "a"), (2, None)]


def test_positions_are_stable(con, tmp_path):
    con.execute(f"CREATE TABLE t AS SELECT range + 1 AS n FROM range(300000); COPY t TO '{tmp_path / 't.parquet'}'")
    con.execute(f"COPY t TO '{tmp_path / 't.csv'}'; SET preserve_insertion_order = false; SET threads = 4")
    for source in ("t", tmp_path / "t.parquet", tmp_path / "t.csv"):
        assert sqlrules.profile(con, source, shape="wide", where="n <> sqlrules_position").baskets == 0


@pytest.mark.parametrize(
    "kind", [bool, int, "boolean", "Float64", pd.SparseDtype(bool, False), pd.SparseDtype(int, 1), object]
)
def test_onehot_frames(read, kind):
    frame = pd.DataFrame({7: [True, False, False], "Milk": [True, True, False], "milk": [False, True, False]})
    frame = (frame.drop(columns="milk") if kind is object else frame).astype(kind)
    expected = [(1, "7"), (1, "Milk"), (2, "Milk"), *([] if kind is object else [(2, "milk")]), (3, None)]
    assert read(frame, shape="onehot") == expected


def test_pandas_index_categories_and_mixed_columns(read):
    frame = pd.DataFrame({"b": [1, "C1", None], "i": pd.Categorical(["x", "y", "z"]), "odd": [{1}, 2, "3"]})
    assert read(frame.set_index("b"), basket="b", item="i") == [("1", "x"), ("C1", "y")]
    assert "mixes types" in read.notes[0]
    pivot = pd.crosstab(pd.Series([5, 5, 6], name="b"), pd.Series(["x", "y", "x"]))
    assert read(pivot, shape="onehot", basket="b") == [(5, "x"), (5, "y"), (6, "x")]
    assert read(pivot, shape="onehot") == [(1, "x"), (1, "y"), (2, "x")]


@pytest.mark.parametrize("wrap", [list, iter, pd.Series, lambda rows: (set(row) for row in rows), pl.Series])
def test_iterables(con, wrap):
    result = itemsets(con, wrap([["a", "b"], ["a", None], []]))
    assert (result.baskets, counts(result)) == (3, {"a": 2, "b": 1, "ab": 1})


def test_an_iterable_that_is_bound_to_its_thread(con):
    other = sqlite3.connect(":memory:")
    assert itemsets(con, other.execute("VALUES (1, 2), (1, NULL)"), min_count=2).to_arrow()["items"].to_pylist() == [
        [1]
    ]
    other.close()


def test_inherited_options_that_do_not_apply_are_passed_over(read):
    assert read([["a"]], basket="order", item="product", delimiter=";") == [(1, "a")]


def test_an_amount_needs_one_row_per_item(read):
    frame = pd.DataFrame({"l": [["a", "b"]], "prices": [[1, 2]], "total": [3]})
    assert read(frame, {"amount": "prices", "by": "total"}, item="l") == [(1, "a", 1, 3), (1, "b", 2, 3)]
    with pytest.raises(SqlRulesError, match="a value for each item"):
        read(frame, {"amount": "total"}, item="l")


def test_ignore_case(con):
    store(con, [["Tea", "tea", "É"], ["tea", "é"], ["TEA"]])
    options = {"basket": "basket", "item": "item", "max_basket_size": 2}
    assert counts(itemsets(con, "sales", ignore_case=True, **options)) == {"tea": 3, "É": 2, "teaÉ": 2}
    assert "letter case" not in str(itemsets(con, "sales", ignore_case=True, containing="TEA", **options))
    assert itemsets(con, [[1], [1]], ignore_case=True).to_arrow()["count"].to_pylist() == [2]


FRAME = pd.DataFrame({"id": range(12), "a": True, "b": False, "name": "big"})


@pytest.mark.parametrize(
    ("given", "options", "message"),
    [
        (FRAME[["a", "b"]], {}, "use shape='onehot'"),
        (FRAME, {"item": "name"}, "with basket.*'wide'"),
        (FRAME, {"shape": "onehot"}, "'id' differs on every row"),
        (FRAME[["id", "a"]], {"shape": "onehot"}, "'id' differs on every row"),
        (FRAME, {"shape": "onehot", "basket": "id"}, "'name' holds 'big'.*'wide'"),
        (FRAME, {"shape": "onehot", "columns": ["a", "c"]}, "no column 'c'"),
        (FRAME, {"shape": "onehot", "item": "a"}, "Leave out item"),
        (FRAME, {"shape": "baskets"}, "use shape='lines'"),
        (FRAME, {"shape": "wide", "labels": "name"}, "a value for each item"),
        (FRAME, {"shape": "wide", "bins": {"name": 2}}, "bins needs numbers"),
        (FRAME, {"bins": {"id": 2}}, "shape='wide'"),
        (FRAME, {"columns": "a"}, "shape='onehot' or 'wide'"),
        (FRAME, {"shape": "wide", "delimiter": ";"}, "how to read a file"),
        (FRAME, {"delimiter": ";;"}, "one character"),
        (FRAME, {"encoding": "rot13"}, "text encoding"),
        (pd.DataFrame(), {"shape": "wide"}, "no columns"),
        (["milk", "bread"], {}, "basket 1 is 'milk'"),
        ([["a", 1]], {}, "of one type"),
        ([[["a"]]], {}, "single values"),
        ([[2**70]], {}, "cannot be stored"),
        (np.eye(2, dtype=bool), {}, "shape='onehot'"),
        ([(1, "a")], {"basket": "b"}, "of one type"),
        ([("1", "a")], {"basket": "b"}, "leave out basket"),
        ({"a": [1]}, {}, "cannot be a dict"),
        (42, {}, "not int"),
    ],
)
def test_mistakes(shared_con, given, options, message):
    with pytest.raises(SqlRulesError, match=message):
        itemsets(shared_con, given, **options)


def test_a_folders_name_gives_a_parquet_column_but_never_replaces_one(con, tmp_path):
    for folder, item, expected in (("store=7", "store", [[7]]), ("i=other", "i", [[0], [1], [0, 1]])):
        (file := tmp_path / folder / "sales.parquet").parent.mkdir()
        con.sql("FROM range(2) x(b), range(2) y(i)").write_parquet(str(file))
        assert sqlrules.mine_itemsets(con, file, basket="b", item=item).to_arrow()["items"].to_pylist() == expected

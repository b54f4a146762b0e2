"""Reading a large CSV, mining a one-hot frame, and `profile`. Workloads: csv, onehot, profile."""

import tempfile
from pathlib import Path

import duckdb
import numpy as np

import sqlrules
from benchmarks import datasets
from benchmarks.harness import best_in_turns, best_of, print_table

_CSV_LINES = 10_000_000
_CSV_COLUMNS = {
    "text ids and names": "'A' || basket AS basket, 'Product number ' || item AS item, 1 + item % 5 AS quantity",
    "integer ids": "basket, item, 1 + item % 5 AS quantity",
}
_PUBLIC = ("groceries", "retail", "online_retail", "t10i4d100k", "chess", "mushroom", "connect")


def run(*only: str) -> None:
    for name, workload in {"csv": _csv, "onehot": _onehot, "profile": _profile}.items():
        if not only or name in only:
            workload()


def _csv() -> None:
    header = ["columns", "DuckDB's load + mining the table (s)", "mining the file (s)", "ratio", "target"]
    print_table(f"A CSV of {_CSV_LINES:,} lines", header, (_csv_row(*each) for each in _CSV_COLUMNS.items()))


def _csv_row(name: str, columns: str) -> list[object]:
    options = {"basket": "basket", "item": "item", "min_support": 0.001}
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "sales.csv")
        with duckdb.connect(datasets.database("retail_x10"), read_only=True) as con:
            lines = f"FROM sales UNION ALL SELECT basket + 1000000, item FROM sales LIMIT {_CSV_LINES}"
            con.execute(f"COPY (SELECT {columns} FROM ({lines})) TO '{file}'")

        def by_table() -> None:
            with duckdb.connect() as con:
                con.execute(f"SET enable_progress_bar = false; CREATE TABLE sales AS FROM '{file}'")
                sqlrules.mine(con, "sales", **options)

        table, direct = best_in_turns(by_table, lambda: sqlrules.mine(":memory:", file, **options), budget=20)
    return [name, table, direct, direct / table, "at most 1.5"]


def _onehot() -> None:
    import pandas as pd
    from mlxtend.frequent_patterns import association_rules, fpgrowth

    baskets, items, support = 100_000, 2_000, 0.002
    random = np.random.default_rng(0)
    cells = np.zeros((baskets, items), bool)
    cells[np.arange(baskets).repeat(10), (items * random.random(10 * baskets) ** 3).astype(int)] = True
    dense = pd.DataFrame(cells, columns=[f"item {number}" for number in range(items)])

    def row(name: str, frame: pd.DataFrame) -> list[object]:
        peer = best_of(lambda: association_rules(fpgrowth(frame, support, use_colnames=True), min_threshold=0.5))
        ours = best_of(lambda: sqlrules.mine(":memory:", frame, shape="onehot", min_support=support))
        return [name, peer, ours, peer / ours, "at least 5"]

    frames = {"dense": dense, "sparse": dense.astype(pd.SparseDtype(bool, False))}
    header = ["frame", "mlxtend (s)", "sqlrules (s)", "times as fast", "target"]
    print_table(
        f"A synthetic one-hot frame of {baskets:,} × {items:,}", header, (row(*each) for each in frames.items())
    )


def _profile() -> None:
    def row(name: str) -> list[object]:
        with datasets.scratch_copy(name) as path:
            seconds = best_of(lambda: sqlrules.profile(path, "sales", basket="basket", item="item"), repeats=3)
            found = sqlrules.profile(path, "sales", basket="basket", item="item")
            advice = {option: getattr(found, option) for option in ("min_support", "min_confidence", "max_length")}
            rules = len(sqlrules.mine(path, "sales", basket="basket", item="item", **advice))
        return [name, seconds, "under 2" if name == "retail_x10" else None, *advice.values(), rules]

    header = ["data", "seconds", "target", "min_support", "min_confidence", "max_length", "rules then (target: some)"]
    print_table("profile, and mining with its suggestion", header, map(row, ("retail_x10", "giant_basket", *_PUBLIC)))

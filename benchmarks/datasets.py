"""The benchmark's data: public sets from SQLRULES_DATA, and synthetic ones. Each is a table `sales(basket, item)`."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

FOLDER = Path(os.environ.get("SQLRULES_BENCHMARK_FOLDER", Path(tempfile.gettempdir()) / "sqlrules-benchmark"))


def public(name: str) -> Path:
    if not os.environ.get("SQLRULES_DATA"):
        raise SystemExit("Set SQLRULES_DATA to the folder of public data sets (see docs/contributing.md).")
    return Path(os.environ["SQLRULES_DATA"], name).resolve()


def _uniform(*seeds: str) -> str:
    """SQL for a repeatable random number in [0, 1)."""
    return f"(hash(hash({', '.join(seeds)})) / 2 ^ 64)"


def _retail_times(copies: int) -> str:
    """Each copy drops a different tenth of the lines, so that baskets do not merely repeat."""
    return f"""
        SELECT CAST(basket + 100000 * copy AS INTEGER) AS basket, item
        FROM (FROM range({copies}) AS copies(copy), 'retail.parquet')
        WHERE {_uniform("copy", "basket", "item")} >= 0.1 ORDER BY basket"""


def _described(lines: str) -> str:
    """The lines with a synthetic category, buyer and price."""
    return f"""
        SELECT *, hash(item) % 50 AS category, hash(basket) % 50000 AS buyer, 1 + hash(item) % 9 AS price
        FROM ({lines})"""


def _with_stock_counts(baskets: int) -> str:
    """The first baskets of `retail`, and four more that each hold the same 40,000 items."""
    return _described(f"""
        SELECT basket, item FROM 'retail.parquet' WHERE basket <= {baskets}
        UNION ALL FROM range(-4, 0) AS baskets(basket), range(40000) AS items(item)""")


QUERIES = {
    **{name: f"SELECT basket, item FROM '{name}.parquet'" for name in
       ("groceries", "retail", "t10i4d100k", "chess", "mushroom", "connect")},
    "online_retail": """
        SELECT InvoiceNo AS basket, Description AS item FROM 'online_retail.parquet'
        WHERE Quantity > 0 AND item IS NOT NULL""",
    "bakery": "SELECT \"Transaction\" AS basket, Item AS item FROM 'bakery.csv'",
    "customers": """
        SELECT CustomerID AS basket, StockCode AS item FROM 'online_retail.parquet'
        WHERE Quantity > 0 AND basket IS NOT NULL""",
    "customer_months": """
        SELECT CustomerID || strftime(InvoiceDate, ' %Y-%m') AS basket, StockCode AS item FROM 'online_retail.parquet'
        WHERE Quantity > 0 AND basket IS NOT NULL""",
    **{f"retail_x{copies}": _retail_times(copies) for copies in (10, 100, 1000)},
    "long_items": """
        SELECT basket, 'Organic hand-made product, family size, number ' || item || ' ' || md5(item::TEXT) AS item
        FROM 'retail.parquet'""",
    "text_keys": f"SELECT 'ORDER-2026-' || lpad(basket::TEXT, 9, '0') AS basket, item FROM ({_retail_times(3)})",
    "uuid_keys": f"SELECT md5(basket::TEXT)::UUID AS basket, item FROM ({_retail_times(3)})",
    "shuffled": f"FROM ({_retail_times(10)}) ORDER BY hash(basket, item)",
    # 300 categories of skewed popularity, 10 to 30 draws to a basket.
    "categories": f"""
        SELECT basket, 'category ' || floor(300 * {_uniform("basket", "draw")} ^ 3)::INTEGER AS item
        FROM range(100000) AS baskets(basket), range(30) AS draws(draw)
        WHERE draw < 12 + 18 * {_uniform("basket", "-1")} ORDER BY basket""",
    # 16 attributes of 50,000 people. Each has one common value, and they are all but independent.
    "census": f"""
        SELECT basket, 'attribute ' || a || '=' || CASE
            WHEN {_uniform("basket", "a")} < 0.75 THEN hash(floor(5 * {_uniform("basket", "-1")} ^ 2), a) % 2
            ELSE floor((2 + a % 6) * {_uniform("basket", "a", "1")} ^ 2) END::INTEGER AS item
        FROM range(50000) AS people(basket), range(16) AS attributes(a) ORDER BY basket""",
    # 70,000 products: six single picks to a basket, and most of one of 6,000 kits of eleven.
    "catalogue": f"""
        SELECT basket, CAST(CASE WHEN draw < 6 THEN floor(70000 * {_uniform("basket", "draw")} ^ 3)
            ELSE hash(floor(6000 * {_uniform("basket", "-1")} ^ 2), draw) % 70000 END AS INTEGER) AS item
        FROM range(300000) AS baskets(basket), range(17) AS draws(draw)
        WHERE {_uniform("basket", "draw", "1")} < 0.75 ORDER BY basket""",
    "giant_basket": """
        SELECT basket, item FROM 'retail.parquet' UNION ALL SELECT -1, range::INTEGER FROM range(16000)""",
    "ten_million_lines": _described(_retail_times(12)),
    "stock_counts_small_shop": _with_stock_counts(300),
    "stock_counts_large_shop": _with_stock_counts(100_000),
    "million_items": "SELECT range AS basket, unnest([-1, range]) AS item FROM range(1000000)",
    "single_items": "SELECT range AS basket, hash(range) % 5000 AS item FROM range(10000000)",
    "hub": "SELECT basket, item FROM 'retail.parquet' UNION ALL SELECT DISTINCT basket, -1 FROM 'retail.parquet'",
    **{f"twins_{size}": f"FROM range(2) AS baskets(basket), range({size}) AS items(item)" for size in (20, 40)},
}  # fmt: skip


def database(name: str) -> Path:
    """A DuckDB file that holds one data set. It is built once; write only to a `scratch_copy`."""
    path = FOLDER / f"{name}.duckdb"
    if not path.exists():
        FOLDER.mkdir(parents=True, exist_ok=True)
        building = FOLDER / f"{name}-{os.getpid()}.duckdb"
        with duckdb.connect(building, config={"file_search_path": str(public(""))}) as con:
            con.execute(f"CREATE TABLE sales AS {QUERIES[name]}")
        building.rename(path)
    return path


@contextmanager
def scratch_copy(name: str) -> Iterator[Path]:
    original = database(name)
    with tempfile.TemporaryDirectory(dir=FOLDER) as folder:
        yield Path(shutil.copy(original, folder))

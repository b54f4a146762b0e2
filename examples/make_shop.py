"""Make a synthetic shop: two years of sales, with habits planted for a miner to find.

python examples/make_shop.py shop.duckdb

It also writes the sales to orders.csv beside the shop, unless there is such a file.
"""

import random
import sys
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path

import duckdb
import pyarrow as pa  # type: ignore[import-untyped]

ORDERS, RETURNS, CUSTOMERS = 8000, 120, 1500
FIRST_DAY, DAYS = datetime(2025, 1, 1), 730
STORES = ["Harbour", "High Street", "Online"]
MARK = "Synthetic data from examples/make_shop.py of sqlrules."

# department: category: family: (price, variants)
RANGE: dict[str, dict[str, dict[str, tuple[float, list[str]]]]] = {
    "food": {
        "bakery": {"bread": (2.4, []), "croissant": (1.3, []), "burger buns": (1.9, [])},
        "dairy": {"milk": (1.2, ["whole", "skimmed"]), "butter": (2.6, []), "parmesan": (4.9, []), "eggs": (2.8, [])},
        "pantry": {"pasta": (1.5, []), "tomato sauce": (2.1, []), "jam": (3.2, []), "cereal": (3.4, [])},
        "snacks": {"tortilla chips": (2.2, []), "salsa": (2.5, []), "chocolate": (1.8, ["dark", "white"])},
        "fresh": {"apples": (2.3, []), "bananas": (1.4, []), "limes": (1.1, []), "burgers": (5.5, [])},
    },
    "drinks": {
        "hot drinks": {"coffee": (6.5, []), "tea": (3.1, ["green", "black"])},
        "cold drinks": {"gin": (19.0, []), "tonic": (1.6, []), "beer": (7.5, []), "orange juice": (2.7, [])},
    },
    "home": {
        "kitchen": {"mug": (6.0, ["red", "blue", "yellow"]), "teapot": (18.0, []), "coffee filters": (2.0, [])},
        "garden": {"charcoal": (8.0, []), "firelighters": (3.0, [])},
        "household": {"candle": (4.5, ["pine", "vanilla"]), "matches": (0.9, []), "soap": (1.7, [])},
    },
}
POSTAGE = {"product": "postage", "family": "postage", "category": "charges", "department": "charges", "price": 3.5}
STAPLES = ["bread", "whole milk", "skimmed milk", "eggs", "bananas", "apples"]

# The share of orders that a habit starts, the chance of each of its products, and where and when it holds.
HABITS = [
    (0.09, {"pasta": 1, "tomato sauce": 0.8, "parmesan": 0.5}, None),
    (0.05, {"gin": 1, "tonic": 0.85, "limes": 0.55}, None),
    (0.07, {"coffee": 0.9, "coffee filters": 0.6}, None),
    (0.08, {"bread": 0.95, "butter": 0.7, "jam": 0.45}, None),
    (0.07, {"cereal": 1, "whole milk": 0.75}, None),
    (0.04, {"red mug": 0.85, "blue mug": 0.85, "yellow mug": 0.6}, None),
    (0.03, {"teapot": 1, "green tea": 0.75}, None),
    (0.04, {"pine candle": 0.8, "vanilla candle": 0.8, "matches": 0.6}, None),
    (0.18, {"tortilla chips": 1, "salsa": 0.8, "beer": 0.5}, lambda store, day: store == "Harbour"),
    (0.16, {"burgers": 1, "burger buns": 0.85, "charcoal": 0.5}, lambda store, day: 5 <= day.month <= 8),
]


def products() -> Iterator[dict]:
    for department, categories in RANGE.items():
        for category, families in categories.items():
            for family, (price, variants) in families.items():
                for name in [f"{variant} {family}" for variant in variants] or [family]:
                    yield {
                        "product": name,
                        "family": family,
                        "category": category,
                        "department": department,
                        "price": price,
                    }


def lines(names: list[str]) -> Iterator[dict]:
    rng = random.Random(1)
    popularity = [5 if name in STAPLES else 1 for name in names]
    minutes = sorted(rng.randrange(DAYS) * 1440 + rng.randrange(8 * 60, 20 * 60) for _ in range(ORDERS))
    for order_id, minute in enumerate(minutes, start=1):
        customer, sold_at = rng.randint(1, CUSTOMERS), FIRST_DAY + timedelta(minutes=minute)
        store = STORES[customer % len(STORES)] if rng.random() < 0.8 else rng.choice(STORES)
        order = {"order_id": order_id, "customer_id": customer, "store": store, "sold_at": sold_at}
        bought = rng.choices(names, popularity, k=rng.randint(1, 3))  # a product can be on two lines, as at a till
        for share, chances, holds in HABITS:
            if rng.random() < share and (holds is None or holds(store, sold_at)):
                bought += [name for name, chance in chances.items() if rng.random() < chance]
        for name in bought:
            yield {**order, "product": name, "quantity": rng.choice([1, 1, 1, 1, 2, 2, 3])}


def postage_and_returns(sales: list[dict]) -> Iterator[dict]:
    """Add what a real export has besides: postage on some online orders, and a few credit notes for returns."""
    rng = random.Random(2)
    for order in {line["order_id"]: line for line in sales if line["store"] == "Online"}.values():
        if rng.random() < 0.4:
            yield {**order, "product": POSTAGE["product"], "quantity": 1}
    returnable = [line for line in sales if line["sold_at"] < FIRST_DAY + timedelta(days=DAYS - 7)]
    for order_id, line in enumerate(rng.sample(returnable, RETURNS), start=ORDERS + 1):
        returned_at = line["sold_at"] + timedelta(days=rng.randint(1, 6))
        yield {**line, "order_id": order_id, "sold_at": returned_at, "quantity": -line["quantity"]}


def is_our_shop(path: Path) -> bool:
    query = "SELECT count(*) FROM duckdb_tables() WHERE table_name IN ('products', 'sales') AND comment = ?"
    with duckdb.connect(path, read_only=True) as con:
        return con.execute(query, [MARK]).fetchall() == [(2,)]


def make_shop(path: Path) -> None:
    """Write `products` and `sales`. Anything else in an earlier shop, such as mined rules, stays."""
    if path.exists() and not is_our_shop(path):
        sys.exit(f"{path} exists and is not the example shop. Choose another name.")
    sales = list(lines([row["product"] for row in products()]))
    catalogue = [*products(), POSTAGE]
    with duckdb.connect(path) as con:
        con.register("new_products", pa.Table.from_pylist(catalogue))
        con.register("new_lines", pa.Table.from_pylist([*sales, *postage_and_returns(sales)]))
        con.execute(f"""
            BEGIN;
            CREATE OR REPLACE TABLE products AS SELECT * REPLACE (price::DECIMAL(8, 2) AS price) FROM new_products;
            CREATE OR REPLACE TABLE sales AS
                SELECT order_id, customer_id, store, sold_at, product, family, category, department, quantity, price
                FROM new_lines JOIN products USING (product)
                ORDER BY order_id, product, quantity;
            COMMENT ON TABLE products IS '{MARK}';
            COMMENT ON TABLE sales IS '{MARK}';
            COMMIT;
        """)
        if not (orders := path.with_name("orders.csv")).exists():
            con.table("sales").write_csv(str(orders))
    print(f"{path}: {ORDERS:,} synthetic orders in `sales`, and {len(catalogue)} products in `products`.")


if __name__ == "__main__":
    try:
        make_shop(Path(sys.argv[1] if len(sys.argv) > 1 else "shop.duckdb"))
    except duckdb.Error as error:
        sys.exit(f"Cannot make the shop there: {error}")

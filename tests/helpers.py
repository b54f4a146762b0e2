"""Short ways to set up sales and to read results."""

import subprocess
import sys

import pyarrow as pa
import pytest

import sqlrules


def baskets_of(notation):
    """'ab×3, c' is three baskets {a, b} and one {c}."""
    parts = (part.strip().partition("×") for part in notation.split(","))
    return [list(items) for items, _, times in parts for _ in range(int(times or 1))]


def store_rows(con, rows, name="sales"):
    con.register("incoming", pa.Table.from_pylist(rows))
    con.execute(f"CREATE OR REPLACE TABLE {name} AS FROM incoming")
    con.unregister("incoming")


def store(con, baskets, name="sales"):
    baskets = baskets_of(baskets) if isinstance(baskets, str) else baskets
    store_rows(con, [{"basket": key, "item": item} for key, items in enumerate(baskets) for item in items], name)


def mine(con, baskets=None, **options):
    if baskets is not None:
        store(con, baskets)
    return sqlrules.mine(con, "sales", **{"basket": "basket", "item": "item", **options})


def mine_itemsets(con, baskets=None, **options):
    if baskets is not None:
        store(con, baskets)
    return sqlrules.mine_itemsets(con, "sales", **{"basket": "basket", "item": "item", **options})


def counts(result):
    """{'ab': 7, ...}"""
    return {"".join(row["items"]): row["count"] for row in result.to_arrow("itemsets").to_pylist()}


def rules(result, part="rules"):
    """{'a>b': row, ...}"""
    rows = result.to_arrow(part).to_pylist()
    return {f"{''.join(row['antecedent'])}>{''.join(row['consequent'])}": row for row in rows}


def objects(con):
    """The names of all tables and views, TEMP ones included."""
    return sorted(name for (name,) in con.execute("SELECT table_name FROM information_schema.tables").fetchall())


def cli(*arguments, **settings):
    """Run the command line in a process of its own."""
    command = [sys.executable, "-m", "sqlrules", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, encoding="utf-8", **settings)


def assert_same(result, part, expected):
    def key(row):
        return repr([row.get(name) for name in ("segment", "rule_id", "items")])

    found, expected = sorted(result.to_arrow(part).to_pylist(), key=key), sorted(expected, key=key)
    inexact = ("expected_count", "adjusted_lift", "p_value")
    figures = [[row.pop(name, 0) for row in rows for name in inexact] for rows in (found, expected)]
    assert found == expected
    assert figures[0] == pytest.approx(figures[1], rel=1e-10)

"""Make each public call once on synthetic sales, in the current folder. A new call needs a line in CALLS."""

import logging
import pickle
import random
import subprocess
import sys
from csv import writer
from inspect import isfunction
from pathlib import Path

import duckdb
import pyarrow as pa
from pyarrow import parquet

import sqlrules

DATABASE = "shop.duckdb"
COLUMNS = {"basket": "basket", "item": "item"}
NEED_OTHER_PACKAGES = {"to_pandas", "to_mlxtend", "to_polars"}


def synthetic_sales():
    """Gin, tonic and lime sell together, as do tea and jam. No basket holds both colas."""
    rng = random.Random(1)
    for basket in range(1000):
        theme = rng.choice([["gin", "tonic", "lime"], ["tea", "jam"], [], [], []])
        others = rng.sample([f"other {number}" for number in range(30)], rng.choice([1, 2, 4]))
        cola = rng.choice([["cola red"], ["cola blue"], []])
        for item in [*(item for item in theme if rng.random() < 0.85), *others, *cola]:
            yield {"basket": basket, "item": item, "kind": item.split()[0], "price": len(item), "buyer": basket % 300}


def mine(source="sales.csv", **options):
    return sqlrules.mine(DATABASE, source, **COLUMNS, **options)


def mine_in_sql():
    sqlrules.install(DATABASE)
    with duckdb.connect(DATABASE) as con:
        return con.sql("FROM sqlrules_mine('sales.csv', 'basket', 'item')").fetchall()


def command_line(*arguments):
    return subprocess.check_output([sys.executable, "-m", "sqlrules", *arguments])


logging.getLogger("sqlrules").setLevel(logging.ERROR)  # notes would go to stderr
sales = list(synthetic_sales())
parquet.write_table(pa.Table.from_pylist(sales), "sales.parquet")
with Path("sales.csv").open("w", newline="") as file:
    writer(file).writerows([sales[0].keys(), *(line.values() for line in sales)])
rules = mine("sales.parquet", where="basket < 700")

# Each entry starts with the name of the call that it makes, and must give something that is not empty.
CALLS = {
    "mine by Apriori": lambda: mine(engine="apriori", into="other"),
    "mine by FP-growth": lambda: mine(pa.Table.from_pylist(sales), engine="fpgrowth", into="other"),
    "mine against chance": lambda: mine(max_p=0.05, non_redundant=True, customer="buyer", into="other"),
    "mine from lists": lambda: sqlrules.mine(":memory:", [["tea", "jam"]] * 2),
    "mine from a workbook": lambda: sqlrules.mine(
        ":memory:", rules.export("items.xlsx", "items"), basket="rule_id", item="item"
    ),
    "explore": lambda: sqlrules.explore(DATABASE, "sales.csv"),
    "mine_itemsets": lambda: sqlrules.mine_itemsets(DATABASE, "sales.csv", **COLUMNS, keep="closed", into="closed"),
    "themes": lambda: sqlrules.themes(DATABASE, "sales.csv", **COLUMNS, amount="price"),
    "substitutes": lambda: sqlrules.substitutes(DATABASE, "sales.csv", **COLUMNS, within="kind"),
    "bought_together": lambda: sqlrules.bought_together(DATABASE, "sales.csv", **COLUMNS, into="feed"),
    "profile": lambda: str(sqlrules.profile(DATABASE, "sales.csv", **COLUMNS)),
    "load": lambda: sqlrules.load(DATABASE),
    "install": mine_in_sql,
    "filter": lambda: rules.filter("lift > 2"),
    "summary": rules.summary,
    "to_arrow": lambda: rules.to_arrow("measures"),
    "recommend": lambda: rules.recommend(["gin"]),
    "recommend_all": rules.recommend_all,
    "recommender": lambda: pickle.loads(pickle.dumps(rules.recommender())).recommend(["gin"]),
    "backtest": lambda: rules.backtest(where="basket >= 700"),
    "matches": rules.matches,
    "evaluate": lambda: rules.evaluate(where="basket >= 700"),
    "compare": lambda: rules.compare("basket < 300", "basket >= 300"),
    "shortlist": lambda: rules.filter("consequent = ['gin']").shortlist(),
    "revenue": lambda: rules.revenue("price"),
    "export": lambda: [rules.export(f"rules.{kind}") for kind in ("csv", "parquet", "jsonl", "xlsx")],
    "report": lambda: rules.report("rules.html", amount="price"),
    "--help": lambda: command_line("--help"),
    "show on the command line": lambda: command_line("show", DATABASE),
}

functions = {name for name in sqlrules.__all__ if isfunction(getattr(sqlrules, name))}
methods = {name for name, value in vars(sqlrules.Result).items() if isfunction(value) and not name.startswith("_")}
missing = (functions | methods) - NEED_OTHER_PACKAGES - {name.split()[0] for name in CALLS}
assert not missing, f"Add these to CALLS: {sorted(missing)}"

for name, call in CALLS.items():
    print(name, flush=True)
    assert call(), f"{name} gave nothing."

"""Every method, command, view and macro, on a small input and on large ones, so that nothing goes untimed."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import duckdb

import sqlrules
from benchmarks.datasets import scratch_copy
from benchmarks.harness import best_of, print_table, run_command

# Data, support and confidence: a small job, 8 million lines, and about a million rules.
INPUTS = [("groceries", 0.01, 0.3), ("retail_x10", 0.001, 0.5), ("retail", 0.0001, 0.9)]
COLUMNS = {"basket": "basket", "item": "item"}
HELD_OUT = "basket % 5 = 0"


def run() -> None:
    columns = [dict(_time_everything(*each)) for each in INPUTS]
    rows = ([name, *(column.get(name) for column in columns)] for name in columns[0])
    print_table("Every call, in seconds", ["call", "small", "8M lines", "a million rules"], rows)


def _time_everything(data: str, min_support: float, min_confidence: float) -> Iterator[tuple[str, object]]:
    thresholds = {"min_support": min_support, "min_confidence": min_confidence}
    with scratch_copy(data) as path:
        with duckdb.connect(path) as con:
            result = sqlrules.mine(con, "sales", **COLUMNS, **thresholds)
            cart = [
                item
                for (item,) in con.sql("SELECT item FROM sales GROUP BY 1 ORDER BY count(*) DESC, 1 LIMIT 5").fetchall()
            ]
            yield "lines", len(con.table("sales"))
            yield "rules", len(result)
            sqlrules.install(con)
            calls = _methods(con, result, cart, path.parent) | _feed(con, cart) | _queries(con, cart, thresholds)
            calls["`mine`"] = partial(sqlrules.mine, con, "sales", **COLUMNS, **thresholds)
            calls["`mine_itemsets`"] = partial(sqlrules.mine_itemsets, con, "sales", **COLUMNS, min_support=min_support)
            for name, call in calls.items():
                yield name, best_of(call, repeats=3, budget=0.7)
        for name, arguments in _commands(thresholds, cart, path.parent).items():
            yield f"`sqlrules {name}`", run_command(name.split()[0], path, *arguments).seconds


def _methods(con: duckdb.DuckDBPyConnection, result: "sqlrules.Result", cart: list, folder: Path) -> dict:
    strong = result.filter("lift > 2")
    return {
        "`profile`": partial(sqlrules.profile, con, "sales", **COLUMNS),
        "`load`": partial(sqlrules.load, con),
        "`print`": partial(str, result),
        "`filter`, then `len`": partial(len, strong),
        **{
            f"`to_arrow({part!r})`": partial(result.to_arrow, part)
            for part in ("rules", "itemsets", "items", "measures")
        },
        **{f"`{name}`": getattr(result, name) for name in ("to_pandas", "to_polars", "to_mlxtend")},
        "`recommend`": partial(result.recommend, cart),
        **{
            f"`{name}`": partial(getattr(result, name), into="applied")
            for name in ("recommend_all", "matches", "evaluate")
        },
        "`evaluate(by, amount)`": partial(result.evaluate, by="basket % 4", amount="1.5", into="applied"),
        **{
            f"`export` to {kind}": partial(result.export, folder / f"rules.{kind}")
            for kind in ("csv", "parquet", "jsonl")
        },
        "`export` to xlsx, 1 rule in 20": partial(result.filter("rule_id % 20 = 0").export, folder / "rules.xlsx"),
        "`report`": partial(result.report, folder / "rules.html"),
        "`report(amount)`": partial(result.report, folder / "rules.html", amount="1.5"),
    }


def _feed(con: duckdb.DuckDBPyConnection, cart: list) -> dict:
    make = partial(sqlrules.bought_together, con, "sales", **COLUMNS, where=f"NOT ({HELD_OUT})")
    feed = make()
    return {
        "`bought_together`": partial(make, into="second_feed"),
        "a feed's `backtest`": partial(feed.backtest, where=HELD_OUT),
        "a feed's `recommend_all`": partial(feed.recommend_all, n=10, where=HELD_OUT, into="applied"),
        "a feed's `recommend(fill, only)`": partial(feed.recommend, cart, fill=True, only=list(range(100))),
        "a feed's `recommender`": feed.recommender,
        "`install`": partial(sqlrules.install, con),
    }


def _queries(con: duckdb.DuckDBPyConnection, cart: list, thresholds: dict[str, float]) -> dict:
    arguments = ", ".join(f"{name} := {value}" for name, value in thresholds.items())
    queries = {
        "`sqlrules_mine`": f"SELECT count(*) FROM sqlrules_mine('sales', 'basket', 'item', {arguments})",
        "a feed's macro, one cart": f"FROM sqlrules_recommend('bought_together', {cart})",
        "all of `rules_measures`": "SELECT max(COLUMNS(* EXCLUDE (antecedent, consequent))) FROM rules_measures",
        "`rules_items` by item": "SELECT item, count(*) FROM rules_items GROUP BY item",
        "the macro, one cart": f"FROM sqlrules_recommend('rules', {cart})",
        "the macro, every product": "FROM (SELECT DISTINCT item AS own FROM sales), sqlrules_recommend('rules', [own])",
    }
    return {f"SQL: {name}": lambda query=query: con.execute(query).fetchall() for name, query in queries.items()}


def _commands(thresholds: dict[str, float], cart: list, folder: Path) -> dict[str, list[object]]:
    source = ["sales", "--basket=basket", "--item=item"]
    support, confidence = (f"--{name.replace('_', '-')}={value}" for name, value in thresholds.items())
    return {
        "mine": [*source, support, confidence],
        "itemsets": [*source, support],
        "profile": source,
        "themes": source,
        "bought-together": [*source, f"--where=NOT ({HELD_OUT})"],
        "backtest": ["--name=bought_together", f"--where={HELD_OUT}"],
        "install": [],
        "show": [],
        "list": [],
        "recommend --cart": [f"--cart={item}" for item in cart],
        **{name: ["--into=applied"] for name in ("recommend", "matches", "evaluate")},
        "export": [folder / "rules.csv"],
        "report": [folder / "rules.html"],
        "drop": ["rules"],
    }

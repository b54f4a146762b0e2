"""Whether findings are true: none on shuffled baskets, and the same themes in two random halves."""

import statistics

import duckdb

import sqlrules
from benchmarks.datasets import QUERIES, public
from benchmarks.harness import print_table
from benchmarks.synthetic import shuffle

SEEDS = range(20)
COLUMNS = {"basket": "basket", "item": "item"}
# Each set, and the least count of its rules.
SETS = {
    "groceries": (QUERIES["groceries"], 10),
    "bakery": ("""SELECT "Transaction" AS basket, trim(Item) AS item FROM 'bakery.csv' WHERE Item <> 'NONE'""", 5),
    "retail": (QUERIES["retail"], 20),
    "online_retail": (QUERIES["online_retail"], 100),
}


def run(*names: str) -> None:
    with duckdb.connect(config={"file_search_path": str(public(""))}) as con:
        print_table(
            f"Shuffled baskets: the seeds of {len(SEEDS)} with any finding",
            ["data", "rules", "themes", "substitutes", "median adjusted_lift", "median lift", "rules by plain test"],
            (_false_findings(con, name) for name in names or SETS),
        )
        print_table(
            "Online Retail's first 15 themes that come back in the first 20 of a random half",
            ["split", "one half", "the other"],
            ((seed, *_returning_themes(con, seed)) for seed in range(3)),
        )


def _false_findings(con: duckdb.DuckDBPyConnection, name: str) -> tuple[object, ...]:
    query, min_count = SETS[name]
    lines = con.sql(f"""
        SELECT dense_rank() OVER (ORDER BY basket) - 1 AS basket, dense_rank() OVER (ORDER BY item) - 1 AS item
        FROM (SELECT DISTINCT basket, item FROM ({query})) ORDER BY ALL""").fetchnumpy()
    rules = {**COLUMNS, "min_count": min_count, "min_confidence": 0, "max_length": 3}
    found, medians = [], []
    for seed in SEEDS:
        con.register("shuffled", shuffle(lines["basket"], lines["item"], seed))
        con.execute("CREATE OR REPLACE TABLE sales AS SELECT *, item % 3 AS family FROM shuffled")
        results = [
            sqlrules.mine(con, "sales", **rules, max_p=0.05),
            sqlrules.themes(con, "sales", **COLUMNS),
            sqlrules.substitutes(con, "sales", **COLUMNS, within="family"),
        ]
        found.append([len(result) > 0 for result in results])
        sqlrules.mine(con, "sales", **rules, rank_by="adjusted_lift")
        # A support threshold keeps the lucky ones among rules that chance puts near it, so those are left out.
        medians += con.execute(
            "SELECT median(adjusted_lift), median(lift) FROM rules WHERE expected_count >= ?", [min_count * 1.5]
        ).fetchall()
    plain = sqlrules.mine(con, "sales", **rules, max_p=0.05, baseline="plain")
    return name, *map(sum, zip(*found, strict=True)), *map(statistics.median, zip(*medians, strict=True)), len(plain)


def _returning_themes(con: duckdb.DuckDBPyConnection, seed: int) -> list[int]:
    """A theme comes back if it shares half of the smaller one's items, and at least two."""
    con.execute(f"CREATE OR REPLACE TABLE sales AS {QUERIES['online_retail']}")

    def themes(**options: object) -> list[set[str]]:
        return list(map(set, sqlrules.themes(con, "sales", **COLUMNS, **options).to_arrow()["items"].to_pylist()))

    whole, halves = themes(n=15), [themes(where=f"hash(basket, {seed}) // 64 % 2 = {half}") for half in (0, 1)]
    return [
        sum(any(len(theme & other) >= max(2, min(len(theme), len(other)) / 2) for other in half) for theme in whole)
        for half in halves
    ]

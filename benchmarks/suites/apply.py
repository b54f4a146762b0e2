"""Applying rules: every basket as a whole command, and one cart in a warm process."""

from collections.abc import Iterator
from pathlib import Path

import duckdb

import sqlrules
from benchmarks import datasets
from benchmarks.harness import best_of, print_table, run_command

CALLS = {"recommend_all": "recommend", "evaluate": "evaluate"}


def run() -> None:
    with datasets.scratch_copy("retail") as retail, datasets.scratch_copy("retail_x10") as tenfold:
        columns = {"basket": "basket", "item": "item"}
        sqlrules.mine(retail, "sales", **columns, min_support=0.0001, max_consequent=1)
        quoted = str(datasets.public("retail.parquet")).replace("'", "''")
        sqlrules.mine(tenfold, f"FROM '{quoted}'", **columns, min_support=0.001)
        print_table(
            "Every basket, from the start of the command to a stored table",
            ["call", "rules", "baskets", "seconds", "peak MB", "target"],
            (
                row
                for path, target in ((retail, "5 s, 2,000 MB"), (tenfold, "5 s"))
                for row in _every_basket(path, target)
            ),
        )
        rows = ((name, 1000 * seconds, target) for name, seconds, target in _one_cart(retail))
        print_table(f"One cart, with {len(sqlrules.load(retail)):,} rules", ["call", "ms", "target"], rows)
        header = ["rules", "seconds", "peak MB"]
        print_table("recommend_all for 500 baskets, as a whole command", header, [_few_baskets(retail)])


def _every_basket(path: Path, target: str) -> Iterator[tuple[object, ...]]:
    with duckdb.connect(path, read_only=True) as con:
        (sizes,) = con.execute("SELECT (SELECT count(*) FROM rules), count(DISTINCT basket) FROM sales").fetchall()
    for call, command in CALLS.items():
        runs = [run_command(command, path, "sales", "--into", "applied") for _ in range(2)]
        yield call, *sizes, min(each.seconds for each in runs), max(each.peak_mb for each in runs), target


def _few_baskets(path: Path) -> tuple[int, float, int]:
    many = sqlrules.mine(path, "sales", basket="basket", item="item", min_support=0.0001, max_consequent=3, into="many")
    few = "basket IN (SELECT DISTINCT basket FROM sales ORDER BY basket LIMIT 500)"
    runs = [run_command("recommend", path, "--name", "many", "--where", few, "--into", "applied") for _ in range(2)]
    return len(many), min(each.seconds for each in runs), max(each.peak_mb for each in runs)


def _one_cart(path: Path) -> Iterator[tuple[str, float, str]]:
    with duckdb.connect(path, read_only=True) as con:
        # The first basket of the usual size that holds the commonest item, which the most rules start from.
        ((cart,),) = con.execute("""
            SELECT list(item) FROM sales GROUP BY basket
            HAVING count(*) = 10 AND bool_or(item = (SELECT mode(item) FROM sales)) ORDER BY basket LIMIT 1
        """).fetchall()
        result = sqlrules.load(con)
        yield "Python, on a connection", best_of(lambda: result.recommend(cart)), "50 ms"
        one = f"FROM sqlrules_recommend('rules', {cart}, 5)"
        yield "SQL", best_of(lambda: con.execute(one).fetchall()), "50 ms"
        feed = "FROM (SELECT DISTINCT item FROM sales) AS product, sqlrules_recommend('rules', [product.item], 5)"
        yield "SQL, a lateral join over all products", best_of(lambda: con.execute(feed).fetchall()), ""
    result = sqlrules.load(path)
    yield "Python, opening the file each time", best_of(lambda: result.recommend(cart)), "50 ms"

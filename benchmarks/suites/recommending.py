"""`bought_together` beside other recommenders, and the speed of building, testing and serving it.

`recommending:hits`, `:other_hits`, `:building` and `:serving` each run one part.
"""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from statistics import geometric_mean

import duckdb
import numpy as np
from scipy import sparse

import sqlrules
from benchmarks import datasets, recommenders
from benchmarks.harness import best_of, print_table, run_command

COLUMNS = {"basket": "basket", "item": "item"}
DATA = {
    "online_retail": "SELECT InvoiceNo, StockCode FROM 'online_retail.parquet' WHERE Quantity > 0",
    "groceries": "SELECT basket, item FROM 'groceries.parquet'",
    "bakery": """SELECT "Transaction", trim(Item) FROM 'bakery.csv' WHERE Item <> 'NONE'""",
    "retail, 5,000 items": """
        SELECT basket, item FROM 'retail.parquet'
        WHERE item IN (SELECT item FROM 'retail.parquet' GROUP BY item ORDER BY count(*) DESC, item LIMIT 5000)""",
    "t10i4d100k": "SELECT basket, item FROM 't10i4d100k.parquet'",
}
OTHER_DATA = {
    **{name: datasets.QUERIES[name] for name in ("mushroom", "chess", "census", "categories", "customers")},
    "customers of products": f"SELECT item, basket FROM ({datasets.QUERIES['customers']})",
    "groceries, 2,000 baskets": DATA["groceries"] + " WHERE basket <= 2000",
}
LARGE = ("online_retail", "retail, 5,000 items")
RIVALS = (recommenders.best_sellers, recommenders.item_knn, recommenders.ease)


def run(*parts: str) -> None:
    hits = {"hits": partial(_hits, DATA), "other_hits": partial(_hits, OTHER_DATA)}
    every_part: dict[str, Callable[[], None]] = {**hits, "building": _building, "serving": _serving}
    for part in parts or every_part:
        every_part[part]()


def _split(name: str) -> duckdb.DuckDBPyConnection:
    """A table `sales` with items numbered from 0, in which a fifth of the baskets are `held` out."""
    con = duckdb.connect(config={"file_search_path": str(datasets.public(""))})
    con.execute(f"""
        CREATE TABLE sales AS
        SELECT basket, CAST(dense_rank() OVER (ORDER BY item) - 1 AS INTEGER) AS item,
            md5_number(basket::TEXT) % 5 = 0 AS held
        FROM (SELECT DISTINCT * FROM ({(DATA | OTHER_DATA)[name]}) AS lines(basket, item))
        ORDER BY basket""")
    return con


def _baskets(con: duckdb.DuckDBPyConnection, where: str) -> dict[object, list[int]]:
    return dict(con.execute(f"SELECT basket, list(item) FROM sales WHERE {where} GROUP BY basket").fetchall())


def _matrix(con: duckdb.DuckDBPyConnection, baskets: list[list[int]]) -> sparse.csr_array:
    ((items,),) = con.execute("SELECT max(item) + 1 FROM sales").fetchall()
    offsets = np.cumsum([0, *map(len, baskets)])
    return sparse.csr_array((np.ones(offsets[-1], np.float32), np.concatenate(baskets), offsets), (len(baskets), items))


def _hits(names: Iterable[str]) -> None:
    def rows() -> Iterator[tuple[object, ...]]:
        ratios = []
        for name in names:
            baskets, *rates = _hit_rates(name)
            ratios.append(rates[3] / rates[2])
            yield name, baskets, *(f"{rate:.3f}" for rate in (*rates, ratios[-1]))
        yield "geometric mean", *[None] * 6, f"{geometric_mean(ratios):.3f}"

    print_table(
        "Hit rate at 10. The rivals are tuned on the test baskets. Target: 0.97 of EASE, and 0.9 on each",
        ["data", "baskets", "best sellers", "item-kNN", "EASE", "feed", "the same, by NumPy", "feed / EASE"],
        rows(),
    )


def _hit_rates(name: str) -> tuple[float, ...]:
    with _split(name) as con:
        held = {key: items for key, items in _baskets(con, "held").items() if len(items) > 1}
        hidden = [min(items, key=partial(_lot, key)) for key, items in held.items()]
        carts = _matrix(con, [list({*items} - {item}) for items, item in zip(held.values(), hidden, strict=True)])
        hit_rate = partial(recommenders.hit_rate, carts=carts, hidden=np.array(hidden))
        training = _matrix(con, list(_baskets(con, "NOT held").values()))
        feed = sqlrules.bought_together(con, "sales", **COLUMNS, where="NOT held")
        rules = con.execute("SELECT antecedent[1] AS i, consequent[1] AS j, score FROM bought_together").fetchnumpy()
        scores = sparse.coo_array((rules["score"], (rules["i"], rules["j"])), (training.shape[1],) * 2).toarray()
        rivals = [max(map(hit_rate, rival(training))) for rival in RIVALS]
        return len(held), *rivals, feed.backtest(where="held")["hit_rate"][0].as_py(), hit_rate(scores)


def _lot(basket: object, item: int) -> bytes:
    """As `backtest` chooses the item to hide."""
    return hashlib.md5(f"{basket}/{item}".encode()).digest()


def _building() -> None:
    header = ["data", "items", "feed", "one EASE fit", "EASE / feed", "backtest", "recommend_all", "their ratio"]
    print_table("Seconds. Targets: EASE / feed at least 2, their ratio at most 2", header, map(_timings, LARGE))
    with datasets.scratch_copy("catalogue") as path:
        runs = [run_command("bought-together", path, "sales", "--basket=basket", "--item=item") for _ in range(3)]
        with duckdb.connect(path) as con:
            (sizes,) = con.execute("""
                SELECT count(DISTINCT item), (SELECT count(DISTINCT antecedent[1]) FROM bought_together),
                    (SELECT count(*) FROM bought_together)
                FROM sales
                WHERE basket IN (SELECT basket FROM sales GROUP BY basket HAVING min(item) < max(item))""").fetchall()
    print_table(
        "A synthetic catalogue, as a whole command. Target: 5 s, 1,500 MB",
        ["products that shared a basket", "those with offers", "rules", "seconds", "peak MB"],
        [(*sizes, min(each.seconds for each in runs), runs[-1].peak_mb)],
    )


def _timings(name: str) -> tuple[object, ...]:
    timed = partial(best_of, repeats=3, budget=4)
    with _split(name) as con:
        training = _matrix(con, list(_baskets(con, "NOT held").values()))
        ease = timed(lambda: next(recommenders.ease(training, (100,))))
        ours = timed(partial(sqlrules.bought_together, con, "sales", **COLUMNS, where="NOT held"))
        feed = sqlrules.load(con, "bought_together")
        tested, offered = (timed(partial(call, n=10, where="held")) for call in (feed.backtest, feed.recommend_all))
    return name, training.shape[1], ours, ease, ease / ours, tested, offered, tested / offered


def _serving() -> None:
    with datasets.scratch_copy("retail") as path, duckdb.connect(path) as con:
        query = "SELECT list(item)[:5] FROM sales GROUP BY basket HAVING count(*) >= 5 ORDER BY basket LIMIT 20000"
        carts = [cart for (cart,) in con.execute(query).fetchall()]

        def speed(result: sqlrules.Result) -> tuple[object, ...]:
            loading, served = best_of(result.recommender, repeats=1), result.recommender()
            seconds = best_of(lambda: sum(len(served.recommend(cart)) for cart in carts), repeats=3)
            return result.name, len(result), loading, len(carts) / seconds

        feed = sqlrules.bought_together(con, "sales", **COLUMNS)
        mined = sqlrules.mine(con, "sales", **COLUMNS, min_support=0.0001, max_consequent=1)
        print_table(
            "`recommender()` on one core, with five-item carts of retail. Target: 20,000 a second",
            ["result", "rules", "seconds to load", "carts a second"],
            map(speed, (feed, mined)),
        )

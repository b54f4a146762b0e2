"""Other miners, each on the best route that we found from the table `sales` to a table `theirs` in the same file.

DuckDB does all that it can for them: it numbers the items and baskets, and drops the infrequent items.
"""

from collections.abc import Callable
from functools import partial

import duckdb
import numpy as np
import pyarrow as pa

from benchmarks.workloads import Workload
from benchmarks.writing import write_table

Connection = duckdb.DuckDBPyConnection
_IDS = pa.list_(pa.int32())
_PYFIM_TARGETS = {None: "s", "closed": "c", "maximal": "m", "generators": "g"}


class Encoded:
    def __init__(self, con: Connection, workload: Workload) -> None:
        self.con, self._max_consequent = con, workload.max_consequent
        self.seen = 0  # the baskets that hold a frequent item, and so reach the miner
        self._integer_keys = "INT" in str(con.table("sales").types[0])
        ((self.baskets,),) = con.execute("SELECT count(DISTINCT basket) FROM sales").fetchall()
        self.min_count = workload.min_count(self.baskets)
        con.execute(f"""
            CREATE OR REPLACE TEMP TABLE ids AS SELECT item, CAST(row_number() OVER () - 1 AS INTEGER) AS id
            FROM (SELECT item FROM sales WHERE item IS NOT NULL GROUP BY item HAVING count(*) >= {self.min_count})""")
        self.items = con.sql("SELECT item FROM ids ORDER BY id").to_arrow_table()["item"].combine_chunks()

    def lists(self) -> list[list[int]]:
        return self.arrow_lists().to_pylist()

    def arrow_lists(self) -> pa.ListArray:
        query = "SELECT list(id) FROM sales JOIN ids USING (item) GROUP BY basket"
        lists = self.con.sql(query).to_arrow_table()[0].combine_chunks()
        self.seen = len(lists)
        return lists

    def lines(self) -> pa.RecordBatchReader:
        key = "basket" if self._integer_keys else "hash(basket) >> 1"
        return self.con.sql(f"SELECT CAST({key} AS BIGINT), id FROM sales JOIN ids USING (item)").to_arrow_reader(
            1 << 20
        )

    @property
    def support(self) -> float:
        """The threshold among the baskets that the miner sees, safely off the boundary."""
        return (self.min_count - 0.5) / self.seen

    def write_itemsets(self, items: object, counts: object) -> None:
        self._write({"items": self._named(items), "count": np.rint(counts).astype(np.int64)})

    def write_rules(self, left: object, right: object, counts: object, confidence: object, lift: object) -> None:
        """`lift` is among the baskets that the miner saw, which SQL corrects to N."""
        sides = {"antecedent": self._named(left), "consequent": self._named(right)}
        self._write(sides | {"count": np.rint(counts).astype(np.int64), "confidence": confidence, "lift": lift})

    def _write(self, columns: dict[str, object]) -> None:
        self.con.register("found", pa.table(columns))
        lift = f"REPLACE (lift * {self.baskets / self.seen} AS lift)" if "lift" in columns else ""
        most = f"WHERE len(consequent) <= {self._max_consequent}" if self._max_consequent else ""
        query = f"SELECT * {lift}, count / {self.baskets} AS support FROM found {most}"
        write_table(self.con, "theirs", query, len(columns["count"]))
        self.con.unregister("found")

    def _named(self, ids: object) -> pa.ListArray:
        lists = ids if isinstance(ids, pa.Array) else pa.array(ids, _IDS)
        return type(lists).from_arrays(lists.offsets, self.items.take(lists.values))


def pyfim(con: Connection, workload: Workload, method: str) -> None:
    import fim

    data = Encoded(con, workload)
    mine = partial(
        getattr(fim, method),
        data.lists(),
        supp=-data.min_count,
        **({"zmax": workload.max_length} if workload.max_length else {}),
    )
    if workload.min_confidence is None:
        data.write_itemsets(*_columns(mine(target=_PYFIM_TARGETS[workload.keep], report="a"), 2))
        return
    found = mine(target="r", conf=100 * workload.min_confidence, zmin=2, mode="o", report="acl")
    heads, bodies, *measures = _columns(found, 5)
    data.write_rules(bodies, pa.ListArray.from_arrays(np.arange(len(heads) + 1, dtype=np.int32), heads), *measures)


def rusket(con: Connection, workload: Workload, method: str) -> None:
    import rusket

    data = Encoded(con, workload)
    miner = rusket.FPMiner(n_items=len(data.items))
    for batch in data.lines():
        miner.add_chunk(batch[0].to_numpy(), batch[1].to_numpy())
    data.seen = miner.n_transactions
    itemsets = miner.mine(min_support=data.support, use_colnames=False, method=method, max_len=workload.max_length)
    if workload.min_confidence is None:
        data.write_itemsets(pa.array(itemsets["itemsets"]), itemsets["support"].to_numpy() * data.seen)
    else:
        _write_frame_of_rules(data, workload, rusket.association_rules, itemsets, lambda side: side.tolist())


def fastapriori(con: Connection, workload: Workload) -> None:
    """Pairs only. It numbers the items and baskets itself, faster than DuckDB would."""
    from fastapriori import find_associations

    ((baskets,),) = con.execute("SELECT count(DISTINCT basket) FROM sales").fetchall()
    thresholds = {
        "min_support": (workload.min_count(baskets) - 0.5) / baskets,
        "min_confidence": workload.min_confidence,
    }
    pairs = find_associations(con.table("sales").df(), "basket", "item", k=2, sorted_by=None, **thresholds)
    con.register(
        "found",
        pa.table({name: pairs[name] for name in ("item_A", "item_B", "instances", "support", "confidence", "lift")}),
    )
    sides = "[item_A] AS antecedent, [item_B] AS consequent"
    query = f"SELECT {sides}, instances AS count, support, confidence, lift FROM found"
    write_table(con, "theirs", query, len(pairs))
    con.unregister("found")


def mlxtend(con: Connection, workload: Workload) -> None:
    import pandas as pd
    import pyarrow.compute as pc
    from mlxtend.frequent_patterns import association_rules, fpgrowth

    def as_lists(sets: pd.Series) -> list[list[int]]:
        return [list(each) for each in sets]

    data = Encoded(con, workload)
    lists = data.arrow_lists()
    onehot = np.zeros((len(lists), len(data.items)), bool)
    onehot[pc.list_parent_indices(lists).to_numpy(), lists.values.to_numpy()] = True
    itemsets = fpgrowth(pd.DataFrame(onehot, copy=False), data.support)
    if workload.min_confidence is None:
        data.write_itemsets(as_lists(itemsets["itemsets"]), itemsets["support"].to_numpy() * data.seen)
    else:
        _write_frame_of_rules(data, workload, association_rules, itemsets, as_lists)


def efficient_apriori(con: Connection, workload: Workload) -> None:
    from efficient_apriori import apriori, itemsets_from_transactions

    data = Encoded(con, workload)
    baskets = data.lists()
    if workload.min_confidence is None:
        levels, _ = itemsets_from_transactions(baskets, data.support, max_length=64)
        data.write_itemsets(*_columns([each for level in levels.values() for each in level.items()], 2))
    else:
        _, rules = apriori(baskets, data.support, workload.min_confidence, max_length=64)
        data.write_rules(*_columns([(r.lhs, r.rhs, r.count_full, r.confidence, r.lift) for r in rules], 5))


def _write_frame_of_rules(
    data: Encoded, workload: Workload, make_rules: Callable, itemsets: object, as_lists: Callable
) -> None:
    """rusket copies mlxtend's interface."""
    measures = ["support", "confidence", "lift"]
    rules = make_rules(itemsets, data.seen, min_threshold=workload.min_confidence, return_metrics=measures)
    support, confidence, lift = (rules[name].to_numpy() for name in measures)
    data.write_rules(
        as_lists(rules["antecedents"]), as_lists(rules["consequents"]), support * data.seen, confidence, lift
    )


def _columns(rows: list[tuple], width: int) -> list[list]:
    return [[row[place] for row in rows] for place in range(width)]


# A peer's time is that of its fastest route.
ROUTES: dict[str, Callable[[Connection, Workload], None]] = {
    **{f"pyfim {method}": partial(pyfim, method=method) for method in ("fpgrowth", "eclat")},
    **{f"rusket {method}": partial(rusket, method=method) for method in ("fpgrowth", "eclat")},
    "fastapriori": fastapriori,
    "mlxtend": mlxtend,
    "efficient-apriori": efficient_apriori,
}


def can_run(route: str, workload: Workload) -> bool:
    peer = route.split()[0]
    if peer == "fastapriori":
        return workload.max_length == 2
    if peer == "pyfim":  # it makes consequents of one item only
        return workload.min_confidence is None or workload.max_consequent == 1
    return workload.keep is None


def disagreements(con: Connection, workload: Workload) -> int:
    """Rows that are in only one of `ours` and `theirs`, but for two known losses of the peers.

    Several lose rules that sit on the threshold, and pyfim leaves out an itemset that is in every basket.
    """
    sides = ["items"] if workload.min_confidence is None else ["antecedent", "consequent"]
    row = f"SELECT {', '.join(f'list_sort({side})' for side in sides)}, count"
    sure = (
        f"WHERE confidence > {workload.min_confidence} + 1e-9"
        if workload.min_confidence is not None
        else "WHERE support < 1"
    )
    query = f"({row} FROM theirs EXCEPT {row} FROM ours) UNION ALL ({row} FROM ours {sure} EXCEPT {row} FROM theirs)"
    return con.execute(f"SELECT count(*) FROM ({query})").fetchall()[0][0]

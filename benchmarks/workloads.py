"""The mining jobs that are timed."""

import math
from dataclasses import dataclass

import duckdb

import sqlrules


@dataclass(frozen=True)
class Workload:
    data: str
    min_support: float | int  # a whole number is a count
    min_confidence: float | None = None  # None asks for itemsets
    max_consequent: int | None = None
    max_length: int | None = None
    keep: str | None = None

    @property
    def options(self) -> dict[str, object]:
        options = {name: value for name, value in vars(self).items() if value is not None and name != "data"}
        if isinstance(self.min_support, int):
            options["min_count"] = options.pop("min_support")
        return {"basket": "basket", "item": "item", **options}

    def min_count(self, baskets: int) -> int:
        return (
            self.min_support if isinstance(self.min_support, int) else math.ceil(round(self.min_support * baskets, 6))
        )

    def mine(self, con: duckdb.DuckDBPyConnection, **options: object) -> "sqlrules.Result":
        miner = sqlrules.mine_itemsets if self.min_confidence is None else sqlrules.mine
        return miner(con, "sales", **self.options | {"into": "ours"} | options)

    def command(self, database: object) -> list[object]:
        """The same job as arguments of the command line."""
        flags = [f"--{name.replace('_', '-')}={value}" for name, value in self.options.items()]
        return ["itemsets" if self.min_confidence is None else "mine", database, "sales", *flags]


CLASSIC = {
    "groceries": Workload("groceries", 0.001, 0.5, 1),
    "retail": Workload("retail", 0.001, 0.5, 1),
    "retail_low": Workload("retail", 0.0001, 0.5, 1),
    "online_retail": Workload("online_retail", 0.005, 0.5, 1),
    "t10i4d100k": Workload("t10i4d100k", 0.001, 0.5),
    "chess": Workload("chess", 0.7, 0.99),
    "mushroom": Workload("mushroom", 0.1),
    "connect": Workload("connect", 0.8),
    "retail_x10": Workload("retail_x10", 0.001, 0.5, 1),
    "retail_x100": Workload("retail_x100", 0.001, 0.5, 1),
}

# Other shapes of data, with thresholds chosen for the size of the result alone.
FURTHER = {
    "long_items": Workload("long_items", 0.0002, 0.5, 1),
    "text_keys": Workload("text_keys", 0.001, 0.5, 1),
    "uuid_keys": Workload("uuid_keys", 0.001, 0.5, 1),
    "shuffled": Workload("shuffled", 0.001, 0.5, 1),
    "categories": Workload("categories", 0.00092, 0.5, 1),
    "census": Workload("census", 0.07, 0.8, 1),
    "catalogue": Workload("catalogue", 0.0001, 0.5, 1),
}

# Real sales in other baskets. Nothing was tuned to these.
REAL = {
    "bakery": Workload("bakery", 3, 0.1, 1),
    "customer_months": Workload("customer_months", 0.003, 0.5, 1),
    "customers": Workload("customers", 0.0125, 0.5, 1),
}

PAIRS = {
    "retail_pairs_9": Workload("retail", 9, 0, 1, max_length=2),
    "retail_pairs_2": Workload("retail", 2, 0, 1, max_length=2),
    "catalogue_pairs": Workload("catalogue", 3, 0, 1, max_length=2),
}

_CONDENSED_AT = [
    ("mushroom", 82),
    ("mushroom", 9),
    ("retail", 9),
    ("chess", 1598),
    ("chess", 959),
    ("connect", 33779),
    ("connect", 13512),
]
CONDENSED = {
    f"{data}_{count}_{keep}": Workload(data, count, keep=keep)
    for data, count in _CONDENSED_AT
    for keep in ("closed", "maximal", "generators")
}

GENERAL = CLASSIC | FURTHER
WORKLOADS = GENERAL | REAL | PAIRS | CONDENSED

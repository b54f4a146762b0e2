"""The mining jobs that are timed."""

from dataclasses import dataclass

import duckdb

import sqlrules


@dataclass(frozen=True)
class Workload:
    data: str
    min_support: float
    min_confidence: float | None = None  # None asks for itemsets
    max_consequent: int | None = None
    max_length: int | None = None

    def mine(self, con: duckdb.DuckDBPyConnection, **options: object) -> "sqlrules.Result":
        options = {"basket": "basket", "item": "item", "min_support": self.min_support, "into": "ours", **options}
        if self.min_confidence is None:
            return sqlrules.mine_itemsets(con, "sales", **options)
        rule_options = {
            "min_confidence": self.min_confidence,
            "max_consequent": self.max_consequent,
            "max_length": self.max_length,
        }
        return sqlrules.mine(con, "sales", **rule_options | options)

    def command(self, database: object) -> list[object]:
        """The same job as arguments of the command line."""
        values = {
            "min-support": self.min_support,
            "min-confidence": self.min_confidence,
            "max-consequent": self.max_consequent,
        }
        flags = [f"--{name}={value}" for name, value in values.items() if value]
        return [
            "mine" if self.min_confidence else "itemsets",
            database,
            "sales",
            "--basket=basket",
            "--item=item",
            *flags,
        ]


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

PAIRS = {
    "retail_pairs_9": Workload("retail", 0.0001, 0, 1, max_length=2),
    "retail_pairs_2": Workload("retail", 0.00002, 0, 1, max_length=2),
    "catalogue_pairs": Workload("catalogue", 0.000005, 0, 1, max_length=2),
}

WORKLOADS = CLASSIC | FURTHER | PAIRS

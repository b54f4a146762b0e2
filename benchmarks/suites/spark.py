"""sqlrules beside Spark ML's FPGrowth, on one local cluster: from a DataFrame of lines to rules on the driver.

Spark ML makes only consequents of one item, so sqlrules is asked for the same.
"""

import re
import tempfile
import time
from pathlib import Path

import duckdb
import pyarrow as pa
from pyspark.ml.fpm import FPGrowth
from pyspark.sql import DataFrame, SparkSession, functions

import sqlrules
from benchmarks import datasets
from benchmarks.harness import best_of, print_table
from benchmarks.local_cluster import EXECUTORS, local_cluster, python_processes

WORKLOADS = ("retail", "t10i4d100k", "retail_x10")
SUPPORT, CONFIDENCE = 0.001, 0.5
TARGET = 5.0
MB = 10**6


def run(*only: str) -> None:
    with tempfile.TemporaryDirectory() as folder, local_cluster() as spark:
        frames = {name: spark.read.parquet(_as_parquet(name, folder)) for name in only or WORKLOADS}
        result = Path(folder, "rules.duckdb")
        # First, as the peaks of memory must not be Spark ML's.
        print_table(
            f"sqlrules on {EXECUTORS} executors, support {SUPPORT}, in MB",
            [
                "workload",
                "lines",
                "grouping shuffle",
                "counting shuffle",
                "shard shuffle",
                "JVM task peak",
                "Python peak",
            ],
            (_volumes(spark, name, frame, result) for name, frame in frames.items()),
        )
        _spark_ml(next(iter(frames.values())).limit(1000), 0.1)  # its classes are loaded outside the timing too
        print_table(
            f"Seconds on {EXECUTORS} executors, support {SUPPORT}",
            ["workload", "rules", "sqlrules", "Spark ML", "times as fast", "target"],
            (_race(name, frame, result) for name, frame in frames.items()),
        )


def _as_parquet(name: str, folder: str) -> str:
    file = str(Path(folder, f"{name}.parquet"))
    with duckdb.connect(datasets.database(name), read_only=True) as con:
        con.table("sales").write_parquet(file)
    return file


def _sqlrules(frame: DataFrame, database: Path) -> sqlrules.Result:
    options = {"min_support": SUPPORT, "min_confidence": CONFIDENCE, "max_consequent": 1}
    return sqlrules.mine(database, frame, basket="basket", item="item", progress=False, **options)


def _spark_ml(frame: DataFrame, support: float) -> pa.Table:
    """Its best route: the baskets are read more than once, so they are cached."""
    baskets = frame.groupBy("basket").agg(functions.collect_set("item").alias("items")).cache()
    miner = FPGrowth(minSupport=support, minConfidence=CONFIDENCE, numPartitions=2 * EXECUTORS)
    rules = miner.fit(baskets.coalesce(EXECUTORS)).associationRules.toArrow()
    baskets.unpersist()
    return rules


def _race(name: str, frame: DataFrame, database: Path) -> list[object]:
    ours = best_of(lambda: _sqlrules(frame, database), budget=20)
    started = time.perf_counter()
    rules = _spark_ml(frame, SUPPORT)  # once, as it takes minutes
    theirs = time.perf_counter() - started
    if _answers(rules) != _answers(sqlrules.load(database).to_arrow()):
        raise RuntimeError(f"sqlrules and Spark ML disagree on {name}.")
    return [name, len(rules), ours, theirs, theirs / ours, TARGET]


def _answers(rules: pa.Table) -> list[tuple[object, ...]]:
    rows = rules.select(["antecedent", "consequent", "confidence"]).to_pylist()
    return sorted((sorted(row["antecedent"]), row["consequent"], round(row["confidence"], 12)) for row in rows)


def _volumes(spark: SparkSession, name: str, frame: DataFrame, database: Path) -> list[object]:
    earlier = {stage.stageId() for stage in _stages(spark)}
    _sqlrules(frame, database)
    stages = [stage for stage in _stages(spark) if stage.stageId() not in earlier and stage.description().isDefined()]
    shuffles = [
        sum(stage.shuffleWriteBytes() for stage in stages if step in stage.description().get()) / MB
        for step in ("grouping", "counting", "FP-growth")
    ]
    in_jvm = max(stage.peakExecutionMemory() / stage.numTasks() for stage in stages) / MB
    in_python = max(_peak_bytes(worker) for worker in python_processes(spark)) / MB
    return [name, frame.count(), *shuffles, in_jvm, in_python]


def _stages(spark: SparkSession) -> list:
    context = spark.sparkContext
    context._jsc.sc().listenerBus().waitUntilEmpty()
    no_quantiles, any_status = context._gateway.new_array(context._jvm.double, 0), context._jvm.java.util.ArrayList()
    stages = context._jsc.sc().statusStore().stageList(None, False, False, no_quantiles, any_status)
    return [stages.apply(place) for place in range(stages.size())]


def _peak_bytes(process: int) -> int:
    (kilobytes,) = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{process}/status").read_text())
    return 1024 * int(kilobytes)

"""`Cluster` starts every Spark job of a run, and wraps the private parts of PySpark that this needs.

A run has a private copy of the user's Spark session, and each action a thread of its own, so neither our settings nor
our job group ever show in the user's session.
"""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import wait
from contextlib import ExitStack, suppress
from typing import Any, TypeVar
from weakref import WeakSet

import pyarrow as pa
from py4j.protocol import Py4JError  # type: ignore[import-untyped]
from pyspark import Broadcast, SparkContext, StorageLevel
from pyspark.sql import DataFrame, SparkSession

from sqlrules.db.session import Session
from sqlrules.db.threads import in_background
from sqlrules.errors import SqlRulesError
from sqlrules.spark.failures import INSTALL_ON_EXECUTORS
from sqlrules.version import __version__

T = TypeVar("T")

_POLL_SECONDS = 0.05
_WIND_DOWN_SECONDS = 1.0
_SOURCE_BYTES_PER_PARTITION = 8 << 20
_PARTITIONS = "spark.sql.shuffle.partitions"
_SETTINGS = {
    "spark.sql.execution.arrow.maxRecordsPerBatch": "50000",
    "spark.sql.execution.arrow.maxBytesPerBatch": str(16 << 20),
}

_checked: WeakSet[SparkContext] = WeakSet()


class Cluster:
    """One run's use of Spark. It runs actions that can be cancelled, and on closing releases what it stored."""

    def __init__(self, session: Session, users_spark: SparkSession) -> None:
        self.session = session
        self.context = users_spark.sparkContext
        self._jvm: Any = self.context._jvm
        self._scala: Any = self.context._jsc.sc()
        self._group = f"sqlrules-{os.urandom(6).hex()}"
        self._scope = ExitStack()
        self.spark = SparkSession(self.context, users_spark._jsparkSession.cloneSession())
        for name, value in _SETTINGS.items():
            self.spark.conf.set(name, value)

    @property
    def cores(self) -> int:
        return self.context.defaultParallelism

    @property
    def task_memory(self) -> int:
        """The bytes that one Python worker should stay within."""
        return int(self._scala.conf().getSizeAsBytes("spark.python.worker.memory", "512m"))

    def adopt(self, frame: DataFrame) -> DataFrame:
        """Return a frame of the user's session as one of this run's private session."""
        datasets = getattr(self._jvm, "org.apache.spark.sql.classic.Dataset")
        return DataFrame(datasets.ofRows(self.spark._jsparkSession, frame._jdf.logicalPlan()), self.spark)

    def run(self, action: Callable[[], T], watch: Callable[[], None] = lambda: None) -> T:
        """Run a Spark action and return its result. Ctrl-C cancels its jobs, and so does an exception from `watch`."""

        def labelled() -> T:
            self.context.setJobGroup(self._group, f"sqlrules: {self.session.stage}", interruptOnCancel=True)
            return action()

        self.session.check_cancelled()
        future = in_background(labelled)
        try:
            while not wait([future], _POLL_SECONDS).done:
                self.session.check_cancelled()
                watch()
        except BaseException:
            self._scala.cancelJobGroupAndFutureJobs(self._group)
            wait([future], _WIND_DOWN_SECONDS)
            raise
        return future.result()

    def fetch(self, frame: DataFrame) -> pa.Table:
        """Compute a frame and bring its rows to the driver as an Arrow table."""
        return self.run(frame.toArrow)

    def row(self, frame: DataFrame) -> tuple[Any, ...]:
        """Compute a frame of one row, such as some totals, and return its values."""
        return tuple(self.run(frame.collect)[0])

    def keep(
        self, frame: DataFrame, scope: ExitStack | None = None, watch: Callable[[], None] = lambda: None
    ) -> DataFrame:
        """Compute a frame once, and store it on up to two executors until `scope` or the cluster closes.

        A checkpoint is used because a cache would compute a lost part again, from a source that may have changed by
        then.
        """
        executors = self._scala.getExecutorMemoryStatus().size() - 1
        level = StorageLevel(True, True, False, True, 2 if executors > 1 else 1)
        kept = self.run(lambda: frame.localCheckpoint(eager=False, storageLevel=level))
        blocks = kept._jdf.logicalPlan().rdd()
        (scope or self._scope).callback(self._release, blocks.id())
        self.run(blocks.count, watch)
        return kept

    def broadcast(self, value: T, scope: ExitStack | None = None) -> Broadcast[T]:
        """Share a value with the executors until `scope` or the cluster closes."""
        shared = self.context.broadcast(value)
        (scope or self._scope).callback(shared.destroy)
        return shared

    def plan_for_source(self, rows: DataFrame) -> None:
        """Fit the number of shuffle partitions to the source's size, since the default of 200 slows a small one."""
        plan = self.run(lambda: rows._jdf.queryExecution().optimizedPlan())
        leaves = plan.collectLeaves()
        plans = [plan, *(leaves.apply(place) for place in range(leaves.size()))]
        size = max(int(each.stats().sizeInBytes()) for each in plans)
        most = int(self.spark._jsparkSession.sessionState().conf().numShufflePartitions())
        self.spark.conf.set(_PARTITIONS, min(most, max(self.cores, size // _SOURCE_BYTES_PER_PARTITION)))

    def plan_for_kept(self, kept: DataFrame) -> None:
        """Fit the partitions to the stored baskets, and turn off adaptive planning.

        Sizes are known from here on, so adaptive planning would only add a job to each stage.
        """
        self.spark.conf.set("spark.sql.adaptive.enabled", False)
        self.spark.conf.set(_PARTITIONS, max(1, min(self.cores, kept._jdf.logicalPlan().rdd().getNumPartitions())))

    def check_executors(self) -> None:
        """Check that the executors have this version of sqlrules and the packages that it needs.

        The check runs once for each Spark application, so that a missing package shows before the source is read.
        """
        if self.context in _checked:
            return

        def tell_version(_: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
            import sqlrules

            yield pa.record_batch({"version": [sqlrules.__version__]})
            if sqlrules.__version__ == ours:
                import sqlrules.spark.tasks

        ours = __version__
        self.session.report("Spark: checking the executors")
        probe = self.spark.range(self.cores, numPartitions=self.cores).mapInArrow(tell_version, "version string")
        for theirs in set(self.fetch(probe)["version"].to_pylist()) - {ours}:
            raise SqlRulesError(f"Spark's executors have sqlrules {theirs}, not {ours}. {INSTALL_ON_EXECUTORS}")
        _checked.add(self.context)

    def close(self) -> None:
        with suppress(Py4JError):  # A cluster that is gone has nothing to release.
            self._scope.close()

    def _release(self, blocks: int) -> None:
        # RDD.unpersist would log a warning that a checkpoint cannot be computed again.
        self._scala.unpersistRDD(blocks, False)

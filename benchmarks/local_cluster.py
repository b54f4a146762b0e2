"""A Spark cluster of two executor processes on this machine, for the benchmark and the tests."""

import os
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from unittest import mock

import pyspark
from pyspark.sql import SparkSession

import sqlrules

EXECUTORS = 2
LOOPBACK = "127.0.0.1"
_SETTINGS = {
    "spark.driver.host": LOOPBACK,
    "spark.driver.bindAddress": LOOPBACK,
    "spark.driver.memory": "2g",
    "spark.executor.memory": "2g",
    "spark.master.rest.enabled": "false",
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
}


@contextmanager
def local_cluster(settings: Mapping[str, str] = {}) -> Iterator[SparkSession]:
    """It listens on the loopback address only, and leaves no file or process behind."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        # Workers write into SPARK_HOME, so they get one of their own.
        for part in ("bin", "jars", "python"):
            Path(home, part).symlink_to(Path(pyspark.__file__).parent / part)
        environment = {
            **dict.fromkeys(("SPARK_LOCAL_IP", "SPARK_LOCAL_HOSTNAME"), LOOPBACK),
            **dict.fromkeys(("SPARK_HOME", "SPARK_LOCAL_DIRS"), home),
            "SPARK_SCALA_VERSION": "2.13",
            "PYSPARK_PYTHON": sys.executable,
            "PYTHONPATH": str(Path(sqlrules.__file__).parent.parent),
        }
        builder = SparkSession.builder.master(f"local-cluster[{EXECUTORS},1,2048]")
        with mock.patch.dict(os.environ, environment):
            spark = builder.config(map={**_SETTINGS, "spark.sql.warehouse.dir": home, **settings}).getOrCreate()
        gateway = spark.sparkContext._gateway
        try:
            spark.sparkContext.setLogLevel("OFF")
            await_executors(spark)
            yield spark
        finally:
            spark.stop()
            gateway.shutdown()
            gateway.proc.stdin.close()  # which ends the driver's JVM
            gateway.proc.wait()
            pyspark.SparkContext._gateway = pyspark.SparkContext._jvm = None


def await_executors(spark: SparkSession) -> None:
    deadline = time.monotonic() + 180
    while spark.sparkContext._jsc.sc().getExecutorMemoryStatus().size() <= EXECUTORS:  # the driver is one of them
        if time.monotonic() > deadline:
            raise TimeoutError("Spark's executors did not start.")
        time.sleep(0.1)


def executor_processes(spark: SparkSession) -> list[int]:
    return _started_by_driver(spark, b"CoarseGrainedExecutorBackend")


def python_processes(spark: SparkSession) -> list[int]:
    return _started_by_driver(spark, b"pyspark.daemon")


def _started_by_driver(spark: SparkSession, program: bytes) -> list[int]:
    """The ids of the processes below this cluster's driver that run a program. On Linux only."""
    found = []
    for handle in spark.sparkContext._jvm.java.lang.ProcessHandle.current().descendants().toArray():
        with suppress(OSError):  # it has just ended
            if program in Path(f"/proc/{handle.pid()}/cmdline").read_bytes():
                found.append(handle.pid())
    return found
